"""The one way to ask a model for a validated value."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from swissknife.models.client import Client
from swissknife.models.faults import MalformedError
from swissknife.models.messages import LONG_REPLY_TOKENS, Message, Schema

Value = TypeVar("Value", bound=BaseModel)

_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*+")|,\s*(?=[\]}])')
_OBJECT_START = re.compile(r'\{\s*["}]')


def ask_for(
    kind: type[Value],
    client: Client,
    role: str,
    messages: Sequence[Message],
    *,
    turn: str | None = None,
    most: int = LONG_REPLY_TOKENS,
    last: bool = False,
) -> Value:
    """Asks once more after a reply that cannot be repaired, and then raises MalformedError.

    The schema of `kind`, with its docstrings and descriptions, is added to the last message. Servers can
    enforce it only if no field is a dict. The other arguments are those of `Client.reply`.
    """
    schema = kind.model_json_schema(schema_generator=_StrictSchema)
    shown = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    text = f"{messages[-1].text}\n\nReply with only a JSON object that fits this schema: {shown}"
    messages = [*messages[:-1], replace(messages[-1], text=text)]
    reply = client.reply(role, turn, messages, most=most, last=last, schema=schema)
    try:
        return parse(kind, reply.text)
    except MalformedError as error:
        problem = "Your reply was cut off. Keep it shorter." if reply.cut_off else str(error)
    messages += [
        Message("assistant", reply.text or "(nothing)"),
        Message("user", f"{problem} Send only the JSON."),
    ]
    again = client.reply(role, turn and f"{turn}-again", messages, most=most, last=last, schema=schema)
    return parse(kind, again.text)


def parse(kind: type[Value], reply: object) -> Value:
    """`reply` is a model's text, or a value that its code built."""
    try:
        return kind.model_validate(_json_in(reply) if isinstance(reply, str) else reply)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:4])
    except (ValueError, RecursionError) as error:
        faults = f"it is not JSON: {error}"
    raise MalformedError(f"The {kind.__name__.lower()} could not be used ({faults}).")


def _json_in(text: str) -> object:
    """Repairs prose or a fence around the object, trailing commas, and line breaks inside strings."""
    if not (start := _OBJECT_START.search(text)):
        raise ValueError("it holds no object")
    text = _TRAILING_COMMA.sub(lambda match: match[1] or "", text[start.start() :])
    value, end = json.JSONDecoder(strict=False).raw_decode(text)
    if _OBJECT_START.search(text, end) and _json_in(text[end:]) != value:
        raise ValueError("it holds several objects")  # the first may be an example, or a verdict taken back
    return value


class _StrictSchema(GenerateJsonSchema):
    """What strict servers demand: every field required, no others, and no defaults."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: Any) -> Schema:
        model = super().model_schema(schema)
        for field in model.get("properties", {}).values():
            if "$ref" in field and len(field) > 1:  # a reference must stand alone
                field["anyOf"] = [{"$ref": field.pop("$ref")}]
        return model | {"additionalProperties": False}

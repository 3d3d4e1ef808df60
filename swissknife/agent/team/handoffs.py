"""What the roles pass to each other, and how a reply becomes one."""

import json
import re
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from swissknife.agent.code import without_thinking
from swissknife.errors import ModelError
from swissknife.models.client import Client
from swissknife.models.messages import Message

_LEVELS = ("high", "medium", "low")
_TRAILING_COMMA = re.compile(r'("(?:\\.|[^"\\])*+")|,\s*(?=[\]}])')


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _level(value: Any) -> Any:
    """Models also rank as 1, 2, 3."""
    return _LEVELS[min(max(value, 1), 3) - 1] if isinstance(value, int) else _lower(value)


def _as_list(value: Any) -> Any:
    return [] if not value else [value] if isinstance(value, str) else value


Level = Annotated[Literal["high", "medium", "low"], BeforeValidator(_level)]
Texts = Annotated[list[str], BeforeValidator(_as_list)]


class SubQuestion(BaseModel):
    question: str = Field(min_length=1)
    priority: Level = "high"
    queries: Texts = []

    @model_validator(mode="after")
    def _two_or_three_queries(self) -> Self:
        self.queries = self.queries[:3] if len(self.queries) >= 2 else [*self.queries, self.question]
        return self


class Plan(BaseModel):
    objective: str
    sub_questions: list[SubQuestion] = Field(min_length=4)
    clarifying_question: str | None = None
    assumption: str | None = None

    @model_validator(mode="after")
    def _six_most_important_first(self) -> Self:
        self.sub_questions = sorted(self.sub_questions, key=lambda sub: _LEVELS.index(sub.priority))[:6]
        return self


class Findings(BaseModel):
    findings: Texts
    conflicts: Texts = []
    confidence: Annotated[Literal["high", "medium", "low"], BeforeValidator(_lower)]

    def as_markdown(self) -> str:
        return "\n".join(f"- {line}" for line in [*self.findings, *self.conflicts])


class Outline(BaseModel):
    title: str
    sections: Texts = Field(min_length=1)


class Decision(BaseModel):
    action: Annotated[Literal["accept", "revise", "research"], BeforeValidator(_lower)]
    notes: Texts = []
    sub_question: SubQuestion | None = None

    @model_validator(mode="after")
    def _research_needs_a_question(self) -> Self:
        if self.action == "research" and self.sub_question is None:
            raise ValueError("research needs a sub_question")
        return self


class MalformedError(ModelError):
    """A reply is not the hand-off that was asked for."""


Handoff = TypeVar("Handoff", bound=BaseModel)


def parse(kind: type[Handoff], reply: Any) -> Handoff:
    """Repairs prose or a fence around the JSON, trailing commas, and line breaks inside strings."""
    try:
        if isinstance(reply, str):
            text = _TRAILING_COMMA.sub(lambda match: match[1] or "", without_thinking(reply))
            reply, _ = json.JSONDecoder(strict=False).raw_decode(text, max(0, text.find("{")))
        return kind.model_validate(reply)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:4])
    except ValueError as error:
        faults = f"it is not JSON: {error}"
    raise MalformedError(f"The {kind.__name__.lower()} could not be used ({faults}).")


def request(kind: type[Handoff], client: Client, role: str, turn: str, messages: list[Message]) -> Handoff:
    """Asks once more after a reply that cannot be repaired."""
    reply = client.reply(role, turn, messages).text
    try:
        return parse(kind, reply)
    except MalformedError as error:
        again = [Message("assistant", reply or "(nothing)"), Message("user", f"{error} Send only the JSON.")]
        return parse(kind, client.reply(role, f"{turn}-again", [*messages, *again]).text)

"""The user's own smolagents Model object."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from PIL import Image
from smolagents import ApiModel, ChatMessage, MessageRole, Model

from swissknife.errors import UsageError
from swissknife.models.address import must_skip_proxy
from swissknife.models.faults import Fault, explain
from swissknife.models.messages import Message, Reply, Schema, reply_in, text_of
from swissknife.models.prices import price


class ObjectBackend:
    """The object's own options, such as its reply length and its retries, stay as the user set them."""

    def __init__(self, model: Model) -> None:
        if not callable(getattr(model, "generate", None)):
            raise UsageError(f"model= takes a name or a smolagents Model, not a {type(model).__name__}.")
        self.name: str = getattr(model, "model_id", None) or type(model).__name__
        self.home: Literal["openai", "server", "object"] = "object"
        client, connection = getattr(model, "client", None), getattr(model, "client_kwargs", {})
        address = (
            getattr(client, "base_url", None)
            or connection.get("base_url")
            or getattr(model, "api_base", None)
        )
        # A model that calls no API runs on this machine, whoever's name it has.
        self._address = (
            str(address) if address else None if isinstance(model, ApiModel) else "http://localhost"
        )
        self._key = connection.get("api_key") or getattr(model, "api_key", None)
        own_transport = "http_client" in connection or not hasattr(client, "with_options")
        self._model = _direct(model) if not own_transport and must_skip_proxy(str(address)) else model

    def dollars(
        self, input_tokens: int, output_tokens: int, cached: int = 0, written: int = 0
    ) -> float | None:
        return price(self.name, self._address, input_tokens, output_tokens, cached, written)

    def complete(self, messages: Sequence[Message], reply_tokens: int, schema: Schema | None) -> Reply:
        try:
            answer = self._model.generate([_encode(message) for message in messages])
        except Exception as error:
            raise explain(Fault.of(error), self.name, "model=", self._key) from error
        raw, usage = answer.raw, answer.token_usage
        body = raw.model_dump(warnings=False) if raw is not None and hasattr(raw, "model_dump") else raw
        return replace(
            reply_in(body if isinstance(body, dict) else {}),
            text=text_of(answer.content),
            input_tokens=usage.input_tokens if usage else None,
            output_tokens=usage.output_tokens if usage else None,
        )


def _direct(model: Any) -> Any:
    """A copy of an OpenAIModel that uses no proxy."""
    import openai

    model = copy.copy(model)
    model.client = model.client.with_options(http_client=openai.DefaultHttpxClient(trust_env=False))
    return model


def _encode(message: Message) -> ChatMessage:
    parts: list[dict[str, Any]] = [{"type": "text", "text": message.text}]
    if message.image:
        with Image.open(message.image) as image:
            parts.append({"type": "image", "image": image.copy()})
    return ChatMessage(role=MessageRole(message.role), content=parts)

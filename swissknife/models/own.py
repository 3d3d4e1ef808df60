"""The user's own smolagents Model object."""

from collections.abc import Sequence
from typing import Any, Literal

from PIL import Image
from smolagents import ChatMessage, MessageRole, Model

from swissknife.errors import UsageError
from swissknife.models.faults import explain
from swissknife.models.messages import Message, Reply, text_of
from swissknife.models.prices import price


class ObjectBackend:
    """The object's own options, such as its reply length and its retries, stay as the user set them."""

    def __init__(self, model: Model) -> None:
        if not callable(getattr(model, "generate", None)):
            raise UsageError(f"model= takes a name or a smolagents Model, not a {type(model).__name__}.")
        self.name: str = getattr(model, "model_id", None) or type(model).__name__
        self.home: Literal["openai", "server", "object"] = "object"
        self._model = model
        self._connection: dict[str, Any] = getattr(model, "client_kwargs", {})

    def dollars(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> float | None:
        return price(self.name, self._connection.get("base_url"), input_tokens, output_tokens, cached_tokens)

    def complete(self, messages: Sequence[Message], reply_tokens: int) -> Reply:
        try:
            answer = self._model.generate([_encode(message) for message in messages])
        except Exception as error:
            raise explain(error, self.name, "model=", self._connection.get("api_key")) from error
        usage = answer.token_usage
        choices = getattr(answer.raw, "choices", None)
        return Reply(
            text=text_of(answer.content),
            input_tokens=usage.input_tokens if usage else None,
            output_tokens=usage.output_tokens if usage else None,
            cut_off=bool(choices and choices[0].finish_reason == "length"),
        )


def _encode(message: Message) -> ChatMessage:
    parts: list[dict[str, Any]] = [{"type": "text", "text": message.text}]
    if message.image:
        with Image.open(message.image) as image:
            parts.append({"type": "image", "image": image.copy()})
    return ChatMessage(role=MessageRole(message.role), content=parts)

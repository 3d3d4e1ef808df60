"""What goes to a model and what comes back, whatever serves it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

LONG_REPLY_TOKENS = 16_000
_IMAGE_TOKENS = 2_500


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    image: Path | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int | None = None  # None when the server does not count
    output_tokens: int | None = None
    cached_tokens: int = 0
    cut_off: bool = False


class Backend(Protocol):
    name: str
    home: Literal["openai", "server", "object"]

    def complete(self, messages: Sequence[Message], reply_tokens: int) -> Reply:
        """Raises ModelError once trying again makes no more sense."""

    def dollars(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> float | None:
        """None when the price is unknown."""


def estimate_tokens(messages: Sequence[Message]) -> int:
    """A high estimate. Three bytes a token also covers tables of figures and Chinese."""
    return sum(
        len(message.text.encode("utf-8", "replace")) // 3 + 4 + (_IMAGE_TOKENS if message.image else 0)
        for message in messages
    )


def text_of(content: object) -> str:
    """A reply's content, which some models send as a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    return str(content or "")

"""What goes to a model and what comes back, whatever serves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

LONG_REPLY_TOKENS = 16_000
REASONING_TOKENS = 25_000  # added to each reply's cap, which a model's thoughts count against
_IMAGE_TOKENS = 2_500
# Some chat templates write the opening tag themselves. A closing tag alone ends thoughts only where the
# reply did not begin as an answer and one begins next, so that a report may mention it.
_THOUGHTS = re.compile(
    r"""\A(?: \s*<think> .*? (?:</think>|\Z)
            | (?!\s*(?:[#{`]|<code>)) (?:(?!<think>).)*? </think> (?=[ \t\r]*(?:$|[#{]|<code>|```)) )\s*""",
    re.S | re.M | re.X,
)

Schema = dict[str, Any]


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
    cached_tokens: int = 0  # of the input, read from the provider's cache
    written_tokens: int = 0  # of the input, written to that cache
    reasoning_tokens: int = 0  # of the output
    cut_off: bool = False
    refusal: str = ""


class Backend(Protocol):
    name: str
    home: Literal["openai", "server", "object"]

    def complete(self, messages: Sequence[Message], reply_tokens: int, schema: Schema | None) -> Reply:
        """Raises ModelError. A server may ignore `schema`."""

    def dollars(
        self, input_tokens: int, output_tokens: int, cached: int = 0, written: int = 0
    ) -> float | None:
        """None when the price is unknown."""


def estimate_tokens(messages: Sequence[Message]) -> int:
    """A high estimate. Three bytes a token also covers tables of figures and Chinese."""
    return sum(
        len(message.text.encode("utf-8", "replace")) // 3 + 4 + (_IMAGE_TOKENS if message.image else 0)
        for message in messages
    )


def without_thoughts(text: str) -> str:
    """What a reasoning model says after thinking aloud."""
    return _THOUGHTS.sub("", text)


def reply_in(completion: dict[str, Any]) -> Reply:
    """Reads the body of a chat completion, any part of which a server may leave out."""
    choice, usage = (completion.get("choices") or [{}])[0], completion.get("usage") or {}
    message, ending = choice.get("message") or {}, choice.get("finish_reason")
    prompt = usage.get("prompt_tokens_details") or {}
    return Reply(
        text=text_of(message.get("content")),
        input_tokens=usage.get("prompt_tokens"),
        output_tokens=usage.get("completion_tokens"),
        cached_tokens=prompt.get("cached_tokens") or 0,
        written_tokens=prompt.get("cache_write_tokens") or usage.get("cache_creation_input_tokens") or 0,
        reasoning_tokens=(usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0,
        cut_off=ending == "length",
        refusal=message.get("refusal")
        or ("a content filter stopped it" if ending == "content_filter" else ""),
    )


def text_of(content: object) -> str:
    """A reply's content, which some models send as a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    return str(content or "")

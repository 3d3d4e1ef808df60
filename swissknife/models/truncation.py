"""Noticing that a server dropped part of a prompt without an error, as Ollama does."""

import re
from collections.abc import Sequence

from swissknife.models.messages import Message

# Tokenisers split at least this finely.
_PIECE = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+|\d{1,3}|[^\w\s]+\w?")
_SMALLEST_CONTEXT = 2_000


class PromptCounts:
    """The server's count of each prompt, to which a conversation's next prompt can only add."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def was_cut(self, messages: Sequence[Message], counted: int) -> bool:
        before = self._counts.get(hash(tuple(messages[:-2])))
        fewest = _fewest_tokens(messages) if before is None else before + _fewest_tokens(messages[-2:])
        # A server keeps the first and the last message, as far as they fit. A count below that, or one that
        # never moves, is a gateway's placeholder.
        kept = min(_SMALLEST_CONTEXT, _fewest_tokens([messages[0], *messages[1:][-1:]]))
        if kept <= counted < fewest and fewest > _SMALLEST_CONTEXT and counted != before:
            return True
        self._counts[hash(tuple(messages))] = counted
        return False


def _fewest_tokens(messages: Sequence[Message]) -> int:
    text = " ".join(message.text for message in messages)
    return int(0.9 * min(len(_PIECE.findall(text)), len(text) / 4))

"""Numbers that were checked in one place, and so need no citation where the report repeats them."""

import heapq
import math
from collections.abc import Iterable

from swissknife.report.check import Fact, holds, numbers_in
from swissknife.report.draft.statements import Statement

_TRIED = 20


class CheckedNumbers:
    def __init__(self, found: Iterable[Statement]) -> None:
        # A row's units may be in its table's lead-in.
        texts = (f"{s.context}\n\n{s.words}" if s.kind == "row" else s.words for s in found)
        self._texts = {(_digits(fact), text) for text in set(texts) for fact in numbers_in(text)}

    def __contains__(self, fact: Fact) -> bool:
        """Comparing with every claim would be quadratic, so only those with similar digits are read."""
        digits = _digits(fact)
        nearest = heapq.nsmallest(
            _TRIED, self._texts, lambda pair: (0.5 - abs(abs(pair[0] - digits) - 0.5), pair)
        )
        return any(holds(text, fact) for _, text in nearest)


def _digits(fact: Fact) -> float:
    """From 0 to 1, and the same whatever the scale: 66.6 billion is close to 66,608."""
    return math.log10(abs(float(fact.value)) or 1) % 1

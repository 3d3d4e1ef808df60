"""The sentence or table row that best backs a claim."""

from collections import Counter

from swissknife.report.check.matching import Place
from swissknife.report.check.page import Page, Span
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.text import stems

_WEIGHTS = {"quotation": 8, "number": 5, "date": 3}
_LONGEST_QUOTE = 400


def best_quote(statement: Statement, found: dict[Clause, list[Place]], page: Page) -> tuple[float, str]:
    """The best span with its score, or "" if nothing on the page has to do with the claim."""
    scores: Counter[Span] = Counter()
    anchors: dict[Span, int] = {}
    for clause, places in sorted(found.items(), key=lambda item: -_WEIGHTS.get(item[0].fact.kind, 1)):
        for span, position in {
            place.span: place.position for place in places if place.span.page is page
        }.items():
            scores[span] += _WEIGHTS.get(clause.fact.kind, 1)
            anchors.setdefault(span, position)
    for stem in stems(statement.prose):
        scores.update(page.spans_with(stem))
    if not scores:
        return 0, ""
    best = max(scores, key=lambda span: (scores[span], -span.index))
    return scores[best], _shortened(best, anchors.get(best, best.start))


def _shortened(span: Span, anchor: int) -> str:
    """The span's own characters, cut at spaces round the anchor when there are too many."""
    start, end, text = span.start, span.end, span.page.folded
    if end - start > _LONGEST_QUOTE:
        first = max(start, min(anchor - _LONGEST_QUOTE // 2, end - _LONGEST_QUOTE))
        last = first + _LONGEST_QUOTE
        start = start if first == start else max(text.find(" ", first, anchor), first)
        end = end if last == end else max(text.rfind(" ", anchor, last), last - 30)
    return span.page.text[start:end].strip()

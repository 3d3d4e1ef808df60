"""The sentence or table row that bears on a claim."""

import re

from swissknife.report.check.clauses import Assertion, Clause
from swissknife.report.check.spans import Place, Reading, Span, meaningful
from swissknife.text.cutting import focus

_WEIGHTS = {"quotation": 8, "number": 5, "date": 3}
_LONGEST_QUOTE = 400
_ENOUGH_WORDS = 4


def best_quote(claim: Assertion, found: dict[Clause, list[Place]], reading: Reading) -> tuple[float, str]:
    """The best span with its score. It must hold a figure, date or quotation, or many of the words."""
    scores = reading.relevance(claim.words)
    count = len(set(meaningful(claim.words, claim.language)))
    enough = min(max(count // 3, 2), count, _ENOUGH_WORDS)
    bearing = {span for span, shared in scores.items() if shared >= enough}
    for clause, places in found.items():
        for span in dict.fromkeys(place.span for place in places if place.span in reading.scales):
            scores[span] += _WEIGHTS.get(clause.fact.kind, 1)
            if clause.fact.kind in _WEIGHTS:
                bearing.add(span)
    for span, score in scores.most_common():
        if span in bearing and not _is_run_of_labels(span):
            return score, focus(span.text, claim.words, _LONGEST_QUOTE).strip("…")
    return 0, ""


def as_written(quote: str, text: str) -> str:
    """The stretch of a string that a quote from its page came from, markup and line breaks included."""
    pieces = re.findall(r"[^\W_]+", quote)
    if quote in text or not pieces:
        return quote if quote in text else ""
    match = re.search(r"[($€£“\"]*" + r"\W*".join(pieces) + r"[.)%”\"。]*", text)
    lines = (line.strip() for line in text.splitlines())
    return match[0] if match else max(lines, key=lambda line: sum(piece in line for piece in pieces))


def _is_run_of_labels(span: Span) -> bool:
    return not span.cells and len(span.places) > max(2 * len(meaningful(span.text)), 6)

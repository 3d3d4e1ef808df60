"""One quantity that a draft gives twice, with two values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations

from swissknife.report.review.findings import Finding
from swissknife.report.tieout.figures import Figure
from swissknife.report.tieout.items import Item
from swissknife.text.cutting import shorten

_MOST_REPEATS = 20


def contradictions(findings: Mapping[Item, Finding]) -> Iterator[tuple[Item, Finding]]:
    """Where the sources bear out just one of the values, only the other is flagged."""
    quantities: dict[object, list[tuple[Item, Figure]]] = defaultdict(list)
    for item in findings:
        for f in (f for f in item.figures if f.is_named and not f.clause.fact.hedge):
            quantities[f.said, f.years, f.is_share, f.is_change, f.number.measure].append((item, f))
    for same in quantities.values():
        for (item, figure), (other, twin) in permutations(same[:_MOST_REPEATS], 2):
            verdict, is_beside = findings[item].verdict, item.heading == other.heading
            if item is other or (twin.span[0] <= figure.span[1] and figure.span[0] <= twin.span[1]):
                continue
            if verdict.status == "found":  # so are two segments' revenues, unless the draft sets them alike
                is_same = is_beside and figure.clause.year and findings[other].verdict.status == "found"
                verdict = replace(verdict, status="weak", reason="The sources have both values.")
            else:
                is_same = not figure.support and (is_beside or not twin.support or _is_rival(twin, figure))
                verdict = replace(verdict, status="weak") if verdict.status == "unchecked" else verdict
            if is_same:
                words = shorten((other.row or other.statement).words, 120)
                reason = f"{verdict.reason} The draft also gives this as {twin.clause.fact.text}: “{words}”"
                yield item, findings[item].with_verdict(replace(verdict, reason=reason))


def _is_rival(twin: Figure, figure: Figure) -> bool:
    return not figure.rival or twin.span[0] <= abs(figure.rival.amount) <= twin.span[1]

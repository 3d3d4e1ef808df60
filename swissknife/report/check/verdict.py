"""The verdict on one claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from swissknife.report.check.claim import read_facts
from swissknife.report.check.matching import Units, among, places
from swissknife.report.check.page import Page
from swissknife.report.check.text import stems


@dataclass(frozen=True)
class Verdict:
    status: Literal["found", "weak", "missing"]
    quote: str
    reason: str
    missing: tuple[str, ...] = ()


def check_claim(claim: str, evidence: str) -> Verdict:
    return check_against(claim, [evidence])[0]


def check_against(
    claim: str, evidences: list[str], *, context: str = "", known: Sequence[float] = ()
) -> tuple[Verdict, list[str]]:
    pages = [Page(text) for text in evidences]
    units = Units.stated_in(context, claim.rpartition("\n")[0])
    claim = claim.strip().rpartition("\n")[2] if claim.lstrip().startswith("|") else claim
    found = {
        f: [p for page in pages for p in places(f, page, units)]
        for f in read_facts(claim)
        if f.kind != "count"
    }
    missing = tuple(f.text for f, at in found.items() if not at and not among(f, known, units))
    wanted = stems(claim)
    quotes = []
    for page in pages:
        best = max(
            page.spans,
            key=lambda s: (
                sum(map(s.has, wanted)) + 3 * sum(any(p.span is s for p in at) for at in found.values())
            ),
            default=None,
        )
        quotes.append(page.text[best.start : best.end].strip() if best else "")
    quote = next(filter(None, quotes), "")
    if missing:
        return Verdict("missing", quote, f"Not found in the source: {', '.join(missing)}.", missing), quotes
    return Verdict("found", quote, "Found in the source."), quotes

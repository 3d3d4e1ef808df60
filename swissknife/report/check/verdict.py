"""The verdict on one claim."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from swissknife.report.check.absence import is_needed, near_miss
from swissknife.report.check.direction import reversed_at, reversed_pair, reversed_wording
from swissknife.report.check.matching import Place, among, places
from swissknife.report.check.page import Page, Span
from swissknife.report.check.placement import wrong_column, wrong_row
from swissknife.report.check.quote import best_quote
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.wording import shortfall

LONGEST_CLAIM = 4000


@dataclass(frozen=True)
class Verdict:
    """`quote` is a verbatim span of the evidence; `missing` has the absent facts as the claim writes them."""

    status: Literal["found", "weak", "missing"]
    quote: str
    reason: str
    missing: tuple[str, ...] = ()


def check_claim(claim: str, evidence: str) -> Verdict:
    """Look for a claim's numbers, dates, quotations and wording in the evidence."""
    return check_against(claim, [evidence])[0]


def check_against(
    claim: str, evidences: list[str], *, context: str = "", known: Sequence[float] = ()
) -> tuple[Verdict, list[str]]:
    """Check a claim whose facts may be on any of several pages, and give each page's best quote.

    `context` is the claim's heading or caption, read for its units. `known` values count as present.
    """
    if len(claim) > LONGEST_CLAIM:
        reason = f"The claim is over {LONGEST_CLAIM:,} characters long; cite each sentence by itself."
        return Verdict("weak", "", reason), [""] * len(evidences)
    statement, pages = Statement(claim, context[:LONGEST_CLAIM]), [Page(text) for text in evidences]
    found: dict[Clause, list[Place]] = {}
    absent: list[Clause] = []
    faults: list[str] = []
    for clause in statement.clauses:
        candidates = [place for page in pages for place in places(clause.fact, page, clause.units)]
        objections = [_objection(statement, clause, place) for place in candidates]
        found[clause] = [place for place, fault in zip(candidates, objections, strict=True) if not fault]
        if found[clause] or among(clause.fact, known, clause.units):
            continue
        found[clause] = candidates
        faults += objections[:1]
        if candidates or not is_needed(clause.fact, statement, pages):
            continue
        if doubt := near_miss(clause.fact, pages):
            faults.append(doubt)
        else:
            absent.append(clause)

    ranked = [best_quote(statement, found, page) for page in pages]
    quotes = [quote for _, quote in ranked]
    quote = max(ranked, key=lambda pair: pair[0], default=(0, ""))[1]
    if absent:
        missing = tuple(dict.fromkeys(clause.fact.text for clause in absent))
        return Verdict("missing", quote, f"Not found in the source: {'; '.join(missing)}.", missing), quotes
    fault = next(iter(faults), "") or reversed_pair(statement, found)
    if not fault and not any(fact.kind == "number" for fact in statement.facts):
        fault = reversed_wording(statement, [span for page in pages for span in page.spans])
    fault = fault or shortfall(statement, found, pages)
    return Verdict("weak" if fault else "found", quote, fault or "Found in the source."), quotes


def _objection(statement: Statement, clause: Clause, place: Place) -> str:
    if clause.fact.kind != "number":
        return ""
    return (
        wrong_row(statement, clause, place)
        or wrong_column(clause, place)
        or reversed_at(statement, clause, place)
    )

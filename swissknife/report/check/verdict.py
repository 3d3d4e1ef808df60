"""The verdict on one claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from swissknife.report.check.absence import is_needed, near_miss, other_scale
from swissknife.report.check.calculated import Calculated, other_year, reversed_result, stated_by
from swissknife.report.check.direction import reversed_at, reversed_nearby, reversed_pair, reversed_wording
from swissknife.report.check.matching import Place, places
from swissknife.report.check.overlap import same_language, shortfall
from swissknife.report.check.page import Page, parse
from swissknife.report.check.placement import wrong_column, wrong_row, wrong_sentence, wrong_year
from swissknife.report.check.quote import best_quote
from swissknife.report.check.statement import Clause, Statement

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
    claim: str, evidences: list[str], *, context: str = "", known: Sequence[float | Calculated] = ()
) -> tuple[Verdict, list[str]]:
    """Check a claim whose facts may be on any of several pages, and give each page's best quote.

    `context` is the claim's heading or caption, read for its units. `known` values count as present.
    """
    if len(claim) > LONGEST_CLAIM:
        reason = f"The claim is over {LONGEST_CLAIM:,} characters long; cite each sentence by itself."
        return Verdict("weak", "", reason), [""] * len(evidences)
    pages = [parse(text) for text in evidences]
    results = [value if isinstance(value, Calculated) else Calculated(value) for value in known]
    check = _Check(Statement(claim, context[:LONGEST_CLAIM]), [page for page in pages if page.spans], results)
    ranked = [best_quote(check.statement, check.found, page) for page in pages]
    _, best = max(ranked, key=lambda pair: pair[0], default=(0, ""))
    return check.verdict(best), [quote for _, quote in ranked]


def _closest(clause: Clause, at: list[Place]) -> list[Place]:
    """Where the very digits stand, if anywhere, and else where they are only rounded to."""
    number = clause.fact.number
    return [p for p in at if number and p.number and p.number.readings[0] == number.readings[0]] or at


class _Check:
    def __init__(self, statement: Statement, pages: list[Page], known: list[Calculated]) -> None:
        self.statement, self.pages, self.known = statement, pages, known
        self.calculated = {
            clause: results for clause in statement.clauses if (results := stated_by(clause, known))
        }
        # Each place where a fact occurs, with what is wrong with it there, or "".
        self.objections = {
            clause: {
                place: self._objection(clause, place)
                for page in pages
                for place in places(clause.fact, page, clause.units)
            }
            for clause in statement.clauses
        }
        self.found = {
            clause: [place for place, objection in at.items() if not objection]
            or ([] if clause in self.calculated else _closest(clause, list(at)))
            for clause, at in self.objections.items()
        }

    def verdict(self, quote: str) -> Verdict:
        if not self.pages and not self.calculated:
            absent = [clause for clause in self.found if clause.fact.kind != "count"]
            if not absent:
                return Verdict("weak", "", "The cited page has no text to compare; cite another page.")
        else:
            absent = [clause for clause in self._absent() if not near_miss(clause.fact, self.pages)]
        if absent:
            missing = tuple(dict.fromkeys(clause.fact.text for clause in absent))
            listed = "; ".join(" ".join(text.split()) for text in missing)
            hint = next(filter(None, (other_scale(clause, self.pages) for clause in absent)), "")
            return Verdict("missing", quote, f"Not found in the source: {listed}{hint}.", missing)
        if fault := next(filter(None, self._faults()), ""):
            return Verdict("weak", quote, fault)
        if self._shares_language():
            return Verdict("found", quote, "Found in the source.")
        opening = "Its figures are found in the source" if self.found else "It has no figure to look for"
        return Verdict("found", quote, f"{opening}; its wording is in another language and was not compared.")

    def _objection(self, clause: Clause, place: Place) -> str:
        if clause.fact.kind != "number":
            return ""
        return (
            wrong_row(clause, place)
            or wrong_column(clause, place)
            or wrong_year(clause, place)
            or reversed_at(self.statement, clause, place)
        )

    def _absent(self) -> list[Clause]:
        return [
            clause
            for clause, at in self.found.items()
            if not at and clause not in self.calculated and is_needed(clause.fact, self.statement, self.pages)
        ]

    def _shares_language(self) -> bool:
        return all(same_language(self.statement, page) for page in self.pages)

    def _faults(self) -> Iterator[str]:
        """The outcome of each test for "weak", the most specific first; "" is a pass."""
        statement, found = self.statement, self.found
        stated = [clause for clause, at in found.items() if at and clause not in self.calculated]
        for clause in stated:
            yield self.objections[clause][found[clause][0]]
            yield reversed_nearby(statement, clause, found[clause], list(self.objections[clause]))
        for clause, results in self.calculated.items():
            if not found[clause]:
                yield other_year(clause, results, self.known) or reversed_result(statement, clause, results)
        yield reversed_pair(statement, found)
        for clause in self._absent():
            yield near_miss(clause.fact, self.pages)
        if self.pages and self._shares_language():
            for clause in stated:
                yield wrong_sentence(statement, clause, found)
            yield reversed_wording(statement, self.pages)
            yield shortfall(statement, found, self.pages)

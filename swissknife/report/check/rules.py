"""The rules in their order, from a claim and its pages to a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from swissknife.report import phrases
from swissknife.report.check import direction, placement, sense
from swissknife.report.check.absence import is_needed, near_miss, other_scale
from swissknife.report.check.calculated import Calculated, other_year, reversed_result, stated_by
from swissknife.report.check.clauses import LISTED, Assertion, Clause, take_apart
from swissknife.report.check.matching import places, powers_of
from swissknife.report.check.overlap import invented_cell, shortfall
from swissknife.report.check.quote import as_written, best_quote
from swissknife.report.check.spans import Cited, Place, Reading, meaningful, read
from swissknife.report.check.verdict import Fault, Verdict
from swissknife.text.page import Page
from swissknife.text.plain import read_text
from swissknife.text.table import Cell, Table

LONGEST_CLAIM = 4000
_ONLY_FIGURES = (
    "Its figures are found in the source; its wording is in another language and was not compared."
)
_BARE_TREND = "It gives a direction with no figure, and no sentence of the source gives one."
_SCALE_NAMES = {frozenset([3]): " thousand", frozenset([6]): " million", frozenset([9]): " billion"}


def check_claim(claim: str | Table | Cell, evidence: str | Page) -> Verdict:
    """Look for a claim's numbers, dates, quotations and wording in the evidence."""
    verdict, _ = check_against(claim, [evidence])
    return (
        replace(verdict, quote=as_written(verdict.quote, evidence)) if isinstance(evidence, str) else verdict
    )


def check_against(
    claim: str | Table | Cell,
    evidence: Sequence[str | Page | Cited],
    *,
    context: str = "",
    known: Sequence[float | Calculated] = (),
) -> tuple[Verdict, list[str]]:
    """Check a claim whose facts may be on any of several pages, and give each page's best quote.

    `context` is the claim's heading or caption, read for its units. `known` values count as present.
    """
    if isinstance(claim, str) and len(claim) > LONGEST_CLAIM:
        reason = f"The claim is over {LONGEST_CLAIM:,} characters long; cite each sentence by itself."
        return Verdict("weak", "", reason), [""] * len(evidence)
    if isinstance(claim, str) and "|" in claim and len(blocks := read_text(claim).blocks) == 1:
        claim = blocks[0].table or claim
    readings = [read(each) for each in evidence]
    results = [value if isinstance(value, Calculated) else Calculated(value) for value in known]
    check = _Check(take_apart(claim, context[:LONGEST_CLAIM]), [r for r in readings if r.spans], results)
    ranked = [best_quote(check.claim, check.found, reading) for reading in readings]
    _, best = max(ranked, key=lambda pair: pair[0], default=(0, ""))
    return check.verdict(best), [quote for _, quote in ranked]


def objection(clause: Clause, place: Place, readings: list[Reading]) -> Fault | None:
    """What is wrong with this occurrence of the clause's fact."""
    if clause.fact.kind not in ("number", "fraction"):
        return direction.wrong_bound(clause, place)
    faults = (
        placement.wrong_row(clause, place),
        placement.wrong_year(clause, place),
        placement.wrong_column(clause, place),
        placement.wrong_source(clause, place, readings),
        direction.wrong_bound(clause, place),
        direction.wrong_direction(clause, place),
        direction.wrong_sign(clause, place),
        placement.wrong_clause(clause, place),
    )
    return max(filter(None, faults), key=lambda fault: fault.firm, default=None)


def as_given(place: Place) -> str:
    """A number as it is printed, with the scale that its table states."""
    stated = place.span.reading.scales[place.span] and place.number and not place.number.power
    return place.written + (_SCALE_NAMES.get(powers_of(place), "") if stated else "")


class _Check:
    def __init__(self, claim: Assertion, readings: list[Reading], known: list[Calculated]) -> None:
        self.claim, self.readings, self.known = claim, readings, known
        self.calculated = {
            clause: results for clause in claim.clauses if (results := stated_by(clause, known))
        }
        # Each place where a fact occurs, with what is wrong with it there.
        self.objections = {
            clause: {
                place: objection(clause, place, readings)
                for reading in readings
                for place in places(clause.fact, reading, clause.units)
            }
            for clause in claim.clauses
        }
        self.found = {
            clause: _fitting(clause, at)
            or ([] if clause in self.calculated else _closest(clause, [p for p in at if at[p]]))
            for clause, at in self.objections.items()
        }
        unplaced = (clause for clause, at in self.found.items() if not at and clause not in self.calculated)
        self.absent = [clause for clause in unplaced if is_needed(clause, readings)]

    def verdict(self, quote: str) -> Verdict:
        if absent := [clause for clause in self.absent if not near_miss(clause.fact, self.readings)]:
            missing = tuple(dict.fromkeys(clause.fact.text for clause in absent))
            listed = " ".join("; ".join(missing).split()).rstrip(".")
            reason = f"{phrases.NOT_FOUND} {listed}."
            return self._corrected(Verdict("missing", quote, reason, missing), absent)
        if not self.readings and not self.calculated:
            return Verdict("weak", "", "The cited page has no text to compare; cite another page.")
        faults = list(filter(None, self._faults()))
        wording = [] if faults or not self.readings else list(filter(None, self._faults_of_wording()))
        if faults or (wording and not self._in_another_language()):
            fault = max(faults or wording, key=lambda fault: fault.firm)
            misplaced = [c for c, at in self.found.items() if at and self.objections[c][at[0]]]
            unsaid = all(each.unsaid for each in faults or wording)
            verdict = Verdict("weak", quote, fault.reason, may_clear=not fault.firm, unsaid=unsaid)
            return self._corrected(verdict, [*misplaced, *self.absent])
        if not wording and self._is_bare_trend(quote):
            return Verdict("unchecked", quote, _BARE_TREND, may_clear=True)
        if not wording:
            return Verdict("found", quote, "Found in the source.")
        if any(clause.fact.kind in ("number", "date", "quotation") for clause in self.found):
            return Verdict("found", quote, _ONLY_FIGURES)
        return Verdict("unchecked", "", phrases.NOT_COMPARED, may_clear=True)

    def _faults(self) -> Iterator[Fault | None]:
        """What can be told in any language, the most specific first."""
        for clause, at in self.found.items():
            if at and clause not in self.calculated:
                yield self.objections[clause][at[0]]
                yield self._reversed_nearby(clause, at[0])
        for clause, results in self.calculated.items():
            if not self.found[clause] and (reason := other_year(clause, results, self.known)):
                yield Fault(reason, firm=True)
            if not self.found[clause] and (reason := reversed_result(clause, results)):
                yield Fault(reason)
        yield from (Fault(result.fault, firm=True) for result in self.known if result.fault)
        yield direction.reversed_pair(self.claim.amounts, self.found)
        yield placement.swapped_in_list(self.claim.amounts, self.found)
        yield from (near_miss(clause.fact, self.readings) for clause in self.absent)

    def _faults_of_wording(self) -> Iterator[Fault | None]:
        claim = self.claim
        yield from (invented_cell(cell, self.readings) for cell in claim.cells)
        if claim.cells and (claim.amounts or len(claim.cells) > 1):
            return  # a table's headers are the writer's own, and the rules on rows and columns have read them
        for clause, at in self.found.items():
            yield (
                sense.wrong_sentence(claim, clause, self.found)
                if at and clause not in self.calculated
                else None
            )
        yield from (sense.stray_year(claim, clause, self.readings) for clause in claim.clauses)
        yield sense.torn_pair(claim, self.found)
        yield sense.negation(claim, self.readings)
        yield sense.reversed_wording(claim, self.readings)
        yield shortfall(claim, self.found, self.readings)
        yield sense.replaced_word(claim, self.readings)

    def _is_bare_trend(self, quote: str) -> bool:
        """A row has all the other words of "sales fell in 2024", whichever way they went."""
        is_row = any(span.cells and span.text == quote for r in self.readings for span in r.spans)
        is_bare = not (self.claim.amounts or self.claim.cells or direction.moves(quote))
        return (is_row or not quote) and is_bare and bool(direction.moves(self.claim.words))

    def _reversed_nearby(self, clause: Clause, place: Place) -> Fault | None:
        """A table's "Change" cell has no verb, so the sentence that repeats it decides."""
        terms = place.span.reading.terms
        label = terms(place.cell.row_header if place.cell else "")
        sentences = (p for p in self.objections[clause] if label and not p.within and label <= terms(p.text))
        return next(filter(None, (direction.wrong_direction(clause, other) for other in sentences)), None)

    def _in_another_language(self) -> bool:
        own = self.claim.language
        said = set(meaningful(self.claim.words, own))
        used = {place.span.reading for at in self.found.values() for place in at} or self.readings
        # A table may show no sign of its language, so sharing most words counts as sharing a language.
        return all(
            (own or "en") != (reading.language or "en")
            and 2 * sum(map(bool, map(reading.spans_with, said))) <= len(said)
            for reading in used
        )

    def _corrected(self, verdict: Verdict, wrong: list[Clause]) -> Verdict:
        """The verdict with what the source gives in place of each wrong figure, where that can be told."""
        claimed = {c.fact.number.magnitude for c in self.claim.clauses if c.fact.number and c not in wrong}
        pairs, reason = [], verdict.reason
        for clause in wrong[:5]:
            if not self.found[clause] and (rescaled := other_scale(clause.fact, self.readings)):
                pairs.append((clause.fact.text, rescaled))
                reason += f" The scale is wrong: the source gives {rescaled}."
            elif (place := placement.likely_place(clause, self.readings, claimed)) and place.number:
                value = as_given(place)
                if place not in self.found[clause] or place.number.minus or place.number.bracketed:
                    pairs.append((clause.fact.text, value))
                    reason += f" The source gives {value}."
        return replace(verdict, reason=reason, corrections=tuple(pairs))


def _fitting(clause: Clause, objections: dict[Place, Fault | None]) -> list[Place]:
    """A sentence with "respectively" does not show whose number is whose, so a fitting row wins."""
    named = (
        p
        for p in objections
        if p.cell and p.span.reading.terms(p.cell.row_header) & p.span.reading.terms(clause.subject)
    )
    is_denied = any(objections[place] for place in named)
    return [p for p, fault in objections.items() if not fault and not (is_denied and LISTED.search(p.text))]


def _closest(clause: Clause, at: list[Place]) -> list[Place]:
    """Where the very digits stand, if anywhere, and else where they are only rounded to."""
    number = clause.fact.number
    return [p for p in at if number and p.number and p.number.readings[0] == number.readings[0]] or at

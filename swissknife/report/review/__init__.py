"""Checking every claim of a draft against what it cites."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from swissknife.errors import SourceError
from swissknife.report.check import Verdict, facts, numbers_in
from swissknife.report.draft import Draft
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.entries import Plot
from swissknife.report.ledger.records import Records, plot_rows
from swissknife.report.review.claims import Claim as Claim
from swissknife.report.review.feedback import feedback
from swissknife.report.review.opinion import SecondOpinions, describe_case
from swissknife.report.review.repeats import CheckedNumbers
from swissknife.report.review.typed import repeats_source_list, typed_source
from swissknife.text.cutting import shorten

if TYPE_CHECKING:
    from swissknife.library.library import Library

_SEVERITY = ("found", "unchecked", "weak", "missing")


@dataclass(frozen=True)
class Review:
    draft: Draft = field(repr=False)
    claims: list[Claim]
    _records: Records = field(repr=False, compare=False)

    @property
    def flagged(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict.status != "found"]

    def feedback(self) -> str:
        """What failed and where its numbers do occur, for the agent. Empty if nothing failed."""
        return feedback(self.claims, self._records)


class Reviewer:
    def __init__(
        self, library: "Library", ledger: Ledger, ask_model: Callable[[str], str] | None = None
    ) -> None:
        self._library = library
        self._ledger = ledger
        self._opinions = SecondOpinions(ask_model) if ask_model else None
        self._read = lru_cache(maxsize=4)(Draft.read)  # a saved draft is reviewed again when it is published

    def review(self, draft: str) -> Review:
        records = Records(self._library, self._ledger.entries)
        parsed = self._read(draft, frozenset(records.ids))
        findings, uncited = [], []
        for statement in parsed.statements:
            if repeats_source_list(statement, records):
                continue
            if found := _check(statement, records):
                findings += found
            elif statement.kind != "heading":
                uncited.append(statement)
        findings = self._ask_again(findings, records)
        checked = CheckedNumbers(f.statement for f in findings if f.verdict.status == "found")
        findings = [finding for finding in findings if not _is_repeat(finding, checked)]
        findings += filter(None, (_check_uncited(statement, checked) for statement in uncited))
        return Review(parsed, _one_each(parsed, findings), records)

    def _ask_again(self, findings: list[Claim], records: Records) -> list[Claim]:
        if not self._opinions:
            return findings
        cases = {
            index: describe_case(f.statement, records.evidence(f.citations), [quote for _, quote in f.quotes])
            for index, f in enumerate(findings)
            if f.verdict.status == "weak"
        }
        supported = self._opinions.supported(list(cases.values()))
        return [_cleared(f) if cases.get(index) in supported else f for index, f in enumerate(findings)]


def _cleared(claim: Claim) -> Claim:
    verdict = Verdict("found", claim.verdict.quote, "Found in the source by a model's second opinion.")
    return replace(claim, verdict=verdict, cleared=True)


def _missing(statement: Statement, reason: str, absent: tuple[str, ...] = ()) -> Claim:
    return Claim(statement.citations, Verdict("missing", "", reason, absent), statement)


def _check(statement: Statement, records: Records) -> list[Claim]:
    """Nothing, if the statement has no citation to be checked against or nothing to check."""
    citations = statement.citations
    if fault := typed_source(statement, records):
        return [_missing(statement, fault)]
    if statement.kind == "figure":
        return _check_figure(statement, records)
    stated = [fact for fact in facts(statement.prose) if fact.kind != "year"]
    if statement.kind in ("label", "heading") and not (stated and statement.own):
        # It claims nothing, but what it cites must exist.
        problems = [records.problem(c) for c in statement.own if c.pages or c.source not in records.ids]
        if any(problems) or not (stated and citations and statement.kind == "label"):
            return [_missing(statement, p) for p in problems if p][:1]
    if not citations or not (statement.own or stated or statement.kind == "quote"):
        return []
    return [_against(statement, citations, records)]


def _against(statement: Statement, citations: tuple[Citation, ...], records: Records) -> Claim:
    words = statement.words
    if statement.kind == "quote":
        if verbatim := _verbatim(statement, citations, records):
            return verbatim
        words = words if re.search(r"[\"“«„「]", words) else f'"{words}"'
    verdict, quotes = records.check(statement.row or words, citations, statement.context)
    if verdict.status != "missing" and (fault := _misplaced(statement, records)):
        verdict = Verdict("missing", verdict.quote, *fault)
    return Claim(citations, verdict, statement, tuple(quotes.items()))


def _misplaced(statement: Statement, records: Records) -> tuple[str, tuple[str, ...]] | None:
    """Two cells or clauses with their values swapped would pass if their citations were only pooled."""
    for words, marker in statement.clauses() if len(statement.own) > 1 else ():
        stated = tuple(dict.fromkeys(fact.text for fact in numbers_in(words)))
        citations = marker.citations + statement.covered_by
        if stated and not set(statement.own) <= set(citations):
            verdict, _ = records.check(words, citations, f"{statement.context} {statement.words}")
            if set(stated) <= set(verdict.missing):
                return f"Not found in the source cited beside it: {'; '.join(stated)}.", stated
    return None


def _verbatim(statement: Statement, citations: tuple[Citation, ...], records: Records) -> Claim | None:
    """Saves the full check for a quotation that differs from its page in white space alone."""
    words = statement.words.strip("… ")
    for evidence in [] if any(map(records.problem, citations)) else records.evidence(citations):
        if evidence.page and f" {words} " in f" {' '.join(evidence.text.split())} ":
            verdict = Verdict("found", words, "Found in the source, word for word.")
            return Claim(citations, verdict, statement, ((evidence.page, words),))
    return None


def _check_figure(statement: Statement, records: Records) -> list[Claim]:
    """A caption rests on its figure's page, and a plot's values on the plot's citations."""
    plot = records.entries.get(statement.figure)
    parts = []
    if isinstance(plot, Plot):
        shown = Citation(plot.id)
        context = f"{plot.title} ({plot.unit})"
        parts = [
            replace(statement, words=row.markdown(), row=row, context=context) for row in plot_rows(plot)
        ]
        parts += [replace(statement, words=plot.title)] if numbers_in(plot.title) else []
    else:
        try:
            figure = records.library.figure(statement.figure)
        except SourceError:
            reason = f'"{shorten(statement.figure, 80)}" is not the id of a figure or a plot.'
            return [_missing(statement, reason)]
        shown = Citation(figure.source, (figure.page,))
    citations = tuple(dict.fromkeys((shown, *statement.own)))
    if numbers_in(statement.words) or any(map(records.problem, citations)):
        parts.append(statement)
    return [_against(part, citations, records) for part in parts]


def _is_repeat(finding: Claim, checked: CheckedNumbers) -> bool:
    """A number checked elsewhere may be repeated in a sentence that merely comes before a citation."""
    absent = finding.verdict.missing
    repeated = {
        fact.text for fact in numbers_in(finding.statement.prose) if fact.text in absent and fact in checked
    }
    return bool(absent) and not finding.statement.own and repeated == set(absent)


def _check_uncited(statement: Statement, checked: CheckedNumbers) -> Claim | None:
    absent = tuple(dict.fromkeys(fact.text for fact in numbers_in(statement.prose) if fact not in checked))
    reason = f"No citation is given for {'; '.join(absent)}."
    return _missing(statement, reason, absent) if absent else None


def _one_each(draft: Draft, findings: list[Claim]) -> list[Claim]:
    """In the draft's order. A plot has a finding for each row, and its worst one speaks for it."""
    figures = {statement.block: statement for statement in draft.statements if statement.kind == "figure"}
    claims: dict[Statement, Claim] = {}
    for finding in sorted(findings, key=lambda finding: _SEVERITY.index(finding.verdict.status)):
        statement = figures.get(finding.statement.block, finding.statement)
        earlier = claims[statement].quotes if statement in claims else ()
        claims[statement] = replace(finding, statement=statement, quotes=earlier + finding.quotes)
    return [claims[statement] for statement in draft.statements if statement in claims]

"""The rules' verdict on a statement, against what it cites."""

import re
from dataclasses import dataclass, replace

from swissknife.errors import SourceError
from swissknife.report.check import Cited, Verdict, facts, numbers_in
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.entries import Plot
from swissknife.report.ledger.records import NO_RESULT, Evidence, PageRef, Records, plot_rows
from swissknife.report.review.cases import CALCULATION, Case
from swissknife.report.review.findings import Finding
from swissknife.report.review.own_words import (
    amounts,
    asked_facts,
    is_own_view,
    own_facts,
    thresholds,
    without,
)
from swissknife.report.review.typed import typed_source
from swissknife.text.cutting import shorten
from swissknife.text.page import Page
from swissknife.text.plain import read_text

EXCUSED = "A figure, date or name is assumed or taken from the question, and is not in the source."
_SENTENCE_WORDS = 5


@dataclass(frozen=True)
class CitedCheck:
    records: Records
    question: str

    def check(self, statement: Statement) -> list[Finding]:
        """Nothing, if the statement has no citation to be checked against or nothing to check."""
        records, citations = self.records, statement.citations
        if fault := typed_source(statement, records):
            return [_missing(statement, fault)]
        if statement.kind == "figure":
            return self._figure(statement)
        stated = [fact for fact in facts(statement.prose) if fact.kind != "year"]
        if statement.kind in ("label", "heading") and not (stated and statement.own):
            problems = [records.problem(c) for c in statement.own if c.pages or c.source not in records.ids]
            if any(problems) or not citations:
                return [_missing(statement, p) for p in problems if p][:1]
            if statement.cells:
                return self._header(statement)
            if not stated:
                return [as_aside(self._against(statement, citations))] if may_state(statement) else []
        if not citations:
            return []
        verbatim = self._verbatim(statement) if statement.kind == "quote" else None
        return [verbatim or self._against(statement, citations)]

    def _header(self, statement: Statement) -> list[Finding]:
        """Its wording is the writer's own, but an amount in it must be in what the table cites."""
        words = without(statement.prose, asked_facts(statement.prose, self.question))
        stated = [f.text for f in amounts(words) if f.number and f.number.unit and not f.hedge]
        if not stated or any(map(self.records.problem, statement.citations)):
            return []
        verdict, _ = self.records.check("; ".join(stated), statement.citations)
        return [Finding.settled(statement, verdict)] if verdict.missing else []

    def _against(self, statement: Statement, citations: tuple[Citation, ...]) -> Finding:
        verdict, quotes, doubt = self._by_rules(statement, citations)
        if verdict.reason == NO_RESULT and numbers_in(statement.words):
            doubt = NO_RESULT
        if verdict.status != "missing" and (fault := self._misplaced(statement)):
            verdict = Verdict("missing", verdict.quote, *fault)
        evidence = [] if any(map(self.records.problem, citations)) else self.records.evidence(citations)
        pages = tuple(item.page for item in evidence)
        case = Case(
            statement.subject,
            tuple(map(_for_judge, evidence)),
            verdict,
            tuple(quotes.get(page, "") if page else "" for page in pages),
            statement.setting,
        )
        is_view = case.is_open and is_own_view(statement.words) and not numbers_in(statement.words)
        return Finding(statement, replace(case, needs_source=not is_view), citations, pages, doubt)

    def _by_rules(
        self, statement: Statement, citations: tuple[Citation, ...]
    ) -> tuple[Verdict, dict[PageRef, str], str]:
        words, context = statement.words, statement.context
        if statement.kind == "quote" and not re.search(r"[\"“«„「]", words):
            return *self.records.check(f'"{words}"', citations, context), ""
        verdict, quotes = self.records.check(statement.subject, citations, context)
        if verdict.status == "found" or statement.kind != "sentence":
            return verdict, quotes, ""
        limits, offered = thresholds(words), own_facts(words) + asked_facts(words, self.question)
        excused = [fact for fact in offered if fact.text in verdict.missing and fact not in limits]
        if limits or excused:
            verdict, quotes = self.records.check(without(words, limits + excused), citations, context)
            if excused and (verdict.status == "found" or verdict.unsaid):
                # The citation may be meant for it all the same, which only a judge can tell.
                verdict = replace(verdict, status="unchecked", reason=EXCUSED, may_clear=True)
        return verdict, quotes, EXCUSED if any(fact.kind == "number" for fact in excused) else ""

    def _misplaced(self, statement: Statement) -> tuple[str, tuple[str, ...]] | None:
        """Two clauses with their values swapped would pass if their citations were only pooled."""
        for words, marker in statement.clauses() if len(statement.own) > 1 else ():
            stated = tuple(dict.fromkeys(fact.text for fact in numbers_in(without(words, own_facts(words)))))
            citations = marker.citations + statement.covered_by
            if stated and not set(statement.own) <= set(citations):
                verdict, _ = self.records.check(words, citations, f"{statement.context} {statement.words}")
                if set(stated) <= set(verdict.missing):
                    return f"Not found in the source cited beside it: {'; '.join(stated)}.", stated
        return None

    def _verbatim(self, statement: Statement) -> Finding | None:
        """A quotation that differs from its page in white space alone needs no rules and no judge."""
        words, citations = statement.words.strip("… "), statement.citations
        # One that starts in the middle of a sentence may have lost a "not".
        if statement.words[:1].islower() or any(map(self.records.problem, citations)):
            return None
        for evidence in self.records.evidence(citations):
            text = Page(tuple(evidence.content.evidence)).markdown()
            if evidence.page and f" {words} " in f" {' '.join(text.split())} ":
                verdict = Verdict("found", words, "Found in the source, word for word.")
                return Finding(statement, Case(words, (), verdict, (words,)), citations, (evidence.page,))
        return None

    def _figure(self, statement: Statement) -> list[Finding]:
        """A caption rests on its figure's page, and a plot's values on the plot's citations."""
        plot = self.records.entries.get(statement.figure)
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
                figure = self.records.library.figure(statement.figure)
            except SourceError:
                reason = f'"{shorten(statement.figure, 80)}" is not the id of a figure or a plot.'
                return [_missing(statement, reason)]
            shown = Citation(figure.source, (figure.page,))
        citations = tuple(dict.fromkeys((shown, *statement.own)))
        if numbers_in(statement.words) or any(map(self.records.problem, citations)):
            parts.append(statement)
        findings = [self._against(part, citations) for part in parts]
        if statement not in parts and plot and may_state(statement):  # a judge cannot see a picture
            findings.append(as_aside(self._against(statement, citations)))
        return [replace(finding, statement=statement) for finding in findings]


def may_state(statement: Statement) -> bool:
    """Whether a heading, a lead-in or a caption is long enough to say something."""
    return not statement.cells and len(statement.prose.split()) >= _SENTENCE_WORDS


def as_aside(finding: Finding) -> Finding:
    verdict = Verdict("unchecked", "", "", may_clear=True)
    return replace(finding, case=replace(finding.case, verdict=verdict, needs_source=False), is_aside=True)


def _missing(statement: Statement, reason: str) -> Finding:
    return Finding.settled(statement, Verdict("missing", "", reason))


def _for_judge(evidence: Evidence) -> Cited:
    if evidence.working:
        return Cited(read_text(f"{evidence.text}{evidence.working}".lstrip(": ")), CALCULATION)
    return Cited(evidence.content, evidence.identity)

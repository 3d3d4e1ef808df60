"""A statement with no citation must follow from the report's checked claims."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace

from swissknife.report import phrases
from swissknife.report.check import Cited, Fact, Verdict, facts, holds, numbers_in
from swissknife.report.draft.statements import Statement
from swissknife.report.review.cases import Case
from swissknife.report.review.cited import EXCUSED
from swissknife.report.review.findings import Finding
from swissknife.report.review.own_words import (
    amounts,
    asked_facts,
    is_own_view,
    own_facts,
    thresholds,
    without,
)
from swissknife.report.review.support import on_page
from swissknife.text.cutting import shorten, terms
from swissknife.text.page import Block, Page
from swissknife.text.table import Table

_TRIED = 20
_DISPUTED = "No citation is given, and code and the model disagree on what the cited claims say."


class UncitedCheck:
    def __init__(self, cited: Sequence[Finding], question: str) -> None:
        # What repeats an unchecked claim is not flagged, and is not found either.
        claims = (f for f in cited if f.case.needs_source and not f.is_aside)
        standing = [f for f in claims if f.verdict.status in ("found", "unchecked")]
        self._question, self._findings = question, standing
        self._contexts = {finding.statement.context for finding in standing}
        self._standing = _as_page(standing)
        self._found = _as_page([f for f in standing if f.verdict.status == "found"])
        self._numbers = {(_digits(fact), text) for f in standing for text, fact in _numbers_of(f, question)}

    def takes_over(self, finding: Finding, row: Statement | None) -> bool:
        """What merely stands before a citation may be a comment on, or a repeat of, another claim."""
        statement, verdict = finding.statement, finding.verdict
        if (row or statement).own or statement.kind in ("quote", "figure") or finding.is_aside:
            return False
        numbers = numbers_in(statement.prose)
        if verdict.missing:
            return set(verdict.missing) <= {fact.text for fact in numbers if self._has(fact)}
        return verdict.unsaid and statement.kind == "sentence" and all(map(self._has, numbers))

    def check(self, statement: Statement) -> Finding:
        words = statement.prose
        figures = amounts if statement.kind == "heading" else numbers_in
        numbers = figures(without(words, own_facts(words) + asked_facts(words, self._question)))
        if absent := tuple(dict.fromkeys(fact.text for fact in numbers if not self._has(fact))):
            reason = phrases.NOT_CITED.format(facts="; ".join(absent))
            return Finding.settled(statement, Verdict("missing", "", reason, absent))
        standing = self._standing
        if any(statement.words in context for context in self._contexts):  # it must not vouch for itself
            standing = _as_page(self._findings, leaving_out=statement.words)
        case = Case.by_rules(statement.subject, [standing], statement.context)
        verdict = case.verdict
        excused = [f for f in figures(without(statement.words, thresholds(words))) if f not in numbers]
        doubt = "" if all(f.value in (0, 1) or self._has(f) for f in excused) else EXCUSED
        # The same figure under another name is no support, and the rules know no synonyms.
        named = terms(without(words, facts(words))) <= terms(f"{verdict.quote} {' '.join(self._contexts)}")
        is_repeat = (numbers and (named or statement.cell)) or on_page([words], standing)
        if verdict.status == "weak" and not verdict.unsaid and standing.page.blocks:
            doubt = doubt if verdict.may_clear else _DISPUTED
            verdict = replace(verdict, may_clear=True)  # rules made for pages misread a list of claims
        elif verdict.status != "found" or not is_repeat:
            verdict = Verdict("unchecked", "", phrases.NOT_CONFIRMED, may_clear=True)
        case = replace(
            case,
            verdict=verdict,
            context=statement.setting,
            question=shorten(self._question, 1000),
            is_restated=True,
            needs_source=not is_own_view(words),
        )
        return Finding(statement, case, doubt=doubt)

    def conclude(self, finding: Finding) -> Finding:
        """After the judge. Reasons speak of "the source", which here is the report itself."""
        verdict = finding.verdict
        if not finding.case.is_restated or verdict.status == "unchecked":
            return finding
        if verdict.status != "found":
            reason = verdict.reason.replace("he source", "he cited text")
            return finding.with_verdict(replace(verdict, reason=f"It has no citation. {reason}"))
        if self._found != self._standing and not on_page([verdict.quote], self._found):
            return finding.with_verdict(Verdict("unchecked", "", phrases.NOT_CONFIRMED))
        return finding.with_verdict(replace(verdict, reason="It follows from the report's checked claims."))

    def _has(self, fact: Fact) -> bool:
        """Comparing with every claim would be quadratic, so only those with similar digits are read."""
        digits = _digits(fact)
        nearest = heapq.nsmallest(
            _TRIED, self._numbers, lambda pair: (0.5 - abs(abs(pair[0] - digits) - 0.5), pair)
        )
        return any(holds(text, fact) for _, text in nearest)


def _as_page(findings: Sequence[Finding], leaving_out: str = "") -> Cited:
    """Each claim under its heading or lead-in, which may name its subject or its unit."""
    blocks, context = [], ""
    for finding in findings:
        if finding.statement.context != context and (context := finding.statement.context):
            blocks.append(Block("heading", context.replace(leaving_out, "")))
        row = finding.statement.row
        blocks.append(Block("table", table=row) if row else Block("item", finding.case.words))
    return Cited(Page(tuple(blocks)), "this report's checked claims")


def _numbers_of(finding: Finding, question: str) -> list[tuple[str, Fact]]:
    """A cell's units may be in its header or lead-in. Their figures, or a threshold, prove nothing."""
    statement, words = finding.statement, finding.case.words
    if cell := statement.cell:
        header = [without(text, amounts(text)) for text in (cell.unit, cell.column_header)]
        table = Table.of([header, [cell.row_header, cell.text]])
        text = f"{without(statement.context, numbers_in(statement.context))}\n\n{table.markdown()}"
    else:
        text = without(words, own_facts(words) + (asked_facts(words, question) if finding.doubt else []))
    return [(text, fact) for fact in numbers_in(text)]


def _digits(fact: Fact) -> float:
    """From 0 to 1, and the same whatever the scale: 66.6 billion is close to 66,608."""
    return math.log10(abs(float(fact.value)) or 1) % 1

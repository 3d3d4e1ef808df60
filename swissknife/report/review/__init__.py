"""Checking every claim of a draft: by the rules, and then by a judge of meaning."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from swissknife.report.check import numbers_in
from swissknife.report.digest import is_digest
from swissknife.report.draft import Draft
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.records import Records
from swissknife.report.review.cases import Judge
from swissknife.report.review.cited import CitedCheck, as_aside, may_state
from swissknife.report.review.claims import Claim as Claim
from swissknife.report.review.claims import merged
from swissknife.report.review.feedback import feedback
from swissknife.report.review.findings import Finding
from swissknife.report.review.own_words import amounts, is_own_view, own_facts, without
from swissknife.report.review.typed import repeats_source_list
from swissknife.report.review.uncited import UncitedCheck

if TYPE_CHECKING:
    from swissknife.library.library import Library


@dataclass(frozen=True)
class Review:
    draft: Draft = field(repr=False)
    claims: list[Claim]
    _records: Records = field(repr=False, compare=False)

    @property
    def flagged(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.is_flagged]

    def feedback(self) -> str:
        """What failed and where it does stand, for the agent. Empty if nothing failed."""
        return feedback(self.claims, self._records)


class Reviewer:
    def __init__(
        self, library: "Library", ledger: Ledger, judge: Judge | None = None, question: str = ""
    ) -> None:
        self._library = library
        self._ledger = ledger
        self._judge = judge
        self._question = question
        self._read = lru_cache(maxsize=4)(Draft.read)  # a saved draft is reviewed again when it is published

    def review(self, draft: str) -> Review:
        records = Records(self._library, self._ledger.entries)
        parsed = self._read(draft, frozenset(records.ids))
        is_written = not is_digest(draft)  # a digest only quotes, between remarks of our own
        statements = [s for s in parsed.statements if not repeats_source_list(s, records)]
        rows = {part: s if part is not s else None for s in statements for part in s.parts}
        # The digits in a file's name, as a row's label, are no figures.
        names = records.ids | {source.name for source in self._library.sources}
        names |= {failure.name for failure in self._library.failures}
        rows = {
            part: row
            for part, row in rows.items()
            if not (row and part is row.cells[0] and part.words in names)
        }

        cited = CitedCheck(records, self._question)
        findings = self._judged([finding for part in rows for finding in cited.check(part)], is_written)

        uncited = UncitedCheck(findings, self._question)
        findings = [
            finding for finding in findings if not uncited.takes_over(finding, rows[finding.statement])
        ]
        done = {finding.statement for finding in findings}
        rest = []
        for part in (part for part in rows if part not in done):
            if _states(part, is_written):
                rest.append(uncited.check(part))
            elif self._judge and part.kind in ("heading", "label") and may_state(part):
                rest.append(as_aside(uncited.check(part)))
        findings += map(uncited.conclude, self._judged(rest, is_written))

        claims = defaultdict(list)
        for finding in filter(_counts, findings):
            claims[finding.statement].append(finding.claim(rows[finding.statement]))
        return Review(parsed, [merged(claims[part]) for part in rows if part in claims], records)

    def _judged(self, findings: list[Finding], is_written: bool) -> list[Finding]:
        if not self._judge or not is_written:
            return findings
        cases = self._judge.read([finding.case for finding in findings])
        return [finding.judged(case) for finding, case in zip(findings, cases, strict=True)]


def _states(statement: Statement, is_written: bool) -> bool:
    """Whether it may state a fact. A caption, a lead-in or a heading does so only with a figure."""
    if statement.kind in ("sentence", "cell", "quote") and is_written:
        return bool(statement.prose)
    if statement.kind == "heading":
        return is_written and not statement.cells and bool(amounts(statement.prose))
    return bool(numbers_in(statement.prose))


def _counts(finding: Finding) -> bool:
    """A citation or a figure says that there is a fact, even if a judge sees none."""
    statement, words = finding.statement, finding.statement.prose
    if finding.is_aside:
        return finding.verdict.status == "missing" and finding.verdict.checked_by != "rules"
    is_fact = statement.own or statement.kind == "figure" or numbers_in(without(words, own_facts(words)))
    return finding.case.needs_source or (bool(is_fact) and not is_own_view(statement.words))

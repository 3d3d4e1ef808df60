"""A draft's statement on its way to becoming a claim."""

from dataclasses import dataclass, replace
from typing import Self

from swissknife.report.check import Verdict
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import PageRef
from swissknife.report.review.cases import Case
from swissknife.report.review.claims import Claim


@dataclass(frozen=True)
class Finding:
    statement: Statement
    case: Case
    citations: tuple[Citation, ...] = ()
    pages: tuple[PageRef | None, ...] = ()  # of each piece of evidence; None for a ledger entry
    doubt: str = ""  # why the rules cannot vouch for one of its figures, whatever a judge says
    is_aside: bool = False  # a heading, lead-in or caption with no figure, which counts only if contradicted

    @classmethod
    def settled(cls, statement: Statement, verdict: Verdict) -> Self:
        """With no evidence for a judge to read."""
        return cls(statement, Case(statement.words, (), verdict), statement.citations)

    @property
    def verdict(self) -> Verdict:
        return self.case.verdict

    def with_verdict(self, verdict: Verdict) -> Self:
        return replace(self, case=replace(self.case, verdict=verdict))

    def judged(self, case: Case) -> Self:
        if self.doubt and case.verdict.status == "found":
            case = replace(case, verdict=replace(self.verdict, status="unchecked", reason=self.doubt))
        return replace(self, case=case)

    def claim(self, row: Statement | None) -> Claim:
        pairs = zip(self.pages, self.case.quotes, strict=False)
        quotes = tuple((page, quote) for page, quote in pairs if page and quote)
        return Claim(self.citations, self.verdict, self.statement, quotes, row)

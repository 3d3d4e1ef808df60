"""A statement with the outcome of its check."""

from dataclasses import dataclass, field

from swissknife.report import phrases
from swissknife.report.check import Verdict
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import PageRef


@dataclass(frozen=True)
class Claim:
    citations: tuple[Citation, ...]
    verdict: Verdict
    statement: Statement = field(compare=False)
    quotes: tuple[tuple[PageRef, str], ...] = ()
    cleared: bool = False  # it was weak, and a second opinion found it in the source

    def __repr__(self) -> str:
        return f"Claim(text={self.text!r}, citations={self.citations!r}, verdict={self.verdict!r})"

    @property
    def text(self) -> str:
        """Exactly as it stands in the draft, citations included."""
        return self.statement.text

    @property
    def warning(self) -> str:
        """What the report says beside a flagged claim; nothing for a found one."""
        status, reason = self.verdict.status, self.verdict.reason
        return "" if status == "found" else f"{phrases.WEAK} {reason}" if status == "weak" else reason

"""A statement with the outcome of its check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from swissknife.report import phrases
from swissknife.report.check import Verdict
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import PageRef
from swissknife.report.phrases import count
from swissknife.text.cutting import shorten

_SEVERITY = ("found", "unchecked", "weak", "missing")


@dataclass(frozen=True)
class Claim:
    """A sentence, a quotation, a figure or one cell of a table."""

    citations: tuple[Citation, ...]  # none if it was compared with the report's other claims
    verdict: Verdict
    statement: Statement = field(compare=False)
    quotes: tuple[tuple[PageRef, str], ...] = ()
    row: Statement | None = field(default=None, compare=False)  # the one that a cell stands in

    def __repr__(self) -> str:
        return f"Claim(text={self.text!r}, citations={self.citations!r}, verdict={self.verdict!r})"

    @property
    def text(self) -> str:
        """Exactly as it stands in the draft, citations included. For a cell, its whole row."""
        return (self.row or self.statement).text

    @property
    def column(self) -> str | None:
        """The header of a cell's column."""
        return self.statement.cell.column_header if self.statement.cell else None

    @property
    def is_flagged(self) -> bool:
        return self.verdict.status in ("weak", "missing")

    @property
    def explanation(self) -> str:
        """The verdict's reason, with what the source does say."""
        reason, quote = self.verdict.reason, shorten(self.verdict.quote, 200)
        if not quote or quote in reason:
            return reason
        return (
            f"{reason} {(phrases.SOURCE_HAS if self.citations else phrases.REPORT_HAS).format(quote=quote)}"
        )

    @property
    def warning(self) -> str:
        """What the report says beside it. A judge's failure is told once, at the end, and not here."""
        if not self.is_flagged and not (self.citations and self.verdict.may_clear):
            return ""
        return f"{phrases.WEAK} {self.explanation}" if self.verdict.status == "weak" else self.explanation


def merged(claims: Sequence[Claim]) -> Claim:
    """The worst speaks for all, as for a plot's rows or for the cells that share a note."""
    worst = max(claims, key=lambda claim: _SEVERITY.index(claim.verdict.status))
    return replace(worst, quotes=tuple(quote for claim in claims for quote in claim.quotes))


def what_was_checked(claims: Sequence[Claim]) -> str:
    """Who checked what, for every display."""
    readers = Counter(claim.verdict.checked_by for claim in claims if claim.verdict.checked_by != "rules")
    found = [claim for claim in claims if claim.verdict.status == "found"]
    unread = sum(claim.verdict.checked_by == "rules" for claim in found)
    restated = sum(not claim.citations for claim in found)
    unchecked = Counter(claim.verdict.reason for claim in claims if claim.verdict.status == "unchecked")
    sentences = [
        phrases.CHECK_RULES if readers else phrases.CHECK_RULES_ONLY,
        *(phrases.CHECK_READER.format(name=name, claims=count(n, "claim")) for name, n in readers.items()),
        phrases.CHECK_UNREAD.format(claims=count(unread, "claim")) if readers and unread else "",
        phrases.CHECK_RESTATED.format(claims=count(restated, "claim")) if restated else "",
        *(f"{phrases.UNCHECKED.format(claims=count(n, 'claim'))} {why}" for why, n in unchecked.items()),
    ]
    return " ".join(filter(None, sentences))

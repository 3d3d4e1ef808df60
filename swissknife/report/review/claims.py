"""A statement with the outcome of its check."""

from dataclasses import dataclass, field

from swissknife.report.check import Verdict
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.records import PageRef


@dataclass(frozen=True)
class Claim:
    text: str  # exactly as it stands in the draft, citations included
    citations: tuple[Citation, ...]
    verdict: Verdict
    start: int = field(default=0, repr=False)  # its offset in the draft
    quotes: tuple[tuple[PageRef, str], ...] = field(default=(), repr=False)
    cleared: bool = False  # it was weak, and a second opinion found it in the source

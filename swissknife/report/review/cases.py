"""A claim with its evidence, as it passes from the rules to a judge of its meaning."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from swissknife.report.check import Cited, Verdict, check_against
from swissknife.text.table import Cell, Table

CALCULATION = "a calculation by code"  # the identity of evidence that is a formula with its inputs


@dataclass(frozen=True)
class Case:
    claim: str | Table | Cell
    evidence: tuple[Cited, ...]
    verdict: Verdict
    quotes: tuple[str, ...] = ()  # for each piece of evidence, its words on the matter or ""
    context: str = ""  # what the claim stands under or refers back to
    is_restated: bool = False  # the evidence is the report's checked claims, and no source
    question: str = ""  # the one that the report answers, whose words need no source
    needs_source: bool = True  # a judge sets it to False for an assumption, advice and the like

    @classmethod
    def by_rules(cls, claim: str | Table | Cell, evidence: Sequence[Cited], context: str = "") -> Self:
        verdict, quotes = check_against(claim, evidence, context=context)
        return cls(claim, tuple(evidence), verdict, tuple(quotes), context)

    @property
    def words(self) -> str:
        """The claim, fit to be read alone."""
        claim = self.claim
        if isinstance(claim, Cell):
            place = " / ".join(
                filter(None, [claim.unit, claim.section, claim.row_header, claim.column_header])
            )
            return f"{place}: {claim.text}"
        return claim if isinstance(claim, str) else claim.markdown()

    @property
    def is_open(self) -> bool:
        """Whether a judge may change the verdict. The rules have the last word on figures."""
        return bool(self.evidence) and (self.verdict.status == "found" or self.verdict.may_clear)

    def unread(self, reason: str) -> Self:
        """What is left when the judge fails: nothing is found, and the rules' doubts stand."""
        if self.verdict.status not in ("found", "unchecked"):
            return self
        return replace(
            self, verdict=replace(self.verdict, status="unchecked", reason=reason, may_clear=False)
        )


class Judge(ABC):
    name: str

    @abstractmethod
    def read(self, cases: Sequence[Case]) -> list[Case]:
        """Each case, in order, with its final verdict and quotes. A failure to judge raises nothing."""

    def save(self, folder: Path) -> None:  # noqa: B027
        """Keeps what was paid for in a run's folder."""

    def restore(self, folder: Path) -> None:  # noqa: B027
        """Takes up what `save` kept."""

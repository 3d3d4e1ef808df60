"""What a run hands back."""

from dataclasses import dataclass, field
from pathlib import Path

from swissknife.folders import DRAFT, RunFolder
from swissknife.library.source import Failure, Source
from swissknife.models.budget import Usage
from swissknife.report.publish.document import CheckedReport
from swissknife.report.review.claims import Claim, what_was_checked
from swissknife.report.tabulation.answers import Answer


@dataclass(frozen=True)
class Outcome:
    question: str
    folder: Path
    document: CheckedReport = field(repr=False)
    usage: Usage
    cut_short: str | None
    model: str | None  # None for an evidence digest
    web: bool
    sources: list[Source] = field(repr=False)
    failures: list[Failure]
    seconds: float
    cells: dict[str, list[Answer]] = field(default_factory=dict, repr=False)  # of `tabulate`, by column
    is_check: bool = False  # of a draft that was already written

    @property
    def docx(self) -> Path:
        return RunFolder(self.folder).file("report.docx")

    @property
    def markdown(self) -> Path:
        return RunFolder(self.folder).file("report.md")

    @property
    def draft(self) -> Path:
        """The Markdown to edit, with its citations."""
        return RunFolder(self.folder).file(DRAFT)

    @property
    def changes(self) -> Path | None:
        """What differs from the draft that this run revised."""
        folder = RunFolder(self.folder)
        return folder.file("changes.md") if "changes.md" in folder.addresses() else None

    @property
    def html(self) -> Path:
        return RunFolder(self.folder).file("report.html")

    @property
    def xlsx(self) -> Path | None:
        """None if the report has no table."""
        return RunFolder(self.folder).file("tables.xlsx") if self.document.tables else None

    @property
    def claims(self) -> list[Claim]:
        return self.document.claims or []

    @property
    def flagged(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.is_flagged]

    @property
    def unchecked(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.verdict.status == "unchecked"]

    @property
    def checked(self) -> str:
        """What was checked, and by whom."""
        return what_was_checked(self.claims)

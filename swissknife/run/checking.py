"""The workflows that check a draft and write none: anyone's, and a run's own after it was edited."""

from dataclasses import replace
from pathlib import Path

from pydantic import PrivateAttr

from swissknife.agent.context import Context
from swissknife.errors import UsageError
from swissknife.events import Event
from swissknife.folders import DRAFT, RunFolder
from swissknife.library.library import Library
from swissknife.report.docx.comments import with_comments
from swissknife.report.draft.citations import name_pages
from swissknife.report.ledger.records import Records
from swissknife.report.publish import About, checked_report
from swissknife.report.publish.document import CheckedReport
from swissknife.report.tieout import TieOut
from swissknife.report.tieout.manuscript import Manuscript
from swissknife.report.tieout.summary import comments, summary
from swissknife.run.workflows import Workflow


class CheckDraft(Workflow, frozen=True):
    name, is_check = "check", True
    draft: str  # the file's path
    _begun: list[TieOut] = PrivateAttr(default_factory=list)  # kept for publishing, however the work ends

    def work(self, context: Context) -> str | None:
        workspace, path = context.workspace, Path(self.draft)
        library = workspace.library
        manuscript = Manuscript.read(path, Library(password=context.password, settings=context.settings))
        if workspace.search and workspace.addresses:
            workspace.addresses.find(manuscript.links)
            workspace.fetch(list(manuscript.links))
        sources = [source for source in library.sources if source.sha256 != manuscript.source.sha256]
        if not sources:
            causes = "".join(f" {failure.cause}" for failure in library.failures[:5])
            raise UsageError(f"There is nothing to check {path.name} against. Give its sources too.{causes}")
        context.emit(Event("step", f"Checking {path.name}"))
        self._begun.append(TieOut(manuscript, Records(library, {}), sources, workspace.judge))
        self._begun[-1].check(context.budget.check_running)
        workspace.write_draft(self.last_resort(context))
        unread = manuscript.source.unread_pages
        return f"Some of the draft could not be read: {name_pages(unread)}." if unread else None

    def last_resort(self, context: Context) -> str:
        if not self._begun:
            raise UsageError("The check ended before it could begin, so nothing was written. Start it again.")
        return self._begun[-1].review().draft.text

    def publish(self, context: Context, folder: Path, about: About, template: Path | None) -> CheckedReport:
        review, workspace, own = self._begun[-1].review(), context.workspace, RunFolder(folder)
        about = replace(about, question="", model=None)
        report = checked_report(review.draft.text, review, workspace.library, workspace.ledger, folder, about)
        own.write("report.md", summary(Path(self.draft).name, report, about.cut_short))
        word = self._begun[-1].manuscript.word
        own.write("report.docx", with_comments(word, list(comments(review.draft, report))))
        return report


class Recheck(Workflow, frozen=True):
    """It leaves the run's own job standing, for a resume or a follow-up."""

    name, is_check = "recheck", True
    text: str
    writer: str | None

    def work(self, context: Context) -> None:
        context.workspace.write_draft(self.text)

    def last_resort(self, context: Context) -> str:
        return self.text

    def publish(self, context: Context, folder: Path, about: About, template: Path | None) -> CheckedReport:
        return super().publish(context, folder, replace(about, model=self.writer), template)


def checked_again(folder: RunFolder, before: CheckDraft) -> CheckDraft:
    """Of the user's own file, which they may have corrected, unless they edited our copy of its text."""
    is_theirs = Path(before.draft).is_file() and not folder.is_edited(DRAFT)
    return CheckDraft(draft=before.draft if is_theirs else str(folder.file(DRAFT)))

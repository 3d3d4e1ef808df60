"""What a run does between reading its sources and ending. Budget, trace, resume and folder are the run's."""

from abc import abstractmethod
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel

from swissknife.agent.context import Context
from swissknife.agent.team.roles import Team
from swissknife.errors import SearchUnavailableError, UsageError
from swissknife.events import Event
from swissknife.models.choice import HOW_TO_ADD_A_MODEL
from swissknife.report.digest import digest
from swissknife.report.publish import About, publish
from swissknife.report.publish.document import CheckedReport
from swissknife.report.tabulation.answers import Answer

_DIGEST_PAGES = 5


class Workflow(BaseModel, frozen=True):
    """To add one, subclass this and import it in run/__init__.py. The trace stores its name and fields."""

    name: ClassVar[str]
    is_check: ClassVar[bool] = False  # it checks a draft that it did not write

    @staticmethod
    def named(name: str) -> type["Workflow"]:
        for kind in Workflow.__subclasses__():
            if kind.name == name:
                return kind
        raise UsageError(f"This swissknife cannot continue a {name!r} run. Upgrade to open it.")

    def without_model(self) -> "Workflow":
        """What runs in its place when no model is configured."""
        return self

    @abstractmethod
    def work(self, context: Context) -> str | None:
        """Leaves a draft in the workspace. Returns why the work was cut short, if it was.

        A resumed run does this again from the start, and finds what was paid for in `context.recorded`.
        """

    def last_resort(self, context: Context) -> str:
        """The draft to publish when the work left none. No model may be needed for it."""
        notice = "" if context.backends else HOW_TO_ADD_A_MODEL
        return digest(context.question, context.workspace.library, notice)

    def cells(self, context: Context) -> dict[str, list[Answer]]:
        """By column, if the workflow asks questions of every source."""
        return {}

    def publish(self, context: Context, folder: Path, about: About, template: Path | None) -> CheckedReport:
        """Checks the draft and writes the outputs, however the work ended."""
        workspace = context.workspace
        review = workspace.review()
        if not about.cut_short:
            workspace.name_sources(review)
        return publish(workspace.draft, review, workspace.library, workspace.ledger, folder, about, template)


class Research(Workflow, frozen=True):
    """One agent, or a team, answers the question."""

    name = "research"
    team: Team | None = None

    def without_model(self) -> Workflow:
        return Digest()

    def work(self, context: Context) -> str | None:
        # Imported here because smolagents is slow to load, and other workflows do not need it.
        from swissknife.agent.solo import research_alone
        from swissknife.agent.team.workflow import research_together

        cut_short = research_together(context, self.team) if self.team else research_alone(context)
        if not cut_short and not context.workspace.draft:
            return "The model finished without writing a report."
        return cut_short


class Digest(Workflow, frozen=True):
    """Gathers the pages that the question names or finds. The last resort then quotes the best evidence."""

    name = "digest"

    def work(self, context: Context) -> None:
        notice = f"No model is configured, so this is an evidence digest. {HOW_TO_ADD_A_MODEL}"
        context.emit(Event("notice", notice))
        workspace = context.workspace
        if workspace.search is None or workspace.addresses is None:
            return
        workspace.fetch(list(workspace.addresses.given.values()))
        try:
            urls = [result.url for result in workspace.search.search([context.question])][:_DIGEST_PAGES]
        except SearchUnavailableError as error:
            context.emit(Event("notice", str(error)))
            context.notes.append(str(error))
        else:
            workspace.addresses.find(urls)
            workspace.fetch(urls)

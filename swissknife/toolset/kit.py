"""Putting a tool set together, for our agents or for anyone's."""

import math
import sys
from os import PathLike
from pathlib import Path
from typing import Any

from smolagents import Tool

from swissknife.events import Event, ignore
from swissknife.folders import DRAFT, REPORTS, RunFolder, folder_name
from swissknife.library.library import Library
from swissknife.models.budget import Budget
from swissknife.models.choice import Backends, ModelChoice, choose_backends
from swissknife.models.client import Client
from swissknife.report.digest.question import asks_for_all
from swissknife.report.publish import About, publish
from swissknife.report.review import Review
from swissknife.report.review.claims import what_was_checked
from swissknife.report.review.judges import best_judge
from swissknife.settings import Style, load_settings
from swissknife.toolset.asking import ask_tool
from swissknife.toolset.browsing import web_tools
from swissknife.toolset.looking import figure_tools
from swissknife.toolset.notes import notes_tool
from swissknife.toolset.querying import query_tool
from swissknife.toolset.reading import MOST_PAGES, reading_tools
from swissknife.toolset.slips import forgiving
from swissknife.toolset.workspace import Workspace
from swissknife.toolset.writing import ledger_tools, report_tool
from swissknife.trace import FORMAT, Trace
from swissknife.web.search import SearchFunction, WebSearch

_MANY_SOURCES = 3


class Toolset(list[Tool]):
    """A list of tools. Add the files that they should see to its `library`."""

    library: Library
    _publisher: "_Publisher"

    @property
    def folder(self) -> Path | None:
        """Where write_report has written, once it has."""
        return self._publisher.folder.path if self._publisher.folder else None


def research_tools(workspace: Workspace, question: str | None, *more: Tool) -> list[Tool]:
    """Those that can help with `question`, since each lengthens every prompt. With None, all."""
    library, is_open = workspace.library, question is None or asks_for_all(question)
    may_grow = question is None or bool(workspace.search)
    has_long = any(source.page_count > MOST_PAGES for source in library.sources)
    is_many = len(library.sources) >= _MANY_SOURCES or (is_open and (may_grow or len(library.sources) > 1))
    web = web_tools(workspace, workspace.search) if workspace.search else []
    every = [
        *web,
        *reading_tools(workspace),
        *([ask_tool(workspace)] if is_many else []),
        *([notes_tool(workspace)] if is_open and (may_grow or has_long) else []),
        *([query_tool(workspace)] if question is None or library.tables() else []),
        *figure_tools(workspace),
        *ledger_tools(workspace),
        *more,
    ]
    return [forgiving(tool) for tool in every]


def tools(
    library: Library | None = None,
    model: ModelChoice = None,
    out: str | PathLike[str] | None = None,
    web: bool = True,
    check: bool = True,
    search: SearchFunction | None = None,
    style: Style | None = None,
) -> Toolset:
    """The tools, for a CodeAgent or a ToolCallingAgent of your own.

    `model` looks at figures and reads the meaning of claims. `out` is where write_report writes, and
    `check=False` makes it a plain writer. `search` replaces the web search providers.
    """
    library = Library() if library is None else library
    # The host decides how long its agent lives, so only a cost limit applies.
    settings = library.settings.model_copy(update={"max_seconds": math.inf, "max_tokens": sys.maxsize})
    small = None
    if backends := choose_backends(model, settings):
        small = Client(backends.small, Budget(settings), ignore, {})
        small.budget.require_price(small.backend)
    workspace = Workspace(library, small, best_judge(small), WebSearch(settings, search) if web else None)
    about = About(shown=settings.about, style=load_settings(style=style).style if style else settings.style)
    publisher = _Publisher(workspace, Path(out) if out else None, about, backends)
    toolset = Toolset(research_tools(workspace, None, report_tool(workspace, check, publisher)))
    toolset.library, toolset._publisher = library, publisher
    return toolset


class _Publisher:
    """Writes the documents on each save, since we never learn when the host's agent has finished."""

    def __init__(
        self, workspace: Workspace, out: Path | None, about: About, backends: Backends | None
    ) -> None:
        self._backends = backends
        self._about = about
        self._workspace = workspace
        self._out = out
        self.folder: RunFolder | None = None
        self._published = ""

    def __call__(self, review: Review | None, is_new: bool) -> dict[str, Any]:
        workspace = self._workspace
        title = workspace.draft.strip().partition("\n")[0]
        if self.folder is None:
            self.folder = RunFolder.claim(self._out or REPORTS / folder_name(title))
            Trace(self.folder.path)(self._started(title.strip("# "), self.folder))
        elif is_new and workspace.draft != self._published:
            self.folder.keep_earlier_report()  # it may be from the host's previous run
        self._published = workspace.draft
        workspace.name_sources(review)
        publish(workspace.draft, review, workspace.library, workspace.ledger, self.folder.path, self._about)
        self.folder.write(DRAFT, workspace.draft)
        workspace.save(self.folder.path)
        Trace(self.folder.path)(Event("finished", "Wrote the report", {"draft": workspace.draft}))
        return {
            "markdown": str(self.folder.file("report.md")),
            "docx": str(self.folder.file("report.docx")),
            "checked": what_was_checked(review.claims) if review else "Nothing was checked.",
        }

    def _started(self, title: str, folder: RunFolder) -> Event:
        """As a run's trace opens, so that the folder can be checked and followed up like one."""
        workspace, model = self._workspace, self._backends and self._backends.main
        web = bool(workspace.search) and all(source.url for source in workspace.library.sources)
        job = {
            "question": title,
            "files": [],
            "web": web,
            "earlier": None,
            "settings": {"style": self._about.style},
        }
        job |= {"model": model.name, "model_home": model.home} if model else {}
        return Event("started", title, {"format": FORMAT, "folder": str(folder.path), "job": job})

"""One browser's files and runs. A run goes on in its own thread, whatever becomes of the page."""

import logging
import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from swissknife import run
from swissknife.errors import SwissknifeError, UsageError
from swissknife.events import Event
from swissknife.folders import folder_name
from swissknife.threads import start
from swissknife.ui.history import SavedRun, keep_summary, saved_runs
from swissknife.ui.story import Story, reworded
from swissknife.ui.uploads import trays
from swissknife.web.urls import without_logins

_ANSWER_SECONDS = 600  # after that the visitor has probably left
ADVICE = {
    "password": "Type it under “Password for locked PDFs”",
    "sources": "Add documents, or tick “Search the web too”",
    "resume": "Press Resume first.",
    "key": "Start swissknife-app again with a valid OPENAI_API_KEY",
    "model": "For a written report, start swissknife-app with OPENAI_API_KEY set",
}


class Form(BaseModel):
    """What the page shows when a button is pressed."""

    task: Literal["ask", "check", "table", "follow", "extend", "resume"]
    question: str = ""
    columns: dict[str, str] = {}
    earlier: str = ""  # the run to follow up, extend or resume
    web: bool = False
    team: bool = False
    password: str = ""


@dataclass
class Work:
    """The run under way, or the last one."""

    title: str
    story: Story = field(default_factory=lambda: Story(ADVICE))
    stop: threading.Event = field(default_factory=threading.Event)
    answers: queue.SimpleQueue[str] = field(default_factory=queue.SimpleQueue)
    asked: str = ""
    name: str = ""  # of its folder
    error: str = ""
    is_running: bool = True

    def carry_out(self, job: Callable[..., run.Report]) -> None:
        try:
            report = job(on_event=self._follow, ask=self._ask, stop=self.stop)
            keep_summary(report, "tick “Search the web too”")
        except (SwissknifeError, OSError) as error:
            self.error = reworded(str(error), ADVICE)
        except Exception as error:
            logging.getLogger("swissknife").exception("The run failed.")
            self.error = f"It met an unexpected {type(error).__name__}. The server's window has the details."
        self.is_running = False

    def _follow(self, event: Event) -> None:
        if event.kind == "started":
            self.name = Path(event.data["folder"]).name
        self.story.follow(event)

    def _ask(self, question: str) -> str:
        self.asked = question
        try:
            return self.answers.get(timeout=_ANSWER_SECONDS)
        except queue.Empty:
            return ""
        finally:
            self.asked = ""


class Visit:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trays = trays(folder)
        self.work: Work | None = None

    def saved(self, name: str) -> SavedRun:
        for saved in saved_runs(self.folder):
            if saved.folder.name == name:
                return saved
        raise UsageError("That run is no longer here. Choose one from the list.")

    def require_idle(self) -> None:
        """Also makes the folder, which no other account may read."""
        if self.work and self.work.is_running:
            raise UsageError("A run is under way. Wait for it, or stop it first.")
        self.folder.mkdir(0o700, parents=True, exist_ok=True)

    def begin(self, form: Form) -> None:
        self.require_idle()
        title, job = self._plan(form)
        title, job = without_logins(title), partial(job, password=form.password or None)
        if form.task != "resume":
            job = partial(job, out=self.folder / folder_name(title))
        self.work = Work(title)
        start(partial(self.work.carry_out, job))

    def _plan(self, form: Form) -> tuple[str, Callable[..., run.Report]]:
        files, question, columns = self.trays["documents"].files, form.question, form.columns
        match form.task:
            case "ask":
                return question, partial(run.research, question, files, web=form.web, team=form.team)
            case "check":
                if not (drafts := self.trays["draft"].files):
                    raise UsageError("Add the draft to check: a Word, Markdown or PDF file.")
                return f"Check of {drafts[0].name}", partial(run.check_draft, drafts[0], files, web=form.web)
            case "table":
                return " ".join(columns.values()), partial(run.tabulate, columns, files)
        earlier = self.saved(form.earlier)
        if form.task == "resume":
            return earlier.job.question, partial(run.resume, earlier.folder)
        follow_up = partial(run.follow_up, earlier.folder, columns or question, files)
        title = question or " ".join([earlier.job.question, *columns.values()])
        return title, partial(follow_up, web=form.web, team=form.team)

    def state(self) -> dict[str, Any]:
        work = self.work
        is_running = bool(work and work.is_running)  # first, so that a run that has ended is listed as ended
        runs = [
            {"name": r.folder.name, "title": r.job.question, "state": r.state, "changed": r.changed}
            for r in saved_runs(self.folder)
        ]
        files = {
            name: [{"name": path.name, "size": path.stat().st_size} for path in tray.files]
            for name, tray in self.trays.items()
        }
        shown = work and {name: getattr(work, name) for name in ("title", "name", "asked", "error")} | {
            "running": is_running,
            "stopping": work.stop.is_set(),
            **{name: getattr(work.story, name) for name in ("doing", "log", "used")},
        }
        return {"files": files, "runs": runs, "work": shown}

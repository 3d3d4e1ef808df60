"""One visitor of the web page: their own folder, and their run, which goes on in its own thread."""

import queue
import shutil
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from swissknife.errors import UsageError
from swissknife.events import Event
from swissknife.folders import folder_name
from swissknife.run import Report, research
from swissknife.threads import start
from swissknife.ui.progress import Progress

_ANSWER_SECONDS = 600  # after that the visitor has probably left


class Visit:
    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.folder = Path(mkdtemp(prefix="visit-", dir=root)).absolute()
        self.report: Report | None = None
        self.asked: str | None = None
        self.progress = Progress()
        self.log: list[str] = []
        self._stop = threading.Event()
        self._answers = queue.SimpleQueue[str]()
        self._running: Future[Report] | None = None

    def research(self, question: str, uploads: Sequence[str], **options: Any) -> Future[Report]:
        files = [Path(shutil.copy(upload, mkdtemp(prefix="upload-", dir=self.folder))) for upload in uploads]
        return self._start(question, lambda watching: research(question, files, **options, **watching))

    def follow_up(self, question: str) -> Future[Report]:
        report = self.report
        if report is None:
            raise UsageError("There is no report to follow up yet. Ask a question first.")
        return self._start(question, lambda watching: report.follow_up(question, **watching))

    def answer(self, answer: str) -> None:
        self._answers.put(answer)

    def stop(self) -> None:
        self._stop.set()
        self.answer("")

    def _start(self, question: str, run: Callable[[dict[str, Any]], Report]) -> Future[Report]:
        if self._running and not self._running.done():
            raise UsageError("A run is under way. Stop it first.")
        self.progress, self.log = Progress(), []
        self._stop, self._answers = threading.Event(), queue.SimpleQueue()
        out = self.folder / folder_name(question)

        def work() -> Report:
            self.report = run({"out": out, "on_event": self._follow, "ask": self._ask, "stop": self._stop})
            return self.report

        self._running = start(work)
        return self._running

    def _follow(self, event: Event) -> None:
        if line := self.progress.follow(event):
            self.log.append(line)

    def _ask(self, question: str) -> str:
        self.asked = question
        try:
            return self._answers.get(timeout=_ANSWER_SECONDS)
        except queue.Empty:
            return ""
        finally:
            self.asked = None

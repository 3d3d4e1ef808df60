"""Progress and questions on stderr."""

import re
import sys
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.text import Text

from swissknife.events import Event
from swissknife.ui.progress import Progress

# A source's name or a model's words could otherwise drive the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text).encode("utf-8", "replace").decode()


class Terminal:
    def __init__(self) -> None:
        self._console = Console(stderr=True, soft_wrap=True)
        self._progress = Progress()
        self._status = self._console.status(self._progress.status)

    def __enter__(self) -> Self:
        self._status.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._status.stop()

    def __call__(self, event: Event) -> None:
        line = self._progress.follow(event)
        if event.kind == "reading" and not self._console.is_terminal:
            line = self._progress.doing  # a log has no status line
        if line:
            self._console.print(Text(printable(line), "yellow" if event.kind == "notice" else ""))
        self._status.update(Text(printable(self._progress.status)))

    def ask(self, question: str) -> str:
        self._status.stop()
        self._console.print(Text(f"{printable(question)}\nAnswer, or press Enter to let it assume: "), end="")
        answer = sys.stdin.readline()
        self._status.start()
        return answer

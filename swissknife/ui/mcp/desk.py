"""What an assistant works at: the user's folders, and the tools over them."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from smolagents import Tool, tool

from swissknife import run
from swissknife.errors import UsageError
from swissknife.events import Listener, ignore
from swissknife.folders import folder_name
from swissknife.library import inputs
from swissknife.library.library import Library
from swissknife.toolset.kit import tools
from swissknife.toolset.looking import is_figure, page_named
from swissknife.toolset.slips import forgiving, texts

_LISTED_CLAIMS = 50


class Desk:
    def __init__(self, paths: Sequence[str], web: bool, out: Path) -> None:
        if remote := next(filter(inputs.is_remote, paths), None):
            raise UsageError(f"{remote} is not a file or a folder. With --web, the assistant can fetch it.")
        self._roots = [Path(place).resolve() for place in inputs.locate_all(paths)]
        self._web, self._out = web, out.resolve()
        self._listener: Listener = ignore
        self._turn = threading.Lock()
        self._read: dict[Path, int] = {}  # each file's time of change when it was read
        self._library = Library(on_event=lambda event: self._listener(event))
        kit = tools(self._library, out=self._out / folder_name("report"), web=web)
        self.tools = {each.name: each for each in [*kit, *map(forgiving, self._own_tools())]}

    def call(self, name: str, arguments: Mapping[str, Any], listener: Listener) -> Any:
        """One call at a time, after reading whatever is new in the folders."""
        if name not in self.tools:
            raise UsageError(f"There is no tool {name}. The tools are: {', '.join(self.tools)}.")
        with self._turn:
            self._listener = listener
            try:
                files = {path: path.stat().st_mtime_ns for path in self._files(self._roots)}
                self._library.add_all(path for path in files if self._read.get(path) != files[path])
                self._read = files
                return self.tools[name](**arguments)
            finally:
                self._listener = ignore

    def _files(self, places: Sequence[Path]) -> list[Path]:
        """A link that leads out of the folders is passed by."""
        found, _ = inputs.expand(place for place in places if place.exists())
        return [path for path in found if isinstance(path, Path) and path.exists() and self._holds(path)]

    def _holds(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(root) for root in self._roots)

    def _find(self, name: str) -> Path:
        """From a source's id, a path, or a name in one of the folders."""
        ids = [Path(s.path) for s in self._library.sources if s.id == name and s.path]
        folders = (root if root.is_dir() else root.parent for root in self._roots)
        for path in [*ids, *(folder / Path(name).expanduser() for folder in folders)]:
            with suppress(OSError, ValueError):
                if self._holds(path) and path.exists():
                    return path.resolve()
        allowed = ", ".join(map(str, self._roots)) or "none"
        raise UsageError(f"There is no {name} under the paths that this server may read: {allowed}.")

    def _own_tools(self) -> list[Tool]:
        library = self._library

        @tool
        def view_figure(figure: str) -> Any:
            """Look at a figure or a whole page. Returns its picture.

            Args:
                figure: An id from extract_figures, or a page as "source, p. 5".
            """
            if is_figure(library, figure):
                return library.figure(figure).image
            return library.page_image(*page_named(library, figure))

        @tool
        def check_draft(draft: str, sources: list[str] | None = None) -> dict[str, Any]:
            """Check each claim in one of the user's drafts. Returns the path of a Word copy with comments,
            and the claims that were not found.

            Args:
                draft: A Word, Markdown or PDF file, by its name or its source's id.
                sources: Files, folders or ids to check it against; all the others by default.
            """
            path = self._find(str(draft))
            if path.is_dir():
                raise UsageError(f"{draft} is a folder. Give the draft's file.")
            files = self._files([self._find(name) for name in texts(sources)] or self._roots)
            others = [file for file in files if file.resolve() != path]
            out = self._out / folder_name(f"check of {path.stem}")
            report = run.check_draft(path, others, out=out, web=self._web, on_event=self._listener)
            problems = [
                {"text": claim.text, "status": claim.verdict.status, "reason": claim.verdict.reason}
                for claim in report.flagged + report.unchecked
            ]
            more = {"more_problems": len(problems) - _LISTED_CLAIMS} if len(problems) > _LISTED_CLAIMS else {}
            summary = {"docx": str(report.docx), "checked": report.checked, "claims": len(report.claims)}
            return summary | {"problems": problems[:_LISTED_CLAIMS]} | more

        return [view_figure, check_draft]

"""Runs as their folders hold them, so that they can be listed, reopened and continued after a restart."""

import io
import json
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from swissknife.errors import UsageError
from swissknife.folders import RunFolder
from swissknife.run import Report
from swissknife.run.job import Job
from swissknife.trace import TRACE, read_trace
from swissknife.ui.progress import summary

_SUMMARY = "summary.json"
_DOWNLOADS = {
    "report.docx": "Word",
    "tables.xlsx": "Excel",
    "evidence.pdf": "Evidence PDF",
    "report.html": "Web page",
}
ARCHIVE = "everything.zip"


@dataclass(frozen=True)
class SavedRun:
    folder: Path
    job: Job
    state: str  # "finished", "cut short" or "not finished"
    changed: float

    @staticmethod
    def open(folder: Path) -> "SavedRun":
        if not (folder / TRACE).is_file():
            raise UsageError(f"There is no run in {folder}. Choose one from the list.")
        stat = (folder / TRACE).stat()
        return _read(folder.resolve(), stat.st_mtime, stat.st_size)

    @property
    def html(self) -> Path:
        return RunFolder(self.folder).file("report.html")

    def summary(self) -> tuple[list[str], bool]:
        """The closing lines, and whether they need attention. Another program may have outdated ours."""
        with suppress(OSError, ValueError):
            kept = json.loads(RunFolder(self.folder).file(_SUMMARY).read_bytes())
            if kept["trace_bytes"] == (self.folder / TRACE).stat().st_size:
                return kept["lines"], kept["warning"]
        if self.state == "finished":
            return [], False
        return [f"This run was {self.state}. Resuming it does not pay again for what was done."], True

    def downloads(self) -> dict[str, str]:
        """Each file's name, and its label."""
        made = RunFolder(self.folder)
        found = {name: label for name, label in _DOWNLOADS.items() if made.file(name).is_file()}
        return found and found | {ARCHIVE: "Everything (zip)"}

    def download(self, name: str) -> tuple[str, bytes]:
        """Under a name that tells it from other runs' files."""
        if name not in self.downloads():
            raise UsageError(f"This run has no {name}.")
        content = self._zipped() if name == ARCHIVE else RunFolder(self.folder).file(name).read_bytes()
        return self.folder.name + Path(name).suffix, content

    def _zipped(self) -> bytes:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip_file:
            for path in RunFolder(self.folder).files():
                zip_file.write(path, path.relative_to(self.folder.parent))
        return archive.getvalue()


def saved_runs(home: Path) -> list[SavedRun]:
    """The newest first."""
    runs = []
    for trace in home.glob(f"*/{TRACE}"):
        with suppress(UsageError, OSError, LookupError, TypeError):  # just starting, taken back or damaged
            runs.append(SavedRun.open(trace.parent))
    return sorted(runs, key=lambda run: -run.changed)


def keep_summary(report: Report, web_switch: str) -> None:
    kept = {
        "lines": summary(report, web_switch),
        "warning": bool(report.cut_short or report.flagged or report.unchecked or report.failures),
        "trace_bytes": (report.folder / TRACE).stat().st_size,
    }
    RunFolder(report.folder).write(_SUMMARY, json.dumps(kept))


@lru_cache(maxsize=1024)
def _read(folder: Path, changed: float, size: int) -> SavedRun:
    """`size` is for the cache: a trace is read again only when it has grown."""
    events = read_trace(folder)
    last = [event for event in events if event.kind in ("started", "finished")][-1]
    ending = "cut short" if last.data.get("cut_short") else "finished"
    state = ending if last.kind == "finished" else "not finished"
    return SavedRun(folder, Job.from_events(events), state, changed)

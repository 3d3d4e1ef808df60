"""Choosing a run's folder, so that no report is ever overwritten."""

import re
import shutil
from datetime import date
from itertools import count
from pathlib import Path

from swissknife.errors import UsageError
from swissknife.trace import TRACE, holds_trace

REPORTS = Path("reports")
_PUBLISHED = ("report.md", "report.docx", "evidence.pdf")
_RUN_FILES = (*_PUBLISHED, "sources.json", "ledger.json")
FIGURE_FILE = r"([^/]+-p\d+-f\d+|plot-\d+)\.png"
_RUN_SUBFOLDERS = {
    "figures": re.compile(FIGURE_FILE),
    "sources": re.compile(r".+-[0-9a-f]{8}\.(pdf|download)"),
}


def folder_name(title: str) -> str:
    words = "-".join(re.findall(r"\w+", title.lower())[:6])[:48].strip("-")
    return f"{date.today()}-{words or 'report'}"


def claim_folder(wanted: Path) -> Path:
    """`wanted`, or the first of wanted-2, wanted-3... that holds no run."""
    first = wanted.expanduser().resolve()
    for number in count(1):
        folder = first if number == 1 else first.with_name(f"{first.name}-{number}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not any((folder / name).exists() for name in _RUN_FILES) and _create(folder / TRACE):
                break
        except OSError as error:
            raise UsageError(
                f"{folder} cannot be used as a folder ({error.strerror}). Choose another with out= or --out."
            ) from None
    return folder


def keep_earlier_report(folder: Path) -> None:
    """Copies the folder's report, if it has one, into earlier/ before another takes its place."""
    published = [folder / name for name in _PUBLISHED if (folder / name).exists()]
    if published:
        earlier = claim_folder(folder / "earlier")
        for path in published:
            shutil.copy2(path, earlier)
        if (folder / "figures").exists():
            shutil.copytree(folder / "figures", earlier / "figures")


def is_run_file(path: Path) -> bool:
    """Whether a run wrote this file. A run's folder can hold the user's own files too."""
    if path.name in (TRACE, *_RUN_FILES):
        return holds_trace(path.parent)
    names = _RUN_SUBFOLDERS.get(path.parent.name)
    return bool(names and names.fullmatch(path.name)) and holds_trace(path.parent.parent)


def _create(path: Path) -> bool:
    """Only one of several runs that start together can create the file."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

"""From what the user typed to the list of files and addresses to read."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from swissknife.documents.archives import SUFFIXES
from swissknife.documents.formats import BY_SUFFIX
from swissknife.errors import UsageError
from swissknife.folders import is_run_file
from swissknife.library.cache import OWN_FOLDER
from swissknife.library.source import Failure
from swissknife.web.urls import paper_id

Item = str | os.PathLike[str]

_LITTER = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", OWN_FOLDER}


def is_url(item: Item) -> bool:
    return isinstance(item, str) and re.match(r"\s*https?://", item, re.I) is not None


def is_remote(item: Item) -> bool:
    """An address, or a paper's id."""
    return is_url(item) or (isinstance(item, str) and bool(paper_id(item)))


def locate(item: Item) -> str | Path:
    """An address, or the absolute path of something that exists."""
    if is_remote(item):
        return str(item).strip()
    path = Path(os.path.expanduser(item)).absolute()  # noqa: PTH111 (Path's own raises on "~draft.pdf")
    if os.fspath(item) and os.path.exists(path):  # noqa: PTH110 (Path's own raises on a very long name)
        return path
    neighbours = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []  # noqa: PTH208
    close = get_close_matches(path.name, [name for name in neighbours if name != path.name], 1, 0.8)
    advice = f"Did you mean {close[0]}?" if close else "Check the path; an address starts with https://."
    raise UsageError(f"There is no file or folder {os.fspath(item)!r}: it does not exist. {advice}")


def locate_all(items: Iterable[Item]) -> list[str | Path]:
    """The same for several, and for patterns such as *.pdf, which Windows and Python leave as they are."""
    return [locate(match) for item in items for match in _matches(item)]


def _matches(item: Item) -> Sequence[Item]:
    pattern = os.path.expanduser(item)  # noqa: PTH111
    if is_remote(item) or os.path.lexists(pattern) or not re.search(r"[*?]", pattern):
        return [item]
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (Path's needs a base folder)
    if matches := [path for path in sorted(map(Path, found)) if not _is_passed_by(path)]:
        return matches
    raise UsageError(f"No file matches {os.fspath(item)!r}. Check the folder and the extension.")


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _is_passed_by(path: Path) -> bool:
    return is_litter(path.name) or is_run_file(path)


def expand(items: Iterable[Item]) -> tuple[list[str | Path | Failure], list[str]]:
    """What to read, in order, and the files of unknown kinds that were passed over in folders."""
    wanted: list[str | Path | Failure] = []
    passed_over: list[str] = []
    for place in locate_all(items):
        if isinstance(place, str) or not place.is_dir():
            wanted.append(place)
            continue
        before = len(wanted)
        for found in _walk(place, set()):
            if isinstance(found, Path) and found.suffix.lower() not in (*BY_SUFFIX, *SUFFIXES):
                passed_over.append(found.name)
            else:
                wanted.append(found)
        if len(wanted) == before:
            wanted.append(Failure(place.name, f"The folder {place} holds no documents. Check the path."))
    return list(dict.fromkeys(wanted)), passed_over


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path | Failure]:
    if folder.resolve() in seen:  # a link that leads back up
        return
    seen.add(folder.resolve())
    try:
        for child in sorted(folder.iterdir()):
            if _is_passed_by(child):
                continue
            if child.is_dir():
                yield from _walk(child, seen)
            else:
                yield child
    except OSError as error:
        yield Failure(folder.name, f"The folder {folder} cannot be opened: {error.strerror}.")

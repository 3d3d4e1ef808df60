"""A run's folder, which may hold the user's files too. Everything in it is written and removed here.

A hidden list names each file that we made, with its hash. Only a file that is still as we wrote it is
ever replaced or removed. If another has the name that we want, ours goes beside it: report-2.docx.
"""

import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import count
from os.path import expanduser, lexists, realpath
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self
from urllib.parse import quote

from swissknife.errors import UsageError
from swissknife.files import write_atomically
from swissknife.trace import TRACE, holds_trace

REPORTS = Path("reports")
FIGURE_FILE = r"([^/]+-p\d+-f\d+|plot-\d+)\.png"
DRAFT = "draft.md"
_LIST = ".swissknife-files.json"
_REPORT = ("report.md", "report.docx", "evidence.pdf")
_STATE = ("sources.json", "ledger.json")
_NOT_PUBLISHED = (*_STATE, "verdicts.json", "answers.json", "sources/", "earlier")
_changing = threading.RLock()


class _Made(NamedTuple):
    name: str  # what it was to be called
    hashes: list[str]  # listed before each write, so a kill leaves one of the two; none if it is not known


class RunFolder:
    """Names and addresses are relative, with forward slashes. An address is where a name's file really is."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(realpath(expanduser(path)))  # noqa: PTH111 (Path's own raises on "~draft")
        self._were_there: set[Path] = set()

    def __fspath__(self) -> str:
        return str(self.path)

    @classmethod
    def claim(cls, wanted: str | os.PathLike[str]) -> Self:
        """`wanted`, or if that holds a run or a report, a new folder beside it: wanted-2, wanted-3..."""
        folder = cls(wanted)
        try:
            folder._were_there = {p for p in (*folder.path.parents, folder.path) if p.exists()}
            folder.path.mkdir(parents=True, exist_ok=True)
            is_taken = any(lexists(folder.path / name) for name in (*_REPORT, *_STATE, *folder._made()))
            if is_taken or not _create(folder.path / TRACE):
                folder.path = _new_folder(folder.path)
                _create(folder.path / TRACE)
            folder._were_there.update(folder.path.iterdir())
            folder._list({})
        except OSError as error:
            raise UsageError(
                f"{wanted} cannot be used as a folder ({error.strerror}). Choose another with out= or --out."
            ) from None
        return folder

    def file(self, name: str) -> Path:
        """Where `name` was last written."""
        return self.path / self.addresses().get(name, name)

    def addresses(self) -> dict[str, str]:
        """By name, for all that was written and not removed."""
        return {made.name: address for address, made in self._made().items()}

    def files(self) -> list[Path]:
        """All that the run made, without the user's own files that lie among them."""
        return sorted(self.path / at for at in (TRACE, _LIST, *self._made()) if self._hash(at))

    def is_edited(self, name: str) -> bool:
        """Whether the user has changed what we last wrote as `name`."""
        address = self.addresses().get(name, name)
        made = self._made().get(address)
        return bool(made and made.hashes and self._hash(address) not in (None, *made.hashes))

    def write(self, name: str, data: str | bytes) -> str:
        """Returns the file's address, which is `name` unless a file of the user's is in the way."""
        content = data.encode("utf-8", "replace") if isinstance(data, str) else data
        new = hashlib.sha256(content).hexdigest()
        with _changing:
            try:
                made, address = self._made(), self.addresses().get(name, "")
                old = self._hash(address) if address else None
                if not old or old not in (new, *made[address].hashes):
                    address, old = self._free_address(name), None
                made.pop(address, None)  # the last entry of a name is the one that counts
                self._list(made | {address: _Made(name, [old or new, new])})
                if old != new:
                    write_atomically(self.path / address, content)
            except OSError as error:
                raise UsageError(
                    f"{self.path / name} cannot be written ({error.strerror}). Close it if it is open, "
                    "and check the disk's free space."
                ) from error
        return address

    def remove(self, name: str) -> None:
        """Does nothing to a file that the user made or edited."""
        with _changing:
            made, address = self._made(), self.addresses().get(name, "")
            if address and self._hash(address) in made.pop(address).hashes:
                (self.path / address).unlink()
                self._list(made)

    def keep_earlier_report(self) -> None:
        """Copies all that is published to a new earlier/, before another report takes its place."""
        with _changing:
            addresses = [at for name, at in self.addresses().items() if not name.startswith(_NOT_PUBLISHED)]
            published = {address: hash for address in addresses if (hash := self._hash(address))}
            earlier = self._free_address("earlier")
            for address, hash in published.items():
                self.write(f"{earlier}/{address}", (self.path / address).read_bytes())
                if not (made := self._made())[address].hashes:  # any edit is safe in the copy
                    self._list(made | {address: made[address]._replace(hashes=[hash])})

    def give_back(self) -> None:
        """Undoes `claim` and all writing since, which leaves the folder free for the next try."""
        subfolders = {(self.path / address).parent for address in self._made()}
        for name in self.addresses():
            self.remove(name)
        for name in (TRACE, _LIST):
            (self.path / name).unlink(missing_ok=True)
        for folder in sorted({*subfolders, self.path, *self.path.parents} - self._were_there, reverse=True):
            with suppress(OSError):  # something has been put in it meanwhile
                folder.rmdir()

    def _made(self) -> dict[str, _Made]:
        try:
            return {at: _Made(*made) for at, made in json.loads((self.path / _LIST).read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            return self._made_without_list() if holds_trace(self.path) else {}

    def _made_without_list(self) -> dict[str, _Made]:
        """Format 1 kept no list, so its files are known by name, and its report may have been edited."""
        report = self.path / "report.md"
        text = report.read_text("utf-8", "replace") if report.is_file() else ""
        figures = [f"figures/{path.name}" for path in self.path.glob("figures/*.png")]
        shown = [at for at in figures if re.search(f"/{FIGURE_FILE}$", at) and f"]({quote(at)})" in text]
        copies = [f"sources/{path.name}" for path in self.path.glob(f"sources/*-{'[0-9a-f]' * 8}.*")]
        unknown = {at: _Made(at, []) for at in (*_REPORT, *shown, *copies) if lexists(self.path / at)}
        return unknown | {at: _Made(at, [hash]) for at in _STATE if (hash := self._hash(at))}

    def _list(self, made: dict[str, _Made]) -> None:
        write_atomically(self.path / _LIST, json.dumps(made))

    def _hash(self, address: str) -> str | None:
        """None unless it is a plain file inside the folder. We make no links, so a link is the user's."""
        path = self.path / address
        if Path(realpath(path)) != path or not path.is_relative_to(self.path) or not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _free_address(self, name: str) -> str:
        top, *rest = PurePosixPath(name).parts
        path = self.path / top
        if rest:
            usable = (p for p in _numbered(path) if not p.is_symlink() and (p.is_dir() or not p.exists()))
            path = next(usable).joinpath(*rest)
        return (
            next(p for p in _numbered(path, path.suffix) if not lexists(p)).relative_to(self.path).as_posix()
        )


def folder_name(title: str) -> str:
    words = "-".join(re.findall(r"\w+", title.lower())[:6])[:48].strip("-")
    return f"{date.today()}-{words or 'report'}"


def is_run_file(path: Path) -> bool:
    """Whether a run wrote this file, which must then not be taken for a source."""
    for parent in path.parents[:3]:  # the deepest is earlier/figures/plot-1.png
        if path.relative_to(parent).as_posix() in RunFolder(parent)._made():
            return True
    return path.name == TRACE and (holds_trace(path.parent) or (path.parent / _LIST).exists())


def _numbered(path: Path, suffix: str = "") -> Iterator[Path]:
    yield path
    for number in count(2):
        yield path.with_name(f"{path.name.removesuffix(suffix)}-{number}{suffix}")


def _new_folder(beside: Path) -> Path:
    for folder in _numbered(beside):
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _create(path: Path) -> bool:
    """Only one of several runs that start together can create the file."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

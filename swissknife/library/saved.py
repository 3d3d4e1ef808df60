"""A library's list of sources in a run's folder, with a copy of what came from the web."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from swissknife.documents.formats import Format
from swissknife.errors import UsageError
from swissknife.folders import RunFolder
from swissknife.library.entry import Entry
from swissknife.library.original import Original
from swissknife.library.source import Failure, Source
from swissknife.text.details import Details

FORMAT = 1
_LIST = "sources.json"
_SUFFIXES = {"pdf": ".pdf"}  # the rest are untrusted pages that a click should not open in a browser


@dataclass(frozen=True)
class Record:
    id: str
    title: str
    name: str
    sha256: str
    format: Format
    path: str  # absolute for the user's files; a download's copy is named relative to the run's folder
    url: str | None
    charset: str | None
    read_on: str
    addresses: list[str]  # every address that has led to this source
    packed: bool = False  # `path` is the archive or email that holds it
    transcripts: dict[str, str] = field(default_factory=dict)
    old_parts: bool = True  # a list that does not say is from before parts were cut from blocks
    details: Details | None = None

    def original(self, folder: Path) -> Original:
        path = (folder / self.path).absolute()
        archive = path if self.packed else None
        old_parts = self.old_parts and self.format not in ("pdf", "image")
        return Original(
            self.name, path, self.sha256, self.format, self.url, self.charset, (), archive, old_parts
        )


def record(folder: Path, source: Source, entry: Entry, addresses: list[str]) -> Record:
    """Describe a source, first copying it into `folder` if it is a download that is not there yet."""
    original = entry.original
    path = str(original.archive or original.path)
    if original.url:
        path = f"sources/{source.id}-{source.sha256[:8]}{_SUFFIXES.get(original.format, '.download')}"
        if not (folder / path).exists():
            path = RunFolder(folder).write(path, original.content())
    identity = (source.id, source.title, source.name, source.sha256)
    url, charset, read_on = original.url, original.charset, source.read_on
    state = (bool(original.archive), dict(entry.transcripts), original.old_parts, source.details)
    return Record(*identity, original.format, path, url, charset, read_on, addresses, *state)


def write(folder: Path, records: list[Record], failures: list[Failure], opened: set[tuple[str, int]]) -> None:
    saved = {"version": FORMAT, "sources": records, "failures": failures, "opened": sorted(opened)}
    RunFolder(folder).write(_LIST, json.dumps(saved, indent=1, default=asdict))


def read(folder: Path) -> tuple[list[Record], list[Failure], set[tuple[str, int]]]:
    path = RunFolder(folder).file(_LIST)
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] != FORMAT:
            raise UsageError(
                f"{path} was written by another version of swissknife. Use that one, or start anew."
            )
        records = TypeAdapter(list[Record]).validate_python(saved["sources"])
        opened = {(id, page) for id, page in saved.get("opened", ())}
        return records, [Failure(**item) for item in saved["failures"]], opened
    except OSError:
        raise UsageError(f"{folder} holds no {_LIST}. Give the folder of an earlier run.") from None
    except (ValueError, TypeError, KeyError):
        raise UsageError(f"{path} is damaged. Start a new run on the same files.") from None

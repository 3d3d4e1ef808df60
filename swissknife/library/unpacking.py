"""The documents inside an archive or an email, as originals whose bytes are in the cache."""

import hashlib
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TypeGuard

from swissknife.documents.archives import SUFFIXES, Archive
from swissknife.documents.formats import BY_SUFFIX, HEAD_BYTES, detect
from swissknife.errors import SourceError
from swissknife.library.cache import store
from swissknife.library.inputs import is_litter
from swissknife.library.original import Original, inspect, shown_name
from swissknife.library.source import Failure


def is_archive(place: object) -> TypeGuard[Path]:
    return isinstance(place, Path) and place.suffix.lower() in SUFFIXES


def unpack(path: Path, cache: Path, passed_over: list[str]) -> list[Original | Failure]:
    """An email comes before its attachments. The names of files of unknown kinds go to `passed_over`."""
    name = shown_name(path)
    found: list[Original | Failure] = []
    try:
        inspect(name, path)
        found += [Original.of_file(path)] if path.suffix.lower() == ".eml" else []
        for inner, content in Archive(name).members(name, path.read_bytes()):
            if any(map(is_litter, inner.split("/")[1:])):
                continue
            if isinstance(content, SourceError):
                found.append(Failure(inner, str(content)))
            elif PurePosixPath(inner).suffix.lower() in (*BY_SUFFIX, *SUFFIXES):
                found.append(_member(inner, content, path, cache))
            else:
                passed_over.append(inner)
    except SourceError as error:
        found.append(Failure(name, str(error)))
    return found or [Failure(name, f"{name} holds no documents. Check that it is the right archive.")]


def unpack_again(saved: list[Original], cache: Path) -> list[Original]:
    """Saved originals, of which those in an archive get their bytes back if it still holds them."""
    archives = {original.archive for original in saved if original.archive}
    members = [member for archive in archives for member in unpack(archive, cache, [])]
    paths = {member.sha256: member.path for member in members if isinstance(member, Original)}
    return [replace(one, path=paths.get(one.sha256, one.path)) if one.archive else one for one in saved]


def _member(name: str, content: bytes, archive: Path, cache: Path) -> Original | Failure:
    try:
        format = detect(name, content[:HEAD_BYTES], PurePosixPath(name).suffix)
        sha256 = hashlib.sha256(content).hexdigest()
        return Original(name, store(cache, sha256, format, content), sha256, format, archive=archive)
    except SourceError as error:
        return Failure(name, str(error))

"""The bytes behind a source, and the assurance that they are still the ones that were hashed."""

import hashlib
import os
import stat
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from swissknife.documents.document import MAX_MEGABYTES, MAX_TEXT_MEGABYTES
from swissknife.documents.formats import HEAD_BYTES, Format, detect
from swissknife.errors import SourceError


@dataclass
class Original:
    name: str
    path: Path
    sha256: str
    format: Format
    url: str | None = None
    charset: str | None = None
    stamp: tuple[int, ...] = ()  # how the file looked when its hash was last seen to be right
    archive: Path | None = None  # the user's archive or email, where `path` is our copy of a file inside it
    old_parts: bool = False  # a run of format 1 cites it, so its parts keep their numbers

    @classmethod
    def of_file(cls, path: Path) -> "Original":
        name = shown_name(path)
        stamp, sha256, head = inspect(name, path)
        return cls(name, path, sha256, detect(name, head, path.suffix), stamp=stamp)

    def verify(self) -> None:
        """Raise unless the file is unchanged, so that nothing is cached under another content's hash."""
        if self.path.exists() and _stamp(self.path.stat()) == self.stamp:
            return
        stamp, sha256, _ = inspect(self.name, self.path)
        if sha256 != self.sha256:
            raise SourceError(f"{self.name} has changed since it was added. Add it again.")
        self.stamp = stamp

    def content(self) -> bytes:
        self.verify()
        if self.format not in ("pdf", "image", "office") and self.stamp[0] > MAX_TEXT_MEGABYTES * 2**20:
            raise SourceError(
                f"{self.name} is larger than the limit of {MAX_TEXT_MEGABYTES} MB of text. Split it."
            )
        content = self.path.read_bytes()
        self.verify()
        return content


def shown_name(path: Path) -> str:
    return unicodedata.normalize("NFC", os.fsencode(path.name).decode("utf-8", "replace"))


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def inspect(name: str, path: Path) -> tuple[tuple[int, ...], str, bytes]:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(f"{name} is not a regular file. Save its content to one.")
        if status.st_size > MAX_MEGABYTES * 2**20:
            raise SourceError(f"{name} is larger than the limit of {MAX_MEGABYTES} MB. Split it.")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            file.seek(0)
            return _stamp(status), hashlib.file_digest(file, "sha256").hexdigest(), head
    except FileNotFoundError:
        raise SourceError(f"{name} is no longer at {path}. Put it back, or add it again.") from None
    except OSError as error:
        raise SourceError(f"{name} cannot be opened: {error.strerror}. Check its permissions.") from None

"""The files inside a ZIP archive or attached to an email. Their names are only shown, never used as paths."""

import email
import email.policy
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from email.message import MIMEPart
from pathlib import PurePosixPath

from swissknife.documents.characters import clean
from swissknife.documents.document import MAX_MEGABYTES
from swissknife.errors import SourceError

SUFFIXES = (".zip", ".eml")
MAX_MEMBERS = 1000
MAX_DEPTH = 3

Member = tuple[str, bytes | SourceError]  # its name, such as "deal.zip/2024/notes.txt", and its content

_ENCODING = "Content-Transfer-Encoding"
_LOCKED = 1  # a bit of a member's flags
# Python unpacks the other methods with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)


class Archive:
    """One file that the user gave. The archives inside it share its limits."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._files = self._bytes = 0

    def members(self, name: str, content: bytes, depth: int = 1) -> Iterator[Member]:
        """One at a time, with an inner archive replaced by its members and an email followed by its own."""
        is_email = name.lower().endswith(".eml")
        for inner, packed in self._attached(name, content) if is_email else self._zipped(name, content):
            suffix = PurePosixPath(inner).suffix.lower()
            if isinstance(packed, SourceError) or suffix != ".zip":
                yield inner, packed
            if isinstance(packed, bytes) and suffix in SUFFIXES:
                try:
                    if depth == MAX_DEPTH:
                        raise SourceError(f"{inner} is packed more than {MAX_DEPTH} deep. Unpack it first.")
                    yield from self.members(inner, packed, depth + 1)
                except SourceError as error:
                    yield inner, error

    def _count(self, sizes: list[int]) -> None:
        files, size = self._files + len(sizes), self._bytes + sum(sizes)
        if files > MAX_MEMBERS or size > MAX_MEGABYTES * 2**20:
            raise SourceError(
                f"{self._name} holds more than the limit of {MAX_MEMBERS:,} files or {MAX_MEGABYTES} MB. "
                "Unpack it, and give the folder."
            )
        self._files, self._bytes = files, size

    def _zipped(self, name: str, content: bytes) -> Iterator[Member]:
        with _open_zip(name, content) as archive:
            if "[Content_Types].xml" in archive.namelist():
                raise SourceError(f"{name} is an Office file. Give it its own extension, such as .docx.")
            files = [file for file in archive.infolist() if not file.is_dir()]
            self._count([file.file_size for file in files])
            for file in sorted(files, key=lambda file: file.filename):
                inner = _inside(name, file.filename)
                yield inner, _unzip(archive, file, inner)

    def _attached(self, name: str, content: bytes) -> Iterator[Member]:
        try:
            files = list(_attachments(email.message_from_bytes(content, policy=email.policy.default)))
        except (RecursionError, ValueError, LookupError):
            raise SourceError(f"The attachments of {name} are damaged. Save them as files.") from None
        self._count([len(attached) for _, attached in files])
        yield from ((_inside(name, file), attached) for file, attached in files)


def _open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        try:  # macOS writes names in UTF-8 without saying so
            return zipfile.ZipFile(io.BytesIO(content), metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(io.BytesIO(content))
    except _DAMAGE:
        raise SourceError(f"{name} is damaged, truncated or not a ZIP archive. Download it again.") from None


def _unzip(archive: zipfile.ZipFile, file: zipfile.ZipInfo, name: str) -> bytes | SourceError:
    if file.flag_bits & _LOCKED:
        return SourceError(f"{name} is protected by a password. Unpack the archive, and give the folder.")
    if file.compress_type not in _METHODS:
        return SourceError(f"{name} is packed in an unusual way. Unpack the archive, and give the folder.")
    try:
        with archive.open(file) as member:
            return member.read(file.file_size)  # no more than was counted, whatever it really holds
    except _DAMAGE:
        return SourceError(f"{name} is damaged. Download or pack the archive again.")


def _attachments(part: MIMEPart) -> Iterator[tuple[str, bytes]]:
    name, kind = part.get_filename(), part.get_content_maintype()
    is_logo = kind == "image" and "Content-ID" in part and not part.is_attachment()
    if encoding := part[_ENCODING]:  # Python leaves the content encoded if a space follows "base64"
        part.replace_header(_ENCODING, encoding.strip())
    if kind == "multipart":
        for child in part.iter_parts():
            yield from _attachments(child)
    elif part.get_content_type() == "message/rfc822":
        yield f"{(name or 'forwarded').removesuffix('.eml')}.eml", part.get_content().as_bytes()
    elif name and not is_logo and isinstance(content := part.get_payload(decode=True), bytes):
        yield name, content


def _inside(archive: str, name: str) -> str:
    steps = [" ".join(clean(step).split()) for step in re.split(r"[/\\]", name)]
    return "/".join([archive, *(step for step in steps if step.strip("."))])

"""Reading Word files, e-books, slides and spreadsheets, whatever their names say."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from posixpath import dirname, join, normpath
from urllib.parse import unquote

import anydoc
import olefile
from lxml import etree
from python_calamine import CalamineError, PasswordError
from xlrd import XLRDError

from swissknife.documents.office import binary, docx, excel, rtf
from swissknife.documents.office.flow import Flow
from swissknife.documents.office.opendocument import OpenDocument
from swissknife.documents.office.package import Package
from swissknife.documents.office.sheets import Sheet
from swissknife.errors import SourceError
from swissknife.text.page import Block

# What the libraries raise for bytes that are not what they should be.
_DAMAGE = (
    *(anydoc.ConvertError, CalamineError, XLRDError, etree.LxmlError, zipfile.BadZipFile, zlib.error),
    *(struct.error, OSError, EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError),
)


@dataclass
class Contents:
    """One of `blocks`, `slides` and `sheets` is filled. Notices such as "Picture 1" place the pictures."""

    blocks: list[Block] = field(default_factory=list)
    slides: list[list[Block]] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    pictures: list[bytes] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


def read_office(name: str, content: bytes) -> Contents:
    with _naming_faults(name):
        if content.startswith(b"{\\rtf"):
            return _flow(rtf.as_shown(content))
        return _read_package(name, content) if content.startswith(b"PK") else _read_binary(name, content)


def _read_package(name: str, content: bytes) -> Contents:
    package = Package(name, content)
    kind, main = package.read("mimetype"), package.first("", "/officeDocument")
    if b"epub" in kind:
        return Contents(list(_chapters(package)))
    if b"opendocument" in kind:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise PermissionError
        document = OpenDocument(package)
        if b"spreadsheet" in kind:
            return Contents(sheets=document.sheets())
        if b"presentation" in kind:
            return Contents(slides=list(document.slides()), pictures=document.pictures)
        return _flow(document.text_as_shown())
    if main.endswith(".bin"):
        return Contents(sheets=excel.read_values(name, content))
    if "workbook" in main:
        return Contents(sheets=excel.read_xlsx(name, content, package, main))
    if "presentation" in main:
        from swissknife.documents.office.slides import Slides

        slides = Slides(content)
        return Contents(slides=list(slides.pages()), pictures=slides.pictures)
    return _flow(docx.as_shown(package, main) if main else content)


def _read_binary(name: str, content: bytes) -> Contents:
    streams = olefile.OleFileIO(io.BytesIO(content))
    if streams.exists("EncryptedPackage"):
        raise PermissionError
    if streams.exists("WordDocument"):
        return Contents(binary.read_doc(name, content))
    if streams.exists("PowerPoint Document"):
        return Contents(binary.read_ppt(name, content))
    return Contents(sheets=excel.read_xls(name, content))


def _flow(content: bytes) -> Contents:
    flow = Flow(content)
    return Contents(flow.blocks(), pictures=flow.pictures, links=flow.links)


def _chapters(package: Package) -> Iterator[Block]:
    from swissknife.documents.html import read_html

    root = package.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    book = package.xml(root)
    files = {
        item.get("id"): normpath(join(dirname(root), unquote(item.get("href"))))
        for item in book.iter("{*}item")
    }
    if any(part.get("URI", "").endswith("html") for part in package.xml("META-INF/encryption.xml").iter()):
        raise PermissionError
    for chapter in (files[item.get("idref")] for item in book.iter("{*}itemref")):
        html = package.read(chapter)
        linked = re.findall(r"""href=["']([^"']+\.css)""", html.decode(errors="replace"))
        sheets = b"".join(package.read(normpath(join(dirname(chapter), link))) for link in linked)
        with suppress(SourceError):  # a cover has no text
            yield from read_html(html + b"<style>" + sheets + b"</style>").blocks


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except SourceError:
        raise
    except (anydoc.EncryptedError, PasswordError, PermissionError):
        raise SourceError(f"{name} is protected by a password. Save a copy without one.") from None
    except anydoc.ResourceLimitError as error:
        raise SourceError(f"{name} is too large to convert ({error}). Split it.") from None
    except _DAMAGE as error:
        raise SourceError(
            f"{name} is damaged, truncated or not a document ({error}). Save it again."
        ) from None

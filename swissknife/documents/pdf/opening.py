"""Opening a PDF and reading its pages. Only a worker imports PyMuPDF and the modules that use it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from swissknife.documents.characters import clean
from swissknife.documents.document import MAX_PAGE_INCHES, MAX_PAGES, Document, RoughPage
from swissknife.documents.pdf import metadata
from swissknife.errors import SourceError
from swissknife.text.page import Page

if TYPE_CHECKING:
    import pymupdf

T = TypeVar("T")


@dataclass(frozen=True)
class Pdf:
    """All that another process needs to open a PDF. Another machine needs the bytes."""

    name: str
    content: Path | bytes = field(repr=False)
    password: str | None = field(default=None, repr=False)


def with_pdf(pdf: Pdf, function: Callable[..., T], *args: Any) -> T:
    """Call `function(document, *args)` on a freshly opened, unlocked document."""
    import pymupdf

    content = pdf.content
    if isinstance(content, Path) and not str(content).isprintable():  # MuPDF takes UTF-8 names only
        content = content.read_bytes()
    try:
        if isinstance(content, bytes):
            document = pymupdf.open(stream=content, filetype="pdf")
        else:
            document = pymupdf.open(content, filetype="pdf")
    except pymupdf.FileDataError:
        raise SourceError(f"{pdf.name} is damaged or truncated. Download or export it again.") from None
    with document:
        if document.is_repaired and b"%%EOF" not in _tail(content).rstrip(b"\0 \r\n")[-2048:]:
            raise SourceError(f"{pdf.name} is truncated: its end is missing. Download or copy it again.")
        if document.is_encrypted and not document.authenticate(pdf.password or ""):
            problem = "does not open with that password" if pdf.password else "needs a password"
            raise SourceError(f"{pdf.name} {problem}. Pass password=... or --password.")
        return function(document, *args)


def _tail(content: Path | bytes, size: int = 2**20) -> bytes:
    if isinstance(content, bytes):
        return content[-size:]
    with content.open("rb") as file:
        file.seek(max(0, content.stat().st_size - size))
        return file.read()


def survey(document: pymupdf.Document, name: str, first_pages: int) -> Document:
    """What the document says about itself, and the text of its first pages."""
    count = document.page_count
    if count == 0:
        raise SourceError(f"{name} is damaged: it has no pages that can be read. Export it again.")
    if count > MAX_PAGES:
        raise SourceError(f"{name} has {count:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
    result = Document(count, read_pages(document, name, range(min(count, first_pages))))
    result.title, result.author, result.date = metadata.describe(document)
    front = next((index for index, page in enumerate(result.pages[:3]) if len(page.text) > 10), None)
    result.headline = "" if front is None else metadata.headline(document[front])
    result.outline = [
        (level, " ".join(clean(title).split()), page)
        for level, title, page in document.get_toc()
        if 1 <= page <= count and title.strip()
    ]
    # Last, because asking this locks the document again.
    result.locked = bool(document.needs_pass)
    return result


def read_pages(document: pymupdf.Document, name: str, indexes: range) -> list[RoughPage]:
    import pymupdf

    pages = []
    for index in indexes:
        try:
            pages.append(_read_page(document[index], name))
        except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase):
            pages.append(RoughPage("", unread=True))
    return pages


def _read_page(page: pymupdf.Page, name: str) -> RoughPage:
    import pymupdf

    from swissknife.documents.pdf.rough import rough_page

    if max(page.rect.width, page.rect.height) > MAX_PAGE_INCHES * 72:
        raise SourceError(
            f"{name} has a page over {MAX_PAGE_INCHES} inches long. Export it at a smaller size."
        )
    pymupdf.TOOLS.mupdf_warnings()  # clears them, and the count of repeats that a reset would leave
    rough = rough_page(page)
    rough.unread = not rough.text and not rough.needs_ocr and bool(pymupdf.TOOLS.mupdf_warnings())
    rough.label = metadata.page_label(page)
    link = page.first_link  # `get_links` would also look up the target of every link within the file
    while link:
        rough.links += [link.uri] * (link.is_external and not link.uri.startswith("file:"))
        link = link.next
    return rough


def faithful_page(document: pymupdf.Document, index: int, rough: RoughPage) -> Page:
    """A page that went to OCR has its faithful page already, unless OCR failed."""
    from swissknife.documents.pdf.layout import with_scan

    return rough.faithful or with_scan(document, index, [], trusted=bool(rough.text) or not rough.needs_ocr)


def single_page(document: pymupdf.Document, index: int) -> bytes:
    """One page as a PDF of its own, small enough to send to another machine."""
    import pymupdf

    with pymupdf.open() as single:
        single.insert_pdf(document, from_page=index, to_page=index, links=False)
        return bytes(single.tobytes())


def load_library() -> None:
    import swissknife.documents.pdf.rough  # noqa: F401

"""What every reader returns, and the limits that they share."""

from dataclasses import dataclass, field

MAX_MEGABYTES = 500
MAX_TEXT_MEGABYTES = 50  # of text, CSV or HTML: more than fits on the most pages
MAX_PAGES = 10_000
MAX_PAGE_INCHES = 200  # the PDF standard's own limit
MAX_MEGAPIXELS = 150


@dataclass
class RoughPage:
    text: str
    label: str = ""  # the page number that the document itself gives it
    links: list[str] = field(default_factory=list)
    needs_ocr: bool = False
    scanned: str = ""  # the end of `text`, as far as OCR read it
    unread: bool = False


@dataclass
class Document:
    page_count: int
    pages: list[RoughPage]
    title: str = ""
    author: str = ""
    date: str = ""
    outline: list[tuple[int, str, int]] = field(default_factory=list)  # level, title, page
    locked: bool = False

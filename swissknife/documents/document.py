"""What every reader returns, and the limits that they share."""

from dataclasses import dataclass, field
from typing import Literal, Self

from swissknife.text.page import Page

MAX_MEGABYTES = 500
MAX_TEXT_MEGABYTES = 50  # of text, CSV or HTML: more than fits on the most pages
MAX_PAGES = 10_000
MAX_PAGE_INCHES = 200  # the PDF standard's own limit
MAX_MEGAPIXELS = 150

PageName = Literal["p.", "slide", "part"]  # what a citation calls one of the pages


@dataclass
class RoughPage:
    """A page as it is first read: its characters are right, but its tables may be loose lines."""

    text: str
    label: str = ""  # the page number that the document itself gives it
    links: list[str] = field(default_factory=list)
    needs_ocr: bool = False
    scanned: str = ""  # the end of `text`, as far as OCR read it
    unread: bool = False
    left_out: list[str] = field(default_factory=list)  # such as "text under a black box"
    faithful: Page | None = None  # where this is None, the library has it made when first needed

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(Page(tuple(page.evidence)).markdown(), faithful=page)


@dataclass(frozen=True)
class SheetColumn:
    name: str
    kind: str  # "number", "date" or "text"
    unit: str
    doubt: str  # what a result that uses it must mention, such as cells that are no numbers


@dataclass(frozen=True)
class SheetTable:
    """A spreadsheet's table, as a query sees it. Rows have the numbers that the sheet gives them."""

    sheet: str
    about: str  # its title and unit
    aside: str
    columns: list[SheetColumn]
    rows: tuple[int, int]  # the first and the last under the header
    count: int
    totals: list[int]  # the rows that are left out because they add up others
    sample: list[list[str]]  # its first rows, as stored


@dataclass
class Document:
    __pydantic_config__ = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}  # noqa: RUF012

    page_count: int
    pages: list[RoughPage]
    title: str = ""  # this and the next two are the file's own properties
    author: str = ""
    date: str = ""
    outline: list[tuple[int, str, int]] = field(default_factory=list)  # level, title, page
    locked: bool = False
    page_name: PageName = "p."
    headline: str = ""  # the largest words on a PDF's first page, with their line breaks
    publisher: str = ""  # a web page's site
    tables: list[SheetTable] = field(default_factory=list)
    database: bytes = field(default=b"", repr=False)  # SQLite's image of `tables`

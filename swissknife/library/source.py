"""What a library holds and hands out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from swissknife.documents.document import PageName
from swissknife.text.details import Details


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    page: int


@dataclass(frozen=True)
class Source:
    """One file or web page. Text without pages of its own is cut into parts, which count as pages."""

    id: str
    title: str
    page_count: int
    kind: Literal["pdf", "image", "text"]
    name: str  # the file's name or the address, as shown to people
    sha256: str
    path: Path | None = None  # where the bytes are: the user's file, or our copy of a download
    url: str | None = None
    details: Details = field(default_factory=Details)  # its title is empty where `title` is the file's name
    read_on: str = ""  # ISO date
    outline: tuple[Heading, ...] = ()
    unread_pages: tuple[int, ...] = ()  # pages with content that could not be read
    page_name: PageName = "p."
    is_web_page: bool = False

    @property
    def author(self) -> str:
        return self.details.author

    @property
    def date(self) -> str:
        return self.details.date


@dataclass(frozen=True)
class Passage:
    source: str
    page: int
    text: str


@dataclass(frozen=True)
class Failure:
    """A file or an address that was left out. `cause` is a whole sentence that names it."""

    name: str
    cause: str


@dataclass(frozen=True)
class Figure:
    id: str
    source: str
    page: int
    box: tuple[float, float, float, float]
    caption: str
    image: Path
    label: str = ""  # such as "Figure 3"
    text: str = ""  # the words printed inside the figure

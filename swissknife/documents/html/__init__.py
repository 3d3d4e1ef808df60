"""A web page or an HTML file as blocks."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from swissknife.documents.marks import HIDDEN, NEW_PAGE, PAGE_BREAK
from swissknife.errors import SourceError
from swissknife.text.page import Block
from swissknife.web.urls import host_of, is_web_address

if TYPE_CHECKING:
    from lxml.html import HtmlElement

# Importing trafilatura sets this off, for a downloader that is not used here.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

FEWEST_BREAKS = 2  # one is a cover sheet, or a comment section that should print apart
_FILED = "/Archives/edgar/data/"  # a short filing or an exhibit has no breaks
_LINKS = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src"}


@dataclass(frozen=True)
class Article:
    """What is unknown is empty. `date` is YYYY-MM-DD, and `links` are absolute."""

    blocks: tuple[Block, ...]
    title: str
    author: str
    date: str
    publisher: str
    links: tuple[str, ...]

    @property
    def markdown(self) -> str:
        return _markdown(self.blocks)


def read_html(content: bytes, url: str | None = None, charset: str | None = None) -> Article:
    """The main text of the page at `url`. With no `url` it is the user's own file, and all of it is kept."""
    from lxml.etree import strip_elements

    from swissknife.documents.html.article import main_text
    from swissknife.documents.html.barriers import barrier, is_teaser
    from swissknife.documents.html.blocks import to_blocks
    from swissknife.documents.html.styles import apply_styles
    from swissknife.documents.html.tree import parse

    page = parse(content, url, charset)
    styled = deepcopy(page)
    strip_elements(page, "style", with_tail=False)
    apply_styles(styled, is_whole=not (url or page.xpath("//link[@rel='stylesheet']")))
    # A page that is set for print, as a filing is, has no menus, and its page numbers matter.
    is_document = not url or _FILED in url or styled.text_content().count(PAGE_BREAK) >= FEWEST_BREAKS
    blocks = to_blocks(styled) if is_document else main_text(styled)
    text = _markdown(blocks)
    if (url or not text) and (cause := barrier(page, text)):
        raise SourceError(
            f"{url or 'The file'} {cause}. Use another source, or print it to PDF from a browser."
        )
    if not text:
        raise SourceError(f"{url or 'The file'} is empty: it has no text. Use another source.")
    if url and is_teaser(page, text):
        blocks.append(Block("notice", "Paywall: the rest may be missing."))
    return Article(tuple(blocks), *_about(page, url), _links(page, url))


def _markdown(blocks: Iterable[Block]) -> str:
    """As people write it, with lists that are tight and cells that are padded."""
    pieces, previous = [], ""
    for block in blocks:
        if block not in (HIDDEN, NEW_PAGE):
            text = block.markdown()
            if block.table:
                text = text.removesuffix(block.table.markdown()) + block.table.markdown(padding=" ")
            elif block.kind == "item":
                text = re.sub(r"^( *)- (?=\d+\. )", r"\1", text)
            pieces += ["\n" if block.kind == previous == "item" else "\n\n", text]
            previous = block.kind
    return "".join(pieces[1:])


def _about(page: "HtmlElement", url: str | None) -> tuple[str, str, str, str]:
    from trafilatura import extract_metadata

    from swissknife.documents.html.article import is_huge

    if is_huge(page):
        labels = [deepcopy(label) for label in islice(page.iter("title", "meta"), 200)]
        page = page.makeelement("html")
        page.append(page.makeelement("head"))
        page[0].extend(labels)
    # An extensive search takes a copyright year for the first of January.
    found = extract_metadata(page, url, extensive=False)
    site = found.sitename or host_of(url or "").removeprefix("www.")
    return found.title or "", found.author or "", found.date or "", site


def _links(page: "HtmlElement", url: str | None) -> tuple[str, ...]:
    base = _absolute(url or "", page.xpath("string(//base/@href)")) or url or ""
    written = [element.get(_LINKS[element.tag], "") for element in page.iter(*_LINKS)]
    written += page.xpath("//meta[@name='citation_pdf_url']/@content")
    links = (_absolute(base, link) for link in dict.fromkeys(written) if link and not link.startswith("#"))
    return tuple(dict.fromkeys(filter(is_web_address, links)))


def _absolute(base: str, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base, link.strip()).partition("#")[0]
    return ""

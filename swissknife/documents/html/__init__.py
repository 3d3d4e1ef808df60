"""A web page or an HTML file as Markdown."""

import warnings
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from swissknife.errors import SourceError
from swissknife.web.urls import is_web_address

if TYPE_CHECKING:
    from lxml.html import HtmlElement

# Importing trafilatura sets this off, for a downloader that is not used here.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_LINKS = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src"}


@dataclass(frozen=True)
class Article:
    """What is unknown is empty. `date` is YYYY-MM-DD, and `links` are absolute."""

    markdown: str
    title: str
    author: str
    date: str
    links: tuple[str, ...]


def read_html(content: bytes, url: str | None = None, charset: str | None = None) -> Article:
    """The main text of the page at `url`. With no `url` it is the user's own file, and all of it is kept."""
    from swissknife.documents.html.article import main_text
    from swissknife.documents.html.barriers import barrier, is_teaser
    from swissknife.documents.html.markdown import to_markdown
    from swissknife.documents.html.tree import parse

    page = parse(content, url, charset)
    markdown = main_text(page) if url else to_markdown(page)
    if (url or not markdown) and (cause := barrier(page, markdown)):
        raise SourceError(
            f"{url or 'The file'} {cause}. Use another source, or print it to PDF from a browser."
        )
    if not markdown:
        raise SourceError(f"{url or 'The file'} is empty: it has no text. Use another source.")
    if url and is_teaser(page, markdown):
        markdown += "\n\n[Paywall: the rest may be missing.]"
    return Article(markdown, *_about(page, url), _links(page, url))


def _about(page: "HtmlElement", url: str | None) -> tuple[str, str, str]:
    from trafilatura import extract_metadata

    from swissknife.documents.html.article import is_huge

    if is_huge(page):
        labels = [deepcopy(label) for label in islice(page.iter("title", "meta"), 200)]
        page = page.makeelement("html")
        page.append(page.makeelement("head"))
        page[0].extend(labels)
    # An extensive search takes a copyright year for the first of January.
    found = extract_metadata(page, url, extensive=False)
    return found.title or "", found.author or "", found.date or ""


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

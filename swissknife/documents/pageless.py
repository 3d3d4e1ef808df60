"""Everything but PDF and pictures: read into blocks, and cut into pages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from swissknife.documents import marks, parts, plain
from swissknife.documents.characters import clean
from swissknife.documents.document import MAX_PAGES, Document, RoughPage
from swissknife.documents.formats import Format
from swissknife.errors import SourceError
from swissknife.text.markup import read_markdown
from swissknife.text.page import Block, Page

if TYPE_CHECKING:
    from swissknife.documents.office import Contents

_LONGEST_PRINTED_PAGE = 3 * parts.PART_CHARACTERS  # on average: breaks further apart divide chapters
_FIGURE_CAPTION = re.compile(r"(?:fig\w*|abb\w*|chart|exhibit|graph\w*|рис\w*|[图図圖])\.? ?[A-Z]?\d", re.I)


@dataclass(frozen=True)
class Picture:
    page: int
    caption: str  # the one printed beside it, or else its description
    content: bytes  # in whatever format the file holds it


def read_pageless(
    name: str, content: bytes, format: Format, url: str | None, charset: str | None
) -> Document:
    document, links = Document(0, []), []
    if format == "html":
        from swissknife.documents.html import read_html

        try:
            article = read_html(content, url, charset)
        except SourceError as error:
            raise SourceError(str(error) if name in str(error) else f"{name}: {error}") from None
        document, links = Document(0, [], article.title, article.author, article.date), list(article.links)
        document.publisher = article.publisher
        _add_printed_pages(document, article.blocks)
    elif format == "mail":
        document, blocks = plain.read_mail(content)
        _add_parts(document, blocks)
    elif format in ("office", "csv"):
        contents = _contents(name, content, format)
        _add_contents(document, contents)
        links = contents.links
    elif format == "markdown":
        markdown = clean(plain.decode(name, content))
        _add_parts(document, read_markdown(markdown).blocks)
        links = re.findall(r"\](?:\(|: *)<?(https?://[^\s)>]+)", markdown)
    else:
        _add_parts(document, plain.text_blocks(plain.decode(name, content)))
    document.pages[0].links = links
    return _described(name, document)


def read_pictures(name: str, content: bytes) -> list[Picture]:
    """The pictures in an Office file."""
    document, contents = Document(0, []), _contents(name, content, "office")
    _add_contents(document, contents)
    pictures = []
    for number, page in enumerate(document.pages, 1):
        blocks = page.faithful.blocks if page.faithful else ()
        for index, block in enumerate(blocks):
            if block.kind == "notice" and (
                match := re.fullmatch(rf"{marks.PICTURE} (\d+):? ?(.*)", block.text)
            ):
                near = (*blocks[index + 1 : index + 2], *blocks[max(index - 1, 0) : index])
                caption = next((each.text for each in near if _FIGURE_CAPTION.match(each.text)), match[2])
                pictures.append(Picture(number, caption, contents.pictures[int(match[1]) - 1]))
    return pictures


def _contents(name: str, content: bytes, format: Format) -> "Contents":
    from swissknife.documents.office import Contents, read_office
    from swissknife.documents.office.sheets import Sheet

    if format == "csv":
        return Contents(
            sheets=[Sheet.of("", [list(row) for row in plain.separated_rows(plain.decode(name, content))])]
        )
    return read_office(name, content)


def _add_contents(document: Document, contents: "Contents") -> None:
    from swissknife.documents.office.database import store
    from swissknife.documents.office.sheets import workbook_regions

    if contents.slides:
        document.pages, document.page_name = [_rough(parts.captioned(s)) for s in contents.slides], "slide"
    elif contents.blocks:
        _add_parts(document, contents.blocks)
    else:
        regions = list(workbook_regions(contents.sheets))
        document.tables, document.database = store(regions)
        _add_parts(document, (region.block for region in regions))


def _add_parts(document: Document, blocks: Iterable[Block]) -> None:
    pages = parts.split(block for block in blocks if block.kind != "notice" or block != marks.NEW_PAGE)
    document.pages, document.page_name = [_rough(page.blocks) for page in pages], "part"


def _add_printed_pages(document: Document, blocks: Sequence[Block]) -> None:
    """A filing marks where its pages end, and prints their numbers."""
    from swissknife.documents.html import FEWEST_BREAKS
    from swissknife.documents.pdf.metadata import printed_numbers

    pages = [list(page) for is_break, page in groupby(blocks, lambda b: b == marks.NEW_PAGE) if not is_break]
    if len(pages) <= FEWEST_BREAKS or sum(map(parts.size, blocks)) > _LONGEST_PRINTED_PAGE * len(pages):
        _add_parts(document, blocks)
        return
    document.pages = [_rough(parts.captioned(page)) for page in pages]
    labels = printed_numbers([page.text.replace("\n\n", "\n") for page in document.pages])
    for number, (page, label) in enumerate(zip(document.pages, labels, strict=True), 1):
        page.label = label if label != str(number) else ""


def _rough(blocks: Sequence[Block]) -> RoughPage:
    shown = tuple(_cleaned(block) for block in blocks if block != marks.HIDDEN)
    return replace(RoughPage.of(Page(shown)), left_out=["hidden text"] * (len(shown) < len(blocks)))


def _cleaned(block: Block) -> Block:
    if table := block.table:
        rows = tuple(row if "".join(row).isascii() else tuple(map(clean, row)) for row in table.rows)
        return replace(block, table=replace(table, rows=rows, title=clean(table.title)))
    return block if block.kind == "code" else replace(block, text=clean(block.text))


def _described(name: str, document: Document) -> Document:
    blocks = [
        (block, n)
        for n, page in enumerate(document.pages, 1)
        if page.faithful
        for block in page.faithful.blocks
    ]
    document.page_count = len(document.pages)
    if all(block.kind == "notice" for block, _ in blocks):
        raise SourceError(f"{name} holds no text. If it holds pictures of text, save it as a PDF.")
    if document.page_count > MAX_PAGES:
        raise SourceError(
            f"{name} makes {document.page_count:,} pages, and the limit is {MAX_PAGES:,}. Split it."
        )
    document.outline = [
        (b.level, b.text[: parts.LONGEST_HEADING], n) for b, n in blocks if b.kind == "heading"
    ]
    if not document.title and blocks[0][0].kind == "heading" and blocks[0][0].level == 1:
        document.title = document.outline[0][1]
    return document

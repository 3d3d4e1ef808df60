"""A web page's main text, without its menus, adverts and comments."""

import re
from dataclasses import replace
from itertools import islice
from secrets import token_hex
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement
from trafilatura import bare_extraction
from trafilatura.settings import Document

from swissknife.documents.html.blocks import to_blocks
from swissknife.documents.html.tables import holds_data, rows_of
from swissknife.documents.html.tree import text_of
from swissknife.documents.marks import MARKS
from swissknife.documents.parts import size
from swissknife.text.page import Block

# trafilatura's time grows faster than the page. What is larger is a document, with little to remove.
MAX_ELEMENTS = 15_000
MAX_CHARACTERS = 500_000
SHORT_CHARACTERS = 250
SURE_CHARACTERS = 1_000
STAND_IN_CHARACTERS = 2_000

_TAGS = {"item": "li", "quote": "blockquote", "lb": "br", "row": "tr", "cell": "td"}
_MARGINS = "self::nav or self::aside or self::footer or @role='navigation' or @role='complementary'"
_MARGIN_NAME = re.compile(r"side-?bar|widget|footer|calendar|comment|cookie|consent|nav|menu", re.IGNORECASE)


class _Kept(NamedTuple):
    """A table or a piece of code. An essential one is kept even if trafilatura leaves it out."""

    blocks: list[Block]
    is_essential: bool


def is_huge(page: HtmlElement) -> bool:
    if page.xpath("count(//*)") > MAX_ELEMENTS:
        return True
    return sum(len(text.strip()) for text in page.xpath("//text()[not(parent::script)]")) > MAX_CHARACTERS


def main_text(page: HtmlElement) -> list[Block]:
    """This takes the page apart."""
    mark = f"block{token_hex(8)}"  # Random, so that no page's own text can look like it.
    kept = _set_aside(page, mark)
    blocks = [] if is_huge(page) else _extract(page)
    if _size(blocks) < SHORT_CHARACTERS:
        # With so little text trafilatura cannot tell content from the rest, and loses the structure.
        etree.strip_elements(page, "nav", "aside", "footer", "noscript", with_tail=False)
        blocks = to_blocks(page)
    return _put_back(blocks, kept, mark)


def _size(blocks: list[Block]) -> int:
    return sum(map(size, blocks))


def _extract(page: HtmlElement) -> list[Block]:
    strict = _trafilatura(page, is_strict=True)
    if _size(strict) > SURE_CHARACTERS:
        return strict
    # The strict rules suit articles, but can cut most of a page that is laid out differently.
    lenient = _trafilatura(page, is_strict=False)
    return lenient if _size(lenient) > 2 * _size(strict) else strict


def _trafilatura(page: HtmlElement, is_strict: bool) -> list[Block]:
    document = bare_extraction(
        page, favor_precision=is_strict, fast=not is_strict, include_comments=False, include_formatting=True
    )
    return to_blocks(_as_html(document.body)) if isinstance(document, Document) else []


def _set_aside(page: HtmlElement, mark: str) -> list[_Kept]:
    """Swaps tables and code for paragraphs of their text, because trafilatura would lose their shape."""
    kept: list[_Kept] = []
    for element in list(page.iter("pre", "table")):
        if page not in element.iterancestors() or (element.tag == "table" and not holds_data(element)):
            continue
        has_figures = element.tag == "table" and _has_figures(element)
        if element.tag == "table" and not has_figures and _is_links(element):
            continue
        is_essential = has_figures and not _is_in_margin(element)
        stand_in = page.makeelement("p", {name: element.get(name, "") for name in ("class", "id", "style")})
        stand_in.text = f"{mark}x{len(kept)} {MARKS.sub('', text_of(element)[:STAND_IN_CHARACTERS])} {mark}."
        stand_in.tail, element.tail = element.tail, None
        element.getparent().replace(element, stand_in)
        holder = page.makeelement("div")
        holder.append(element)
        kept.append(_Kept(to_blocks(holder), is_essential))
    return kept


def _put_back(blocks: list[Block], kept: list[_Kept], mark: str) -> list[Block]:
    found: list[Block] = []
    left_out = dict(enumerate(kept))
    for block in blocks:
        if block.table and mark in block.markdown():
            block = Block("paragraph", "\n".join(map(" ".join, block.table.rows)))
        before, *rest = block.text.split(f"{mark}x")
        found.append(replace(block, text=before.strip() if rest else before))
        for piece in rest:
            found += left_out.pop(int(piece.split(maxsplit=1)[0]), _Kept([], False)).blocks
            found.append(replace(block, text=piece.partition(f"{mark}.")[2].strip()))
    found += [block for each in left_out.values() if each.is_essential for block in each.blocks]
    return [block for block in found if block.text or block.table]


def _has_figures(table: HtmlElement) -> bool:
    cells = [text for row in rows_of(table) for cell in row if (text := text_of(cell))]
    figures = sum(bool(re.fullmatch(r"\W{0,4}\d[\d.,\s]*\D{0,5}", text)) for text in cells if len(text) < 30)
    return figures >= max(2, len(cells) / 5)


def _is_links(element: HtmlElement) -> bool:
    return 2 * sum(len(text_of(link)) for link in element.iter("a")) > len(text_of(element))


def _is_in_margin(element: HtmlElement) -> bool:
    # Only the nearest wrappers: the outer ones describe the whole page, as in class="has-sidebar".
    nearest = [element, *islice(element.iterancestors("div", "section", "li"), 2)]
    names = " ".join(f"{wrapper.get('class')} {wrapper.get('id')}" for wrapper in nearest)
    return bool(element.xpath(f"ancestor::*[{_MARGINS}]") or _MARGIN_NAME.search(names))


def _as_html(extracted: etree._Element) -> HtmlElement:
    """trafilatura has its own tag names."""
    for element in extracted.iter():
        style = element.get("rend", "")
        if element.tag == "head":
            element.tag = style if re.fullmatch("h[1-6]", style) else "h3"
        elif element.tag == "list":
            element.tag = "ol" if style == "ol" else "ul"
        else:
            element.tag = _TAGS.get(element.tag, element.tag)
    return extracted

"""An element's whole text as blocks."""

import re
from dataclasses import replace

from lxml.html import HtmlElement

from swissknife.documents import marks
from swissknife.documents.html.tables import holds_data, table_blocks
from swissknife.documents.html.tree import BLOCKS
from swissknife.text.page import Block

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNTYPED_INPUTS = ("hidden", "password", "submit", "button", "reset", "image", "file")


def to_blocks(element: HtmlElement) -> list[Block]:
    return _Reader().blocks_in(element)


def _one_line(element: HtmlElement) -> str:
    """With its marks still in it."""
    return " ".join(" ".join(block.text for block in _Reader(is_plain=True).blocks_in(element)).split())


class _Reader:
    def __init__(self, is_plain: bool = False) -> None:
        self._is_plain = is_plain
        self._blocks: list[Block] = []
        self._pieces: list[str] = []

    def blocks_in(self, element: HtmlElement) -> list[Block]:
        self._add_children(element)
        self._end_paragraph()
        return self._blocks

    def _add_children(self, element: HtmlElement) -> None:
        self._add_text(element.text)
        for child in element:
            self._add(child)
            self._add_text(child.tail)

    def _add_text(self, text: str | None) -> None:
        if text:
            self._pieces.append(text.replace("\n", " "))

    def _add(self, element: HtmlElement) -> None:
        if element.tag in ("script", "title"):
            return
        if element.tag == "br":
            self._pieces.append("\n")
        elif element.tag == "input":
            self._add_text(_entry(element))
        elif element.tag in BLOCKS:
            self._end_paragraph()
            shaped = None if self._is_plain else _shaped(element)
            if shaped is None:
                self._add_children(element)
                self._end_paragraph()
            else:
                self._blocks += shaped
        elif element.tag in ("text", "button", "label", "textarea"):
            self._add_text(f" {_one_line(element)} ")
        else:
            self._add_children(element)

    def _end_paragraph(self) -> None:
        for text in re.split(r"\n\s*\n", "".join(self._pieces)):
            if text.strip():
                self._blocks += (
                    [Block("paragraph", text)] if self._is_plain else marks.blocks("paragraph", text)
                )
        self._pieces.clear()


def _shaped(element: HtmlElement) -> list[Block] | None:
    """The element's blocks, or None when it is just a container."""
    if element.tag in _HEADINGS and element.find(".//table") is None:
        return list(marks.blocks("heading", _one_line(element), _HEADINGS[element.tag]))
    if element.tag == "table" and holds_data(element):
        return table_blocks(element, _one_line)
    if element.tag == "tr" and not any(inner.tag in BLOCKS for cell in element for inner in cell):
        # The row of a table that is no grid, such as a bullet and its text, or one label and its value.
        return (
            None if element.find(".//br") is not None else list(marks.blocks("paragraph", _one_line(element)))
        )
    if element.tag == "pre":
        for line_break in element.iter("br", "div", "p", "tr"):
            line_break.tail = "\n" + (line_break.tail or "")
        return list(marks.blocks("code", "".join(element.itertext()).strip("\r\n")))
    return _list(element) if element.tag in ("ul", "ol") else None


def _list(element: HtmlElement) -> list[Block] | None:
    if (element.text or "").strip() or any(item.tag != "li" or (item.tail or "").strip() for item in element):
        return None
    start = re.fullmatch(r"\d{1,8}", element.get("start", ""))
    found = []
    for number, item in enumerate(element, int(start[0]) if start else 1):
        inner = [replace(b, level=b.level + 1) if b.kind == "item" else b for b in to_blocks(item)]
        if inner and inner[0].kind == "paragraph":
            inner[0] = Block("item", f"{number}. " * (element.tag == "ol") + inner[0].text)
        found += inner
    return found


def _entry(field: HtmlElement) -> str:
    """What was filled into a form."""
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return f" {marks.BOXES['checked' in field.attrib]} "
    return "" if kind in _UNTYPED_INPUTS else f" {field.get('value', '')} "

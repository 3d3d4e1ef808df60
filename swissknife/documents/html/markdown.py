"""An element's whole text as Markdown, without emphasis or link marks, so that quotes stay verbatim."""

import re
from textwrap import indent

from lxml.html import HtmlElement

from swissknife.documents.html.tables import holds_data, table_markdown
from swissknife.documents.html.tree import BLOCKS

_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\ufeff"))
_BLOCK_MARK = re.compile(r"#{1,6}(?: |$)|>|```|~~~|\||[-=]+$")
_UNTYPED_INPUTS = ("hidden", "password", "submit", "button", "reset", "image", "file")


def to_markdown(element: HtmlElement) -> str:
    return "\n\n".join(_Writer().blocks_in(element))


def _one_line(element: HtmlElement) -> str:
    return " ".join(" ".join(_Writer(is_plain=True).blocks_in(element)).split())


class _Writer:
    def __init__(self, is_plain: bool = False) -> None:
        self._is_plain = is_plain
        self._blocks: list[str] = []
        self._pieces: list[str] = []

    def blocks_in(self, element: HtmlElement) -> list[str]:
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
        elif element.tag == "sup" and re.match(r"\s*[-−+]?\d", "".join(element.itertext())):
            # Otherwise 10 to the 6th reads as 106, and a footnote mark as one more digit.
            self._add_text("^" + _one_line(element))
        elif element.tag in ("del", "s", "strike") and not len(element) and _one_line(element):
            self._add_text(f" ~~{_one_line(element)}~~ ")
        elif element.tag in BLOCKS:
            self._end_paragraph()
            marked_up = None if self._is_plain else _marked_up(element)
            if marked_up is None:
                self._add_children(element)
                self._end_paragraph()
            elif marked_up:
                self._blocks.append(marked_up)
        elif element.tag in ("text", "button", "label", "textarea"):
            self._add_text(f" {_one_line(element)} ")
        else:
            self._add_children(element)

    def _end_paragraph(self) -> None:
        lines = [" ".join(line.split()) for line in "".join(self._pieces).translate(_UNSEEN).split("\n")]
        self._pieces.clear()
        if not self._is_plain:
            lines = [f"\\{line}" if _BLOCK_MARK.match(line) else line for line in lines]
        if paragraph := "\n".join(lines).strip():
            self._blocks.extend(re.split(r"\n{2,}", paragraph))


def _marked_up(element: HtmlElement) -> str | None:
    """The element in Markdown's own syntax, or None when it is just a container."""
    if element.tag in _HEADINGS and element.find(".//table") is None:
        text = _one_line(element)
        return text and f"{_HEADINGS[element.tag]} {text}"
    if element.tag == "table" and holds_data(element):
        return table_markdown(element, _one_line)
    if element.tag == "tr" and not any(inner.tag in BLOCKS for cell in element for inner in cell):
        # The row of a table that is no grid, such as a bullet and its text, or one label and its value.
        return None if element.find(".//br") is not None else _one_line(element)
    if element.tag == "pre":
        return _fenced(element)
    if element.tag in ("ul", "ol"):
        return _list(element)
    if element.tag == "blockquote":
        return indent(to_markdown(element), "> ", lambda line: True)
    return None


def _fenced(element: HtmlElement) -> str:
    for line_break in element.iter("br", "div", "p", "tr"):
        line_break.tail = "\n" + (line_break.tail or "")
    code = "".join(element.itertext()).replace("\r\n", "\n").strip("\n").rstrip()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return code and f"{fence}\n{code}\n{fence}"


def _list(element: HtmlElement) -> str | None:
    if (element.text or "").strip() or any(item.tag != "li" or (item.tail or "").strip() for item in element):
        return None
    start = re.fullmatch(r"\d{1,8}", element.get("start", ""))
    items = []
    for number, item in enumerate(element, int(start[0]) if start else 1):
        marker = f"{number}. " if element.tag == "ol" else "- "
        if text := to_markdown(item):
            items.append(marker + indent(text, " " * len(marker)).lstrip())
    return "\n".join(items)


def _entry(field: HtmlElement) -> str:
    """What was filled into a form."""
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return " [x] " if "checked" in field.attrib else ""
    return "" if kind in _UNTYPED_INPUTS else f" {field.get('value', '')} "

"""OpenDocument text, slides and sheets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import product
from posixpath import normpath

from swissknife.documents import marks
from swissknife.documents.office.formatting import SIGNED, Value, plain
from swissknife.documents.office.package import Element, Package, attributes, local
from swissknife.documents.office.sheets import UNSAVED, Sheet, regions
from swissknife.text.page import Block, Kind

_PARAGRAPHS = ("{*}p", "{*}h")
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_STRIKES = ("text-line-through-style", "text-line-through-type")
_LEFT_OUT = ("page-number", "page-count", "tracked-changes", "hidden-text")


class OpenDocument:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._content, self._common = package.xml("content.xml"), package.xml("styles.xml")
        self._styles = {
            attributes(style).get("name"): style
            for part in (self._common, self._content)
            for style in part.iter("{*}style")
        }
        fonts = map(attributes, self._content.iter("{*}font-face"))
        self._fonts = {font["name"]: font.get("font-family", "") for font in fonts}
        boxes = {attributes(box).get("id"): attributes(box) for box in self._content.iter("{*}checkbox")}
        for control in self._content.iter("{*}control"):
            if box := boxes.get(attributes(control).get("control")):
                control.tail = marks.BOXES[box.get("current-state") == "checked"] + (control.tail or "")
        self._rewrite(self._content, marks.Look(), False)
        self.pictures: list[bytes] = []

    def text_as_shown(self) -> bytes:
        """The file with its text rewritten, and its headers and footers put first, for anydoc to read."""
        margins = list(self._common.iterfind("{*}master-styles/{*}master-page/*"))
        for margin in margins:
            self._rewrite(margin, marks.Look(), True)
        if (first := self._content.find(".//{*}p")) is not None:
            self._content.find("{*}body/{*}text").insert(0, paragraph := first.makeelement(first.tag))
            paragraph.text = "".join(marks.aside(marks.MARGIN, _words(margin)) for margin in margins)
        return self._package.with_parts({"content.xml": self._content})

    def slides(self) -> Iterator[list[Block]]:
        for page in self._content.iterfind("{*}body/*/{*}page"):
            is_hidden = self._style(page).get("visibility") == "hidden"
            yield marks.labelled(list(self._blocks(page, "paragraph")), "Hidden slide" * is_hidden)

    def sheets(self) -> list[Sheet]:
        return [self._sheet(table) for table in self._content.iterfind("{*}body/*/{*}table")]

    def _blocks(self, elements: Iterable[Element], kind: Kind) -> Iterator[Block]:
        for child in elements:
            name, given = local(child.tag), attributes(child)
            if name in ("p", "h"):
                yield from marks.blocks(kind, "".join(child.itertext()))
            elif name == "table":
                yield from (region.block for region in regions(replace(self._sheet(child), name="")))
            elif name == "object":  # a chart, which keeps its values as a table
                part = self._package.xml(normpath(f"{given.get('href')}/content.xml"))
                yield from self._blocks(part.iterfind("{*}body/{*}chart/*/{*}table"), kind)
            elif name == "image" and child.getprevious() is None:
                self.pictures.append(self._package.read(given.get("href", "")))
                yield from marks.blocks(
                    kind, marks.picture(len(self.pictures), child.getparent().findtext("{*}desc") or "")
                )
            else:
                inner = self._blocks(child, "heading" if given.get("class") == "title" else kind)
                yield from marks.labelled(list(inner), "Speaker notes" * (name == "notes"))
            yield from marks.blocks("paragraph", child.tail or "")

    def _sheet(self, table: Element) -> Sheet:
        sheet = Sheet(attributes(table).get("name", ""), [], [], self._style(table).get("display") == "false")
        for place, column in _repeated(table.iter("{*}table-column"), "columns"):
            sheet.hidden_columns |= (
                set(place) if attributes(column).get("visibility") == "collapse" else set()
            )
        found = []
        for rows, row in _repeated(table.iter("{*}table-row"), "rows"):
            for columns, cell in _repeated(iter(row), "columns"):
                if len(cell) or cell.text or "formula" in attributes(cell):
                    found.append((rows, columns, cell))
        if found:
            sheet.reach(found[-1][0][-1], max(columns[-1] for _, columns, _ in found))
        for rows, columns, cell in found:
            given, (value, text) = attributes(cell), _value(cell)
            spans = int(given.get("number-rows-spanned", 1)), int(given.get("number-columns-spanned", 1))
            sheet.merged += [(rows[0], columns[0], *spans)] * (spans != (1, 1))
            for down, across in product(rows, columns):
                sheet.values[down][across], sheet.texts[down][across] = value, text
        return sheet

    def _rewrite(self, element: Element, look: marks.Look, has_ground: bool) -> None:
        style = self._style(element)
        has_ground = has_ground or local(element.tag) in ("table-cell", "frame", "custom-shape", "page")
        has_ground = has_ground or style.get("background-color", "#ffffff") not in ("#ffffff", "transparent")
        if style or attributes(element).get("display") == "none":
            look = self._look(look, attributes(element) | style, has_ground)
        element.text = element.text and look.on(element.text)
        for child in list(element):
            name = local(child.tag)
            self._rewrite(child, marks.Look() if name in ("annotation", "note") else look, has_ground)
            child.tail = look.on(child.tail or "")
            if name == "annotation":
                _replace(child, marks.aside("Comment", _words(child)))
            elif (
                ":drawing:" in child.tag and local(element.tag) in ("p", "h", "span") and _is_text_box(child)
            ):
                _replace(child, marks.aside("", _words(child)))
            elif name == "fieldmark" and attributes(child).get("type", "").endswith("CHECKBOX"):
                _replace(child, marks.BOXES[any(attributes(each).get("value") == "true" for each in child)])
            elif name in _SPACES or name in _LEFT_OUT:
                _replace(child, _SPACES.get(name, ""))

    def _look(self, outer: marks.Look, style: dict[str, str], has_ground: bool) -> marks.Look:
        position = re.match(r"super|sub|-?\d+", style.get("text-position", ""))
        lines = [value for name, value in style.items() if name in _STRIKES]
        is_white = style.get("color") == "#ffffff" and not has_ground
        return marks.Look(
            shift=int({"super": 1, "sub": -1}.get(position[0], position[0])) if position else outer.shift,
            struck="none" not in lines if lines else outer.struck,
            hidden=outer.hidden or is_white or style.get("display") == "none",
            font=self._fonts.get(style.get("font-name", ""), style.get("font-family", outer.font)),
        )

    def _style(self, element: Element) -> dict[str, str]:
        found: dict[str, str] = {}
        name, seen = attributes(element).get("style-name"), set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            found = {
                key: value for group in self._styles[name] for key, value in attributes(group).items()
            } | found
            name = attributes(self._styles[name]).get("parent-style-name")
        return found


def _words(element: Element) -> str:
    return " ".join("".join(paragraph.itertext()) for paragraph in element.iter(*_PARAGRAPHS))


def _is_text_box(frame: Element) -> bool:
    return next(frame.iter("{*}image", "{*}table", "{*}object"), None) is None


def _replace(element: Element, text: str) -> None:
    parent, before = element.getparent(), element.getprevious()
    if before is None:
        parent.text = (parent.text or "") + text + (element.tail or "")
    else:
        before.tail = (before.tail or "") + text + (element.tail or "")
    parent.remove(element)


def _repeated(elements: Iterator[Element], axis: str) -> Iterator[tuple[range, Element]]:
    place = range(0)
    for element in elements:
        place = range(place.stop, place.stop + int(attributes(element).get(f"number-{axis}-repeated", 1)))
        yield place, element


def _value(cell: Element) -> tuple[Value, str]:
    given, text = attributes(cell), _words(cell)
    value: Value = text
    if "value" in given:
        value = float(given["value"])
        is_unsigned = value < 0 and not SIGNED.search(text) and not marks.MARKS.search(text)
        text = f"-{text}" if text and is_unsigned else text or plain(value)
    elif "date-value" in given:
        value = datetime.fromisoformat(given["date-value"])
        text = text if marks.MARKS.search(text) else plain(value)
    elif "formula" in given and not len(cell):
        value, text = None, UNSAVED
    return value, text + (cell.text or "").strip()

"""PowerPoint's slides, one page each."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx.package import Package as Deck

from swissknife.documents import marks
from swissknife.documents.boxes import Box
from swissknife.documents.grids import merge, table_of
from swissknife.documents.office.formatting import displayed
from swissknife.documents.office.package import Element, attributes, local, parse
from swissknife.text.page import Block, Kind
from swissknife.text.table import Table

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "sldImg")
_PAINTED = (
    ".//a:blip | .//a:graphic | .//a:fillRef[@idx!='0'] | .//p:spPr[a:solidFill | a:gradFill | a:pattFill]"
)


class Slides:
    def __init__(self, content: bytes) -> None:
        # `pptx.Presentation` would refuse a slide show or a template.
        deck: Any = Deck.open(io.BytesIO(content))
        self._deck = deck.main_document_part.presentation
        self.pictures: list[bytes] = []

    def pages(self) -> Iterator[list[Block]]:
        for slide in self._deck.slides:
            for choice in slide.element.findall(".//{*}AlternateContent/{*}Choice/{*}sp"):
                # python-pptx passes over equations' shapes.
                choice.getparent().getparent().addprevious(choice)
            _unfill_blank_ink(slide)
            blocks = list(self._shapes(slide.shapes))
            if slide.has_notes_slide:
                blocks += marks.labelled(list(self._shapes(slide.notes_slide.shapes)), "Speaker notes")
            for link in slide.part.rels.values():
                if link.reltype.endswith("/comments"):
                    comments = parse(link.target_part.blob)
                    older = [
                        b for c in comments.iter("{*}text") for b in marks.blocks("paragraph", c.text or "")
                    ]
                    blocks += marks.labelled(older + _paragraphs(comments.iter("{*}p")), "Comment")
            yield marks.labelled(blocks, "Hidden slide" * (slide.element.get("show") in ("0", "false")))

    def _shapes(self, shapes: Iterable[Any]) -> Iterator[Block]:
        # The title comes first. The rest keep their order, which is the one that a screen reader follows.
        for shape in sorted(shapes, key=lambda shape: _role(shape) not in _TITLES):
            element = shape.element
            about = attributes(element.find("*/{*}cNvPr"))
            if about.get("hidden") in ("1", "true") or self._is_off_slide(shape):
                yield from [marks.HIDDEN] * bool(element.xpath(".//a:t"))
            elif local(element.tag) == "grpSp":
                yield from self._shapes(shape.shapes)
            elif getattr(shape, "has_table", False):
                yield from _table(shape.table)
            elif getattr(shape, "has_chart", False):
                yield from _chart(parse(shape.chart_part.blob))
            elif diagram := attributes(element.find(".//{*}relIds")).get("dm"):
                yield from _paragraphs(parse(shape.part.related_part(diagram).blob).iter("{*}p"))
            elif local(element.tag) == "pic" and element.blip_rId:
                self.pictures.append(shape.part.related_part(element.blip_rId).blob)
                yield from marks.blocks(
                    "paragraph", marks.picture(len(self.pictures), about.get("descr", ""))
                )
            elif _role(shape) not in _FURNITURE:
                yield from _paragraphs(
                    element.iter("{*}p"), "heading" if _role(shape) in _TITLES else "paragraph"
                )

    def _is_off_slide(self, shape: Any) -> bool:
        sheet = Box(0, 0, self._deck.slide_width or 1e9, self._deck.slide_height or 1e9)
        is_beyond = not (_place(shape) or sheet).meets(sheet.grown(-1))
        return is_beyond and bool(shape.element.xpath("ancestor::p:sld"))


def _place(shape: Any) -> Box | None:
    """On the slide. A group measures its members in units of its own."""
    if None in (shape.left, shape.top, shape.width, shape.height):
        return None
    x, y, width, height = shape.left, shape.top, shape.width, shape.height
    for frame in shape.element.xpath("ancestor::p:grpSp/p:grpSpPr/a:xfrm[a:off][a:ext][a:chOff][a:chExt]")[
        ::-1
    ]:
        across, down = frame.ext.cx / (frame.chExt.cx or 1), frame.ext.cy / (frame.chExt.cy or 1)
        x, y = frame.off.x + (x - frame.chOff.x) * across, frame.off.y + (y - frame.chOff.y) * down
        width, height = width * across, height * down
    return Box(x, y, x + width, y + height)


def _unfill_blank_ink(slide: Any) -> None:
    """Takes the fill from text that has the colour of the bare background under it, so that it is hidden."""
    master = slide.slide_layout.slide_master
    layers = (slide, slide.slide_layout, master)
    themes = [link.target_part.blob for link in master.part.rels.values() if link.reltype.endswith("/theme")]
    scheme = {
        local(each.tag): each for theme in themes for each in parse(theme).iterfind(".//{*}clrScheme/*")
    }
    names = dict(master.element.find("{*}clrMap").items())
    for layer in layers[1::-1]:
        names |= attributes(layer.element.find(".//{*}overrideClrMapping"))

    def colour(fill: Element) -> str:
        """Nothing for a tint, which is near the colour that it names but not the same."""
        name = "" if not len(fill) or len(fill[0]) else str(fill[0].get("lastClr") or fill[0].get("val", ""))
        named = scheme.get(names.get(name, name))
        return name.upper() if named is None else colour(named)

    backgrounds = [each for layer in layers for each in layer.element.xpath("p:cSld/p:bg")]
    plain = backgrounds and backgrounds[0].xpath("*[@idx='1001'] | */*[local-name()='solidFill']")
    paper = colour(plain[0]) if plain else ""
    grounds = [_place(shape) for layer in layers for shape in layer.shapes if shape.element.xpath(_PAINTED)]
    for shape in slide.shapes if paper and None not in grounds else ():
        place = _place(shape)
        if place and not any(ground and ground.meets(place) for ground in grounds):
            for fill in shape.element.xpath(".//a:rPr[not(a:highlight | a:effectLst/*)]/a:solidFill"):
                if colour(fill) == paper:
                    fill.tag = fill.tag.replace("solidFill", "noFill")


def _role(shape: Any) -> str:
    return attributes(shape.element.find("*/{*}nvPr/{*}ph")).get("type", "")


def _paragraphs(paragraphs: Iterable[Element], kind: Kind = "paragraph") -> list[Block]:
    found: list[Block] = []
    for paragraph in paragraphs:
        level = int(attributes(paragraph.find("{*}pPr")).get("lvl", 0))
        found += marks.blocks("item" if level else kind, _text(paragraph), level + 1)
    return found


def _text(paragraph: Element) -> str:
    pieces = []
    for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br", "{*}m"):
        given = attributes(run.find("{*}rPr"))
        text = "\n" if local(run.tag) == "br" else run.findtext("{*}t") or ""
        if local(run.tag) == "m":  # an equation, whose parts must not run together
            text = " ".join(part.text or "" for part in run.iter("{*}t"))
        font = run.find("{*}rPr/{*}sym" if "\uf020" <= text[:1] <= "\uf0ff" else "{*}rPr/{*}latin")
        look = marks.Look(
            shift=float(given.get("baseline", "0").rstrip("%")),
            struck=given.get("strike", "noStrike") != "noStrike",
            hidden=run.find("{*}rPr/{*}noFill") is not None and run.find("{*}rPr/{*}ln/{*}solidFill") is None,
            font=attributes(font).get("typeface", ""),
        )
        pieces.append(look.on(text))
    return "".join(pieces)


def _table(table: Any) -> Iterator[Block]:
    taken: list[Block] = []
    grid = [[""] * len(table.columns) for _ in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if not cell.is_spanned:
                text = marks.cell(" ".join(_text(each._p) for each in cell.text_frame.paragraphs), taken)
                merge(grid, text, top, left, cell.span_height, cell.span_width)
    if rows := [row for row in grid if any(row)]:
        yield Block("table", table=table_of(rows))
    yield from taken


def _chart(chart: Element) -> Iterator[Block]:
    """The values that the chart was last drawn from."""
    rows: dict[tuple[int, str], dict[int, str]] = {}
    names = []
    for column, series in enumerate(chart.iter("{*}ser")):
        names.append(" ".join(value.text or "" for value in series.iterfind("{*}tx//{*}v")))
        labels = _points(series, "cat") | _points(series, "xVal")
        for index, value in (_points(series, "val") | _points(series, "yVal")).items():
            rows.setdefault((index, labels.get(index, "")), {})[column] = value
    body = [[label, *(row.get(n, "") for n in range(len(names)))] for (_, label), row in sorted(rows.items())]
    titles = ("".join(text.text or "" for text in title.iter("{*}t")) for title in chart.iter("{*}title"))
    if body:
        yield Block(
            "table", table=Table.of([["", *names], *body], title=" ".join(["Chart:", *titles]).strip(": "))
        )


def _points(series: Element, name: str) -> dict[int, str]:
    code = series.findtext(f"{{*}}{name}//{{*}}formatCode")
    points: dict[int, str] = {}
    for point in series.iterfind(f"{{*}}{name}//{{*}}pt"):
        text = point.findtext("{*}v") or ""
        points.setdefault(
            int(point.get("idx")), displayed(float(text), code) if code and text[-1:].isdecimal() else text
        )
    return points

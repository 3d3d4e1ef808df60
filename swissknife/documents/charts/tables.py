"""A page's charts as tables of their printed values, to stand in the faithful page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

from swissknife.documents.boxes import Box
from swissknife.documents.charts import printed
from swissknife.documents.charts.geometry import clusters
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.numbers import is_number
from swissknife.documents.charts.pixels import picture_scene
from swissknife.documents.charts.printed import own_labels
from swissknife.documents.charts.reader import read
from swissknife.documents.charts.scene import read_scene
from swissknife.documents.charts.series import Series, UnsureError
from swissknife.documents.figures import Found, possible_charts
from swissknife.documents.figures.captions import SOURCE_LINE
from swissknife.text.page import Block
from swissknife.text.table import Table

if TYPE_CHECKING:
    import pymupdf

RECOGNISED = "Chart read by OCR"


def printed_charts(page: pymupdf.Page, ocr: bool) -> dict[Box, list[Block]]:
    """The box of each chart that prints values, and the blocks that replace the text in it."""
    ocr = ocr and bool(SOURCE_LINE.search(page.get_text()))
    charts: dict[Box, list[Block]] = {}
    for figure in possible_charts(page, pictures=ocr):
        blocks = _recognised(page, figure) if ocr and _is_mute(figure) else _drawn(page, figure)
        charts |= {figure.box: blocks} if blocks else {}
    return charts


def mute_chart_pages(document: pymupdf.Document, numbers: list[int]) -> list[int]:
    """Those of these pages, which name a source, on which `printed_charts` uses OCR."""
    return [n for n in numbers if any(map(_is_mute, possible_charts(document[n - 1], pictures=True)))]


def _is_mute(figure: Found) -> bool:
    """It has a title, but its numbers are pixels or outlines."""
    lines = figure.text.splitlines()
    return bool(figure.caption) and len(lines) < 4 and not any(map(is_number, lines))


def _drawn(page: pymupdf.Page, figure: Found) -> list[Block]:
    with suppress(UnsureError):
        scene = read_scene(page, figure.box)
        series = read(scene)
        if any(text for one in series for text in one.printed):
            return _blocks(figure, series, own_labels(scene))
    return []


def _recognised(page: pymupdf.Page, figure: Found) -> list[Block]:
    """The labels are worth having even where they make no table."""
    from swissknife.documents.figures.render import render

    scene = picture_scene(BytesIO(render(page, figure.box)))
    try:
        blocks = _blocks(figure, printed.read(scene), own_labels(scene))
    except UnsureError:
        rows = clusters(scene.labels, lambda label: label.box.y, 3)
        text = "\n".join(" · ".join(t.text for t in sorted(row, key=lambda t: t.box.x)) for row in rows)
        blocks = [Block("paragraph", text, box=figure.box)] if text else []
    return [replace(block, aside=RECOGNISED) for block in blocks]


def _printed_rows(series: Sequence[Series]) -> list[list[str]]:
    """Measured values are left out. A per cent sign on just the first values holds for all."""
    shown = {
        one.name: {_name(x): text for (x, _), text in zip(one.points, one.printed, strict=True) if text}
        for one in series
    }
    abridged = any(len({text[-1] == "%" for text in one.printed if text}) > 1 for one in series)

    def cell(text: str) -> str:
        return f"{text}%" if abridged and text[:1].isdigit() and text[-1].isdigit() else text

    categories = dict.fromkeys(x for points in shown.values() for x in points)
    return [["", *shown], *([x, *(cell(points.get(x, "")) for points in shown.values())] for x in categories)]


def _name(x: str | float) -> str:
    return x if isinstance(x, str) else f"{x:.10g}"


def _blocks(figure: Found, series: list[Series], labels: list[Label]) -> list[Block]:
    header, *rows = _printed_rows(series)
    names = " ".join([figure.caption, *header, *(row[0] for row in rows)])
    values = Counter(text for one in series for text in one.printed)
    top = min((label.box.y0 for label in labels if label.text in values), default=0)
    subtitle: list[str] = []
    rest: list[str] = []
    for label in sorted(labels, key=lambda label: (round(label.box.y), label.box.x)):
        if values[label.text]:
            values[label.text] -= 1
        elif not re.search(rf"(?<!\w){re.escape(label.text)}(?!\w)", names):
            is_over = label.box.y1 < top and not is_number(label.text) and not rest
            (subtitle if is_over else rest).append(label.text)
    headers = [header] if any(header) else []
    table = Table.of(headers + rows, len(headers), figure.caption, " ".join(subtitle))
    others = [Block("paragraph", " · ".join(rest), box=figure.box)] if rest else []
    return [Block("table", table=table, box=figure.box), *others]


def with_charts(blocks: Sequence[Block], charts: dict[Box, list[Block]]) -> list[Block]:
    """Each chart in the place of its title, or else before the first block under it."""
    placed = list(blocks)
    for box, chart in charts.items():
        title = chart[0].table.title.split() if chart[0].table else []
        same = [n for n, block in enumerate(placed) if title and block.text.split() == title]
        under = [n for n, b in enumerate(placed) if b.box and b.box[1] > box.y and box.gap_x(Box(*b.box)) < 0]
        start = [*same, *under, len(placed)][0]
        placed[start : start + bool(same)] = chart
    return placed

"""The parts of a page, in reading order. The only place that uses PyMuPDF's private layout helpers."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from swissknife.documents.boxes import Box

if TYPE_CHECKING:
    import pymupdf


class Region(NamedTuple):
    box: Box
    kind: str  # "table", "picture", "title", "section-header", "page-footer", "text" and the like
    xs: tuple[float, ...] = ()  # a table's inner edges
    ys: tuple[float, ...] = ()


def find_regions(page: pymupdf.Page, turn: int) -> list[Region]:
    """What the layout model sees on the page at this turn. It takes about half a second."""
    import pymupdf

    with pymupdf.open() as scratch:
        if turn or page.rotation:  # the model knows nothing of turned pages
            scratch.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False)
            page = scratch[0]
            page.set_rotation(turn)
            page.remove_rotation()
        page.get_layout(return_raw=True)
        found: list[Any] = page.layout_information or []
    regions = []
    for part in found:
        box, grid = Box(*map(float, part["group_bbox"][:4])), part.get("table_grid")
        xs = tuple(box.x0 + float(x) for x in grid.v_lines) if grid else ()
        ys = tuple(box.y0 + float(y) for y in grid.h_lines) if grid else ()
        regions.append(Region(box, part["class_name"], xs, ys))
    return regions


def in_reading_order(regions: list[Region], sheet: Box, backwards: bool) -> list[Region]:
    """`backwards` takes columns from the right. A region inside another comes after it."""
    import pymupdf
    from pymupdf4llm.helpers.utils import find_reading_order  # type: ignore[import-untyped]

    boxes = [region.box for region in regions]
    if backwards:
        boxes = [Box(sheet.x1 - box.x1, box.y0, sheet.x1 - box.x0, box.y1) for box in boxes]
    named = [(*box, region.kind) for box, region in zip(boxes, regions, strict=True)]
    outer = [Box(*item[:4]) for item in find_reading_order(pymupdf.Rect(sheet), [], named)]

    def rank(number: int) -> tuple[int, float]:
        box = boxes[number]
        holders = (n for n, other in enumerate(outer) if other.covers(box))
        return outer.index(box) if box in outer else next(holders, len(outer)), box.y0

    return [regions[number] for number in sorted(range(len(regions)), key=rank)]


@cache
def load_model() -> None:
    """Lays out a line of text, so that the first real page need not wait for the model."""
    import pymupdf

    with pymupdf.open() as document:
        document.new_page().insert_text((72, 72), "Ready")
        find_regions(document[0], 0)

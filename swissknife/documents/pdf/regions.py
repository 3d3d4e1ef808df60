"""The parts of a page, in reading order. The only place that uses PyMuPDF's layout model."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from swissknife.documents.boxes import Box, extent

if TYPE_CHECKING:
    import pymupdf

_A_LINE = 18  # points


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


def in_reading_order(regions: list[Region], backwards: bool) -> list[Region]:
    """Running heads, then the body column by column, then feet. `backwards` takes columns from the right."""
    heads, feet = ([r for r in regions if r.kind == kind] for kind in ("page-header", "page-footer"))
    body = [region for region in regions if region not in heads + feet]
    return [region for part in (heads, body, feet) for region in _ordered(part, backwards)]


def _ordered(regions: list[Region], backwards: bool) -> list[Region]:
    sections: list[list[Region]] = []
    for band in _parted(regions, axis=1):
        # A gap that happens to cross all the columns ends none of them, but a form is read line by line.
        is_line = len(band) > 1 and extent(band).height < _A_LINE
        if (
            sections
            and len(_parted(sections[-1] + band, axis=0)) > 1
            and not (is_line and sections[-1][-1].box.height < _A_LINE)
        ):
            sections[-1] += band
        else:
            sections.append(band)
    ordered = []
    for section in sections:
        columns = _parted(section, axis=0)[:: -1 if backwards else 1]
        for column in columns:
            ordered += (
                _ordered(column, backwards) if len(columns) > 1 else sorted(column, key=lambda r: r.box.y0)
            )
    return ordered


def _parted(regions: list[Region], axis: int) -> list[list[Region]]:
    """The groups that clear strips part, from the left (axis 0) or from the top (axis 1)."""
    groups: list[list[Region]] = []
    reach = float("-inf")
    for region in sorted(regions, key=lambda region: region.box[axis]):
        if region.box[axis] > reach - 2:
            groups.append([])
        groups[-1].append(region)
        reach = max(reach, region.box[axis + 2])
    return groups


@cache
def load_model() -> None:
    """Lays out a line of text, so that the first real page need not wait for the model."""
    import pymupdf

    with pymupdf.open() as document:
        document.new_page().insert_text((72, 72), "Ready")
        find_regions(document[0], 0)

"""What is painted on a page besides its text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pymupdf

from swissknife.documents.figures.boxes import Box, union

# A "rule" is a thin level or upright line, a "block" a rectangle, a "shape" has curves or slants,
# and a "dot" is a tiny shape: a point of a plot, or the corner of a table's border.
Kind = Literal["image", "shape", "block", "rule", "dot"]
RULE_THICKNESS = 2.5


@dataclass(frozen=True)
class Mark:
    box: Box
    kind: Kind
    fill: tuple[float, ...] | None = None


def image_placements(page: pymupdf.Page) -> list[dict[str, Any]]:
    """Where images show, cropped as the page crops them. Nothing is decoded."""
    flags = pymupdf.TEXT_PRESERVE_IMAGES | pymupdf.TEXT_CLIP | pymupdf.TEXT_MEDIABOX_CLIP
    return list(page.get_textpage(flags=flags).extractIMGINFO())


def drawn_marks(page: pymupdf.Page) -> Iterator[Mark]:
    """Visible paths in the unrotated page, each cut to its clipping path."""
    clips = [(-1, Box(*page.rect * page.derotation_matrix))]
    for path in page.get_cdrawings(extended=True):
        while clips[-1][0] >= path["level"]:
            clips.pop()
        if path["type"] == "clip":
            clips.append((path["level"], Box(*path["scissor"]).cut_to(clips[-1][1])))
        elif path["type"] != "group":
            filled = _shows(path.get("fill"), path.get("fill_opacity"))
            if filled or _shows(path.get("color"), path.get("stroke_opacity")):
                for whole, straight in _pieces(path):
                    box = whole.cut_to(clips[-1][1])
                    if box.width >= 0 and box.height >= 0:
                        yield Mark(box, _kind(box, straight), path["fill"] if filled else None)


def _kind(box: Box, straight: bool) -> Kind:
    thickness, length = sorted((box.width, box.height))
    if thickness < RULE_THICKNESS and (straight or length > 10 * thickness):
        return "rule"
    return "block" if straight else "shape" if thickness >= RULE_THICKNESS else "dot"


def _shows(colour: tuple[float, ...] | None, opacity: float | None) -> bool:
    return bool(colour) and min(colour or ()) < 0.98 and opacity != 0


def _pieces(path: dict[str, Any]) -> Iterator[tuple[Box, bool]]:
    """One path may hold all the bars of a chart, or all the lines of a table: take those apart."""
    runs: list[list[tuple[float, float]]] = []
    for kind, *points in path["items"]:
        if kind == "re":
            runs.append([points[0][:2], points[0][2:]])
        elif kind != "l" or min(abs(points[0][0] - points[1][0]), abs(points[0][1] - points[1][1])) > 0.5:
            box = Box(*path["rect"])
            yield box, kind == "qu" and all(x in (box.x0, box.x1) for x, _ in points[0])
            return
        elif runs and runs[-1][-1] == points[0]:
            runs[-1].append(points[1])
        else:
            runs.append(points)
    for run in runs:
        xs, ys = zip(*run, strict=True)
        yield Box(min(xs), min(ys), max(xs), max(ys)), len(run) < 8  # a longer run is a staircase


def pictorial(marks: list[Mark], lines: list[Box]) -> set[Mark]:
    """The marks that no table or text box has, given the page's lines of text."""
    blocks = [mark for mark in marks if mark.kind == "block" and mark.fill]
    highlights = {mark for mark in _bars(blocks) if _is_lettered(mark.box, lines)}
    curved = {mark for mark in marks if mark.kind in ("image", "shape") and not _is_lettered(mark.box, lines)}
    return curved | _bars([mark for mark in blocks if mark not in highlights])


def _is_lettered(box: Box, lines: list[Box]) -> bool:
    """A highlight, a button or a heading's shadow: more text than picture."""
    return box.area > 400 and sum(box.cut_to(line).area for line in lines) > 0.5 * box.area


def _bars(blocks: list[Mark]) -> set[Mark]:
    """Rectangles of one thickness that stand on one line and differ in length, as table cells do not."""
    rows = defaultdict(list)
    for box, cells in _stripes(blocks):
        for side, edge in enumerate(box):
            length, thickness = (box.height, box.width) if side % 2 else (box.width, box.height)
            rows[side, round(edge), round(thickness / 1.5)].append((round(length / 2), cells))
    kinds = {
        (side % 2, thickness)
        for (side, _, thickness), row in rows.items()
        if len({length for length, _ in row}) >= max(3, 0.4 * len(row))
    }
    # The upper parts of stacked bars share no edge with the others, only their thickness.
    chosen = (row for (side, _, thickness), row in rows.items() if (side % 2, thickness) in kinds)
    return {mark for row in chosen for _, cells in row for mark in cells}


def _stripes(blocks: list[Mark]) -> list[tuple[Box, list[Mark]]]:
    """Neighbours of one colour as a single rectangle, which is how a table's shaded row looks."""
    stripes: list[tuple[Box, list[Mark]]] = []
    for mark in sorted(blocks, key=lambda mark: (round(mark.box.y0), mark.box.x0)):
        if stripes:
            box, cells = stripes[-1]
            level = abs(box.y0 - mark.box.y0) + abs(box.y1 - mark.box.y1) < 2
            if level and cells[0].fill == mark.fill and box.gap_x(mark.box) < RULE_THICKNESS + 0.5:
                cells.append(mark)
                stripes[-1] = union([box, mark.box]), cells
                continue
        stripes.append((mark.box, [mark]))
    return stripes

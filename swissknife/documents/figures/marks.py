"""What is painted on a page besides its text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pymupdf

from swissknife.documents.figures.boxes import Box

# A "rule" is a thin level or upright line, a "block" a rectangle, and a "shape" curves or slants.
Kind = Literal["image", "shape", "block", "rule"]
RULE_THICKNESS = 2.5


@dataclass(frozen=True)
class Mark:
    box: Box
    kind: Kind
    filled: bool = False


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
                        thin = min(box.width, box.height) < RULE_THICKNESS
                        yield Mark(box, "rule" if thin else "block" if straight else "shape", filled)


def _shows(colour: tuple[float, ...] | None, opacity: float | None) -> bool:
    return bool(colour) and min(colour or ()) < 0.98 and opacity != 0


def _pieces(path: dict[str, Any]) -> Iterator[tuple[Box, bool]]:
    """One path may hold all the bars of a chart, or all the lines of a table: take those apart."""
    runs: list[list[tuple[float, float]]] = []
    for kind, *points in path["items"]:
        if kind == "re":
            runs.append([points[0][:2], points[0][2:]])
        elif kind != "l" or min(abs(points[0][0] - points[1][0]), abs(points[0][1] - points[1][1])) > 0.5:
            yield (
                Box(*path["rect"]),
                kind == "qu"
                and pymupdf.Quad(points[0]).rect.get_area()
                < 1.02 * (pymupdf.Quad(points[0]).width * pymupdf.Quad(points[0]).height),
            )
            return
        elif runs and runs[-1][-1] == points[0]:
            runs[-1].append(points[1])
        else:
            runs.append(points)
    for run in runs:
        xs, ys = zip(*run, strict=True)
        yield Box(min(xs), min(ys), max(xs), max(ys)), len(run) < 8  # a longer run is a staircase


def bars(blocks: list[Mark]) -> set[Mark]:
    """Rectangles of one thickness that stand on one line and differ in length, as table cells do not."""
    rows = defaultdict(list)
    for mark in blocks:
        box = mark.box
        for side, edge in enumerate(box):
            length, thickness = (box.height, box.width) if side % 2 else (box.width, box.height)
            rows[side, round(edge), round(thickness / 1.5)].append((round(length / 2), mark))
    return {
        mark
        for row in rows.values()
        if len({length for length, _ in row}) >= max(3, 0.4 * len({mark.box for _, mark in row}))
        for _, mark in row
    }

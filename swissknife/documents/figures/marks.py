"""What is painted on a page besides its text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pymupdf

from swissknife.documents.boxes import Box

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
    return [image for image in page.get_textpage(flags=flags).extractIMGINFO() if Box(*image["bbox"]).area]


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
        yield Box.around(run), len(run) < 8  # a longer run is a staircase

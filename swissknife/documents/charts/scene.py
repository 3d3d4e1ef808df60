"""Everything drawn in and just around a figure's box."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import mode
from typing import TYPE_CHECKING

from swissknife.documents.boxes import Box, Move, Point
from swissknife.documents.charts.geometry import transpose
from swissknife.documents.charts.labels import Label, read_labels
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape, read_shapes

if TYPE_CHECKING:
    import pymupdf

# A tight box may leave out a multiplier, a second axis or the legend, which could also be a neighbour's.
MARGIN = 220.0
MOST_PATHS = 60_000
MOST_LABELS = 1_500


@dataclass(frozen=True)
class Scene:
    box: Box
    shapes: list[Shape]
    labels: list[Label]
    pictures: list[Box]  # images and gradients, whose content cannot be measured
    transposed: bool = False

    @cached_property
    def rules(self) -> list[tuple[Box, Shape]]:
        """Every stroke along an axis, which takes in ticks, grid lines and frames."""
        found = []
        for shape in self.shapes:
            if shape.stroke and shape.square_cornered and (shape.is_rule or not shape.fill):
                sides = [shape.box] if shape.is_rule else map(Box.around, pairwise(shape.points))
                found += [(side, shape) for side in sides]
            elif shape.is_rectangle and min(shape.box.width, shape.box.height) < 1.1:
                box = shape.box
                flat = (
                    box._replace(y0=box.y, y1=box.y)
                    if box.width > box.height
                    else box._replace(x0=box.x, x1=box.x)
                )
                found.append((flat, shape))
        return found

    @property
    def angle(self) -> int:
        """The way that most labels run."""
        return mode([label.angle for label in self.labels] or [0])

    @cached_property
    def flipped(self) -> Scene:
        """The scene with its bottom axis on the left, so that one reader serves both directions."""
        return self._moved(transpose, 0, not self.transposed)

    def turned(self, degrees: int) -> Scene:
        """The scene turned clockwise by a multiple of 90 degrees."""
        cos, sin = [(1, 0), (0, 1), (-1, 0), (0, -1)][degrees // 90]

        def turn(point: Point) -> Point:
            return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos

        return self._moved(turn, -degrees, False) if degrees else self

    def _moved(self, move: Move, turn: int, transposed: bool) -> Scene:
        return Scene(
            self.box.moved(move),
            [shape.moved(move) for shape in self.shapes],
            [label.moved(move, turn) for label in self.labels],
            [picture.moved(move) for picture in self.pictures],
            transposed,
        )


def read_scene(page: pymupdf.Page, shown: Sequence[float]) -> Scene:
    """`shown` is a box on the page as displayed. PyMuPDF reports drawings as if it were not rotated."""
    from swissknife.documents.pdf.removal import remove_hidden_text

    remove_hidden_text(page)
    m = page.derotation_matrix
    box = Box(*shown).moved(lambda p: (m.a * p[0] + m.c * p[1] + m.e, m.b * p[0] + m.d * p[1] + m.f))
    region = box.grown(MARGIN)
    labels = read_labels(page.get_texttrace(), region)
    require(3 <= len(labels) <= MOST_LABELS, "too few or too many labels")
    paths = page.get_cdrawings(extended=True)
    require(len(paths) <= MOST_PATHS, "too many paths")
    pictures = [
        Box(*area) for kind, area in page.get_bboxlog() if kind.endswith(("image", "imgmask", "shade"))
    ]
    return Scene(box, read_shapes(paths, region), labels, pictures).turned(page.rotation)

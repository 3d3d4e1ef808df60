"""A page's paths as shapes: one for each bar, line or marker, however its producer drew it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile
from operator import mul
from typing import Any, Self

from swissknife.documents.boxes import Box, Move, Point
from swissknife.documents.charts.geometry import Colour

Path = dict[str, Any]

MARKER_SIZE = 30.0
EVERYWHERE = Box(-math.inf, -math.inf, math.inf, math.inf)
WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Shape:
    points: tuple[Point, ...]  # of a curve, the ends of its pieces
    fill: Colour | None = None
    stroke: Colour | None = None
    dash: tuple[float, ...] = ()
    weight: float = 0.0
    opacity: float = 1.0
    hatch: tuple[float, ...] = ()
    curved: bool = False
    clip: Box = EVERYWHERE
    layer: int = 0
    outline: tuple[Point, ...] = ()  # of a large fill that is no rectangle, with its curves traced

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points)

    @cached_property
    def square_cornered(self) -> bool:
        """Whether every side runs along an axis."""
        sides = pairwise(self.points)
        return not self.curved and all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.05 for a, b in sides)

    @cached_property
    def is_rectangle(self) -> bool:
        box = self.box
        closed = self.fill is not None or math.dist(self.points[0], self.points[-1]) < 0.05
        corners = [(x, y) for x in (box.x0, box.x1) for y in (box.y0, box.y1)]
        return (
            closed
            and 3 <= len(self.points) <= 7
            and self.square_cornered
            and all(any(math.dist(corner, point) < 0.1 for point in self.points) for corner in corners)
        )

    @cached_property
    def area(self) -> float:
        corners = self.outline or self.points
        return abs(sum(a * d - b * c for (a, b), (c, d) in pairwise((*corners, corners[0])))) / 2

    @property
    def is_block(self) -> bool:
        """A filled rectangle, perhaps with rounded corners."""
        rounded = self.outline and self.area > 0.9 * Box.around(self.outline).area
        return self.fill is not None and bool(self.is_rectangle or rounded)

    @property
    def colour(self) -> Colour:
        """A hollow marker is known by its rim."""
        return (self.stroke if self.fill == WHITE else None) or self.fill or self.stroke or WHITE

    @property
    def is_blank(self) -> bool:
        """A white patch with no outline, as used to cover something up."""
        return self.fill == WHITE and self.stroke is None and not self.hatch and self.is_rectangle

    @property
    def is_rule(self) -> bool:
        return min(self.box.width, self.box.height) < 0.05

    @property
    def centre(self) -> Point:
        corners = set(self.points)
        # Pentagons, stars and equilateral triangles sit off their box's centre.
        equilateral = (
            len(corners) == 3 and abs(self.box.height - 0.866 * self.box.width) < 0.02 * self.box.width
        )
        if (len(corners) in (5, 10) or equilateral) and not self.curved:
            return sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners)
        return self.box.centre

    @property
    def paint(self) -> object:
        return self.fill or self.stroke, self.hatch, self.opacity

    @property
    def pen(self) -> object:
        return self.stroke, self.dash, self.weight

    @cached_property
    def form(self) -> object:
        """A marker's outline, whatever its size: which ninths of its box hold a corner."""
        if self.curved:
            return "round"
        box = self.box
        width, height = box.width or 1, box.height or 1
        cells = {(int(2.9 * (x - box.x0) / width), int(2.9 * (y - box.y0) / height)) for x, y in self.points}
        return frozenset(cells), round(width / height)

    def moved(self, move: Move) -> Self:
        clip = self.clip if self.clip == EVERYWHERE else self.clip.moved(move)
        return replace(
            self, points=tuple(map(move, self.points)), outline=tuple(map(move, self.outline)), clip=clip
        )


def read_shapes(paths: list[Path], region: Box) -> list[Shape]:
    """The visible shapes that reach into `region`, from PyMuPDF's extended drawings."""
    shapes: list[Shape] = []
    for shape in _painted(paths):
        if not (shape.box.meets(region) and shape.box.meets(shape.clip.grown(0.5))):
            continue
        if shapes and (both := _joined(shapes[-1], shape)):
            shapes[-1] = both
        else:
            shapes.append(shape)
    return _with_outlines(shapes)


def _painted(paths: list[Path]) -> Iterator[Shape]:
    clips: list[tuple[int, Box]] = []
    tile_level = math.inf
    for index, path in enumerate(paths):
        if path["level"] > tile_level:
            continue
        tile_level = math.inf
        clips = [(level, box) for level, box in clips if level < path["level"]]
        clip = clips[-1][1] if clips else EVERYWHERE
        if path["type"] == "clip":
            scissor = Box(*path["scissor"])
            if hatched := _hatched(path, paths[index + 1 : index + 3], clip):
                tile_level = path["level"]
                yield hatched
            elif max(scissor.width, scissor.height) > 1.5 * MARKER_SIZE:  # smaller ones wrap one marker
                clips.append((path["level"], scissor.cut_to(clip)))
        elif path["type"] != "group":
            yield from _split(path, clip)


def _hatched(path: Path, following: list[Path], clip: Box) -> Shape | None:
    """A hatched fill arrives as a clip in the bar's shape, then the pattern's square tile and its strokes."""
    tile = list(
        takewhile(
            lambda part: part["level"] > path["level"] and "rect" in part and part.get("items"), following
        )
    )
    if not tile or tile[0]["type"] != "f" or len(tile[0]["items"]) > 1 or not path.get("items"):
        return None
    square = Box(*tile[0]["rect"])
    side = square.width
    if side < MARKER_SIZE / 2 or abs(side - square.height) > 0.01:
        return None
    strokes = [points for points, _ in _subpaths(tile[-1]["items"])]
    pattern = Box.around(point for stroke in strokes for point in stroke)
    patterned = len(strokes) > 3 and pattern.grown(side / 4).covers(square)
    if not patterned and (len(tile) > 1 or Box(*path["scissor"]).grown(1).covers(square)):
        return None
    (x0, y0), (x1, y1) = strokes[0][:2]
    slant = round((x1 - x0) / side, 2), round((y1 - y0) / side, 2)
    hatch = (len(strokes), *slant, *(_colour(tile[-1].get("color")) or ()))
    outline, curved = next(_subpaths(path["items"]))
    return Shape(tuple(outline), fill=_colour(tile[0]["fill"]), hatch=hatch, curved=curved, clip=clip)


def _split(path: Path, clip: Box) -> Iterator[Shape]:
    fill = _colour(path.get("fill")) if path.get("fill_opacity") else None
    stroke = _colour(path.get("color")) if path.get("stroke_opacity") else None
    if fill is None and stroke is None:
        return
    dashes = (path.get("dashes") or "").partition("]")[0]
    style = Shape(
        (),
        fill=fill,
        stroke=stroke,
        dash=tuple(round(float(length), 1) for length in re.findall(r"\d*\.?\d+", dashes)),
        weight=round(path.get("width") or 0.0, 2),
        opacity=round(path["fill_opacity" if fill else "stroke_opacity"], 2),
        clip=clip,
        layer=path["seqno"],
    )
    parts = list(_subpaths(path["items"]))
    boxes = [Box.around(points) for points, _ in parts]
    small = all(max(box.width, box.height) < MARKER_SIZE for box in boxes)
    if 1 < len(parts) <= 4 and small and all(box.grown(0.1).meets(boxes[0]) for box in boxes):
        # The strokes of a cross are one marker.
        parts = [([point for points, _ in parts for point in points], any(curved for _, curved in parts))]
    for points, curved in parts:
        if path.get("closePath") and len(parts) == 1 and points[0] != points[-1]:
            points.append(points[0])
        shape = replace(style, points=tuple(points), curved=curved)
        traced = fill and len(parts) == 1 and not small and not shape.square_cornered
        yield replace(shape, outline=tuple(_traced(path["items"]))) if traced else shape


def _traced(items: list[tuple[Any, ...]]) -> Iterator[Point]:
    for kind, *parts in items:
        if kind == "c":
            for t in (step / 8 for step in range(9)):
                weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
                x, y = (sum(map(mul, weights, along)) for along in zip(*parts, strict=True))
                yield x, y
        elif kind == "l":
            yield from parts


def _subpaths(items: list[tuple[Any, ...]]) -> Iterator[tuple[list[Point], bool]]:
    points: list[Point] = []
    curved = False
    for kind, *parts in items:
        if kind == "re":
            x0, y0, x1, y1 = parts[0]
            piece = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
        elif kind == "qu":
            piece = [parts[0][corner] for corner in (0, 1, 3, 2, 0)]
        else:
            piece = [parts[0], parts[-1]]
        if points and (
            len(piece) > 2 or (len(points) > 4 and points[0] == points[-1]) or piece[0] != points[-1]
        ):
            yield points, curved
            points, curved = [], False
        points += piece[1:] if points else piece
        curved |= kind == "c"
    if points:
        yield points, curved


def _joined(first: Shape, second: Shape) -> Shape | None:
    """Some producers draw a line one segment at a time, and a cross as two lines."""
    one, other = first.box, second.box
    crosses = math.dist(one.centre, other.centre) < 0.05 and not one.near(other, 0.5)
    is_turned = first.is_rectangle and first.paint == second.paint and abs(one.width - other.height) < 0.05
    if crosses and is_turned:
        return replace(first, points=first.points + second.points)
    if first.fill or second.fill or first.pen != second.pen or len(second.points) != 2:
        return None
    (x0, _), (x1, _) = second.points
    goes_on = (
        math.dist(first.points[-1], second.points[0]) < 0.05 and first.points[-2][0] + 0.05 < x0 < x1 - 0.05
    )
    if goes_on and len(first.points) < 2000:
        return replace(first, points=first.points + second.points[1:])
    alike = abs(math.dist(*one.corners) - math.dist(*other.corners)) < 0.1 and first.points != second.points
    if len(first.points) == 2 and alike and math.dist(one.centre, other.centre) < 0.05:
        return replace(first, points=first.points + second.points)
    return None


def _with_outlines(shapes: list[Shape]) -> list[Shape]:
    """A fill and its outline, or a line drawn over itself, make one shape."""
    merged: list[Shape] = []
    places: dict[object, int] = {}
    for shape in shapes:
        place = tuple(round(edge, 1) for edge in shape.box)
        under = merged[places[place]] if place in places else None
        if under and not shape.fill and under.fill and len(shape.points) > 2:
            merged[places[place]] = replace(under, stroke=shape.stroke)
        elif (
            under
            and under is merged[-1]
            and not under.fill
            and not shape.is_rule
            and under.points == shape.points
        ):
            merged[-1] = shape
        else:
            places[place] = len(merged)
            merged.append(shape)
    return merged


def _colour(channels: Colour | None) -> Colour | None:
    return tuple(round(channel, 2) for channel in channels) if channels else None

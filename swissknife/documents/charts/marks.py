"""Sorts the shapes in a plot into bars, lines and markers. A shape that is none of them stops the reading."""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from swissknife.documents.boxes import Box, Point
from swissknife.documents.charts.geometry import grouped
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import UnsureError, require
from swissknife.documents.charts.shapes import MARKER_SIZE, Shape
from swissknife.documents.charts.splines import knots, may_be_smoothing

MOST_SERIES = 30


@dataclass
class Trace:
    """One line with its markers, or one kind of marker alone."""

    points: list[Point]
    line: Shape | None = None
    marker: Shape | None = None


@dataclass
class Marks:
    bars: list[Shape] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    guides: list[Shape] = field(default_factory=list)  # reference lines and bands, which a legend may name


def find_marks(scene: Scene, frame: Box) -> Marks:
    inner = frame.grown(-1)
    partial = [picture for picture in scene.pictures if not picture.covers(scene.box.grown(-5))]
    require(not any(map(inner.meets, partial)), "the plot holds an image or a gradient")
    shapes = [shape for shape in scene.shapes if shape.box.meets(frame.grown(0.5))]
    clipped = any(shape.clip.near(frame, 0.5) for shape in shapes)
    marks = Marks()
    rectangles, lines, markers, bands = [], [], [], []
    for shape in shapes:
        box = shape.box
        wide = box.x0 < inner.x0 + 1 and box.x1 > inner.x1 - 1
        if box.covers(inner) and (shape.square_cornered or box.covers(frame.grown(5))):
            continue
        if clipped and not shape.clip.near(frame, 0.5) and _is_annotation(shape, scene):
            continue
        if shape.is_rectangle and not wide:
            rectangles.append(shape)
        elif _is_marker(shape):
            markers.append(shape)
        elif _is_guide(shape, wide) or not box.meets(inner):
            marks.guides.append(shape)
        elif shape.stroke and not shape.fill:
            lines.append(shape)
        elif shape.fill and shape.opacity < 0.7:
            bands.append(shape)
        else:
            raise UnsureError("the plot holds a shape that is no bar, line or marker")
    for alike in grouped(rectangles, lambda shape: shape.paint):
        are_squares = all(_is_marker(s) and abs(s.box.width - s.box.height) < 0.15 for s in alike)
        (markers if are_squares else marks.bars).extend(alike)
    _drop_shading(marks, frame)
    marks.traces = _traces(
        lines, [marker for marker in markers if frame.grown(0.5).contains(marker.centre)], frame
    )
    # A band around a line is its uncertainty. Bands that end on several lines may be stacked areas.
    edges = {point for band in bands for point in band.points}
    bounding = [line for line in lines if edges.issuperset(line.points)]
    require(not bands or (lines and len(bounding) <= 1 and len(bands) <= len(lines)), "areas are not read")
    marks.guides += bands
    return marks


def _is_marker(shape: Shape) -> bool:
    short, long = sorted((shape.box.width, shape.box.height))
    open_line = not shape.fill and len({a[0] < b[0] for a, b in pairwise(shape.points)}) == 1
    return 0 < long <= MARKER_SIZE and short > 0.5 * long and not open_line


def _is_guide(shape: Shape, wide: bool) -> bool:
    """Ticks, grid and reference lines, error bars and shaded ranges. A level series has more vertices."""
    if shape.is_rule:
        return len(shape.points) == 2 or shape.box.width < 0.05 or shape.fill is not None
    return shape.square_cornered and (len(shape.points) <= 3 or (wide and len(shape.points) <= 5))


def _is_annotation(shape: Shape, scene: Scene) -> bool:
    """An arrow, or the box behind a note."""
    if len(shape.points) <= 4 and not (shape.fill and shape.curved):
        return True
    return any(
        shape.box.covers(label.box) and label.box.grown(1.2 * label.size).covers(shape.box)
        for label in scene.labels
    )


def _drop_shading(marks: Marks, frame: Box) -> None:
    """Shaded periods fill the plot's height, and rules drawn as thin rectangles have no bar's width."""

    def full(shape: Shape) -> bool:
        return abs(shape.box.y0 - frame.y0) < 0.6 and abs(shape.box.y1 - frame.y1) < 0.6

    solid = [
        bar
        for bar in marks.bars
        if not (full(bar) or bar.is_blank) and min(bar.box.width, bar.box.height) > 1.1
    ]
    widths = Counter(round(bar.box.width, 1) for bar in solid)
    bars: list[Shape] = []
    for bar in marks.bars:
        doubtful = full(bar) or bar.is_blank or min(bar.box.width, bar.box.height) <= 1.1
        fits = any(abs(bar.box.width - width) < 0.5 for width in widths)
        (marks.guides if doubtful and not fits else bars).append(bar)
    marks.bars = bars


def _vertices(line: Shape, frame: Box, beside_spline: bool) -> list[Point]:
    points = [point for point, _ in groupby(line.points)]
    points = points if points[0][0] < points[-1][0] else points[::-1]
    require(all(a[0] < b[0] for a, b in pairwise(points)), "a line steps or doubles back")
    points = knots(points, beside_spline=beside_spline)
    require(not may_be_smoothing(points), "a line's data points cannot be told from its smoothing")
    points = [point for point in points if frame.x0 - 0.5 <= point[0] <= frame.x1 + 0.5]
    require(points and all(frame.grown(0.6).contains(point) for point in points), "a line leaves the plot")
    return points


def _lines(lines: list[Shape], frame: Box) -> list[Trace]:
    """A line may come in pieces, for example around missing values."""
    traces = []
    has_spline = any(len(knots(list(line.points))) < len(line.points) for line in lines)
    for alike in grouped(lines, lambda line: line.pen):
        pieces = sorted(_vertices(line, frame, has_spline) for line in alike)
        if any(a[-1][0] > b[0][0] + 0.3 for a, b in pairwise(pieces)):
            traces += [Trace(piece, alike[0]) for piece in pieces]
            continue
        points = pieces[0]
        for piece in pieces[1:]:
            gap = piece[0][0] - points[-1][0] > 0.3
            cut = not all(frame.y0 + 0.3 < y < frame.y1 - 0.3 for _, y in (points[-1], piece[0]))
            require(not (gap and cut), "a line leaves the plot")
            points += piece if gap else piece[1:]
        traces.append(Trace(points, alike[0]))
    require(len(traces) <= MOST_SERIES, "too many lines")
    return traces


def _traces(lines: list[Shape], markers: list[Shape], frame: Box) -> list[Trace]:
    traces = _lines(lines, frame)
    scattered = []
    kinds = grouped(markers, lambda shape: (shape.paint, shape.stroke, shape.form))
    require(len(kinds) <= MOST_SERIES, "too many kinds of marker")
    for alike in kinds:
        centres = [marker.centre for marker in alike]
        owners = [trace for trace in traces if _rides(centres, trace)]
        for owner in owners:
            owner.marker = alike[0]
        if not owners:
            scattered.append(Trace(sorted(centres), marker=alike[0]))
        elif alone := [centre for centre in centres if not any(_on(centre, owner) for owner in owners)]:
            require(len(owners) == 1, "markers off their lines")
            owners[0].points = sorted(owners[0].points + alone)  # a value between two gaps has no line
    return traces + scattered


def _on(centre: Point, trace: Trace) -> bool:
    index = bisect_left(trace.points, (centre[0] - 0.8, -math.inf))
    end = bisect_left(trace.points, (centre[0] + 0.8, math.inf))
    return any(math.dist(centre, point) < 0.8 for point in trace.points[index:end])


def _rides(centres: list[Point], trace: Trace) -> bool:
    """Whether these markers mark the line's vertices."""
    hits = sum(_on(centre, trace) for centre in centres)
    return hits >= len(trace.points) or hits == len(centres)

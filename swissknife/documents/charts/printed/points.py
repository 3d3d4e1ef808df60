"""Lines and dots with some or all points labelled. Values run to the right, so lines are read flipped."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.axes import number_columns
from swissknife.documents.charts.geometry import chains, clusters, grouped, transpose
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.numbers import is_year, parse_all
from swissknife.documents.charts.plots import is_grey
from swissknife.documents.charts.printed import words
from swissknife.documents.charts.printed.values import Figures, Mark, Named, Pairs, figures, pair
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape

Trace = list[Mark]
MOST_POINTS, MOST_DOTS = 1_500, 300
ROUND = ("1.00", "2.00", "2.50", "5.00")  # the steps of an axis, times a power of ten
DOT = 16.0  # points across, at most


def find_panels(scene: Scene) -> list[list[Trace]]:
    """Lines that share a stretch of the axis, and dots that lie on none of them."""
    traces = []
    for line in scene.shapes:
        steps = [b[1] - a[1] for a, b in pairwise(line.points)]
        runs_on = steps and (min(steps) > 0 or max(steps) < 0) and line.box.height > DOT
        if scene.transposed and runs_on and not line.fill and not (line.is_rule and is_grey(line.colour)):
            traces.append([Mark(line, Box(x, y, x, y), x) for x, y in line.points])
    vertices = [point for trace in traces for point in trace]
    dots = [s for s in scene.shapes if 3 < s.box.width < DOT and abs(s.box.width - s.box.height) < 0.5]
    require(len(vertices) < MOST_POINTS and len(dots) < MOST_DOTS, "too many points")
    alone = [Mark(dot, dot.box, dot.box.x) for dot in dots if not any(dot.box.meets(v.box) for v in vertices)]
    traces += [[dot] for dot in alone]
    if not vertices:
        return [traces] if traces else []
    years = [label.box for label in _axis_years(scene.labels)]  # between two lines, they part two panels

    def together(one: Trace, other: Trace) -> bool:
        both = extent(one + other)
        parted = [year for year in years if both.x0 < year.x < both.x1 and year.gap_y(both) < 0]
        return extent(one).gap_y(extent(other)) < 1 and not parted

    return chains(traces, together)


def _away(point: Mark, label: Label) -> float:
    """Where lines meet, a number's colour tells whose it is."""
    return point.away(label) + (label.colour != point.shape.colour) / 2


def _axis_years(labels: Sequence[Label]) -> list[Label]:
    """Unlike a value that looks like a year, these stand level with one another."""
    rows = clusters((label for label in labels if is_year(label.text)), lambda year: year.box.x, 1)
    return [year for row in rows if len(row) > 1 for year in row]


def _values(scene: Scene) -> Figures:
    """A number with a plus sign is a change from one point to another."""
    axes = {label.order for label in [*_axis_years(scene.labels), *_ticks(scene), *_ticks(scene.flipped)]}
    return figures(label for label in scene.labels if label.order not in axes and label.text[0] != "+")


def _ticks(scene: Scene) -> Iterator[Label]:
    """Round numbers in a column, evenly spaced. They agree with the points beside them, but are no values."""
    for column in number_columns(scene):
        for three in zip(column, column[1:], column[2:], strict=False):
            a, b, c = [n.value for n in parse_all([label.text for label in three]) or []] or (0, 0, 0)
            by_steps = (
                f"{abs(b - a):.2e}"[:4] in ROUND
                and math.isclose(b - a, c - b)
                and abs(math.remainder(a, b - a)) < 1e-9
            )
            by_powers = 0 < a != b and math.isclose(a * c, b * b)
            if (by_steps or by_powers) and abs(three[0].box.y + three[2].box.y - 2 * three[1].box.y) < 1.5:
                yield from three


def _paired(scene: Scene) -> list[tuple[list[Trace], Pairs]]:
    """Panels side by side are also tried on one scale, which confirms those with few numbers."""
    numbers = _values(scene)

    def paired(traces: list[Trace]) -> Pairs:
        return pair(
            [point for trace in traces for point in trace], numbers, _away, from_zero=False, signed=True
        )

    found = []
    for row in chains(find_panels(scene), lambda a, b: _frame(a).gap_x(_frame(b)) < 0):
        shared = paired([trace for panel in row for trace in panel]) if len(row) > 1 else {}
        for panel in row:
            own = {point: shared[point] for trace in panel for point in trace if point in shared}
            found.append((panel, max(own, paired(panel), key=len)))
    return found


def _frame(panel: list[Trace]) -> Box:
    return extent(point for trace in panel for point in trace)


def confirmed(scene: Scene) -> Pairs:
    return {point: label for _, pairs in _paired(scene) for point, label in pairs.items()}


def read(scene: Scene, keys: dict[Shape, Label]) -> list[Named]:
    panels = [(panel, pairs) for panel, pairs in _paired(scene) if pairs]
    used = {label for _, pairs in panels for label in pairs.values()}
    require(len(used) > 3, "too few points have numbers")
    free = [label for label in scene.labels if label not in used]
    spare = [label for label in _values(scene) if label not in used and not _is_tick(label, free)]
    points = [point for panel in find_panels(scene) for trace in panel for point in trace]
    require(not any(point.away(n) < 1.2 for point in points for n in spare), "a number fits no point")
    found = []
    for panel, pairs in panels:
        frame = _frame(panel)
        places, axis = _places(sorted({point.box.y for point in pairs}), frame, free, scene.transposed)
        texts = words.blocks([label for label in words.worded(free) if label.box.x > axis])
        shown = [trace for trace in panel if any(point in pairs for point in trace)]
        # Where two lines meet, one number serves both.
        pairs |= {
            p: n
            for t in shown
            for p in t
            for met, n in pairs.items()
            if p not in pairs and p.box.near(met.box, 0.2)
        }
        names = _names(shown, keys, texts, frame, scene.transposed)
        title = ""
        if len(panels) > 1:
            titles = [t.moved(transpose) for t in texts if t.text not in names.values() and is_grey(t.colour)]
            frames = [_frame(other).moved(transpose) for other, _ in panels]
            title = words.title_over(frame.moved(transpose), frames, titles)
        for point, label in sorted(pairs.items(), key=lambda both: both[0].box.y):
            series = " | ".join(filter(None, [title, names[_style(point)]]))
            found.append(Named(series, places[point.box.y], label))
    return found


def _is_tick(number: Label, labels: list[Label]) -> bool:
    """An axis starts from a zero that lines up with its other numbers."""
    zeros = [label.box for label in labels if label.text.strip("$%.") in ("0", "0.0")]
    return any(zero.gap_y(number.box) < 0 for zero in zeros)


def _places(
    ys: list[float], frame: Box, labels: list[Label], flipped: bool
) -> tuple[dict[float, str | float], float]:
    """The category of each place, and where the categories stand. Years between labels are counted off."""
    rows = [row[0] for row in clusters(ys, float, 1.5)]
    left = [label for label in labels if label.box.x1 < frame.x0 and label.box.gap_y(frame) < label.size]
    years = _axis_years(left)
    years = sorted(clusters(years, lambda year: -year.box.x, 2)[0], key=lambda y: y.box.y) if years else []
    lines = words.column_names(years or left, rows) if flipped else words.row_names(words.worded(left), rows)
    names = [words.text_of(name) or _between(y, years) for y, name in zip(rows, lines, strict=True)]
    require(all(names) and len(set(names)) == len(names), "a point has no category of its own")
    edge = max(label.box.x1 for name in [*lines, years] for label in name)
    numbers = parse_all(names) if flipped else None
    places: Sequence[str | float] = [number.value for number in numbers] if numbers else names
    return {y: places[min(range(len(rows)), key=lambda n: abs(rows[n] - y))] for y in ys}, edge


def _between(y: float, years: list[Label]) -> str:
    for one, other in pairwise(years):
        share = (y - one.box.y) / (other.box.y - one.box.y)
        year = int(one.text) + share * (int(other.text) - int(one.text))
        if 0 < share < 1 and abs(year - round(year)) < 0.25:
            return str(round(year))
    return ""


def _style(point: Mark) -> object:
    return point.shape.colour, point.shape.dash


def _names(
    traces: list[Trace], keys: dict[Shape, Label], texts: list[Label], frame: Box, flipped: bool
) -> dict[object, str]:
    """Each line's name: from a legend, in its own colour, or clearly nearer to it than to the others."""
    kinds = [
        [point for trace in alike for point in trace] for alike in grouped(traces, lambda t: _style(t[0]))
    ]
    near = [t for t in texts if t.box.gap_x(frame) < 6 * t.size and t.box.gap_y(frame) < 4 * t.size]
    names = {}
    for points in kinds:
        colour = points[0].shape.colour
        inked = [text.text for text in near if text.colour == colour and not is_grey(colour)]
        require(len(set(inked)) < 2, "a line has several names")
        names[_style(points[0])] = words.key_name(points[0].shape, keys) or "".join(inked[:1])
    if len(kinds) > 1 and not all(names.values()):
        require(flipped, "the dots have no names")
        rest = [text for text in near if text.text not in names.values() and is_grey(text.colour)]
        owners = [_owner(text, kinds) for text in rest]
        for style in [style for style, name in names.items() if not name]:
            require(owners.count(style) == 1, "a line has no name")
            names[style] = rest[owners.index(style)].text
    return names


def _owner(text: Label, kinds: list[Trace]) -> object:
    """The line next to the text, unless another is about as near on its other side."""

    def offset(points: Trace) -> float:
        ys, xs = zip(*sorted((point.box.y, point.box.x) for point in points), strict=True)
        return float(np.interp(text.box.y, ys, xs)) - text.box.x

    nearest = min(kinds, key=lambda points: abs(offset(points)))
    rivals = [other for other in kinds if -2 < offset(other) / (offset(nearest) or 0.01) < 1.1]
    return _style(nearest[0]) if len(rivals) <= 1 else None

"""Values printed on the marks. They sharpen a measurement, and stand in for a missing axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import linear_regression

from swissknife.documents.boxes import Box, Point
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.numbers import Number, is_number, parse, parse_all
from swissknife.documents.charts.series import UnsureError, require
from swissknife.documents.charts.shapes import Shape


def agreeing(value: float, margin: float, most: float, mark: Box, figures: Sequence[Label]) -> float | None:
    """The number printed at a mark, if the measurement rounds to it and lies within `most` of it."""
    near = [label for label in figures if label.box.meets(mark.grown(1.5 * label.size))]
    fitting = [
        number.value
        for label in near
        if (number := parse(label.text) or parse(label.text, ","))
        if abs(number.value - value) <= min(number.step / 2 + 2 * margin, max(most, margin))
    ]
    return min(fitting, key=lambda printed: abs(printed - value), default=None)


def bar_values(stacks: list[list[Shape]], labels: Sequence[Label]) -> dict[Shape, tuple[float, Label]]:
    """Each bar's printed value. The bars' lengths must bear the numbers out."""
    figures = [label for label in labels if is_number(label.text)]
    found: dict[Shape, Label] = {}
    for stack in stacks:
        column = stack[0].box
        own = [label for label in figures if abs(label.box.x - column.x) < 0.3 * column.width]
        for bar in stack:
            if inside := [label for label in own if bar.box.contains(label.box.centre)]:
                require(len(inside) == 1, "a bar holds several numbers")
                found[bar] = inside[0]
        for bar in stack:
            if bar not in found:
                found[bar] = _beyond(bar, [label for label in own if label not in found.values()])
    values = _numbers(list(found.values()))
    lengths = [bar.box.height for bar in found]
    sizes = [number._replace(value=abs(number.value)) for number in values]
    # Single bars may stand on a shortened axis.
    _check(lengths, sizes, through_zero=len(found) < 4 or len(found) > len(stacks))
    return {bar: (number.value, label) for (bar, label), number in zip(found.items(), values, strict=True)}


def _beyond(bar: Shape, figures: list[Label]) -> Label:
    near = [label for label in figures if label.box.meets(bar.box.grown(1.6 * label.size))]
    require(near, "a bar has no printed value")
    # A number under the bar is its category, unless there is none above.
    above = [label for label in near if label.box.y < bar.box.y]
    return min(above or near, key=lambda label: abs(label.box.y - bar.box.y))


def point_values(points: Sequence[Point], labels: Sequence[Label]) -> list[float]:
    """Each point's printed value. The points' heights must bear the numbers out."""
    figures = [label for label in labels if is_number(label.text)]
    require(4 <= len(points) <= len(figures), "a point has no printed value")
    found = [min(figures, key=lambda label: math.dist(label.box.centre, point)) for point in points]
    close = all(
        label.box.grown(1.6 * label.size).contains(point) for label, point in zip(found, points, strict=True)
    )
    require(close and len(set(found)) == len(found), "a point has no printed value")
    values = _numbers(found)
    _check([-y for _, y in points], values, through_zero=False)
    return [number.value for number in values]


def _numbers(labels: list[Label]) -> list[Number]:
    values = parse_all([label.text for label in labels])
    if not values:
        raise UnsureError("the printed values have different units")
    return values


def _check(lengths: list[float], numbers: list[Number], through_zero: bool) -> None:
    values = [number.value for number in numbers]
    require(len(set(values)) > 1 and max(lengths) - min(lengths) > 2, "nothing confirms the printed values")
    slope, intercept = linear_regression(lengths, values, proportional=through_zero)
    pairs = zip(lengths, numbers, strict=True)
    agree = all(
        abs(slope * length + intercept - n.value) <= 0.8 * n.step + 0.5 * slope for length, n in pairs
    )
    require(slope > 0 and agree, "the printed values do not match the drawing")

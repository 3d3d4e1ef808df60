"""Reads upright bars: which category each belongs to, and where it starts and ends."""

from collections.abc import Sequence
from itertools import pairwise

from swissknife.documents.boxes import Box
from swissknife.documents.charts.geometry import clusters, grouped
from swissknife.documents.charts.positions import Row, number_scale
from swissknife.documents.charts.scale import Scale
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import UnsureError, require
from swissknife.documents.charts.shapes import Shape

TOUCH = 0.35  # points between edges that are meant to meet


def columns(bars: Sequence[Shape]) -> list[list[Shape]]:
    """Bars that stand on one another, from left to right."""
    widths = [bar.box.width for bar in bars]
    require(
        len(bars) > 1 and max(widths) - min(widths) < max(0.8, 0.06 * max(widths)), "bars differ in width"
    )
    stacks = clusters(bars, lambda bar: bar.box.x, min(widths) / 10)
    require(len(stacks) > 1, "a single column")
    return stacks


def baseline(bars: Sequence[Shape], scale: Scale, slack: float) -> float:
    """The level that every column grows from: zero, or else where a shortened axis cuts them off."""
    edges = [[y for bar in stack for y in (bar.box.y0, bar.box.y1)] for stack in columns(bars)]
    shared = [y for y in edges[0] if all(any(abs(y - other) < TOUCH for other in own) for own in edges)]
    require(shared, "bars float")
    zero = scale.zero
    at_zero = [y for y in shared if zero is not None and abs(y - zero) < slack]
    if at_zero:
        return min(at_zero, key=lambda y: abs(y - (zero or 0)))
    return min(shared, key=lambda y: abs(scale.value(y)))


def measure_bars(bars: Sequence[Shape], scale: Scale, frame: Box) -> dict[Shape, tuple[float, float]]:
    """Each bar's value, and the position of its free end."""
    base = baseline(bars, scale, 1.0)
    from_zero = scale.zero is not None and abs(base - scale.zero) < 1.0
    measured = {}
    footings = set()
    stacked = False
    for stack in columns(bars):
        reached = {-1: base, 1: base}
        for bar in sorted(stack, key=lambda bar: abs(bar.box.y - base)):
            side = 1 if bar.box.y > base else -1
            start, end = (bar.box.y0, bar.box.y1)[::side]
            if bar.box.height < 0.01:
                measured[bar] = (scale.value(end) if len(stack) == 1 else 0.0, end)
                continue
            require(abs(start - reached[side]) < TOUCH, "bars overlap or float")
            require(frame.y0 - 0.6 < end < frame.y1 + 0.6, "a bar leaves the plot")
            first = reached[side] == base
            stacked |= not first
            footings |= {bar.paint} if first else set()
            measured[bar] = (scale.value(end) - (0 if first else scale.value(start)), end)
            reached[side] = end
    require(from_zero or not stacked or len(footings) == 1, "the axis hides the foot of a stack")
    return measured


def categories(scene: Scene, row: Row, frame: Box, bars: Sequence[Shape]) -> dict[Shape, str | float]:
    """Each bar's category. A group of bars is centred on its label, gaps for missing bars included."""
    stacks = columns(bars)
    xs = [stack[0].box.x for stack in stacks]
    width = bars[0].box.width
    names: Sequence[str | float] | None = row.names(xs) or _grouped_names(row, stacks)
    if names is None and (scale := number_scale(scene, row, frame)):
        # With labels on only some bars, the rest are counted off. Bars that touch are a histogram's bins.
        names = [float(round(scale.value(x))) for x in xs]
        whole = all(abs(scale.value(x) - round(scale.value(x))) < 0.05 for x in xs)
        require(whole and all(b - a > width + 0.1 for a, b in pairwise(xs)), "bars lie between the labels")
    if names is None:
        raise UnsureError("bars lie between the labels")
    return {bar: name for stack, name in zip(stacks, names, strict=True) for bar in stack}


def _grouped_names(row: Row, stacks: list[list[Shape]]) -> list[str] | None:
    xs = [stack[0].box.x for stack in stacks]
    width = stacks[0][0].box.width
    slack = 1.0 if row.on_ticks else row.labels[0].size
    size, left = divmod(len(stacks), len(row.places))
    # In full groups the label may stand under any of the bars.
    full = size > 1 and not left
    places = [row.places[index // size if full else row.nearest(x)] for index, x in enumerate(xs)]
    shifts = {bar: bar.box.x - place for stack, place in zip(stacks, places, strict=True) for bar in stack}
    for alike in grouped(shifts, lambda bar: bar.paint):
        if max(shifts[bar] for bar in alike) - min(shifts[bar] for bar in alike) > slack:
            return None
    low, high = min(shifts.values()), max(shifts.values())
    under = low - width / 2 < slack and high + width / 2 > -slack if full else abs(low + high) / 2 < slack
    return row.names(places) if under and high - low > width / 2 else None

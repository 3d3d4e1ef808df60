"""Finds bars that run to the right, and pairs them with their numbers."""

import math
from itertools import pairwise
from statistics import median

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.geometry import chains, clusters
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.printed.values import Figures, Mark, Pairs, pair
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape

Stack = list[Mark]  # bars that touch end to end, from the left
MOST_BARS = 400


def find_panels(scene: Scene, numbers: Figures) -> list[list[Stack]]:
    """Stacks that lie over one another, from the top. Backgrounds, tracks and decoration are left out."""
    blocks = [s for s in scene.shapes if s.is_block and not s.is_blank and s.box.height > 2.5]
    require(len(blocks) < MOST_BARS, "too many bars")

    def hides(bar: Shape, other: Shape) -> bool:
        if bar.paint == other.paint:
            return other.box.holds(bar.box, 0.3) and (other.box.area, other.layer) > (bar.box.area, bar.layer)
        return bar.box.holds(other.box, 0.3) and bar.box.area > other.box.area and other.box.width > 1.5

    bars = [
        Mark(bar, bar.box, bar.box.width)
        for bar in blocks
        if not any(hides(bar, other) for other in blocks if other is not bar)
        if len({round(n.box.y / n.size) for n in numbers if bar.box.holds(n.box, 0)}) < 3
    ]
    stacks = [
        sorted(stack, key=lambda bar: bar.box.x)
        for level in clusters(bars, lambda bar: bar.box.y0, 1)
        for row in clusters(level, lambda bar: bar.box.y1, 1)
        for stack in chains(row, lambda a, b: a.box.gap_x(b.box) < 2.1)
        if any(away(bar, number) < 3 for bar in stack for number in numbers)
    ]
    panels = chains(stacks, lambda a, b: extent(a).gap_x(extent(b)) < 1)
    return sorted((sorted(p, key=lambda stack: stack[0].box.y) for p in panels), key=lambda p: p[0][0].box.x)


def away(bar: Mark, label: Label) -> float:
    """A number belongs level with its bar, or right beside a short one."""
    if abs(label.box.y - bar.box.y) < bar.box.height / 2:
        return bar.away(label) + (not bar.box.contains(label.box.centre)) / 2
    return 2 + bar.away(label) if bar.size < 2 * label.size and bar.box.gap_x(label.box) < 0 else math.inf


def pair_bars(stacks: list[Stack], numbers: Figures) -> Pairs:
    """Every bar that has a number must agree with it. Parts that stand apart may have their own scales."""
    bars = [bar for stack in stacks for bar in stack]
    for from_zero in (True, False) if len(bars) == len(stacks) > 3 else (True,):
        pairs = pair(bars, numbers, away, from_zero=from_zero)
        bare = [bar for bar in bars if bar not in pairs]
        spare = numbers.keys() - pairs.values()
        disputed = any(away(bar, number) < 1.5 for bar in bare for number in spare)
        # A minus sign may be cut off. It shows in a bar that runs the way of those that have one.
        zero = max((bar.box.x1 for bar in pairs if numbers[pairs[bar]].value < 0), default=-math.inf)
        disputed |= any(bar.box.x0 < zero - 1 and numbers[pairs[bar]].value > 0 for bar in pairs)
        if pairs and not disputed and len(bare) <= (0.3 * len(bars) if len(bars) > len(stacks) else 0):
            return pairs
    gaps = [below[0].box.y0 - above[0].box.y1 for above, below in pairwise(stacks)]
    apart = gaps and (max(gaps) > 1.5 * median(gaps) or min(map(len, stacks)) > 1)
    require(apart, "the printed values do not match the bars")
    cut = gaps.index(max(gaps)) + 1
    return pair_bars(stacks[:cut], numbers) | pair_bars(stacks[cut:], numbers)


def frame_of(stacks: list[Stack]) -> Box:
    return extent(bar for stack in stacks for bar in stack)


def offset(label: Label, stack: Stack) -> float:
    return abs(stack[0].box.y - label.box.y)

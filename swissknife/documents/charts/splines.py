"""Recovers the data points of a smoothed line that was written out as many short straight steps."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from swissknife.documents.boxes import Point

STEPS = 20  # between two data points, in LibreOffice
ROUNDING = 0.25  # points
FINEST_STEP = 0.4  # points


def knots(points: list[Point], *, beside_spline: bool = False) -> list[Point]:
    """Every twentieth point if the line is one cubic between those and another across them; else all.

    A gentle spline is nearly one cubic throughout, and is known only by another in the same chart.
    """
    if len(points) <= 2 * STEPS or (len(points) - 1) % STEPS:
        return points
    heights = [y for _, y in points]
    starts = (range(first, len(points) - STEPS, STEPS) for first in (0, STEPS // 2))
    between, across = (max(_off_cubic(heights[n : n + STEPS + 1]) for n in own) for own in starts)
    is_spline = between < ROUNDING and (beside_spline or across > max(2 * between, ROUNDING / 2))
    return points[::STEPS] if is_spline else points


def may_be_smoothing(points: list[Point]) -> bool:
    """Steps this fine and smooth may have lost some of their number to rounding, which hides the knots."""
    if len(points) <= 2 * STEPS or points[-1][0] - points[0][0] > FINEST_STEP * len(points):
        return False
    heights = [y for _, y in points]
    bends = (abs(a - 2 * b + c) for a, b, c in zip(heights, heights[1:], heights[2:], strict=False))
    return median(bends) < 2 * ROUNDING


def _off_cubic(heights: Sequence[float]) -> float:
    """How far the heights stray from the cubic through four of them."""
    nodes = [0, STEPS // 4, STEPS - STEPS // 4, STEPS]
    cubic = np.polyfit(nodes, [heights[node] for node in nodes], 3)
    return float(abs(np.polyval(cubic, range(len(heights))) - heights).max())

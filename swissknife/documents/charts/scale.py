"""From a position on the page to a value, rounded to the precision that the drawing has."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import linear_regression

FINEST = 0.06  # points; office programs place things on a grid about twice this


@dataclass(frozen=True)
class Scale:
    slope: float
    intercept: float
    log: bool
    error: float  # in points
    factor: float = 1.0
    offset: float = 0.0

    def value(self, position: float) -> float:
        level = self.slope * position + self.intercept
        return (10 ** max(-200, min(level, 200)) if self.log else level) * self.factor + self.offset

    @property
    def zero(self) -> float | None:
        """The position of 0."""
        return None if self.log else (-self.offset / self.factor - self.intercept) / self.slope

    def margin(self, position: float) -> float:
        """The least difference in value that the drawing shows here."""
        return abs(self.value(position + min(max(self.error, FINEST), 2 * FINEST)) - self.value(position))


def fit(positions: Sequence[float], values: Sequence[float], slack: float) -> Scale | None:
    """The linear or logarithmic scale that puts every value within `slack` points of its position."""
    if len(set(values)) < max(2, len(values)) or len(set(positions)) < len(positions):
        return None
    scales = []
    for log in (False, True) if min(values) > 0 else (False,):
        levels = [math.log10(value) for value in values] if log else values
        slope, intercept = linear_regression(positions, levels)
        if slope:
            pairs = zip(positions, levels, strict=True)
            error = max(abs((level - intercept) / slope - position) for position, level in pairs)
            # Over a narrow range the two scales look alike, and linear is the usual one.
            scales.append((error + (FINEST if log else 0), Scale(slope, intercept, log, error)))
    best = min(scales, key=lambda scored: scored[0])[1] if scales else None
    return best if best and best.error <= slack else None


def tidy(values: Sequence[float], margins: Sequence[float]) -> list[float]:
    """Rounds to the fewest digits that suit all the values, and never to more than a margin supports."""
    pairs = list(zip(values, margins, strict=True))
    finest = [-math.ceil(math.log10(margin / 2.5)) for margin in margins]
    for digits in range(min(finest) - 3, max(finest)):
        if all(abs(round(value, digits) - value) <= margin for value, margin in pairs):
            finest = [min(digits, own) for own in finest]
            break
    return [round(value, digits) + 0.0 for value, digits in zip(values, finest, strict=True)]

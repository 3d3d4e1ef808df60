"""Pairs printed numbers with marks. A number counts only if its mark's size bears it out."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import linear_regression

from swissknife.documents.boxes import Box
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.numbers import Number, parse_all
from swissknife.documents.charts.shapes import Shape

Figures = dict[Label, Number]
TRIED = 10  # pairs from which scales are tried


@dataclass(frozen=True)
class Mark:
    shape: Shape
    box: Box
    size: float  # a bar's length, a point's height or a slice's share of the rim, in points

    def away(self, label: Label) -> float:
        """In heights of the label's text."""
        return self.box.distance(label.box) / label.size


Pairs = dict[Mark, Label]


@dataclass(frozen=True)
class Named:
    series: str
    category: str | float
    label: Label
    drawn: bool = True


def figures(labels: Iterable[Label]) -> Figures:
    """The labels that could be values, unlike 65+ or 3rd."""
    alone = {label: found[0] for label in labels if (found := parse_all([label.text]))}
    alone = {label: n for label, n in alone.items() if n.unit in ("", "%", "x", "×", "pp", "pts", "bps")}
    return dict(zip(alone, parse_all([label.text for label in alone]) or alone.values(), strict=True))


def pair(
    marks: Sequence[Mark],
    numbers: Figures,
    away: Callable[[Mark, Label], float] = Mark.away,
    *,
    from_zero: bool,
    signed: bool = False,
) -> Pairs:
    """The most pairs that one scale explains, among numbers within three text heights of their marks."""
    options = [
        (far + math.dist(mark.box.centre, label.box.centre) / 1000, mark, label)
        for mark in marks
        for label in numbers
        if (far := away(mark, label)) < 3
    ]
    worth = {label: number.value if signed else abs(number.value) for label, number in numbers.items()}

    def on_scale(known: Sequence[tuple[Mark, Label]]) -> Pairs:
        sizes, values = [mark.size for mark, _ in known], [worth[label] for _, label in known]
        if not max(sizes) - (0 if from_zero else min(sizes)) > 2:
            return {}
        slope, start = (sum(values) / sum(sizes), 0.0) if from_zero else linear_regression(sizes, values)
        if slope <= 0:
            return {}
        return _nearest(
            (far + error, mark, label)
            for far, mark, label in options
            if (error := abs(slope * mark.size + start - worth[label]) / _slack(numbers[label], slope)) <= 1
        )

    guess = sorted(_nearest(options).items(), key=lambda both: -both[0].size)
    spread = guess[:: len(guess) // TRIED + 1]
    longest = [[(mark, label)] for _, mark, label in options if mark in dict(guess[:3])]
    tried = [*([one] for one in spread), *longest] if from_zero else map(list, combinations(spread, 2))
    rough = max(map(on_scale, tried), key=len, default={})
    best = max(on_scale(list(rough.items())), rough, key=len) if rough else {}
    # Any one mark fits a scale from zero, and any two fit a shortened one.
    return best if len({worth[label] for label in best.values()}) > (1 if from_zero else 2) else {}


def _slack(number: Number, slope: float) -> float:
    """Labels are rounded, and marks are placed to about half a point."""
    return 0.7 * number.step + 0.6 * slope


def _nearest(options: Iterable[tuple[float, Mark, Label]]) -> Pairs:
    pairs: Pairs = {}
    taken = set()
    for _, mark, label in sorted(options, key=lambda option: option[0]):
        if mark not in pairs and label not in taken:
            pairs[mark] = label
            taken.add(label)
    return pairs

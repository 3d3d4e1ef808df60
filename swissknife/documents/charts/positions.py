"""What a mark's place along the bottom stands for: a category, a number or a date."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from swissknife.documents.boxes import Box
from swissknife.documents.charts import numbers
from swissknife.documents.charts.axes import Axis, find_ticks, on_decades, with_multiplier
from swissknife.documents.charts.geometry import transpose
from swissknife.documents.charts.labels import Label, unwrapped
from swissknife.documents.charts.scale import Scale, fit, tidy
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import UnsureError, require

_AMOUNT = re.compile(r"[-−][\d., ]+|[\d,]+\.\d{3}[\d ]*")


@dataclass(frozen=True)
class Row:
    """The labels under a plot, from left to right, and the place that each one names."""

    labels: list[Label]
    places: list[float]
    on_ticks: bool

    @property
    def texts(self) -> list[str]:
        return [label.text for label in self.labels]

    @property
    def spacing(self) -> float:
        return min(b - a for a, b in pairwise(self.places))

    def nearest(self, x: float) -> int:
        return min(range(len(self.places)), key=lambda index: abs(self.places[index] - x))

    def names(self, xs: Sequence[float]) -> list[str] | None:
        """The label of each place, if every one has its own."""
        slanted = self.labels[0].angle % 90 and not self.on_ticks
        slack = (
            1.0 if self.on_ticks else min(0.3 * self.spacing, (1.2 if slanted else 0.7) * self.labels[0].size)
        )
        indices = [self.nearest(x) for x in xs]
        if any(abs(self.places[index] - x) > slack for index, x in zip(indices, xs, strict=True)):
            return None
        require(len(set(self.texts)) == len(self.texts), "categories repeat")
        amounts = [text for text in self.texts if _AMOUNT.fullmatch(text)]
        worded = [text for text in self.texts if any(map(str.isalpha, text))]
        require(
            not (amounts and (worded or len(amounts) < len(self.texts) / 2)), "values mix with categories"
        )
        require(not any("\ufffd" in text for text in self.texts), "a category cannot be decoded")
        return [self.texts[index] for index in indices]


def find_rows(scene: Scene, frame: Box, lines: Sequence[float]) -> Iterator[Row]:
    """Ways to read the labels just under one of `lines`, likeliest first."""
    for line in lines:
        under = [
            label
            for label in scene.labels
            if label.box.y0 > line - 0.5 and label.box.x1 > frame.x0 - 2 and label.box.x0 < frame.x1 + 2
        ]
        # Close categories beside horizontal bars look like the lines of one wrapped label.
        for leading in (1.6, 1.4, 1.25, 0) if scene.transposed else (1.6,):
            labels = unwrapped(under, leading)
            if row := _first_row(labels, line, scene.transposed):
                yield from _anchored(scene, row)


def _first_row(labels: list[Label], line: float, transposed: bool) -> list[Label]:
    for first in sorted(labels, key=lambda label: label.box.y0)[:3]:
        if first.box.y0 > line + (12 if transposed else 3.5) * first.size:
            break
        reach = first.box.y1 if transposed else first.box.y0 + 0.7 * first.size
        row = [
            label
            for label in labels
            if label.angle == first.angle and abs(label.size - first.size) < 0.1 * first.size
            if label.box.y0 < reach or abs(label.box.y - first.box.y) < 0.3 * first.size
        ]
        if len(row) > 1:
            return sorted(row, key=lambda label: label.box.x)
    return []


def _anchored(scene: Scene, labels: list[Label]) -> list[Row]:
    """A slanted label hangs from its place by its middle or by its upper end."""
    options = [[label.box.x for label in labels]]
    if labels[0].angle % 90:
        options.append([min(label.start, label.end, key=lambda point: point[1])[0] for label in labels])
        options.append([label.box.x1 if label.angle < 90 else label.box.x0 for label in labels])
    flipped = [label.moved(transpose) for label in labels]
    rows = []
    for places in options:
        if any(b - a < 1 for a, b in pairwise(places)):
            continue
        ticks = find_ticks(scene.flipped, flipped, [-x for x in places])
        if len(ticks) == len(labels):
            exact = [-tick.y for tick in ticks.values()]
            rows.append(
                (max(abs(a - b) for a, b in zip(places, exact, strict=True)), Row(labels, exact, True))
            )
        gaps = [b - a for a, b in pairwise(places)]
        rows.append((1000 + max(gaps) - min(gaps), Row(labels, places, False)))
    rows.sort(key=lambda scored: scored[0])
    return [row for _, row in rows if row.on_ticks or len(options) > 1 or not rows[0][1].on_ticks]


def number_scale(scene: Scene, row: Row, frame: Box) -> Scale | None:
    values = numbers.parse_all(row.texts)
    size = row.labels[0].size
    if not values or len(values) < 2 or (row.labels[0].angle % 90 and not row.on_ticks):
        return None
    places, levels = row.places, [number.value for number in values]
    if len(levels) == 2 and not all(numbers.POWER.fullmatch(text) for text in row.texts):
        return None
    if len(levels) == 2:
        places, levels = [*places, sum(places) / 2], [*levels, abs(levels[0] * levels[1]) ** 0.5]
    scale = fit(places, levels, 0.12 * size)
    if not scale:
        return None
    scale = on_decades(
        scale, [rule.x for rule, _ in scene.rules if rule.width < 0.05 and rule.meets(frame.grown(1))]
    )
    axis = Axis([label.moved(transpose) for label in row.labels], scale, [])
    others = replace(
        scene.flipped, labels=[label.moved(transpose) for label in scene.labels if label not in row.labels]
    )
    scale = with_multiplier(others, axis, frame.moved(transpose))
    return replace(scale, error=max(2 * scale.error, 0 if row.on_ticks else 0.03 * size))


def read_positions(scene: Scene, row: Row, frame: Box, xs: Sequence[float]) -> Sequence[str | float]:
    """The x of each point of a line or a scatter."""
    if scale := number_scale(scene, row, frame):
        values = [scale.value(x) for x in xs]
        years = [float(round(value)) for value in values]
        # Hand-placed year labels are often a little off the yearly points.
        drift = [value - year for value, year in zip(values, years, strict=True)]
        yearly = all(map(numbers.is_year, row.texts)) and len(set(years)) > 2
        if yearly and max(drift) - min(drift) < 0.03 and abs(drift[0]) < 0.2:
            return years
        return tidy(values, [scale.margin(x) for x in xs])
    if names := row.names(xs):
        return names
    days = numbers.parse_days(row.texts)
    calendar = fit(row.places, days, 0.05) if days and row.on_ticks and len(days) > 2 else None
    if calendar and all(abs(calendar.value(x) - round(calendar.value(x))) < 0.2 for x in xs):
        return [date.fromordinal(round(calendar.value(x))).isoformat() for x in xs]
    raise UnsureError("points lie between the labels")

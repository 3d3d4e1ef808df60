"""Finds numbered axes that run up the scene. Those that run across are found in the flipped scene."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from swissknife.documents.boxes import Box, union
from swissknife.documents.charts import numbers
from swissknife.documents.charts.geometry import clusters, grouped
from swissknife.documents.charts.labels import Label, unwrapped
from swissknife.documents.charts.scale import Scale, fit
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require

EDGES: tuple[Callable[[Label], float], ...] = (
    lambda label: label.box.x1,
    lambda label: label.box.x0,
    lambda label: label.box.x,
)
MOST_TICKS = 80


@dataclass(frozen=True)
class Axis:
    labels: list[Label]
    scale: Scale
    ticks: list[Box]  # the tick marks or grid lines that the labels name; empty if none is drawn

    @property
    def box(self) -> Box:
        return union(label.box for label in self.labels)

    @property
    def size(self) -> float:
        return self.labels[0].size

    @property
    def span(self) -> tuple[float, float]:
        return self.labels[0].box.y, self.labels[-1].box.y


def number_columns(scene: Scene) -> list[list[Label]]:
    """Upright numbers that line up one above another, longest column first."""
    figures = [label for label in scene.labels if label.upright and numbers.is_number(label.text)]
    columns = [
        sorted(column, key=lambda label: label.box.y)
        for alike in clusters(figures, lambda label: label.size, 0.3)
        for edge in EDGES
        for column in clusters(alike, edge, 0.25 * alike[0].size)
    ]
    return sorted((column for column in columns if 2 <= len(column) <= MOST_TICKS), key=len, reverse=True)


def find_axes(scene: Scene) -> list[Axis]:
    found = [
        axis for column in number_columns(scene) for run in _runs(column) if (axis := measure(scene, run))
    ]
    axes: list[Axis] = []
    for axis in sorted(found, key=lambda axis: -len(axis.labels)):
        if not any(set(axis.labels) & set(other.labels) for other in axes):
            axes.append(axis)
    return axes


def _runs(column: list[Label]) -> Iterator[list[Label]]:
    """The longest stretches of a column in which the numbers are spaced as on a scale."""
    start = 0
    while start < len(column) - 1:
        end = start + 1
        while end < len(column) and _rough_scale(column[start : end + 1]):
            end += 1
        if end > start + 1:
            yield column[start:end]
        start = max(start + 1, end - 1)


def _rough_scale(labels: list[Label]) -> Scale | None:
    places = [label.box.y for label in labels]
    gaps = [b - a for a, b in pairwise(places)]
    if min(gaps) < 0.6 * labels[0].size or max(gaps) > 8 * min(gaps):
        return None
    values = numbers.parse_all([label.text for label in labels])
    return fit(places, [n.value for n in values], 0.22 * labels[0].size) if values else None


def measure(scene: Scene, labels: list[Label]) -> Axis | None:
    """The axis of these labels, measured at their ticks if they have any."""
    values = [number.value for number in numbers.parse_all([label.text for label in labels]) or []]
    size = labels[0].size
    ticks = find_ticks(scene, labels, [label.box.y for label in labels])
    if len(labels) == 2:
        return _from_two(scene, labels, values, ticks)
    # A border's edges can lie near the first and last label, but not as evenly as ticks do.
    shifts = [tick.y - labels[index].box.y for index, tick in ticks.items()]
    if ticks and (len(ticks) == len(labels) > 3 or max(shifts) - min(shifts) < 0.3 * size):
        scale = fit([tick.y for tick in ticks.values()], [values[index] for index in ticks], 0.1 * size)
        rough = _rough_scale(labels)
        if scale and rough and (len(ticks) > 2 or not rough.log):
            return Axis(labels, replace(scale, error=2 * scale.error), list(ticks.values()))
    scale = fit([label.box.y for label in labels], values, 0.12 * size)
    return Axis(labels, replace(scale, error=max(0.03 * size, scale.error)), []) if scale else None


def _from_two(scene: Scene, labels: list[Label], values: list[float], ticks: dict[int, Box]) -> Axis | None:
    """Two labels fit any scale, so something else must tell a linear from a logarithmic one."""
    if len(ticks) < 2:
        return None
    top, bottom = ticks[0], ticks[1]
    if max(values) <= 1.5 * min(values) or min(values) <= 0:
        linear = fit([top.y, bottom.y], values, 0.1)
        return Axis(labels, linear, [top, bottom]) if linear else None
    middle = (values[0] * values[1]) ** 0.5
    scale = fit([top.y, (top.y + bottom.y) / 2, bottom.y], [values[0], middle, values[1]], 0.1)
    between = [rule.y for rule, _ in scene.rules if not rule.height and top.y + 0.5 < rule.y < bottom.y - 0.5]
    digits = {round(scale.value(y) / min(values), 1) for y in between} if scale else set()
    powers = all(numbers.POWER.fullmatch(label.text) for label in labels)
    return Axis(labels, scale, [top, bottom]) if scale and (powers or {2.0, 3.0} <= digits) else None


def find_ticks(scene: Scene, labels: Sequence[Label], places: Sequence[float]) -> dict[int, Box]:
    """For each label's index, the tick mark or grid line at its place. They are all drawn alike."""
    column, size = union(label.box for label in labels), labels[0].size
    reach = column.grown(3 * size)
    beside = [
        (rule, shape) for rule, shape in scene.rules if rule.height < 0.05 < rule.width and rule.meets(reach)
    ]
    families = grouped(beside, lambda found: (round(found[0].x0), round(found[0].x1), found[1].pen))
    spacing = median(abs(b - a) for a, b in pairwise(places))
    # The wider window finds the lines of labels that sit on top of them.
    for window in (min(0.4 * size, 0.35 * spacing), min(1.1 * size, 0.35 * spacing)):
        options = []
        for family in families:
            nearest = [min((rule for rule, _ in family), key=lambda rule: abs(rule.y - y)) for y in places]
            ticks = {i: rule for i, rule in enumerate(nearest) if abs(rule.y - places[i]) <= window}
            if len(ticks) >= max(2, 0.6 * len(places)):
                shift = sum(abs(rule.y - places[i]) for i, rule in ticks.items()) / len(ticks)
                options.append(((len(ticks), -len(family), -shift), ticks))
        if options:
            return max(options, key=lambda option: option[0])[1]
    return {}


def on_decades(scale: Scale, lines: Iterable[float]) -> Scale:
    """The line nearest to the label 10 may be that of 9. The other lines of a logarithmic grid tell."""
    if not scale.log:
        return scale
    digits = [10 ** (math.log10(scale.value(place)) % 1) for place in {round(line, 2) for line in lines}]
    fitting = [sum(abs(digit * by - round(digit * by)) < 0.01 for digit in digits) for by in (1, 0.9)]
    return (
        replace(scale, intercept=scale.intercept + math.log10(0.9)) if fitting[1] > fitting[0] + 2 else scale
    )


def find_frame(scene: Scene, axis: Axis) -> Box:
    """The plot area beside an axis: its background or clip, or else the reach of its lines."""
    column, size = axis.box, axis.size
    top, bottom = axis.span

    def adjoins(box: Box) -> bool:
        return -1 < box.x0 - column.x1 < 3.5 * size or -1 < column.x0 - box.x1 < 3.5 * size

    rectangles = {shape.box for shape in scene.shapes if shape.is_rectangle}
    areas = rectangles | {shape.clip for shape in scene.shapes}
    areas = {box for box in areas if adjoins(box) and box.y0 < top + size and box.y1 > bottom - size}
    lines = [
        rule
        for rule, _ in scene.rules
        if rule.width > 5 * size and top - size < rule.y < bottom + size
        if adjoins(rule) or any(rule.grown(0.3).contains(tick.centre) for tick in axis.ticks)
    ]
    widest = max((box.width for box in [*areas, *lines]), default=5 * size)
    if frames := [box for box in areas if box.width > 0.9 * widest and scene.box.contains(box.centre)]:
        return min(frames, key=lambda box: (round(box.height), box.width))
    upright = (rule for rule, _ in scene.rules if rule.width < 0.05 and adjoins(rule))
    spines = [rule for rule in upright if rule.y0 < top + size and rule.y1 > bottom - size]
    if spines:
        spine = min(spines, key=lambda rule: rule.height)
        lines += [r for r, _ in scene.rules if r.width > 5 * size and adjoins(r) and r.grown(1).meets(spine)]
        top, bottom = spine.y0, spine.y1
    across = union(lines) if lines else Box(column.x1 + 1, top, max(scene.box.x1, column.x1 + 1), bottom)
    return Box(across.x0, min(top, across.y0), across.x1, max(bottom, across.y1))


def with_multiplier(scene: Scene, axis: Axis, frame: Box) -> Scale:
    """The axis's scale, with the note such as 1e6 that stands at its far end."""
    column, size = axis.box, axis.size
    edge = frame.x0 if column.x < frame.x else frame.x1
    if scene.transposed:
        spot = Box(column.x0 - 3 * size, frame.y0 - 4 * size, column.x1 + size, frame.y0 + size)
    else:
        spot = Box(min(column.x0, edge - size), frame.y0 - 2.2 * size, max(column.x1, edge + size), frame.y0)
    near = [label for label in scene.labels if label.box.meets(spot) and label not in axis.labels]
    notes = [note for label in near if (note := numbers.parse_multiplier(label.text))]
    unread = [label for label in near if re.match(r"\(?(1e|×|x ?10|\D?10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", label.text)]
    require(len(unread) <= len(notes) <= 1, "an axis has a note that cannot be read")
    return replace(axis.scale, factor=notes[0][0], offset=notes[0][1]) if notes else axis.scale


def title(scene: Scene, axis: Axis, frame: Box) -> Label | None:
    """The words that run along an axis, on its outer side."""
    column = axis.box
    outward = -1 if column.x < frame.x else 1
    along = (0,) if scene.transposed else (90, 270)
    outside = [
        label for label in scene.labels if label.angle in along and (label.box.x - column.x) * outward > 0
    ]
    titles = [
        label
        for label in unwrapped([label for label in outside if label not in axis.labels])
        if label.box.meets(column.grown(3 * axis.size)) and abs(label.box.y - frame.y) < 0.15 * frame.height
        if not numbers.is_number(label.text)
    ]
    return min(titles, key=lambda label: abs(label.box.x - column.x), default=None)

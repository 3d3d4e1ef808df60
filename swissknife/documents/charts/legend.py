"""Finds a legend: labels that each stand beside a small sample of a different style."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from swissknife.documents.boxes import Box, union
from swissknife.documents.charts.geometry import clusters, grouped
from swissknife.documents.charts.labels import Label, unwrapped
from swissknife.documents.charts.numbers import is_number, is_year
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.shapes import Shape

MOST_ENTRIES = 40
REACH = 110.0  # points beyond the figure's box


@dataclass(frozen=True)
class Entry:
    label: Label
    samples: list[Shape]

    @property
    def key(self) -> Box:
        return union(shape.box for shape in self.samples)

    @property
    def gap(self) -> float:
        return max(self.label.box.x0 - self.key.x1, self.key.x0 - self.label.box.x1)

    @property
    def style(self) -> object:
        return frozenset((shape.paint, shape.pen, shape.form) for shape in self.samples)


def find_legend(scene: Scene, frame: Box | None) -> list[Entry]:
    """The legend of an upright scene. What is clipped to the frame, or sits on a line, is data."""
    lines = [shape for shape in scene.shapes if shape.box.width > 60 and not shape.square_cornered]
    vertices = {(round(x), round(y)) for line in lines for x, y in line.points}
    small = [
        shape
        for shape in scene.shapes
        if shape.box.width < 60 and shape.box.height < 25 and not (frame and shape.clip.near(frame, 0.5))
        if (round(shape.centre[0]), round(shape.centre[1])) not in vertices
    ]
    small.sort(key=lambda shape: shape.box.y)
    neighbours = [s.box for s in scene.shapes if s.box.height > 70 and not s.box.meets(scene.box)]
    labels = [label for label in scene.labels if label.upright and _is_ours(label.box, scene.box, neighbours)]
    options = [
        _coherent([entry for label in labels if (entry := _entry(label, small, labels, side))], side)
        for side in (-1, 1)
    ]
    best = max(
        options, key=lambda entries: (_rank(entries), -min((entry.gap for entry in entries), default=0))
    )
    return [_with_next_lines(entry, best, labels) for entry in best]


def _is_ours(label: Box, box: Box, neighbours: list[Box]) -> bool:
    away = label.distance(box)
    # A neighbour's plot has its own labels between it and its legend, so it gets the benefit of the doubt.
    return away == 0 or (
        away < REACH and all(label.distance(other) > away + REACH / 2 for other in neighbours)
    )


def _entry(label: Label, small: list[Shape], labels: list[Label], side: int) -> Entry | None:
    """The label with the sample on its left (side -1) or right (side 1)."""
    size, box = label.size, label.box
    # The sample of a wrapped name may be level with its middle.
    first, last = (bisect_left(small, box.y + shift * size, key=lambda s: s.box.y) for shift in (-0.55, 0.8))

    def gap(other: Box) -> float:
        return box.x0 - other.x1 if side < 0 else other.x0 - box.x1

    level = [s for s in small[first:last] if gap(s.box) > 0 and s.box.height < 2 * size]
    level = [s for s in level if s.box.width > (0.9 if s.is_rule else 0.15) * size]
    nearest = min(level, key=lambda shape: gap(shape.box), default=None)
    if not nearest or gap(nearest.box) > (2.6 if side < 0 else 12) * size:
        return None
    if any(abs(other.box.y - box.y) < size / 2 and 0 < gap(other.box) < gap(nearest.box) for other in labels):
        return None
    # A line with a marker at each end, or a row of dashes, makes one sample.
    samples, reach = [], nearest.box
    for shape in sorted(level, key=lambda shape: gap(shape.box)):
        if shape.box.meets(reach.grown(0.5)) or (
            shape.paint == nearest.paint and shape.box.meets(reach.grown(size))
        ):
            samples.append(shape)
            reach = union([reach, shape.box])
    return Entry(label, samples)


def _coherent(entries: list[Entry], side: int) -> list[Entry]:
    """The largest set of entries that are laid out as a legend. Tick and value labels repeat a style."""
    best: list[Entry] = []
    for alike in clusters(entries, lambda entry: entry.label.size, 0.3):
        size = alike[0].label.size
        kinds = grouped(alike, lambda entry: (entry.style, _is_quantity(entry.label)))
        unique = [kind[0] for kind in kinds if len(kind) == 1][:MOST_ENTRIES]
        for seed in unique:
            group = [seed]
            for member in group:
                group += [entry for entry in unique if entry not in group and _in_line(member, entry, size)]
            swatch = seed.gap < 1.5 * size and (
                abs(seed.key.width - seed.key.height) < 0.1 or not seed.key.height
            )
            lone = (side < 0 or swatch) and not _is_quantity(seed.label)
            if _rank(group) > _rank(best) and (len(group) > 1 or lone):
                best = group
    return sorted(best, key=lambda entry: entry.label.order)


def _rank(entries: list[Entry]) -> tuple[bool, int]:
    """Names go before numbers, which may be tick labels that markers happen to lie beside."""
    return sum(not _is_quantity(entry.label) for entry in entries) > 1, len(entries)


def _is_quantity(label: Label) -> bool:
    """A number that is not a year, and so more likely a value than a name."""
    return (is_number(label.text) or label.text.isdigit()) and not is_year(label.text)


def _in_line(one: Entry, other: Entry, size: float) -> bool:
    patches = all(shape.is_rectangle for shape in one.samples + other.samples)
    if _is_quantity(one.label) != _is_quantity(other.label) and patches and one.key.height > 1.3 * size:
        return False
    if patches and abs(one.key.width - other.key.width) + abs(one.key.height - other.key.height) > 1:
        return False
    if abs(one.label.box.y - other.label.box.y) < 0.7 * size:
        return True
    return abs(one.key.x - other.key.x) < 0.3 * size and abs(one.key.y - other.key.y) < 5 * size


def _with_next_lines(entry: Entry, entries: list[Entry], labels: list[Label]) -> Entry:
    taken = {other.label for other in entries} - {entry.label}
    lines = [entry.label]
    for label in labels:
        follows = label.order == lines[-1].order + 1 and label.box.x0 > entry.label.box.x0 - 1
        if follows and label not in taken:
            lines.append(label)
    return replace(entry, label=unwrapped(lines)[0])


def without_legend(scene: Scene, entries: list[Entry]) -> Scene:
    """The upright scene less the legend's labels, samples and border."""
    if not entries:
        return scene
    area = union(box for entry in entries for box in (entry.key, entry.label.box))
    size = entries[0].label.size
    samples = {shape for entry in entries for shape in entry.samples}

    def belongs(shape: Shape) -> bool:
        if shape in samples or any(
            entry.key.grown(0.7 * size).covers(shape.box) for entry in entries if shape.is_rule
        ):
            return True
        closed = shape.fill is not None or shape.points[0] == shape.points[-1]
        snug = shape.box.height < area.height + 5 * size and shape.box.grown(1).covers(area)
        centred = abs(shape.box.x - area.x) < 3 * size  # unlike a bar that the legend lies on
        return closed and snug and centred and len(shape.points) <= 13

    return replace(
        scene,
        shapes=[shape for shape in scene.shapes if not belongs(shape)],
        labels=[label for label in scene.labels if not any(e.label.box.covers(label.box) for e in entries)],
    )

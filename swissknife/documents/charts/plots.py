"""Gathers marks into series, still in page coordinates, and finds the name and the axis of each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from swissknife.documents.boxes import Box, Point
from swissknife.documents.charts.geometry import Colour, grouped
from swissknife.documents.charts.labels import Label, unwrapped
from swissknife.documents.charts.legend import Entry
from swissknife.documents.charts.marks import Marks, Trace
from swissknife.documents.charts.numbers import is_number
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape

Test = Callable[[Shape], bool]


@dataclass
class Plot:
    name: str
    colour: Colour | None
    bars: list[Shape] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)


def find_plots(scene: Scene, marks: Marks, legend: list[Entry], frame: Box) -> list[Plot]:
    """Several series must all have names, and every name in a legend must be accounted for."""
    plots = _bar_plots(scene, marks.bars, legend)
    for trace in marks.traces:
        entry = _trace_entry(trace, legend)
        name = entry.label.text if entry else _direct_label(trace, scene.labels, frame) or ""
        if name or not (_is_trend(trace) and any(other.marker for other in marks.traces)):
            style = trace.line or trace.marker
            plots.append(Plot(name, (style.fill or style.stroke) if style else None, points=trace.points))
    names = [plot.name for plot in plots]
    require(plots, "there are no marks")
    require(
        len(set(names)) == len(names) and (all(names) or len(names) == 1), "a series has no name of its own"
    )
    require(not any("\ufffd" in name for name in names), "a name cannot be decoded")
    guides = {colour for guide in marks.guides for colour in (guide.fill, guide.stroke) if colour}
    for entry in legend:
        is_guide = all((sample.fill or sample.stroke) in guides for sample in entry.samples)
        require(entry.label.text in names or is_guide, "the legend names a series that was not found")
    return plots


def _is_trend(trace: Trace) -> bool:
    (x0, y0), (x1, y1) = trace.points[0], trace.points[-1]
    straight = all(
        abs((y - y0) * (x1 - x0) - (y1 - y0) * (x - x0)) < 0.1 * (x1 - x0) for x, y in trace.points
    )
    return straight and not trace.marker


def _bar_plots(scene: Scene, bars: list[Shape], legend: list[Entry]) -> list[Plot]:
    bars = sorted(bars, key=lambda bar: bar.box.x)
    kinds = grouped(bars, lambda bar: bar.paint)
    entries = [_bar_entry(alike[0], legend) for alike in kinds]
    if any(entries):
        order = {entry.label.text: index for index, entry in enumerate(legend)}
        plots = [
            Plot(entry.label.text if entry else "", alike[0].fill, alike)
            for entry, alike in zip(entries, kinds, strict=True)
        ]
        return sorted(plots, key=lambda plot: order.get(plot.name, 0))
    if scene.transposed and (headings := _headings(scene, kinds)):
        return [Plot(name, alike[0].fill, alike) for name, alike in zip(headings, kinds, strict=True)]
    # Colours that nothing explains are decoration, as long as each category has one bar.
    return [Plot("", bars[0].fill, bars)] if bars else []


def _headings(scene: Scene, kinds: list[list[Shape]]) -> list[str]:
    """The names written over the top row of stacked horizontal bars, which is the rightmost when flipped."""
    tops = [alike[-1].box for alike in kinds]
    if len(tops) < 2 or any(abs(top.x - tops[0].x) > 1 for top in tops):
        return []
    edge = tops[0].x1
    words = [label for label in scene.labels if label.box.x0 > edge and not is_number(label.text)]
    over = [label for label in unwrapped(words) if label.box.x0 < edge + 2.5 * label.size]

    def heading(top: Box) -> list[Label]:
        return [label for label in over if top.y0 - 1 < label.box.y < top.y1 + 1]

    found = [heading(top) for top in tops]
    return [labels[0].text for labels in found] if all(len(labels) == 1 for labels in found) else []


def _bar_entry(bar: Shape, legend: Sequence[Entry]) -> Entry | None:
    return _narrowed(
        legend,
        lambda sample: not sample.is_rule and (sample.fill or sample.stroke) == (bar.fill or bar.stroke),
        lambda sample: sample.hatch == bar.hatch,
        lambda sample: sample.is_rectangle,
        lambda sample: sample.opacity == bar.opacity,
        lambda sample: sample.stroke == bar.stroke,
    )


def _trace_entry(trace: Trace, legend: Sequence[Entry]) -> Entry | None:
    line, marker = trace.line, trace.marker
    tests: list[Test] = []
    if line:
        tests += [
            lambda sample: line.stroke in (sample.stroke if sample.is_rule else sample.fill,),
            lambda sample: sample.is_rule,
            lambda sample: sample.is_rule and bool(sample.dash) == bool(line.dash),
            lambda sample: sample.is_rule and sample.dash == line.dash,
        ]
    if marker:
        tests += [
            lambda sample: (
                not sample.is_rule and (sample.fill or sample.stroke) == (marker.fill or marker.stroke)
            ),
            lambda sample: sample.form == marker.form,
            lambda sample: not sample.is_rule and sample.stroke == marker.stroke,
        ]
    if line:
        tests.append(lambda sample: sample.is_rule and sample.weight == line.weight)
    bare = [entry for entry in legend if all(sample.is_rule for sample in entry.samples)]
    return _narrowed(legend, *tests) or (None if marker else _narrowed(bare, *tests))


def _narrowed(legend: Sequence[Entry], needed: Test, *preferred: Test) -> Entry | None:
    """The one entry left once each test has dropped those that fail it, unless all do."""
    left = [entry for entry in legend if any(map(needed, entry.samples))]
    for test in preferred:
        left = [entry for entry in left if any(map(test, entry.samples))] or left
    return left[0] if len(left) == 1 else None


def _direct_label(trace: Trace, labels: list[Label], frame: Box) -> str | None:
    """The name written in a line's own colour, or just past its end."""
    if not trace.line:
        return None
    x, y = trace.points[-1]
    words = [label for label in labels if label.upright and not is_number(label.text)]
    level = (label for label in words if abs(label.box.y - y) < 0.7 * label.size)
    at_end = [label for label in level if -1 < label.box.x0 - x < 3.5 * label.size]
    inked = (label for label in words if label.colour == trace.line.stroke and not is_grey(label.colour))
    coloured = unwrapped([label for label in inked if label.box.meets(frame.grown(3 * label.size))])
    found = coloured or [label for label in at_end if is_grey(label.colour)]
    return found[0].text if len(found) == 1 else None


def is_grey(colour: Colour) -> bool:
    return max(colour) - min(colour) < 0.05


def choose_axis(name: str, colour: Colour | None, titles: Sequence[str], inks: Sequence[set[Colour]]) -> int:
    """0 for the left axis or 1 for the right, by the name's own word, the axes' colours or their titles."""
    sides = [
        bool(re.search(rf"(?i)[(\[,] ?({side})\b( (axis|scale|hand)|\.?[)\]]|$)", name))
        for side in ("left|lhs", "right|rhs")
    ]
    if sum(sides) == 1:
        return sides.index(True)
    votes = {
        side for side in (0, 1) if colour and not is_grey(colour) and colour in inks[side] - inks[1 - side]
    }
    left, right = (_words(title) for title in titles)
    shared = [len(_words(name) & own) for own in (left - right, right - left)]
    votes |= {side for side in (0, 1) if shared[side] >= max(1, 2 * shared[1 - side])}
    require(len(votes) == 1, "a series could be on either axis")
    return votes.pop()


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{3,}", text.casefold())) - {"and", "the", "per", "for"}

"""Which name belongs to which series, and which series to which of two axes."""

import re
from collections.abc import Callable, Sequence

from swissknife.documents.boxes import Box
from swissknife.documents.charts.geometry import Colour
from swissknife.documents.charts.labels import Label, unwrapped
from swissknife.documents.charts.legend import Entry
from swissknife.documents.charts.marks import Trace
from swissknife.documents.charts.numbers import is_number
from swissknife.documents.charts.series import require
from swissknife.documents.charts.shapes import Shape

Test = Callable[[Shape], bool]


def bar_entry(bar: Shape, legend: Sequence[Entry]) -> Entry | None:
    return _narrowed(
        legend,
        lambda sample: not sample.is_rule and (sample.fill or sample.stroke) == (bar.fill or bar.stroke),
        lambda sample: sample.hatch == bar.hatch,
        lambda sample: sample.is_rectangle,
        lambda sample: sample.opacity == bar.opacity,
        lambda sample: sample.stroke == bar.stroke,
    )


def trace_entry(trace: Trace, legend: Sequence[Entry]) -> Entry | None:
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


def direct_label(trace: Trace, labels: list[Label], frame: Box) -> str | None:
    """The name written in a line's own colour, or just past its end."""
    if not trace.line:
        return None
    x, y = trace.points[-1]
    words = [label for label in labels if label.upright and not is_number(label.text)]
    at_end = [
        label
        for label in words
        if -1 < label.box.x0 - x < 3.5 * label.size and abs(label.box.y - y) < 0.7 * label.size
    ]
    coloured = unwrapped(
        [
            label
            for label in words
            if label.colour == trace.line.stroke and not is_grey(label.colour)
            if label.box.meets(frame.grown(3 * label.size))
        ]
    )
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

"""Bars that run to the right: plain, grouped, stacked or diverging, in one panel or several."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.geometry import grouped
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.numbers import is_year
from swissknife.documents.charts.printed import rows, words
from swissknife.documents.charts.printed.stacks import Stack, away, find_panels, frame_of, offset, pair_bars
from swissknife.documents.charts.printed.values import Figures, Mark, Named, Pairs, figures, pair
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import UnsureError, require
from swissknife.documents.charts.shapes import Shape


def confirmed(scene: Scene) -> Pairs:
    """Where some bars of a panel disagree or their numbers were not made out, most must still agree."""
    numbers = figures(scene.labels)
    found: Pairs = {}
    for stacks in find_panels(scene, numbers):
        try:
            found |= pair_bars(stacks, numbers)
        except UnsureError:
            bars = [bar for stack in stacks for bar in stack]
            pairs = pair(bars, numbers, away, from_zero=True)
            found |= pairs if len(pairs) > max(2, 0.6 * len(bars)) else {}
    return found


def read(scene: Scene, keys: dict[Shape, Label]) -> list[Named]:
    numbers, flipped = figures(scene.labels), scene.transposed
    panels = find_panels(scene, numbers)
    pairs = {bar: label for stacks in panels for bar, label in pair_bars(stacks, numbers).items()}
    require(pairs, "there are no bars with numbers")
    require(len(panels) == 1 or not flipped, "panels stand over one another")
    keyed = {shape.colour for shape in scene.shapes if shape.is_block and words.key_name(shape, keys)}
    require(
        keyed <= {bar.shape.colour for p in panels for stack in p for bar in stack}, "a series was missed"
    )
    frames = list(map(frame_of, panels))
    free = [label for label in scene.labels if label not in pairs.values()]
    found: list[Named] = []
    earlier: list[tuple[str, Stack]] = []
    for stacks, frame, start in zip(panels, frames, [-math.inf, *(f.x1 for f in frames)], strict=False):
        left = [label for label in free if start < label.box.x and rows.is_left(label, stacks, frame)]
        lines = rows.category_lines(stacks, left, flipped)
        free = [label for label in free if not any(extent(name).holds(label.box, 0) for name in lines)]
        rows.check_none_hidden(stacks, pairs, numbers, lines, free)
        texts = words.blocks(words.worded(free))
        series, heads = _series(stacks, keys, texts, flipped)
        texts = [text for text in texts if text not in heads]
        categories = (
            rows.distinct(stacks, lines, texts, flipped) if lines else rows.shared(stacks, earlier, left)
        )
        earlier = list(zip(categories, stacks, strict=True))
        title = words.title_over(frame, frames, texts) if len(panels) > 1 else ""
        spare = [label for label in free if label in numbers and not is_year(label.text)]
        panel = _Panel(title, frame, series, pairs, numbers, [] if flipped else texts)
        for category, stack in earlier:
            own = [label for label in spare if min(stacks, key=partial(offset, label)) is stack]
            found += panel.values(stack, category, own)
    # A column beside the bars says nothing sure if a category has several numbers in it.
    unsure = {own[0].series for own in grouped(found, lambda v: (v.series, v.category)) if len(own) > 1}
    return [value for value in found if value.drawn or value.series not in unsure]


@dataclass(frozen=True)
class _Panel:
    title: str
    frame: Box
    series: dict[Mark, str]
    pairs: Pairs
    numbers: Figures
    headings: list[Label]

    def values(self, stack: Stack, category: str, spare: list[Label]) -> Iterator[Named]:
        """Those of its bars. A spare number among the bars must be a zero or a total, or a bar was missed."""
        drawn = [(self.series[bar], self.pairs[bar]) for bar in stack if bar in self.pairs]
        yield from (self._named(name, category, label) for name, label in drawn)
        lacking = set(self.series.values()) - {name for name, _ in drawn}
        for label in spare:
            head = words.column_head(label, self.frame, self.headings)
            parts = self._summed(label, stack, drawn)
            column = f"{head} ({parts})" if head and parts else head or parts
            if offset(label, stack) > stack[0].box.height + label.size / 2:
                require(not self.frame.meets(label.box), "a number has no bar")
            elif not self.numbers[label].value and len(lacking) == 1 and not head:
                yield self._named(lacking.pop(), category, label)
            elif column and category and not self.title:
                yield Named(column, category, label, drawn=False)
            else:
                require(parts or label.box.gap_x(self.frame) > label.size, "a number has no bar")

    def _named(self, series: str, category: str, label: Label) -> Named:
        """Where a chart has one kind of name, that is the category."""
        require(series or category, "a bar has no name")
        if series and category:
            return Named(series, f"{self.title} | {category}" if self.title else category, label)
        return Named(self.title, series or category, label)

    def _summed(self, label: Label, stack: Stack, drawn: list[tuple[str, Label]]) -> str:
        """The series that a number beside a stack adds up, counted from its own end of the stack."""
        total = self.numbers[label]
        for count in range(len(drawn), 1, -1):
            own = drawn[:count] if label.box.x < extent(stack).x else drawn[-count:]
            if abs(sum(self.numbers[part].value for _, part in own) - total.value) <= total.step * count / 2:
                return " + ".join(name for name, _ in own)
        return ""


def _series(
    stacks: list[Stack], keys: dict[Shape, Label], texts: list[Label], flipped: bool
) -> tuple[dict[Mark, str], list[Label]]:
    """Each bar's series, from a legend or from the names over a stack, which hold for the rows under it."""
    named = {bar: words.key_name(bar.shape, keys) for stack in stacks for bar in stack}
    if all(named.values()):
        return named, []
    require(not any(named.values()), "the legend lacks a colour")
    if max(map(len, stacks)) == 1:
        return named, []
    used: list[Label] = []
    names: list[Label] = []
    by_paint: dict[object, str] = {}
    ends = [(stacks[-1], 1), (stacks[0], -1)]
    for n, stack in enumerate(stacks):
        between = [text for text in texts if not n or text.box.y > stacks[n - 1][0].box.y1]
        for row, side in (ends * (not n)) if flipped else [(stack, -1)] * (len(stack) > 1):
            if own := words.heads([bar.box for bar in row], between, side):
                names, used = own, used + own
                by_paint = {bar.shape.paint: name.text for bar, name in zip(row, own, strict=True)}
                require(len(by_paint) == len(row), "a stack repeats a colour")
        if all(bar.shape.paint in by_paint for bar in stack):
            named |= {bar: by_paint[bar.shape.paint] for bar in stack}
        else:  # a row picked out in other colours
            require(len(stack) == len(names), "a series has no name")
            named |= {bar: name.text for bar, name in zip(stack, names, strict=True)}
            require(all(by_paint.get(b.shape.paint, named[b]) == named[b] for b in stack), "colours change")
    return named, used

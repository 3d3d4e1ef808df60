"""Bars that run to the right: plain, grouped, stacked or diverging, in one panel or several."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise
from statistics import median

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.geometry import chains, clusters, grouped
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.numbers import is_year
from swissknife.documents.charts.printed import words
from swissknife.documents.charts.printed.values import Figures, Mark, Named, Pairs, figures, pair
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.series import UnsureError, require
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
        if any(_away(bar, number) < 3 for bar in stack for number in numbers)
    ]
    panels = chains(stacks, lambda a, b: extent(a).gap_x(extent(b)) < 1)
    return sorted((sorted(p, key=lambda stack: stack[0].box.y) for p in panels), key=lambda p: p[0][0].box.x)


def _away(bar: Mark, label: Label) -> float:
    """A number belongs level with its bar, or right beside a short one."""
    if abs(label.box.y - bar.box.y) < bar.box.height / 2:
        return bar.away(label) + (not bar.box.contains(label.box.centre)) / 2
    return 2 + bar.away(label) if bar.size < 2 * label.size and bar.box.gap_x(label.box) < 0 else math.inf


def pair_bars(stacks: list[Stack], numbers: Figures) -> Pairs:
    """Every bar that has a number must agree with it. Parts that stand apart may have their own scales."""
    bars = [bar for stack in stacks for bar in stack]
    for from_zero in (True, False) if len(bars) == len(stacks) > 3 else (True,):
        pairs = pair(bars, numbers, _away, from_zero=from_zero)
        bare = [bar for bar in bars if bar not in pairs]
        spare = numbers.keys() - pairs.values()
        disputed = any(_away(bar, number) < 1.5 for bar in bare for number in spare)
        if pairs and not disputed and len(bare) <= (0.3 * len(bars) if len(bars) > len(stacks) else 0):
            return pairs
    gaps = [below[0].box.y0 - above[0].box.y1 for above, below in pairwise(stacks)]
    apart = gaps and (max(gaps) > 1.5 * median(gaps) or min(map(len, stacks)) > 1)
    require(apart, "the printed values do not match the bars")
    cut = gaps.index(max(gaps)) + 1
    return pair_bars(stacks[:cut], numbers) | pair_bars(stacks[cut:], numbers)


def confirmed(scene: Scene) -> Pairs:
    """Where some bars of a panel disagree or their numbers were not made out, most must still agree."""
    numbers = figures(scene.labels)
    found: Pairs = {}
    for stacks in find_panels(scene, numbers):
        try:
            found |= pair_bars(stacks, numbers)
        except UnsureError:
            bars = [bar for stack in stacks for bar in stack]
            pairs = pair(bars, numbers, _away, from_zero=True)
            found |= pairs if len(pairs) > max(2, 0.6 * len(bars)) else {}
    return found


def read(scene: Scene, keys: dict[Shape, Label]) -> list[Named]:
    numbers = figures(scene.labels)
    panels = find_panels(scene, numbers)
    pairs = {bar: label for stacks in panels for bar, label in pair_bars(stacks, numbers).items()}
    require(pairs, "there are no bars with numbers")
    require(len(panels) == 1 or not scene.transposed, "panels stand over one another")
    frames = [_frame(panel) for panel in panels]
    free = [label for label in scene.labels if label not in pairs.values()]
    found: list[Named] = []
    beside: list[Named] = []
    rows: dict[str, Box] = {}
    for stacks, frame, start in zip(panels, frames, [-math.inf, *(f.x1 for f in frames)], strict=False):
        left = [label for label in free if start < label.box.x and _is_left(label, stacks, frame)]
        lines = _category_lines(stacks, left, scene.transposed)
        free = [label for label in free if not any(extent(name).holds(label.box, 0) for name in lines)]
        _check_none_hidden(stacks, pairs, numbers, lines, free)
        texts = words.blocks(words.worded(free))
        series, heads = _series(stacks, keys, texts, scene.transposed)
        texts = [text for text in texts if text not in heads]
        categories = (
            _distinct(stacks, lines, texts, scene.transposed) if lines else _shared(stacks, rows, left)
        )
        rows = {
            c: _frame([s for s, own in zip(stacks, categories, strict=True) if own == c])
            for c in categories
            if c
        }
        title = words.title_over(frame, frames, texts) if len(panels) > 1 else ""
        spare = [label for label in free if label in numbers and not is_year(label.text)]
        for stack, category in zip(stacks, categories, strict=True):
            values = {series[bar]: pairs[bar] for bar in stack if bar in pairs}
            require(len(values) == len(pairs.keys() & set(stack)), "a stack repeats a series")
            found += [_named(title, name, category, label) for name, label in values.items()]
            for label in [label for label in spare if min(stacks, key=partial(_offset, label)) is stack]:
                head = "" if scene.transposed else words.column_head(label, frame, texts)
                parts = _summed(label, stack, values, numbers)
                lacking = set(series.values()) - values.keys()
                if _offset(label, stack) > stack[0].box.height + label.size / 2:
                    require(not frame.meets(label.box), "a number has no bar")
                elif not numbers[label].value and len(lacking) == 1 and not head:  # a zero has no bar
                    found.append(_named(title, lacking.pop(), category, label))
                elif (
                    (name := f"{head} ({parts})" if head and parts else head or parts)
                    and category
                    and len(panels) == 1
                ):
                    beside.append(Named(name, category, label, drawn=False))
                else:
                    require(parts or label.box.gap_x(frame) > label.size, "a number has no bar")
    # A column in which a category has several numbers says nothing sure.
    unsure = {own[0].series for own in grouped(beside, lambda v: (v.series, v.category)) if len(own) > 1}
    return found + [value for value in beside if value.series not in unsure | {v.series for v in found}]


def _offset(label: Label, stack: Stack) -> float:
    return abs(stack[0].box.y - label.box.y)


def _summed(label: Label, stack: Stack, values: dict[str, Label], numbers: Figures) -> str:
    """The series that a number beside a stack adds up, counted from its own end of the stack."""
    names, total = list(values), numbers[label]
    for count in range(len(names), 1, -1):
        own = names[:count] if label.box.x < extent(stack).x else names[-count:]
        if abs(sum(numbers[values[name]].value for name in own) - total.value) <= total.step * count / 2:
            return " + ".join(own)
    return ""


def _frame(stacks: list[Stack]) -> Box:
    return extent(bar for stack in stacks for bar in stack)


def _named(title: str, series: str, category: str, label: Label) -> Named:
    """Where a chart has one kind of name, that is the category."""
    require(series or category, "a bar has no name")
    if series and category:
        return Named(series, f"{title} | {category}" if title else category, label)
    return Named(title, series or category, label)


def _shared(stacks: list[Stack], rows: dict[str, Box], left: list[Label]) -> list[str]:
    """A panel without categories has those of the one on its left, if there is one."""
    level = [label for label in words.worded(left) if any(label.box.gap_y(s[0].box) < -2 for s in stacks)]
    categories = [next((name for name in rows if rows[name].gap_y(s[0].box) < -2), "") for s in stacks]
    require(not level and (all(categories) or not rows), "the categories cannot be matched with the bars")
    return categories


def _is_left(label: Label, stacks: list[Stack], frame: Box) -> bool:
    nearest = min(stacks, key=partial(_offset, label))
    return label.box.x1 < nearest[0].box.x0 + 2 and label.box.gap_y(frame) < 2 * label.size


def _category_lines(stacks: list[Stack], left: list[Label], flipped: bool) -> list[list[Label]]:
    """Each stack's name, or that of its group. Numbers are names only where there are no words."""
    find = words.column_names if flipped else words.row_names
    plain = flipped or max(map(len, stacks)) == 1
    for labels in [left] if flipped else [words.worded(left), left][: 1 + plain]:
        for centres in (_group_centres(stacks), [stack[0].box.y for stack in stacks]):
            rows = [row[0] for row in clusters(centres, float, 2)]
            if rows and all(names := find(labels, rows)):
                return [names[min(range(len(rows)), key=lambda n: abs(rows[n] - y))] for y in centres]
    return []


def _group_centres(stacks: list[Stack]) -> list[float]:
    """Each colour has its own place in a group of bars, also where the group lacks a bar."""
    bars = [stack[0] for stack in stacks]
    least = min((a.box.gap_y(b.box) for a, b in pairwise(bars)), default=0)
    fullest = max(chains(bars, lambda a, b: a.box.gap_y(b.box) < least + 1), key=len)
    shifts = {bar.shape.paint: bar.box.y - extent(fullest).y for bar in fullest}
    if not 1 < len(fullest) == len(shifts) < len(bars) or any(bar.shape.paint not in shifts for bar in bars):
        return []
    return [bar.box.y - shifts[bar.shape.paint] for bar in bars]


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


def _distinct(stacks: list[Stack], lines: list[list[Label]], texts: list[Label], flipped: bool) -> list[str]:
    """The categories, with their groups' headings if they repeat."""
    names = [own[0] for own in grouped(lines, id)]
    runs: list[list[list[Label]]] = [[]]
    for name in names:
        if words.text_of(name) in map(words.text_of, runs[-1]):
            runs.append([])
        runs[-1].append(name)
    if len(runs) == 1:
        return list(map(words.text_of, lines))
    require(len({tuple(map(words.text_of, run)) for run in runs}) == 1, "categories repeat unevenly")
    full: dict[int, str] = {}
    for run in runs:
        rows = _frame([stack for stack, name in zip(stacks, lines, strict=True) if name in run])
        if flipped:
            near = [t for t in texts if abs(t.box.y - rows.y) < t.size and t.box.height < 1.3 * rows.height]
        else:
            near = [t for t in texts if -1 < rows.y0 - t.box.y1 < 3 * t.size and t.box.x0 < rows.x1]
        require(len(near) == 1, "a group of rows has no heading")
        full |= {id(name): f"{near[0].text} | {words.text_of(name)}" for name in run}
    return [full[id(name)] for name in lines]


def _check_none_hidden(
    stacks: list[Stack], pairs: Pairs, numbers: Figures, lines: list[list[Label]], free: list[Label]
) -> None:
    """On a shortened axis, a name in line with the categories may be that of a bar too short to show."""
    rates = [
        abs(numbers[pairs[bar]].value) / bar.size
        for s in stacks
        for bar in s
        if bar in pairs and bar.size > 10
    ]
    if lines and rates and max(rates) > 1.15 * min(rates) and max(map(len, stacks)) == 1:
        names = extent(line for name in lines for line in name)
        reach = names.height / len(lines) * 2
        in_line = [t for t in free if names.x0 < t.box.x < names.x1 and t.box.gap_y(names) < reach]
        require(not in_line, "a shortened axis may hide a bar")

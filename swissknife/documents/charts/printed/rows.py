"""The category of each row of bars."""

from functools import partial
from itertools import pairwise

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.geometry import chains, clusters, grouped
from swissknife.documents.charts.labels import Label
from swissknife.documents.charts.printed import words
from swissknife.documents.charts.printed.stacks import Stack, frame_of, offset
from swissknife.documents.charts.printed.values import Figures, Pairs
from swissknife.documents.charts.series import require


def shared(stacks: list[Stack], earlier: list[tuple[str, Stack]], left: list[Label]) -> list[str]:
    """A panel without categories has those of the one on its left, if there is one."""
    level = [label for label in words.worded(left) if any(label.box.gap_y(s[0].box) < -2 for s in stacks)]
    categories = [
        next((name for name, row in earlier if row[0].box.gap_y(s[0].box) < -2), "") for s in stacks
    ]
    require(
        not level and (all(categories) or not any(name for name, _ in earlier)),
        "the categories cannot be matched with the bars",
    )
    return categories


def is_left(label: Label, stacks: list[Stack], frame: Box) -> bool:
    nearest = min(stacks, key=partial(offset, label))
    return label.box.x1 < nearest[0].box.x0 + 2 and label.box.gap_y(frame) < 2 * label.size


def category_lines(stacks: list[Stack], left: list[Label], flipped: bool) -> list[list[Label]]:
    """Each stack's name, or that of its group. Numbers are names only where there are no words."""
    find = words.column_names if flipped else words.row_names
    plain = flipped or max(map(len, stacks)) == 1
    for labels in [words.worded(left), left][: 1 + plain]:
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


def distinct(stacks: list[Stack], lines: list[list[Label]], texts: list[Label], flipped: bool) -> list[str]:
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
        rows = frame_of([stack for stack, name in zip(stacks, lines, strict=True) if name in run])
        if flipped:
            near = [t for t in texts if abs(t.box.y - rows.y) < t.size and t.box.height < 1.3 * rows.height]
        else:
            beside = [t for t in texts if t.box.gap_y(rows) < 0 and t.box.x1 < rows.x0]
            near = beside or [t for t in texts if -1 < rows.y0 - t.box.y1 < 3 * t.size and t.box.x0 < rows.x1]
        require(len(near) == 1, "a group of rows has no heading")
        full |= {id(name): f"{near[0].text} | {words.text_of(name)}" for name in run}
    return [full[id(name)] for name in lines]


def check_none_hidden(
    stacks: list[Stack], pairs: Pairs, numbers: Figures, lines: list[list[Label]], free: list[Label]
) -> None:
    """On a shortened axis, a name in line with the categories may be that of a bar too short to show."""
    long = (bar for stack in stacks for bar in stack if bar in pairs and bar.size > 10)
    rates = [abs(numbers[pairs[bar]].value) / bar.size for bar in long]
    if lines and rates and max(rates) > 1.15 * min(rates) and max(map(len, stacks)) == 1:
        names = extent(line for name in lines for line in name)
        reach = names.height / len(lines) * 2
        in_line = [t for t in free if names.x0 < t.box.x < names.x1 and t.box.gap_y(names) < reach]
        require(not in_line, "a shortened axis may hide a bar")

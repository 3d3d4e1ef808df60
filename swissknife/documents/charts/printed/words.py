"""The words that name marks. Marks lie in rows, with their categories on the left; columns are flipped."""

from collections.abc import Sequence
from itertools import pairwise

from swissknife.documents.boxes import Box, extent
from swissknife.documents.charts.labels import Label, joined, unwrapped
from swissknife.documents.charts.numbers import is_year
from swissknife.documents.charts.printed.values import figures
from swissknife.documents.charts.series import UnsureError
from swissknife.documents.charts.shapes import Shape

LEADING = 1.4  # text heights between the lines of one name, at most


def blocks(labels: Sequence[Label]) -> list[Label]:
    return unwrapped(labels, LEADING, in_turn=False)


def worded(labels: Sequence[Label]) -> list[Label]:
    numbers = figures(labels)
    named = (label for label in labels if any(map(str.isalnum, label.text)))
    return [label for label in named if label not in numbers or is_year(label.text)]


def row_names(lines: Sequence[Label], rows: Sequence[float]) -> list[list[Label]]:
    """For each row, the lines of text that are centred on it. None of a row's name may be left over."""
    own: list[list[Label]] = [[] for _ in rows]
    for line in sorted(lines, key=lambda line: line.box.y):
        own[min(range(len(rows)), key=lambda n: abs(rows[n] - line.box.y))].append(line)
    names = []
    for y, near in zip(rows, own, strict=True):
        level = [line for line in near if abs(line.box.y - y) < line.size]
        name = [max(level, key=lambda line: line.box.x1)] if level else []
        for line in sorted(near, key=lambda line: abs(line.box.y - y)):
            if line not in name and any(_wraps(line, other) for other in name):
                name.append(line)
        centred = name and abs(extent(name).y - y) < 0.65 * name[0].size
        names.append(sorted(name, key=lambda line: line.box.y) if centred else [])
    return names


def _wraps(line: Label, other: Label) -> bool:
    return line.box.gap_x(other.box) < 0 and abs(line.box.y - other.box.y) < LEADING * line.size


def column_names(labels: Sequence[Label], columns: Sequence[float]) -> list[list[Label]]:
    """For each flipped column, the nearest text that is centred under it or hangs from it at a slant."""

    def under(label: Label, y: float) -> bool:
        top = max(label.start, label.end)[1] if label.angle % 90 else label.box.y
        return min(abs(top - y), abs(label.box.y - y)) < min(label.size, 0.3 * spacing)

    spacing = min((abs(b - a) for a, b in pairwise(columns)), default=100)
    texts = sorted(blocks(labels), key=lambda label: -label.box.x1)
    names = [[label for label in texts if under(label, y)][:1] for y in columns]
    edge = max((label.box.x1 for name in names for label in name), default=0)
    return [[label for label in name if edge - label.box.x1 < label.size] for name in names]


def key_name(mark: Shape, keys: dict[Shape, Label]) -> str:
    """The one name that the legends have for the mark's colour."""
    alike = [key for key in keys if (key.colour, key.hatch) == (mark.colour, mark.hatch)]
    alike = [key for key in alike if (key.opacity, key.dash) == (mark.opacity, mark.dash)] or alike
    if len({keys[key].text for key in alike}) > 1:
        # Two legends may use one colour, each for the panel that it stands over.
        alike = [key for key in alike if keys[key].box.grown(2 * keys[key].size).gap_y(mark.box) < 0]
        alike = [key for key in alike if keys[key].box.gap_y(mark.box) < 0] or alike
    names = {keys[key].text for key in alike}
    return names.pop() if len(names) == 1 else ""


def find_keys(shapes: Sequence[Shape], labels: Sequence[Label]) -> dict[Shape, list[Label]]:
    """Legend samples in an upright scene, each with the lines of the name on its right."""
    firsts: dict[Shape, Label] = {}
    for label in worded(labels):
        box, size = label.box, label.size
        beside = [
            s for s in shapes if 0 < box.x0 - s.box.x1 < 1.7 * size and abs(s.box.y - box.y) < 0.7 * size
        ]
        for shape in beside:
            width, height = shape.box.width / size, shape.box.height / size
            if height < 1.6 and (0.3 if height > 0.25 else 0.9) < width < 4 and label.upright:
                firsts[shape] = min(firsts.get(shape, label), label, key=lambda one: one.box.x0)
    keys = {shape: [label] for shape, label in firsts.items()}
    for line in sorted(set(labels) - set(firsts.values()), key=lambda line: line.box.y):
        for name in keys.values():
            is_under = line.box.y > name[-1].box.y and abs(line.box.x0 - name[0].box.x0) < 2
            if is_under and _wraps(line, name[-1]):
                name.append(line)
    return keys


def heads(segments: Sequence[Box], texts: Sequence[Label], side: int = -1) -> list[Label]:
    """One name for each segment of a row, from the nearest line of names above it (side -1) or below."""
    row = segments[0]
    over = [text for text in texts if (text.box.y - row.y) * side > 0 and text.box.gap_y(row) > -2]
    close = [text for text in over if any(text.box.gap_x(box) < 0 for box in segments)]
    first = min(close, key=lambda text: text.box.gap_y(row), default=None)
    if not first or first.box.gap_y(row) > 4 * first.size:
        return []
    line = sorted((text for text in over if text.box.gap_y(first.box) < 0), key=lambda text: text.box.x)
    fitting = []
    for start in range(len(line) - len(segments) + 1):
        names = line[start : start + len(segments)]
        gaps = [max(0, name.box.gap_x(box)) / name.size for name, box in zip(names, segments, strict=True)]
        if max(gaps) < 2.5:
            fitting.append((sum(gaps), start))
    fitting.sort()
    if not fitting or (len(fitting) > 1 and fitting[1][0] - fitting[0][0] < 0.5):
        return []
    names = line[fitting[0][1] :][: len(segments)]
    return names if all(is_whole(name, texts) for name in names) else []


def is_whole(name: Label, texts: Sequence[Label]) -> bool:
    """Text right over or under a name may be a line of it that was not joined."""
    alike = (
        text for text in texts if text is not name and (text.size, text.colour) == (name.size, name.colour)
    )
    return not any(
        text.box.gap_x(name.box) < 0 and text.box.gap_y(name.box) < 0.5 * name.size for text in alike
    )


def title_over(panel: Box, panels: Sequence[Box], texts: Sequence[Label]) -> str:
    """The text over one of several upright panels, in the nearest line that has one for each in its row."""
    row = [other for other in panels if other == panel or other.gap_y(panel) < 0 < other.gap_x(panel)]
    over = [text for text in texts if text.box.y < panel.y0 and text.box.gap_x(panel) < 0]
    for title in sorted(over, key=lambda text: -text.box.y1)[:3]:
        line = [text for text in texts if text.box.gap_y(title.box) < 0]
        own = [[text for text in line if text.box.gap_x(other) < 0] for other in row]
        has_one_each = all(len(one) == 1 for one in own) and len({one[0] for one in own}) == len(row)
        if has_one_each and is_whole(title, texts):
            return title.text
    raise UnsureError("a panel has no title")


def column_head(number: Label, bars: Box, texts: Sequence[Label]) -> str:
    """The short heading over a number that stands beside the bars, such as a total or a change."""
    over = [t for t in texts if t.box.y < bars.y0 and abs(t.box.x - number.box.x) < 1.5 * t.size]
    head = max(over, key=lambda text: text.box.y1, default=None)
    return head.text if head and head.box.width < 8 * head.size else ""


def beside(mark: Box, texts: Sequence[Label]) -> list[str]:
    """The texts on the left of a mark and about level with it."""
    left = (text for text in texts if text.box.x1 < mark.x0 + 2)
    return [
        t.text for t in left if abs(t.box.y - mark.y) < max(0.7 * t.size, min(0.7 * mark.height, 2 * t.size))
    ]


def text_of(lines: Sequence[Label]) -> str:
    return joined(lines).text if lines else ""

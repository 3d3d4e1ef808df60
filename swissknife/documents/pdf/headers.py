"""Which rows of a PDF's table are its header, and which columns each heading stands over."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from statistics import median

from swissknife.documents.boxes import Box, extent
from swissknife.documents.grids import is_unit
from swissknife.documents.pdf.lines import NUMERIC, Line, joined, rows_of, unwrapped

Cell = list[Line]
Grid = list[list[Cell]]

_YEAR = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d)?)?\W{0,3}(?:\(\w\)|[⁽⁾⁰¹²³⁴-⁹ᵃ-ᵈ,]*)")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\W*000s?\W*")
_AMOUNT = re.compile(r"\d[,.]\d|\$ ?\d")
_NIL = re.compile(r"\$? ?[—–-] ?%?")
_MOST_ROWS = 7


def text_of(cell: Cell) -> str:
    return unwrapped([joined(row).text for row in rows_of(cell)])


def is_figure(text: str) -> bool:
    is_time = _YEAR.fullmatch(text) or _DATE.fullmatch(text)
    return bool((NUMERIC.fullmatch(text) and not is_time) or _NIL.fullmatch(text))


def _is_bold(row: list[Cell]) -> bool:
    return all(line.bold for cell in row for line in cell)


def _has_figures(row: list[Cell]) -> bool:
    return any(is_figure(text_of(cell)) for cell in row[1:])


def count(grid: Grid) -> int:
    """The rows above the first figures, but for the heading of a first section."""
    labelled = sum(bool(row[0]) for row in grid) > 0.6 * len(grid)
    plain = sum(map(_is_bold, grid)) < len(grid) / 2
    figured = any(map(_has_figures, grid[: _MOST_ROWS + 1]))
    end, complete = 0, False
    for number, row in enumerate(grid[: min(_MOST_ROWS, len(grid) - 1)]):
        bold = plain and _is_bold(row) and any(row[1:])
        # Ages or sizes can head columns too, but they are no amounts, and they lack a label or stand out.
        stands_out = (labelled and not row[0]) or (bold and number == 0)
        amounts = any(_AMOUNT.search(text_of(cell)) for cell in row[1:])
        if _has_figures(row) and (complete or amounts or not stands_out):
            return end
        if complete and text_of(row[0])[:1].isupper() and not bold:
            return end
        end = number + 1 if any(row[1:]) else end
        complete = complete or all(row[1:] if not figured else row)
    return end if figured else int(not text_of(grid[0][0]).endswith(":"))


def stacked(grid: Grid) -> Iterator[Grid]:
    """A new header under rows of figures starts another table, together with the title above it."""
    boxes = [extent(chain(*row)) for row in grid]
    gaps = [below.y0 - above.y1 for above, below in pairwise(boxes)]
    start, end = 0, 0
    for number, row in enumerate(grid):
        if _has_figures(row):
            end = number + 1
        elif end > start and _heads_figures(grid, number):
            texts = [text_of(cell) for cell in row[1:]]
            apart = max(gaps[end - 1 : number]) > median(gaps) + 6
            repeated = any([text_of(cell) for cell in other[1:]] == texts for other in grid[:2])
            years = all(map(_YEAR.search, filter(None, texts))) and not row[0]
            if apart or repeated or years or (_is_bold(row) and not _is_bold(grid[end - 1])):
                yield grid[start:end]
                start = end
    yield grid[start:]


def abreast(grid: Grid) -> list[Grid]:
    """Tables side by side: labels start again, after a gutter or under the same headings."""
    top = count(grid)
    columns = list(zip(*grid[top:], strict=True))
    figured = [
        2 * sum(is_figure(text_of(cell)) for cell in cells) > sum(map(bool, cells)) for cells in columns
    ]
    starts = [n for n, has_figures in enumerate(figured) if not has_figures]
    spans = list(pairwise([*starts, len(columns)]))
    are_whole = all(b - a > 1 for a, b in spans) and all(map(any, columns))
    if not top or len(starts) < 2 or starts[0] or not are_whole:
        return [grid]
    gaps = [right.gap_x(left) for left, right in pairwise(extent(chain(*cells)) for cells in columns)]
    inner = [gap for a, b in spans for gap in gaps[a + 1 : b - 1]]
    is_parted = bool(inner) and min(gaps[start - 1] for start in starts[1:]) > 2.5 * max(inner)
    headings = {tuple(map(text_of, grid[top - 1][a + 1 : b])) for a, b in spans}
    if not is_parted and (len(headings) > 1 or any(any(row[1:]) for row in grid[: top - 1])):
        return [grid]
    parts = [[row[a:b] for row in grid if any(row[a:b])] for a, b in spans]
    return parts if min(map(len, parts)) > 2 else [grid]


def _heads_figures(grid: Grid, number: int) -> bool:
    named = {text: column for column, cell in enumerate(grid[number]) if column and (text := text_of(cell))}
    return len(named) >= min(2, len(grid[0]) - 1) and any(
        all(is_figure(text_of(below[column])) for column in named.values())
        for below in grid[number + 1 : number + 4]
    )


def arrange(head: Grid, body: Grid, rules: list[Box]) -> tuple[Grid, list[str]]:
    """The header's levels, with a merged heading in each column that it spans, and its notes on the whole
    table, such as "(In thousands)"."""
    if not head:
        return [], []
    columns = [_extent_of(column, head, body) for column in range(len(head[0]))]
    home = {line: column for row in head for column, cell in enumerate(row) for line in cell}
    rows: list[list[Line]] = []
    notes: list[str] = []
    for row in rows_of(list(home)):
        lone = (
            len(row) == 1 and row[0].text[0] + row[0].text[-1] in ("()", "[]") and len(home) > len(notes) + 1
        )
        if lone and (
            not rows or (len(columns) > 2 and is_unit(row[0].text) and _is_central(row[0], columns))
        ):
            notes.append(row[0].text)
        else:
            rows.append(row)
    years = [line for line in rows[-1] if home[line]] if len(rows) > 1 else []
    if 1 < len(years) <= len(columns) / 2 and all(_YEAR.fullmatch(line.text) for line in years):
        rows.insert(0, rows.pop())  # a year under several headings holds for them all, as one over them does
    stacks: list[list[tuple[range, Line]]] = [[] for _ in columns]
    for row in reversed(rows):
        below = [" ".join(line.text for _, line in stack) for stack in stacks]
        for line, span in zip(row, _spans(row, home, columns, below, rules), strict=True):
            own, stack = range(home[line], home[line] + 1), stacks[home[line]]
            span = own if stack and own[0] in span[:-1] and _is_flush_right(line, stack[0][1]) else span
            for column in span:
                stacks[column].insert(0, (span, line))
    levels = [
        [[line for _, line in group] for _, group in groupby(stack, lambda item: item[0])] for stack in stacks
    ]
    depth = max(map(len, levels))
    padded = [[*cells[:-1], *[[]] * (depth - len(cells)), *cells[-1:]] for cells in levels]
    return [list(row) for row in zip(*padded, strict=True)], notes


def _is_flush_right(line: Line, under: Line) -> bool:
    """Whether it is the line before in one heading. One of several columns would end with the last."""
    edges = abs(line.box.x1 - under.box.x1) < 1 < abs(line.box.x0 - under.box.x0)
    return edges and line.box.gap_y(under.box) < line.size / 2 and not _YEAR.search(line.text)


def _extent_of(column: int, head: Grid, body: Grid) -> Box:
    full = [line for row in body if any(row[1:]) for line in row[column]] + head[-1][column]
    lines = full or [line for row in head + body for line in row[column]]
    return extent(lines) if lines else Box(0, 0, 0, 0)  # a first column that held only the title


def _is_central(line: Line, columns: list[Box]) -> bool:
    edges = [edge for column in columns[1:] for edge in (column.x0, column.x1)]
    return abs(line.box.x - (min(edges) + max(edges)) / 2) < (max(edges) - min(edges)) / 4


def _spans(
    row: list[Line], home: dict[Line, int], columns: list[Box], below: list[str], rules: list[Box]
) -> list[range]:
    """The columns of each heading in a row. `below` is what each column has under this row."""
    spans = {line: range(home[line], home[line] + 1) for line in row}
    over = [line for line in row if home[line] and any(below[max(1, home[line] - 1) : home[line] + 2])]
    groups = _repeating(below, len(over)) if len({line.text for line in over}) == len(over) else []
    fits = bool(groups) and all(home[line] in group for line, group in zip(over, groups, strict=True))
    for number, line in enumerate(over):
        taken = {column for other in row for column in spans[other]} - {home[line]}
        left = max((column for column in taken if column < home[line]), default=0) + 1
        room = range(left, min((column for column in taken if column > home[line]), default=len(columns)))
        ruled = _ruled(line, row, columns, room, rules)
        stands_alone = bool(_YEAR.search(line.text)) or not _wraps(line, columns, below)
        if fits and stands_alone and len(ruled) < 2:
            spans[line] = groups[number]
        elif ruled or stands_alone:
            spans[line] = ruled or _centred(line, columns, room, below) or spans[line]
    return [spans[line] for line in row]


def _repeating(below: list[str], times: int) -> list[range]:
    """Under "2023" and "2024", "Units" and "Revenue" come twice."""
    first = next((text for text in below[1:] if text and below[1:].count(text) == times > 1), None)
    starts = [column for column, text in enumerate(below) if column and text == first]
    ends = [*starts[1:], min(len(below), 2 * starts[-1] - starts[-2])] if starts else []
    return list(map(range, starts, ends))


def _wraps(line: Line, columns: list[Box], below: list[str]) -> bool:
    """Whether it is only the first line of one column's heading."""
    under = [text for column, text in zip(columns, below, strict=True) if line.box.gap_x(column) < 0]
    return len(under) == 1 and under[0][:1].islower()


def _ruled(line: Line, row: list[Line], columns: list[Box], room: range, rules: list[Box]) -> range:
    """The columns between the rules on its two sides, or else those over which its underline runs."""
    box = line.box
    walls = [rule.x for rule in rules if rule.y0 < box.y < rule.y1 and rule.height > rule.width]
    left = max((x for x in walls if x < box.x), default=None)
    right = min((x for x in walls if x > box.x), default=max(column.x1 for column in columns) + 1)
    if left is None or left < columns[0].x:
        under = sorted(r for r in rules if r.width > r.height and 0 < r.y - box.y < 1.4 * line.size)
        left = right = box.x
        for rule in under + under[::-1]:  # drawn cell by cell
            if rule.x0 - 1.5 <= right and left <= rule.x1 + 1.5:
                left, right = min(left, rule.x0), max(right, rule.x1)
        if left < columns[0].x or any(left < other.box.x < right for other in row if other is not line):
            return range(0)
    inside = [column for column in room if left < columns[column].x < right]
    return range(inside[0], inside[-1] + 1) if inside else range(0)


def _centred(line: Line, columns: list[Box], room: range, below: list[str]) -> range:
    """The most columns that it is centred over, unless it is only the first line of one column's heading."""
    over_years = all(_YEAR.fullmatch(below[column]) for column in room)
    if over_years and 1 < len(room) == len(columns) - 1:
        return room
    alone = sum(line.box.gap_x(column) < 0 for column in columns) == 1
    spans = [
        range(start, end + 1) for start in room for end in room if end > start and all(below[start : end + 1])
    ]
    slack = {span: abs((columns[span[0]].x0 + columns[span[-1]].x1) / 2 - line.box.x) for span in spans}
    fitting = [span for span in spans if slack[span] < (1 if alone else 2.5) * line.size]
    return max(fitting, key=len, default=range(0))

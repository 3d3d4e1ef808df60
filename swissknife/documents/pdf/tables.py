"""Filling a table's grid with a page's phrases."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, groupby, pairwise
from statistics import median_high

from swissknife.documents.boxes import Box, extent, union
from swissknife.documents.pdf import headers
from swissknife.documents.pdf.captions import NUMBERED, unit_in
from swissknife.documents.pdf.headers import Cell, Grid, is_figure, text_of
from swissknife.documents.pdf.lines import NUMERIC, Line, joined, reads_backwards, rows_of
from swissknife.text.page import Block
from swissknife.text.table import Table

_CURRENCY_SIGNS = ("$", "€", "£", "¥", "US$")
_CLOSING_SIGNS = ("%", ")", ")%", "%)")
_LEADER = re.compile(r"(?:[.…] ?){4,}")


def struck_out(lines: Sequence[Line]) -> list[Block]:
    crossed = [line for line in lines if line.struck]
    text = " ".join(line.struck for line in crossed)
    return [Block("struck", text, box=union(line.place for line in crossed))] if crossed else []


def stands_over(row: list[Line], below: list[list[Line]]) -> bool:
    """Whether a row is a heading of the figures just below it, such as "Years ended December 31"."""
    figures = [cell for cells in below for cell in cells[1:]]
    if not figures or NUMBERED.match(row[0].text) or below[0][0].box.y0 - row[0].box.y1 > 1.5 * row[0].size:
        return False
    left, right = min(cell.box.x0 for cell in figures) - 3 * row[0].size, extent(figures).x1 + 3 * row[0].size
    over = row[1:] or row
    return all(left < line.box.x0 and line.box.x1 < right for line in over) and not row[-1].text.endswith(".")


def last_row(row: list[Line]) -> list[Block]:
    """One row of amounts, as a table leaves at the top of its last page."""
    cells = _with_signs(row)
    apart = all(right.box.x0 - left.box.x1 > left.size / 2 for left, right in pairwise(cells))
    figures = len(cells) > 1 and all(is_figure(cell.text) for cell in cells[1:])
    is_folio = len(cells) == 2 and cells[1].text.isdecimal()
    is_row = apart and figures and not is_folio
    return [_table([[[cell] for cell in cells]], [], None), *struck_out(row)] if is_row else []


def from_rows(rows: list[list[Line]], rules: list[Box]) -> list[Block]:
    """With no grid given: the columns are where the full rows have print, and each line is a row."""
    signed = [row for row in map(_with_signs, rows) if len(row) > 1]
    usual = median_high(map(len, signed)) if signed else 0
    figured = [row for row in signed if len(row) >= usual and any(is_figure(cell.text) for cell in row[1:])]
    full = figured or [row for row in signed if len(row) >= usual]
    boxes = [cell.box for row in full for cell in row]
    figures = [cell for row in signed for cell in row if is_figure(cell.text)]
    boxes += [cell.box for cell in figures if all(cell.box.gap_x(box) > cell.size for box in boxes)]
    xs = _gaps(boxes)
    ys = [(extent(above).y + extent(below).y) / 2 for above, below in pairwise(rows)]
    return from_grid([line for row in rows for line in row], xs, ys, rules)


def _gaps(boxes: list[Box]) -> list[float]:
    """The middle of each upright strip between the boxes."""
    boxes = sorted(boxes)
    reaches = accumulate((box.x1 for box in boxes), max)
    return [(reach + box.x0) / 2 for reach, box in zip(reaches, boxes[1:], strict=False) if box.x0 > reach]


def _walls(table: Box, rules: list[Box], guessed: list[float]) -> list[float]:
    """The upright rules within the table, if they part it as finely as the guess does."""
    lengths: dict[float, float] = defaultdict(float)
    for rule in rules:
        if rule.height > rule.width and table.x0 < rule.x < table.x1:
            lengths[2 * round(rule.x / 2)] += max(0, -rule.gap_y(table))
    walls = sorted(x for x, length in lengths.items() if length > 0.4 * table.height)
    walls = [x for x, following in pairwise([*walls, 1e5]) if following - x > 4]
    return walls if len(walls) >= len(guessed) else guessed


def _full_rules(table: Box, rules: list[Box]) -> set[float]:
    """The heights at which a line runs from the first column to the last."""
    level = [rule for rule in rules if rule.width > rule.height]
    left, right = ({round(r.y) for r in level if r.x0 < x < r.x1} for x in (table.x0 + 4, table.x1 - 4))
    return set(left & right)


def _with_missed_edges(xs: list[float], rows: list[list[Line]]) -> list[float]:
    """Where figures stand beside other cells within one column, row after row, it is two columns."""
    shared: dict[int, list[list[Line]]] = defaultdict(list)
    for row in rows:
        for column, group in groupby(row, lambda line: bisect(xs, line.box.x)):
            if len(cells := list(group)) > 1 and is_figure(cells[-1].text):
                share = cells[-1].text.startswith("(") and cells[-1].box.gap_x(cells[-2].box) < cells[-1].size
                shared[column] += [cells] * (not share)  # as in "63 (18.5%)"
    crowded = [runs for runs in shared.values() if len(runs) >= max(2, len(rows) / 4)]
    return sorted(xs + [x for runs in crowded for x in _gaps([cell.box for run in runs for cell in run])])


def from_grid(lines: list[Line], xs: list[float], ys: list[float], rules: list[Box]) -> list[Block]:
    """The tables between these inner edges, or nothing if a box or a list was taken for one."""
    rows = [_with_signs(row) for row in rows_of(lines)]
    blocks: list[Block] = []
    if len(rows) > 2 and _is_sentence(rows[0]):  # justified, with gaps as wide as those between cells
        sentence = joined(rows.pop(0))
        blocks.append(Block("paragraph", sentence.text, box=sentence.place))
    xs = _with_missed_edges(_walls(extent(lines), rules, xs), rows)
    ys = sorted({*ys, *_full_rules(extent(lines), rules)})
    grid: Grid = [[[] for _ in range(len(xs) + 1)] for _ in range(len(ys) + 1)]
    for line in chain(*rows):
        starts_first = xs and line.box.x0 + line.size < xs[0] and not NUMERIC.fullmatch(line.text)
        grid[bisect(ys, line.box.y)][0 if starts_first else bisect(xs, line.box.x)].append(line)
    grid = _merge_columns([row for band in grid if any(band) for row in _unstack(band)])
    if len(grid) < 2 or len(grid[0]) < 2:
        return []
    first, last = (sum(reads_backwards(text_of(row[side])) for row in grid) for side in (0, -1))
    if last > first and last > len(grid) / 2:  # the labels of an Arabic or Hebrew table are on its right
        grid = [row[::-1] for row in grid]
    for part in chain(*map(headers.abreast, headers.stacked(grid))):
        blocks.append(_table(_merge_columns(part), rules, blocks[-1].table if blocks else None))
    return blocks + struck_out(lines)


def _is_sentence(row: list[Line]) -> bool:
    words = " ".join(line.text for line in row).split()
    return len(words) > 7 and words[-1][-1] in ".:" and sum(map(str.islower, words)) > 0.7 * len(words)


def _with_signs(row: list[Line]) -> list[Line]:
    """Accounts print a currency sign far to the left of its number, and a closing sign apart from it."""
    cells: list[Line] = []
    follows = row[-1].text in _CURRENCY_SIGNS  # as in "12 €"
    for line in (line._replace(text=_LEADER.sub("", line.text).strip()) for line in row):
        last = cells[-1] if cells else None
        if last and last.text in _CURRENCY_SIGNS and not follows and is_figure(line.text):
            cells[-1] = line._replace(text=f"{last.text} {line.text}")
        elif (
            last and NUMERIC.fullmatch(last.text) and line.text in _CLOSING_SIGNS + _CURRENCY_SIGNS * follows
        ):
            cells[-1] = joined([last, line])._replace(text=last.text + line.text)
        elif line.text:
            cells.append(line)
    return cells


def _unstack(row: list[Cell]) -> Grid:
    """Where the grid missed a line, its cells hold several lines, and figures stand over one another."""
    cells = [rows_of(cell) for cell in row]
    filled = [cell for cell in cells if cell]
    stacked = len(filled) > 1 and len({len(cell) for cell in filled}) == 1
    if not stacked or not all(is_figure(cell[-1][-1].text) for cell in filled[1:]):
        return [row]
    if len(filled) == 2 and not is_figure(filled[1][0][-1].text):
        return [row]
    return [[cell[line] if cell else [] for cell in cells] for line in range(len(filled[0]))]


def _merge_columns(grid: Grid) -> Grid:
    """Drops empty columns. Two neighbours never both filled in a row are one that the grid cut in two."""
    columns: Grid = []
    for column in filter(any, zip(*grid, strict=True)):
        if len(columns) > 1 and not any(map(all, zip(columns[-1], column, strict=True))):
            columns[-1] = [left or right for left, right in zip(columns[-1], column, strict=True)]
        else:
            columns.append(list(column))
    return [list(row) for row in zip(*columns, strict=True)]


def _table(grid: Grid, rules: list[Box], above: Table | None) -> Block:
    place = union(line.place for row in grid for cell in row for line in cell)
    count = headers.count(grid)
    titles = next((n for n, row in enumerate(grid[:count]) if any(row[1:])), 0)
    captions, body = [text_of(row[0]) for row in grid[:titles]], grid[count:]
    if len(body) > 1 and not any(body[0][1:]) and text_of(body[0][0]) == unit_in(text_of(body[0][0])):
        captions.append(text_of(body.pop(0)[0]))
    body = _with_merged_labels(_with_whole_labels(body), rules)
    head, notes = headers.arrange(grid[titles:count], body, rules)
    captions += notes
    said = filter(None, map(unit_in, [*captions, *(text_of(row[0]) for row in head)]))
    unit = next(said, above.unit if above and not captions else "")
    rows = [[[line for line in row[0] if line.text != unit], *row[1:]] for row in head] + body
    table = Table(
        rows=tuple(tuple(map(text_of, row)) for row in rows),
        header_rows=len(head),
        title=" ".join(" ".join(captions).replace(unit, "").split()),
        unit=unit,
        boxes=tuple(tuple(union(a.place for a in cell) if cell else None for cell in row) for row in rows),
    )
    return Block("table", table=table, box=place)


def _with_whole_labels(body: Grid) -> Grid:
    """A long label wraps, and its first line must not pass for the heading of a section."""
    rows: Grid = []
    for row in body:
        label, start = text_of(row[0]), text_of(rows[-1][0]) if rows else ""
        runs_on = label[:1].islower() or re.search(r"(?:,|\b(?:and|or|of|to|in|for|from|by|the))$", start)
        is_open = start and not any(rows[-1][1:]) and not start.endswith(":") and not start.islower()
        if is_open and label and runs_on:
            rows[-1] = [rows[-1][0] + row[0], *row[1:]]
        else:
            rows.append(list(row))
    return rows


def _with_merged_labels(body: Grid, rules: list[Box]) -> Grid:
    """A label in the first column stands for all the rows that share its ruled box."""
    labels = [line for row in body for line in row[0]]
    if not labels or len(body[0]) < 3:
        return body
    x = median_high(line.box.x for line in labels)
    edges = sorted(rule.y for rule in rules if rule.x0 < x < rule.x1 and rule.width > rule.height)
    merged: Grid = []
    for _, group in groupby(body, lambda row: bisect(edges, extent(chain(*row)).y)):
        rows = list(group)
        named = [row[0] for row in rows if row[0]]
        if named and all(text_of(cell)[:1].islower() for cell in named[1:]):  # one label, perhaps wrapped
            named = [list(chain(*named))]
        filled = [row for row in rows if any(row[1:])] if len(named) == 1 and any(rows[0][1:]) else rows
        grouped = all(row[1] and not is_figure(text_of(row[1])) and any(row[2:]) for row in filled)
        if grouped and (len(named) == 1 or rows[0][0]):
            label = named[0]
            rows = filled
            for row in rows:
                label = row[0] = label if len(named) == 1 else row[0] or label
        merged += rows
    return merged

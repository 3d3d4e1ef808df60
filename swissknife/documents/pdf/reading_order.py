"""Putting lines whose places are known into reading order: columns one after the other, tables by row."""

from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

CURRENCY_SIGNS = {"$", "€", "£", "¥"}
_PROSE = 25  # characters in the typical line of a column of text


class Line(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float
    text: str


def arrange(lines: list[Line]) -> str:
    """The lines as text. Cells that stand side by side are separated by tabs."""
    if not lines:
        return ""
    gutter = _gutter(lines)
    if gutter is None:
        return _by_row(lines)
    blocks = []
    for crosses, rows in groupby(rows_of(lines), lambda row: any(a.x0 < gutter < a.x1 for a in row)):
        band = [line for row in rows for line in row]
        left = [line for line in band if line.x1 <= gutter]
        right = [line for line in band if line.x1 > gutter]
        if not crosses and _is_prose(left) and _is_prose(right):
            blocks += [arrange(left), arrange(right)]
        else:
            blocks.append(_by_row(band))
    return "\n\n".join(blocks)


def _by_row(lines: list[Line]) -> str:
    """Every row of a table gets as many tabs, so that an empty cell does not shift its neighbours."""
    rows = [_with_signs_attached(row) for row in rows_of(lines)]
    several = [len(row) > 1 for row in rows]
    # A line or two between rows of cells is a heading within the table.
    inside = [any(several[max(0, n - 2) : n + 1]) and any(several[n : n + 3]) for n in range(len(rows))]
    texts = []
    for _, group in groupby(zip(inside, rows, strict=True), lambda pair: pair[0]):
        run = [row for _, row in group]
        columns = max(run, key=len)
        for row in run:
            cells: list[list[str]] = [[] for _ in columns]
            for position, line in enumerate(row):
                gaps = [min(abs(line.x0 - column.x0), abs(line.x1 - column.x1)) for column in columns]
                cells[position if len(row) == len(columns) else gaps.index(min(gaps))].append(line.text)
            texts.append("\t".join(" ".join(cell) for cell in cells))
    return "\n".join(texts)


def _with_signs_attached(row: list[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in row:
        sign = f"{joined.pop().text} " if joined and joined[-1].text in CURRENCY_SIGNS else ""
        joined.append(line._replace(text=sign + line.text))
    return joined


def rows_of(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y0 + line.y1):
        first = rows[-1][0] if rows else None
        if first and line.y0 + line.y1 - first.y0 - first.y1 < min(line.y1 - line.y0, first.y1 - first.y0):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row) for row in rows]


def _is_prose(lines: list[Line]) -> bool:
    return len(lines) >= 3 and median(len(line.text) for line in lines) >= _PROSE


def _gutter(lines: list[Line]) -> float | None:
    """The vertical that has the most prose on both of its sides."""
    prose = [line for line in lines if len(line.text) >= _PROSE]

    def beside(x: float) -> list[int]:
        return sorted([sum(line.x1 <= x for line in prose), sum(line.x0 >= x for line in prose)])

    edges = sorted({x for line in prose for x in (line.x0, line.x1)})
    best = max(((a + b) / 2 for a, b in pairwise(edges)), key=beside, default=None)
    return best if best is not None and beside(best)[0] >= 3 else None

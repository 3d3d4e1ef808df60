"""Putting lines whose places are known into reading order: columns one after the other, tables by row."""

from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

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
        return "\n".join("\t".join(line.text for line in row) for row in rows_of(lines))
    blocks = []
    for crosses, rows in groupby(rows_of(lines), lambda row: any(a.x0 < gutter < a.x1 for a in row)):
        band = [line for row in rows for line in row]
        left = [line for line in band if line.x1 <= gutter]
        right = [line for line in band if line.x1 > gutter]
        if not crosses and _is_prose(left) and _is_prose(right):
            blocks += [arrange(left), arrange(right)]
        else:
            blocks.append("\n".join("\t".join(line.text for line in row) for row in rows_of(band)))
    return "\n\n".join(blocks)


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

    def beside(x: float) -> int:
        return min(sum(line.x1 <= x for line in prose), sum(line.x0 >= x for line in prose))

    edges = sorted({x for line in prose for x in (line.x0, line.x1)})
    best = max(((a + b) / 2 for a, b in pairwise(edges)), key=beside, default=None)
    return best if best is not None and beside(best) >= 3 else None

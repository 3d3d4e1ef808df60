"""HTML tables as grids, without the cells that only add space."""

import re
from bisect import bisect_left
from collections.abc import Callable

from lxml.html import HtmlElement

from swissknife.documents import marks
from swissknife.documents.grids import table_of
from swissknife.text.page import Block

_MAX_COLUMNS = 1_000
_LONGEST_CELL = 1_500
_LONGEST_REPEATED = 200
_CURRENCIES = frozenset("$€£¥")
_CLOSERS = frozenset((")", "%", ")%", "%)"))

Grid = list[list[str]]
Cell = tuple[int, int, str]  # first column, end column, text


def rows_of(table: HtmlElement) -> list[list[HtmlElement]]:
    rows = (list(row.iter("td", "th")) for row in table.iter("tr"))
    return [row for row in rows if row]


def holds_data(table: HtmlElement) -> bool:
    """False for a table that only lays out a page, or has text outside its cells that a grid would lose."""
    if table.find(".//table") is not None or table.get("role") == "presentation":
        return False
    rows = rows_of(table)
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    sizes = [_size(cell) for row in rows for cell in row]
    if sum(sizes) + sum(map(_size, table.iter("caption"))) != _size(table):
        return False
    return max(sizes) <= _LONGEST_CELL or table.find(".//th") is not None


def table_blocks(table: HtmlElement, text_in: Callable[[HtmlElement], str]) -> list[Block]:
    taken: list[Block] = []

    def words(element: HtmlElement) -> str:
        return marks.cell(text_in(element), taken)

    captions = [text for caption in table.iter("caption") if (text := words(caption))]
    rows, headers = _lay_out(rows_of(table), words)
    grid = _without_spacers(rows)
    if not grid or len(grid[0]) == 1:
        return [*(Block("paragraph", text) for text in [*captions, *(row[0] for row in grid)]), *taken]
    return [Block("table", table=table_of(grid, headers, captions)), *taken]


def _size(element: HtmlElement) -> int:
    return len("".join("".join(element.itertext()).split()))


def _span(cell: HtmlElement, name: str) -> int:
    digits = re.match(r"\s*(\d{1,6})", cell.get(name, ""))
    return max(1, int(digits[1])) if digits else 1


def _lay_out(
    rows: list[list[HtmlElement]], text_in: Callable[[HtmlElement], str]
) -> tuple[list[list[Cell]], int]:
    """Each row's filled cells, and how many rows are headers."""
    placed: list[list[Cell]] = []
    headers = 0
    hanging: dict[int, tuple[int, int, str]] = {}  # first column -> (last row, end column, text)
    for number, row in enumerate(rows):
        hanging = {column: cell for column, cell in hanging.items() if cell[0] >= number}
        cells = [(column, end, text) for column, (_, end, text) in hanging.items()]
        column = 0
        for cell in row:
            while column in hanging:
                column = hanging[column][1]
            end, text = column + min(_span(cell, "colspan"), _MAX_COLUMNS), text_in(cell)
            if _span(cell, "rowspan") > 1 and len(hanging) < 50:
                repeated = text if len(text) <= _LONGEST_REPEATED else ""
                hanging[column] = (number + _span(cell, "rowspan") - 1, end, repeated)
            cells.append((column, end, text))
            column = end
        if filled := _rejoined(sorted(cell for cell in cells if cell[2])):
            headers += headers == len(placed) and all(c.tag == "th" or not _size(c) for c in row)
            placed.append(filled)
    return placed, headers


def _rejoined(cells: list[Cell]) -> list[Cell]:
    """Filings set "$", "(1,200" and ")" in three cells, to line up the digits."""
    joined: list[Cell] = []
    for start, end, text in cells:
        first, _, before = joined[-1] if joined else (0, 0, "")
        if before in _CURRENCIES and re.match(r"[-–—−(\d.]", text):
            joined[-1] = (start, end, before + text)
        elif text in _CLOSERS and before[-1:].isdigit():
            joined[-1] = (first, joined[-1][1], before + text)
        else:
            joined.append((start, end, text))
    return joined


def _without_spacers(rows: list[list[Cell]]) -> Grid:
    """Keeps the fewest columns that give every cell a place, which drops those that only add space."""
    columns: list[int] = []
    for start, end in sorted({cell[:2] for row in rows for cell in row}, key=lambda span: span[::-1]):
        if not columns or columns[-1] < start:
            columns.append(end - 1)
    if len(columns) * len(rows) > 50 * sum(map(len, rows)):
        # So sparse that padding would dwarf the text.
        return [["; ".join(text for _, _, text in row)] for row in rows]
    grid = []
    for row in rows:
        line = [""] * len(columns)
        for start, end, text in row:
            covered = range(bisect_left(columns, start), bisect_left(columns, end))
            # A merged cell belongs to each column that it spans, unless it is a title.
            is_repeated = (len(row) > 1 or start > 0) and len(text) <= _LONGEST_REPEATED
            for index in covered if is_repeated else covered[:1]:
                line[index] = f"{line[index]} {text}".strip()
        grid.append(line)
    return grid

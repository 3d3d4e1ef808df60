"""HTML tables as Markdown grids."""

import re
from bisect import bisect_left
from collections.abc import Callable

from lxml.html import HtmlElement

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


def table_markdown(table: HtmlElement, text_in: Callable[[HtmlElement], str]) -> str:
    captions = [text_in(caption) for caption in table.iter("caption")]
    grid = _without_spacers(*_lay_out(rows_of(table), text_in))
    if not grid or len(grid[0]) == 1:
        return "\n\n".join([*captions, *(row[0] for row in grid)])
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in grid]
    lines.insert(1, "|" + "---|" * len(grid[0]))
    return "\n\n".join([*captions, "\n".join(lines)])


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


def _without_spacers(rows: list[list[Cell]], headers: int) -> Grid:
    """Keeps the fewest columns that give every cell a place, which drops those that only add space."""
    columns: list[int] = []
    for start, end in sorted({cell[:2] for row in rows for cell in row}, key=lambda span: span[::-1]):
        if not columns or columns[-1] < start:
            columns.append(end - 1)
    if len(columns) * len(rows) > 50 * sum(map(len, rows)):
        # So sparse that padding would dwarf the text.
        return [["; ".join(text for _, _, text in row)] for row in rows]
    grid = []
    for number, row in enumerate(rows):
        line = [""] * len(columns)
        for start, end, text in row:
            covered = range(bisect_left(columns, start), bisect_left(columns, end))
            # A heading belongs to each column under it. A value is given once.
            is_heading = number < max(headers, 1) and (len(row) > 1 or start > 0)
            for index in covered if is_heading and len(text) <= _LONGEST_REPEATED else covered[:1]:
                line[index] = f"{line[index]} {text}".strip()
        grid.append(line)
    if 1 < headers < len(grid):
        grid[:headers] = [
            [" ".join(dict.fromkeys(filter(None, c))) for c in zip(*grid[:headers], strict=True)]
        ]
    return grid

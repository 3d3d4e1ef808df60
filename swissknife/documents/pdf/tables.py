"""Filling a table's grid with a page's words, and writing it as Markdown."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from swissknife.documents.pdf.reading_order import CURRENCY_SIGNS, Line, rows_of

if TYPE_CHECKING:
    import pymupdf

_SPACE = 0.45  # of a line's height: a wider gap separates cells, not words
_THOUSANDS_SPACE = 0.3
_SPACED_THOUSANDS = re.compile(r"\W*\d{1,3} \d{3}([.,]\d+)?\W*")
_NUMBER = re.compile(r"[^\w]*\d[\d\W]*")


def to_markdown(rows: Sequence[Sequence[str]]) -> str:
    width = max(map(len, rows), default=0)
    if width < 2 or len(rows) < 2:  # a box or a form that was taken for a table
        return "\n\n".join(" ".join(row) for row in rows)
    cells = [[cell.replace("|", "\\|") for cell in row] + [""] * (width - len(row)) for row in rows]
    return "\n".join(f"|{'|'.join(row)}|" for row in [cells[0], ["---"] * width, *cells[1:]])


def phrases(page: pymupdf.Page) -> list[list[Line]]:
    """Runs of words that belong in one cell, even where the grid's guess at a column cuts through them."""
    import pymupdf

    found: list[list[Line]] = []
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            last = None
            for word in _words(line):
                if last and _continues(last, word):
                    found[-1].append(word)
                else:
                    found.append([word])
                last = word
    return found


def _words(line: dict[str, Any]) -> Iterator[Line]:
    letters = [(letter, span["flags"] & 1) for span in line["spans"] for letter in span["chars"]]
    for blank, group in groupby(letters, lambda item: item[0]["c"].isspace()):
        if not blank:
            word = list(group)
            x0, y0, x1, y1 = zip(*(letter["bbox"] for letter, _ in word), strict=True)
            # A footnote mark must not pass for one more digit.
            text = "".join(
                ("<sup>{}</sup>" if raised else "{}").format("".join(letter["c"] for letter, _ in run))
                for raised, run in groupby(word, lambda item: item[1])
            )
            yield Line(min(x0), min(y0), max(x1), max(y1), text)


def _continues(last: Line, word: Line) -> bool:
    gap = abs(word.x0 - last.x1) / max(word.y1 - word.y0, 1)
    if _NUMBER.fullmatch(last.text) and not any(map(str.isalpha, word.text)):
        return gap < _THOUSANDS_SPACE and _SPACED_THOUSANDS.fullmatch(f"{last.text} {word.text}") is not None
    return gap < _SPACE


def fill(cells: list[list[Any]], runs: list[list[Line]]) -> list[list[str]]:
    """The text of each cell, given each cell's box. Empty rows and columns are dropped."""
    xs = [cell[0] for cell in cells[0]] + [cells[0][-1][2]]
    ys = [row[0][1] for row in cells] + [cells[-1][0][3]]
    grid: list[list[list[Line]]] = [[[] for _ in row] for row in cells]
    for run in runs:
        first = run[0]
        row, column = bisect(ys, (first.y0 + first.y1) / 2) - 1, bisect(xs, (first.x0 + first.x1) / 2) - 1
        if 0 <= row < len(grid) and 0 <= column < len(xs) - 1:
            grid[row][column].append(first._replace(text=" ".join(word.text for word in run)))
    rows = [
        _attach_symbols([_join(cell) for cell in row]) for band in grid if any(band) for row in _unstack(band)
    ]
    return [list(row) for row in zip(*_merge_columns(rows), strict=True)]


def _merge_columns(rows: list[list[str]]) -> list[list[str]]:
    """The columns. Two neighbours that are never both filled in a row are one that the grid cut in two."""
    columns: list[list[str]] = []
    for column in filter(any, zip(*rows, strict=True)):
        if len(columns) > 1 and not any(map(all, zip(columns[-1], column, strict=True))):
            columns[-1] = [left or right for left, right in zip(columns[-1], column, strict=True)]
        else:
            columns.append(list(column))
    return columns


def _unstack(row: list[list[Line]]) -> list[list[list[Line]]]:
    """Where the grid missed a line, every cell holds as many lines, and all but the first end in a number."""
    cells = [rows_of(cell) for cell in row]
    filled = [cell for cell in cells if cell]
    stacked = len(filled) > 2 and len({len(cell) for cell in filled}) == 1
    if not stacked or not all(_NUMBER.fullmatch(cell[-1][-1].text) for cell in filled[1:]):
        return [row]
    return [[cell[line] if cell else [] for cell in cells] for line in range(len(filled[0]))]


def _join(cell: list[Line]) -> str:
    text = " ".join(line.text for line in cell)
    text = re.sub(r"(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])", "", text)  # these scripts wrap without spaces
    return re.sub(r"(?:\. ?){4,}", "", text).strip()


def _attach_symbols(row: list[str]) -> list[str]:
    """Accounts print a currency sign far to the left of its number, often over the column before."""
    for column in range(1, len(row) - 1):
        before, _, symbol = row[column].rpartition(" ")
        if symbol in CURRENCY_SIGNS and _NUMBER.fullmatch(row[column + 1]):
            row[column], row[column + 1] = before, f"{symbol} {row[column + 1]}"
    return row

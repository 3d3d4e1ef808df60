"""Which rows of a grid are its title, unit and header, where the file does not say."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from swissknife.text.number_words import SCALE_WORDS
from swissknife.text.table import Table

T = TypeVar("T")
Row = Sequence[str]

SAMPLE_ROWS = 30  # enough to tell what a column holds
_MOST_HEADER_ROWS = 4
_LONGEST_UNIT = 120
_UNIT = re.compile(
    rf"(?:\bin|\ben|[($€£¥]|\b(?-i:[A-Z]{{3}})\b)\s*(?:\D{{1,4}} )?(?:{'|'.join(SCALE_WORDS)})\b"
    r"|(?<![\d,.])['’]?000s?\b|[$€£¥] ?(?:k|m|mm|bn)\b|\bin (?:%|per ?cent\b)|\bT(?:EUR|CHF)\b",
    re.IGNORECASE,
)
_KINDS = re.compile(
    r"(?P<year>(?:19|20)\d\d(?:[/–-]\d\d(?:\d\d)?)?[^\d\s%.,]{0,3})"
    r"|(?P<date>\d{1,4}([-/.])\d\d?\3\d{1,4}(?:[ T][\d:.]+)?|\d\d?[ -]\w{3,9}[ -]\d{2,4})"
    r"|(?P<number>(?!\W*000)[-−–+(]*(?:[A-Z]{0,2}[$€£¥] ?)?[-−(]?\d[\d.,' ]*\)?"
    r"(?: ?[%$€£¥]|[-⁰¹²³⁴-⁹*]+)?\)?"
    r"|n/a|#?N/A|n\.a\.|#[A-Z/0]+[!?]|\[formula.*)"  # what stands where a number should
)


def is_unit(line: str) -> bool:
    """Whether a short line gives the unit of a whole table, as "(Dollars in millions)" does."""
    return len(line) <= _LONGEST_UNIT and bool(_UNIT.search(line))


def is_lone(row: Row) -> bool:
    """Whether only the first cell of a wider row says anything, as in a title."""
    return len(row) > 1 and bool(row[0]) and not any(row[1:])


def merge(grid: list[list[T]], value: T, top: int, left: int, height: int, width: int) -> None:
    """Repeats a merged cell in each place that it spans. A title across the whole grid is given once."""
    for row in grid[top : top + height]:
        span = min(width, len(row) - left) if left or width < len(row) else 1
        row[left : left + span] = [value] * span


def table_of(rows: Sequence[Row], declared: int = 0, above: Sequence[str] = ()) -> Table:
    """From rectangular rows, of which the file marks `declared` as headers, under the lines `above`."""
    titles = next((n for n, row in enumerate(rows[:SAMPLE_ROWS]) if not is_lone(row)), 0)
    sample = rows[titles : titles + SAMPLE_ROWS]
    count = max(header_rows(sample), min(declared - titles, len(sample) - 1))
    titles = titles if count else 0
    lines = [*above, *(row[0] for row in rows[:titles])]
    units = [line for line in lines if is_unit(line)]
    grid = [*_spread(sample[:count]), *rows[titles + count :]]
    title = " ".join(line for line in dict.fromkeys(lines) if line not in units)
    return Table(tuple(map(tuple, grid)), count, title, " ".join(units))


def header_rows(rows: Sequence[Row]) -> int:
    if len(rows) < 2 or _recurs(rows[0], rows[1:]):
        return 0
    if _is_data(rows[0], rows[1:]) and not _counts_columns(rows[0]):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(rows) - 1) and _continues(*rows[count - 1 :]):
        count += 1
    return count


def heads_figures(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row has words or years over a column of figures, as no row of data has."""
    named = (column for column, text in enumerate(row) if any(map(str.isalnum, text)))
    return not _is_data(row, below) and any(_usual_kind(below, column) == "number" for column in named)


def _continues(upper: Row, row: Row, *below: Row) -> bool:
    """Whether a row is one more level of the header."""
    if is_lone(row) or _is_data(row, below):
        return False
    if any(left and left == right for left, right in pairwise(upper)) and row[0] in ("", upper[0]):
        return True
    has_room = not row[0] or any(right in ("", left) for left, right in pairwise(upper))
    over_figures = [text for column, text in enumerate(row) if _usual_kind(below, column) == "number"]
    gives_units = all(text[:1] + text[-1:] in ("()", "[]") or is_unit(text) for text in over_figures)
    return (has_room or gives_units or (not upper[0] and all(row))) and heads_figures(row, below)


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether words of a table without figures come again in their columns, as a heading's do not."""
    if any(_usual_kind(below, column) != "text" for column in range(len(row))):
        return False
    others = [other for other in below[1:] if other[0] != row[0]]  # no lower level or copy of a header
    again = sum(any(other[column] == text for other in others) for column, text in enumerate(row) if text)
    return again >= max(1, len(row) / 3)


def _counts_columns(row: Row) -> bool:
    """As months or rounds head a table: 1, 2, 3."""
    numbers = [text for text in row if _kind(text) == "number"]
    return len(numbers) > 2 and numbers == [str(number) for number in range(1, len(numbers) + 1)]


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    if row[0].endswith(":") or any("@" in text and "." in text for text in row):
        return True
    kinds = [_kind(text) for text in row]
    if "number" in kinds:
        return True
    return any(kind != "text" and kind == _usual_kind(below, n) for n, kind in enumerate(kinds))


def _kind(text: str) -> str:
    """Other text with digits in it is known by its shape, so that "AB-12" is of one kind with "C-345"."""
    if match := _KINDS.fullmatch(text):
        return next(kind for kind, found in match.groupdict().items() if found)
    shape = re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))
    return shape if "9" in shape else "text"


def _usual_kind(rows: Sequence[Row], column: int) -> str:
    kinds = Counter(_kind(row[column]) for row in rows if row[column])
    return max(kinds, key=lambda kind: (kinds[kind], kind == "number"), default="")


def _spread(header: Sequence[Row]) -> list[Row]:
    """Text has no merged cells, so "2023,,2024," over "Units,Sales,Units,Sales" leaves gaps instead."""
    rows = [list(row) for row in header]
    for upper, lower in pairwise(rows):
        for column in range(2, len(upper)):
            if not upper[column] and lower[column] and lower.count(lower[column]) > 1:
                upper[column] = upper[column - 1]
    return [*rows]

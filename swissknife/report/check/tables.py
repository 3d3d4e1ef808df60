"""Table rows, and how Markdown writes them."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from swissknife.report.check.numbers import Number
from swissknife.report.check.text import terms

_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?!\d|[,.]\d)|(?<=FY)\d\d(?!\d)")
_PIPE_CELL = re.compile(r"(?:\\\||[^|])++|(?<=\|)(?=\|)")
_RULE = re.compile(r"[ |:]*+-[ |:-]*+")
_LONGEST_LABEL = 200


@dataclass(frozen=True, eq=False)
class Row:
    start: int
    end: int
    label: str
    section: str  # the heading that the row stands under
    cells: tuple[tuple[Number, str], ...]  # each number with its column's heading, "" when unknown

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.label)

    @cached_property
    def columns(self) -> dict[Number, str]:
        return dict(self.cells)


def year_in(label: str) -> int | None:
    """The year that a heading names, if it names just one."""
    years = {int(digits) + 2000 * (len(digits) == 2) for digits in _YEAR.findall(label)}
    return years.pop() if len(years) == 1 else None


def tidy(label: str) -> str:
    return " ".join(label.replace("<br>", " ").replace("*", "").split()).strip("$.:_ ")[:_LONGEST_LABEL]


def pipe_cells(line: str, offset: int = 0) -> list[tuple[int, str]]:
    """The position and text of each cell in a line of a Markdown table."""
    indent = len(line) - len(line.lstrip())
    return [(offset + cell.start(), cell[0]) for cell in _PIPE_CELL.finditer(line.rstrip(), indent)]


def is_rule(line: str) -> bool:
    return "|" in line and bool(_RULE.fullmatch(line))


class PipeTables:
    """Reads Markdown line by line. A header may take several rows, and may come again further down."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._columns: list[str] = []
        self._section = ""
        self._in_body = False

    def takes(self, line: str, next_line: str) -> bool:
        """Whether the line is part of a table. Any other line ends the table, and may introduce the next."""
        if "|" in line and (self._columns or line.lstrip().startswith("|") or is_rule(next_line)):
            return True
        self._columns, self._section, self._in_body = [], tidy(line), False
        return False

    def add(self, line: re.Match[str], numbers: list[Number]) -> None:
        if is_rule(line[0]):
            return
        cells = pipe_cells(line[0], line.start())
        texts = [tidy(text) for _, text in cells]
        values = [number for number in numbers if len(cells) > 1 and number.start >= cells[1][0]]
        if self._is_header(texts, values):
            above = ([] if self._in_body else self._columns) + [""] * len(texts)
            self._columns = [tidy(f"{upper} {text}") for upper, text in zip(above, texts, strict=False)]
            self._in_body = False
        elif not values:
            self._section = "".join(texts[:1])
        else:
            self._in_body = True
            starts = [start for start, _ in cells]
            placed = [(number, bisect_right(starts, number.start) - 1) for number in values]
            label = tidy(" ".join(texts[: placed[0][1]]))
            headed = tuple((number, "".join(self._columns[index : index + 1])) for number, index in placed)
            self.rows.append(Row(line.start(), line.end(), label, self._section, headed))

    def _is_header(self, texts: list[str], values: list[Number]) -> bool:
        if not self._columns or (not self._in_body and not values and any(texts[1:])):
            return True
        only_dates = all(number.is_year or (number.bare and number.magnitude <= 31) for number in values)
        return only_dates and sum(year_in(text) is not None for text in texts[1:]) > 1

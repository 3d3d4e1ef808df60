"""Tables in evidence: Markdown's pipes, or a PDF's plain text with a cell or a row on each line."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from swissknife.report.check.numbers import Number
from swissknife.report.check.text import terms

_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?!\d|[,.]\d)")
_LINE = re.compile(r"[^\n]+")
_PIPE_CELL = re.compile(r"(?:\\.|[^|\\])+|(?<=\|)(?=\|)")
_RULE = re.compile(r"[ |:]*-[ |:-]*")
_EMPTY_CELL = re.compile(r"[—†‡-]+|\b[Nn]/?[AaMm]\b")
_FILLER = re.compile(r"(?:[\s$€£¥%()*.—†‡-]|\b[Nn]/?[AaMm]\b)*")
_LONGEST_HEADING = 45


def year_in(label: str) -> int | None:
    """The year that a heading names, if it names just one."""
    years = set(_YEAR.findall(label))
    return int(years.pop()) if len(years) == 1 else None


@dataclass(frozen=True, eq=False)
class Row:
    start: int
    end: int
    label: str
    section: str  # the heading that the row stands under
    cells: tuple[tuple[Number, str], ...]  # each number with its column's heading, "" when unknown
    table: int

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.label)


def pipe_cells(line: str, offset: int = 0) -> list[tuple[int, str]]:
    """The position and text of each cell in a line of a Markdown table."""
    return [(offset + cell.start(), cell[0]) for cell in _PIPE_CELL.finditer(line.rstrip(), _indent(line))]


def is_rule(line: str) -> bool:
    return "|" in line and bool(_RULE.fullmatch(line))


def read_rows(text: str, numbers: list[Number]) -> list[Row]:
    starts = [number.start for number in numbers]
    piped, plain = _PipeTables(), _PlainTables()
    for line in _LINE.finditer(text):
        # By its last character: a number may begin with a "$" on the line above.
        first, last = bisect_left(starts, line.start()), bisect_left(starts, line.end())
        if line[0].count("|") > 1 or (line[0].count("|") and (piped.open or is_rule(line[0]))):
            piped.add(line, numbers[first:last])
        elif line[0].strip():
            piped.close(line[0])
            spill = numbers[first - 1].end if first else 0
            plain.add(text, max(line.start(), min(spill, line.end())), line.end(), numbers[first:last])
    plain.finish_row()
    return sorted([*piped.rows, *plain.rows], key=lambda row: row.start)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _tidy(label: str) -> str:
    return " ".join(label.replace("<br>", " ").replace("*", "").split()).strip("$.:_ ")[:200]


class _PipeTables:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.open = False
        self._columns: list[str] = []
        self._section = ""
        self._table = 0
        self._in_body = False

    def close(self, line: str) -> None:
        self.open, self._section = False, _tidy(line)

    def add(self, line: re.Match[str], numbers: list[Number]) -> None:
        if not self.open:
            self.open, self._columns, self._table, self._in_body = True, [], line.start(), False
        if is_rule(line[0]):
            return
        cells = pipe_cells(line[0], line.start())
        texts = [_tidy(text) for _, text in cells]
        values = [number for number in numbers if len(cells) > 1 and number.start >= cells[1][0]]
        dated = sum(year_in(text) is not None for text in texts[1:])
        only_headings = not any(
            number.unit or not number.bare or 31 < number.magnitude < 1900 for number in values
        )
        if (
            not self._columns
            or (dated > 1 and only_headings)
            or (not self._in_body and not values and any(texts[1:]))
        ):
            above = [] if self._in_body else self._columns
            above += [""] * (len(texts) - len(above))
            self._columns = [
                f"{upper} {text}".strip()[:200] for upper, text in zip(above, texts, strict=False)
            ]
            self._in_body = False
        elif not values:
            self._section = texts[0] if texts else ""
        else:
            self._in_body = True
            starts = [start for start, _ in cells]
            placed = [(number, bisect_left(starts, number.start + 1) - 1) for number in values]
            label = _tidy(" ".join(texts[: placed[0][1]]))
            headed = tuple((number, "".join(self._columns[index : index + 1])) for number, index in placed)
            self.rows.append(Row(line.start(), line.end(), label, self._section, headed, self._table))


class _PlainTables:
    """Reads lines in order: text lines gather until values follow, and the last of them is their label."""

    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._lines: list[tuple[int, str]] = []
        self._cells: list[Number | None] = []
        self._width = 0
        self._headings: list[str] = []
        self._section = ""
        self._table = -1
        self._wide: dict[int, list[str]] = {}  # the page's runs of years, by their length

    def add(self, text: str, start: int, end: int, numbers: list[Number]) -> None:
        edge, count = end, 0
        for number in reversed(numbers):
            if number.end < edge and not _FILLER.fullmatch(text, number.end, edge):
                break
            edge, count = number.start, count + 1
        values = numbers[len(numbers) - count :]
        has_label = not _FILLER.fullmatch(text, start, edge)
        years = bool(values) and all(number.is_year and number.magnitude >= 1900 for number in values)
        dated_row = len(values) > 1 and not years and values[0].is_year and not has_label
        if dated_row:
            edge, values, has_label = values[0].end, values[1:], True
        if years and (not has_label or count > 1) and "-" not in text[edge:end]:
            self.finish_row()
            self._lines += [(number.start, text[number.start : number.end]) for number in values]
        elif years or _is_text(text, end, values, has_label):
            self.finish_row()
            self._lines.append((start, text[start:end]))
        else:
            if has_label:
                self.finish_row()
                self._lines.append((start, text[start:edge]))
            self._cells += _with_gaps(text, edge if has_label else start, end, values)

    def finish_row(self) -> None:
        cells, lines, self._cells = self._cells, self._lines, []
        if not any(cells):
            return
        self._lines = []
        first = len(lines) - 1
        while first > max(len(lines) - 3, 0) and lines[first][1].lstrip()[:1].islower():
            first -= 1
        above = [_tidy(line) for _, line in lines[: max(first, 0)]]
        label = _tidy(" ".join(line for _, line in lines[first:]))
        if label.isdigit() and above and above[-1].isdigit():  # values straight under the years
            above, label = [*above, label], ""
        start = lines[first][0] if label else next(cell.start for cell in cells if cell)
        self._read_headings(above, len(cells), start)
        if len(cells) < 2 and (not self._headings or len(label) > 2 * _LONGEST_HEADING):
            return  # a page number or a footnote mark
        for part, columns in self._split(cells):
            headed = tuple((cell, column) for cell, column in zip(part, columns, strict=True) if cell)
            if headed:
                begin = start if label else headed[0][0].start
                self.rows.append(Row(begin, headed[-1][0].end, label, self._section, headed, self._table))
            label = ""

    def _read_headings(self, above: list[str], width: int, start: int) -> None:
        short = len(above)
        while short and len(above[short - 1]) <= 2 * _LONGEST_HEADING:
            short -= 1
        dated = [
            index for index in range(short, len(above)) if len(above[index]) <= 25 and year_in(above[index])
        ]
        named = above[-width:]
        if len(dated) > 1:
            self._headings, self._table = above[dated[0] :], start
            self._wide.setdefault(len(dated), [above[index] for index in dated])
        elif 1 < width <= len(above) and all(name[:1].isupper() and len(name) <= 25 for name in named):
            self._headings, self._table = named, start
        elif short or len(above) > 3:
            self._headings, self._table = [], start
        if self._table == start:
            self._width = width
        if above:
            self._section = " ".join(above if self._table == start else above[-1:])[-300:]

    def _split(self, cells: list[Number | None]) -> Iterator[tuple[list[Number | None], list[str]]]:
        """The cells under their headings. A subtotal with no label runs on from the row above it."""
        headings, width = self._headings[: 4 * len(cells)], len(cells)
        years = [heading for heading in headings if year_in(heading)]
        others = headings[len(years) :]
        each = width // len(years) if years and not width % len(years) else 0
        if width > 5 and width != len(years) and width in self._wide:
            yield cells, self._wide[width]  # a long row that the text layer has torn from its table
        elif each > 1 and len(others) >= width and others[:each] == others[each : 2 * each]:
            yield cells, [f"{years[index // each]} {others[index]}" for index in range(width)]
        elif each == 1 and len(years) == len([name for name in self._headings[:60] if year_in(name)]):
            yield cells, years
        elif (
            len(headings) >= width > len(years) > 0 and not any(map(year_in, headings[width:])) and each != 2
        ):
            yield cells, headings[:width]
        elif each == 2 and len(others) < 2 and len({cell.is_share for cell in cells if cell}) == 1:
            # Two sides of a wider table would look the same, but its first row would have shown that.
            columns = years if self._width == len(years) else [""] * len(years)
            yield cells[: len(years)], columns
            yield cells[len(years) :], columns
        else:
            yield cells, headings if not years and len(self._headings) == width else [""] * width


def _is_text(text: str, end: int, values: list[Number], has_label: bool) -> bool:
    """Whether a line that ends in these numbers is prose, or a label such as "$5,000-9,999"."""
    if len(values) == 2 and text[values[0].end : values[1].start] == "-":
        return True
    return has_label and (len(values) < 2 or text[values[-1].end : end].rstrip().endswith("."))


def _with_gaps(text: str, start: int, end: int, values: list[Number]) -> list[Number | None]:
    """The values of a line, with None for each dash that holds an empty cell's place."""
    cells: list[Number | None] = []
    for number in [*values, None]:
        cells += [None] * len(_EMPTY_CELL.findall(text, start, number.start if number else end))
        if number:
            cells.append(number)
            start = number.end
    return cells

"""Tables in a PDF's plain text, which has a cell or a row on each line and nothing to mark the grid."""

import re
from collections.abc import Iterator

from swissknife.report.check.numbers import Number
from swissknife.report.check.tables import Row, tidy, year_in

Cells = list[Number | None]

_EMPTY_CELL = re.compile(r"[—†‡-]+|\b[Nn]/?[AaMm]\b")
_FILLER = re.compile(r"(?:[\s$€£¥%()*.—†‡-]|\b[Nn]/?[AaMm]\b)*+")
_LONGEST_HEADING = 25
_LONGEST_LABEL = 90
_MOST_HEADINGS = 60
_WIDE = 6


class PlainTables:
    """Reads lines in order: text lines gather until values follow, and the last of them is their label."""

    def __init__(self, text: str) -> None:
        self.rows: list[Row] = []
        self._text = text
        self._lines: list[tuple[int, str]] = []
        self._cells: Cells = []
        self._columns: list[str] = []
        self._section = ""
        self._runs_of_years: dict[int, list[str]] = {}

    def add(self, start: int, end: int, numbers: list[Number]) -> None:
        text, edge, count = self._text, end, 0
        for number in reversed(numbers):
            if number.end < edge and not _FILLER.fullmatch(text, number.end, edge):
                break
            edge, count = number.start, count + 1
        values = numbers[len(numbers) - count :]
        has_label = edge > start and not _FILLER.fullmatch(text, start, edge)
        all_years = bool(values) and all(number.is_year and number.magnitude >= 1900 for number in values)
        if count > 1 and not all_years and not has_label and values[0].is_year and not self._cells:
            edge, values, has_label = values[0].end, values[1:], True
        if self._is_text(end, values, has_label):
            self.finish_row()
            self._lines.append((start, text[start:end]))
        elif all_years:
            self.finish_row()
            self._lines += [(number.start, text[number.start : number.end]) for number in values]
        else:
            if has_label:
                self.finish_row()
                self._lines.append((start, text[start:edge]))
            self._cells += self._with_gaps(edge if has_label else start, end, values)

    def finish_row(self) -> None:
        cells, lines, self._cells = self._cells, self._lines, []
        if not any(cells):
            return
        self._lines = []
        first = max(len(lines) - 1, 0)
        while first > max(len(lines) - 3, 0) and lines[first][1].lstrip()[:1].islower():
            first -= 1
        above = [tidy(line) for _, line in lines[:first][-_MOST_HEADINGS:]]
        label = tidy(" ".join(line for _, line in lines[first:]))
        if label.isdigit() and above and above[-1].isdigit():  # values straight under the years
            above, label = [*above, label], ""
        self._read_headings(above, len(cells))
        if len(cells) < 2 and (not self._columns or len(label) > _LONGEST_LABEL):
            return  # a page number or a footnote mark
        for part, columns in self._split(cells):
            headed = tuple((cell, column) for cell, column in zip(part, columns, strict=False) if cell)
            if headed:
                start = lines[first][0] if label else headed[0][0].start
                self.rows.append(Row(start, headed[-1][0].end, label, self._section, headed))
            label = ""

    def _is_text(self, end: int, values: list[Number], has_label: bool) -> bool:
        """Whether a line that ends in these numbers is prose, or a label such as "$5,000-9,999"."""
        if len(values) == 2 and self._text[values[0].end : values[1].start] == "-":
            return True
        return has_label and (len(values) < 2 or self._text[values[-1].end : end].rstrip().endswith("."))

    def _with_gaps(self, start: int, end: int, values: list[Number]) -> Cells:
        """The values of a line, with None for each dash that holds an empty cell's place."""
        cells: Cells = []
        for number in values:
            cells += [*(None for _ in _EMPTY_CELL.finditer(self._text, start, number.start)), number]
            start = number.end
        return cells + [None] * len(_EMPTY_CELL.findall(self._text, start, end))

    def _read_headings(self, above: list[str], width: int) -> None:
        """Starts a new table if the lines above a row are a header or prose, and not just a subheading."""
        after_prose = max((at + 1 for at, line in enumerate(above) if len(line) > _LONGEST_LABEL), default=0)
        lines = above[after_prose:]
        dated = [at for at, line in enumerate(lines) if len(line) <= _LONGEST_HEADING and year_in(line)]
        named = lines[-width:]
        if len(dated) > 1:
            self._runs_of_years.setdefault(len(dated), [lines[at] for at in dated])
            self._columns = _columns(lines, dated, width)
        elif 1 < width == len(named) and all(n[:1].isupper() and len(n) <= _LONGEST_HEADING for n in named):
            self._columns = named
        elif after_prose or len(above) > 3:
            self._columns = []
        else:
            above = above[-1:]
        self._section = " ".join(above)[-300:] or self._section

    def _split(self, cells: Cells) -> Iterator[tuple[Cells, list[str]]]:
        """The cells under their headings, if it is clear which those are."""
        width, last = len(self._columns), cells[-1]
        if len(cells) == width + 1 and width > 1 and last and last.bare and last.magnitude < 1000:
            yield cells, self._columns  # the page number follows the last row
        elif width and not len(cells) % width and len(cells) <= 3 * width:
            # A subtotal with no label runs on from the row above it.
            yield from ((cells[at : at + width], self._columns) for at in range(0, len(cells), width))
        elif len(cells) >= _WIDE and len(cells) in self._runs_of_years:
            yield cells, self._runs_of_years[len(cells)]  # a row that the text layer tore from its table
        else:
            yield cells, [""] * len(cells)


def _columns(lines: list[str], dated: list[int], width: int) -> list[str]:
    """A heading for each of the first row's cells, from lines of which those at `dated` are years."""
    years = [lines[at] for at in dated]
    if width <= len(years):
        return years
    each, spare = divmod(width, len(years))
    # Each year may head the same group: "2022 2021 Amount Rate Amount Rate", or the other way up.
    for group in (lines[dated[-1] + 1 :][:width], *(lines[at : at + width] for at in range(dated[0]))):
        if not spare and len(group) == width and group == group[:each] * len(years):
            return [f"{years[at // each]} {name}" for at, name in enumerate(group)]
    in_order = lines[dated[0] :][:width]  # "2022 2021 Change"
    return in_order if len(in_order) == width and dated[-1] < dated[0] + width else []

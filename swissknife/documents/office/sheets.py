"""Sheets as people keep them: with titles, spacer rows, merged cells and one table under another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

from swissknife.documents import marks
from swissknife.documents.grids import SAMPLE_ROWS, header_rows, heads_figures, is_lone, merge, table_of
from swissknife.documents.office.formatting import Value, plain
from swissknife.documents.parts import LONGEST_HEADING
from swissknife.errors import SourceError
from swissknife.text.page import Block

MAX_CELLS = 20_000_000
_MOST_TITLES = 4  # lines further above a table are prose
UNSAVED = "[formula with no saved value]"


@dataclass
class Sheet:
    """`values` and `texts` are rectangular and start at A1. Readers give texts their formats and marks."""

    name: str
    values: list[list[Value]]
    texts: list[list[str]]
    is_hidden: bool = False
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)  # top, left, height and width

    @classmethod
    def of(cls, name: str, values: list[list[Value]]) -> "Sheet":
        width = max(map(len, values), default=0)
        check_size(name or "The table", len(values), width)
        for row in values:
            row += [None] * (width - len(row))
        shown = lru_cache(8192, typed=True)(plain)  # equal cells share one text, which is sent once
        return cls(name, values, [list(map(shown, row)) for row in values])

    def holds(self, row: int, column: int) -> bool:
        return row < len(self.texts) and column < len(self.texts[row])

    def reach(self, row: int, column: int) -> None:
        """Grows to hold this cell."""
        if not self.holds(row, column):
            width = max(column + 1, len(self.texts[0]) if self.texts else 0)
            check_size(f"The sheet {self.name}", max(row, len(self.texts)), width)
            self.values += [[] for _ in range(len(self.values), row + 1)]
            self.texts += [[] for _ in range(len(self.texts), row + 1)]
            for values, texts in zip(self.values, self.texts, strict=True):
                values += [None] * (width - len(values))
                texts += [""] * (width - len(texts))

    def comment(self, row: int, column: int, text: str) -> None:
        self.reach(row, column)
        self.texts[row][column] += marks.aside("Comment", text)


@dataclass(frozen=True)
class Region:
    """A block of a sheet. For a table, `values` has the typed value of each cell of its body."""

    block: Block
    values: Sequence[Sequence[Value]] = ()
    rows: Sequence[int] = ()  # the sheet's own number for each row of `values`
    sheet: str = ""


def check_size(name: str, height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise SourceError(f"{name} spans more than {MAX_CELLS:,} cells. Split it, or clear stray cells.")


def regions(sheet: Sheet) -> Iterator[Region]:
    """A sheet's tables and loose lines, from the top down."""
    taken = _settle(sheet)
    rows = sheet.texts
    notes: list[str] = []
    for is_table, numbers in _runs(rows):
        if is_table and (len(numbers) > 1 or sum(map(bool, rows[numbers[0]])) > 1):
            yield from _tables(sheet, numbers, notes)
            notes = []
        else:
            notes += [" ".join(dict.fromkeys(filter(None, rows[number]))) for number in numbers]
    yield from (Region(Block("paragraph", note)) for note in notes)
    yield from map(Region, taken)


def workbook_regions(sheets: list[Sheet]) -> Iterator[Region]:
    for sheet in sheets:
        found = list(regions(sheet))
        if found and sheet.name and (len(sheets) > 1 or not found[0].block.table):
            found.insert(0, Region(Block("heading", sheet.name, level=2)))
        blocks = marks.labelled([region.block for region in found], "Hidden sheet" * sheet.is_hidden)
        yield from (replace(region, block=block) for region, block in zip(found, blocks, strict=True))


def _settle(sheet: Sheet) -> list[Block]:
    """Takes the marks out of the cells, and spreads merged cells. What was taken out names its row."""
    taken: list[Block] = []
    for row, values in zip(sheet.texts, sheet.values, strict=True):
        line = f" {' '.join(filter(None, row))} "
        if line.isascii() and line.isprintable() and "  " not in line:
            continue
        for column, marked in enumerate(row):
            found: list[Block] = []
            row[column] = marks.cell(marked, found)
            if isinstance(values[column], str) or not row[column]:
                values[column] = row[column] or None
            place = " ".join(dict.fromkeys(filter(None, (row[0], row[column]))))
            taken += [replace(b, text=f"{place}: {b.text}") if b.aside and place else b for b in found]
    for top, left, height, width in sheet.merged:
        if sheet.holds(top, left):
            is_title = not left and not any(sheet.texts[top][1:])
            size = (1, 1) if is_title and width > 1 else (height, width)
            merge(sheet.texts, sheet.texts[top][left], top, left, *size)
            merge(sheet.values, sheet.values[top][left], top, left, *size)
    return list(dict.fromkeys(taken))


def _runs(rows: list[list[str]]) -> Iterator[tuple[bool, list[int]]]:
    """The rows of each table, and of the lines between tables."""
    filled = [number for number, row in enumerate(rows) if any(row)]
    left = next((c for c in range(len(rows[0]) if rows else 0) if any(rows[n][c] for n in filled)), 0)
    is_column = not any(any(rows[number][left + 1 :]) for number in filled)
    table: list[int] = []
    lines: list[int] = []
    for index, number in enumerate(filled):
        row = rows[number][left:]
        if not is_column and (is_lone(row) or (not table and row[0].endswith(":") and not any(row[2:]))):
            lines.append(number)
            continue
        if table:
            top, last = rows[table[0]][left:], rows[table[-1]][left:]
            is_apart = table[-1] != number - 1
            is_wider = len(table) < SAMPLE_ROWS and not any(last[2:]) and not any(top[2:]) and all(row[:3])
            if is_apart or (row[0] and row[0] == top[0] and len(table) > 1) or (is_wider and row[2:]):
                below = [rows[n][left:] for n in filled[index + 1 : index + SAMPLE_ROWS]]
                if _starts_table(row, below, [rows[n][left:] for n in table[-SAMPLE_ROWS:]], is_apart):
                    is_title = bool(lines) and lines[0] + len(lines) == number
                    yield True, table if is_title else _with_last_rows(table, lines)
                    table = []
        if table:
            table += lines  # headings within the table
        else:
            yield False, lines
        table.append(number)
        lines = []
    if table:
        yield True, _with_last_rows(table, lines)
    yield False, lines


def _with_last_rows(table: list[int], lines: list[int]) -> list[int]:
    """A row with nothing but its name is still a row. This takes such rows out of `lines`."""
    count = sum(number == table[-1] + place for place, number in enumerate(lines, 1))
    table, lines[:] = table + lines[:count], lines[count:]
    return table


def _starts_table(row: list[str], below: list[list[str]], above: list[list[str]], is_apart: bool) -> bool:
    if not below or not header_rows([row, *below[:5]]):
        return False
    if heads_figures(row, below[:3]) or heads_figures(row, above[1:]):
        return True
    used = [any(column) for column in zip(*above, strict=True)]
    return is_apart and used != [any(column) for column in zip(row, *below[:3], strict=True)]


def _tables(sheet: Sheet, numbers: list[int], notes: list[str]) -> Iterator[Region]:
    rows = [sheet.texts[number] for number in numbers]
    used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)]
    shown = [column for column in used if column not in sheet.hidden_columns]
    hidden = [column for column in used if column in sheet.hidden_columns]
    prose = [number for number, note in enumerate(notes, 1) if len(note) > LONGEST_HEADING]
    first_title = max(0, len(notes) - _MOST_TITLES, *prose)
    yield from (Region(Block("paragraph", note)) for note in notes[:first_title])
    titles = [sheet.name, *notes[first_title:]]
    groups = [(columns, "") for columns in _side_by_side(shown, used, rows)]
    for columns, aside in groups + [(shown[:1] + hidden, "Hidden columns")] * bool(hidden):
        texts, values, own = rows, [sheet.values[number] for number in numbers], numbers
        if len(columns) < len(rows[0]):
            kept = [n for n, row in enumerate(rows) if any(row[column] for column in columns)]
            texts = [[texts[n][column] for column in columns] for n in kept]
            values = [[values[n][column] for column in columns] for n in kept]
            own = [numbers[n] for n in kept]
        table = table_of(texts, above=list(filter(None, titles)))
        top = len(values) - len(table.body)
        yield Region(
            Block("table", table=table, aside=aside), values[top:], [n + 1 for n in own[top:]], sheet.name
        )


def _side_by_side(shown: list[int], used: list[int], rows: list[list[str]]) -> list[list[int]]:
    """An empty column divides tables if each has several columns, of which the first names its rows."""
    groups: list[list[int]] = []
    for _, run in groupby(enumerate(used), lambda pair: pair[1] - pair[0]):
        columns = [column for _, column in run if column in shown]
        names = [row[columns[0]] for row in rows[1:SAMPLE_ROWS] if columns and row[columns[0]]]
        has_names = len(columns) > 1 and names and all(name[0].isalpha() for name in names)
        if groups and not (has_names and len(groups[-1]) > 1):
            groups[-1] += columns
        elif columns:
            groups.append(columns)
    return groups

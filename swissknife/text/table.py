"""A table as a value: a grid whose cells know their headers, unit and place on the page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

Rect = tuple[float, float, float, float]  # left, top, right and bottom, in points from the page's top left


@dataclass(frozen=True)
class Cell:
    text: str
    row: int
    column: int
    row_header: str
    column_header: str
    section: str  # the heading within the table that its row stands under, such as "Current assets"
    unit: str
    box: Rect | None


@dataclass(frozen=True)
class Table:
    """`rows` is rectangular plain text, in which a merged cell is repeated in each place that it spans."""

    rows: tuple[tuple[str, ...], ...]
    header_rows: int = 1  # 0 for a table with no header
    title: str = ""  # its caption, or its sheet's name
    unit: str = ""  # as printed for the whole table, such as "(Dollars in millions)"
    boxes: tuple[tuple[Rect | None, ...], ...] = ()  # shaped like `rows`, where the page has places

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], header_rows: int = 1, title: str = "", unit: str = "") -> Self:
        """From ragged rows whose cells may hold line breaks."""
        tidy = [tuple(" ".join(cell.split()) for cell in row) for row in rows]
        width = max(map(len, tidy), default=0)
        return cls(tuple(row + ("",) * (width - len(row)) for row in tidy), header_rows, title, unit)

    @property
    def body(self) -> tuple[tuple[str, ...], ...]:
        return self.rows[self.header_rows :]

    @cached_property
    def column_headers(self) -> tuple[str, ...]:
        """Each column's headings from the top down, such as "2024 Revenue"."""
        columns = zip(*self.rows, strict=True)
        return tuple(" ".join(dict.fromkeys(filter(None, c[: self.header_rows]))) for c in columns)

    def cells(self) -> Iterator[Cell]:
        """The filled cells under the header, row by row. A row's header is its words before its figures."""
        section = ""
        for number, row in enumerate(self.body, self.header_rows):
            if len(row) > 1 and row[0] and set(row[1:]) <= {"", row[0]}:
                section = row[0]
            first_figure = next((n for n, text in enumerate(row) if n and _is_figure(text)), 1)
            for column, text in enumerate(row):
                if text:
                    label = " ".join(dict.fromkeys(filter(None, row[: min(column, first_figure)])))
                    box = self.boxes[number][column] if self.boxes else None
                    header = self.column_headers[column]
                    yield Cell(text, number, column, label, header, section, self.unit, box)

    def markdown(self, padding: str = "") -> str:
        """The grid alone. Markdown has one header row, so several are joined and none is an empty one."""
        edge = f"{padding}|{padding}"
        rows = (
            [cell.replace("|", "\\|") for cell in row] if "|" in "".join(row) else row
            for row in (self.column_headers, *self.body)
        )
        header, *body = (f"|{padding}{edge.join(row)}{padding}|" for row in rows)
        return "\n".join([header, "|" + "---|" * len(self.column_headers), *body])


def _is_figure(text: str) -> bool:
    return sum(map(str.isdecimal, text)) > sum(map(str.isalpha, text))

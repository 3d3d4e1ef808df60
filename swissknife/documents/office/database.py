"""A workbook's tables in SQLite, typed, and without the total rows that a sum would count twice."""

import math
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import compress

from swissknife.documents.document import SheetColumn, SheetTable
from swissknife.documents.grids import SAMPLE_ROWS
from swissknife.documents.office.columns import Column, typed_column
from swissknife.documents.office.formatting import plain
from swissknife.documents.office.sheets import Region
from swissknife.text.numbers import decimal_marks
from swissknife.text.table import Table

MAX_COLUMNS = 1999  # SQLite's own limit, less the row's number
_SAMPLE_ROWS = 3
_NAMED = 3
_TOTAL_WORDS = (
    "(?:grand |sub-? ?|sous-)?tota(?:ls?|le|al)|sum(?:m[ea])?|(?:ins)?gesamt(?:summe|ergebnis)?|zwischensumme"
    "|итого|всего|[合总總小][计計]"
)
_TOTAL = re.compile(rf"^\W*(?:{_TOTAL_WORDS})(?![a-z])|(?<![a-z])(?:{_TOTAL_WORDS})\W*$", re.IGNORECASE)
_ONLY_TOTAL = re.compile(rf"\W*(?:{_TOTAL_WORDS})\W*", re.IGNORECASE)


def store(regions: Iterable[Region]) -> tuple[list[SheetTable], bytes]:
    """What describes each table, and a database that holds them as t0, t1... under their rows' numbers."""
    tables: list[SheetTable] = []
    with closing(sqlite3.connect(":memory:")) as database:
        for region in regions:
            table = region.block.table
            if table and table.body and len(table.rows[0]) <= MAX_COLUMNS:
                tables.append(_add(database, f"t{len(tables)}", region, table))
        database.commit()
        return tables, database.serialize() if tables else b""


def _add(database: sqlite3.Connection, name: str, region: Region, table: Table) -> SheetTable:
    texts = list(zip(*table.body, strict=True))
    step = len(table.body) // (10 * SAMPLE_ROWS) + 1
    marks = decimal_marks("\n".join(" | ".join(row) for row in table.body[::step]), "")
    columns = [
        typed_column(*pair, marks) for pair in zip(zip(*region.values, strict=True), texts, strict=True)
    ]
    totals = set(_totals(columns, texts))
    is_data = [place not in totals for place in range(len(table.body))]
    declared = (f"c{n} {'REAL' if each.kind == 'number' else 'TEXT'}" for n, each in enumerate(columns))
    database.execute(f"CREATE TABLE {name} (row INTEGER PRIMARY KEY, {', '.join(declared)})")
    rows = compress(zip(region.rows, *(column.values for column in columns), strict=True), is_data)
    database.executemany(f"INSERT INTO {name} VALUES (?{', ?' * len(columns)})", rows)
    described = [
        SheetColumn(header, column.kind, column.unit, _doubt(column, shown, region.rows, totals))
        for header, column, shown in zip(_names(table), columns, texts, strict=True)
    ]
    first_rows = database.execute(f"SELECT * FROM {name} LIMIT {_SAMPLE_ROWS}")
    return SheetTable(
        sheet=region.sheet,
        about=" ".join(filter(None, [table.title, table.unit])),
        aside=region.block.aside,
        columns=described,
        rows=(region.rows[0], region.rows[-1]),
        count=sum(is_data),
        totals=sorted(region.rows[place] for place in totals),
        sample=[list(map(plain, row[1:])) for row in first_rows],
    )


def _names(table: Table) -> list[str]:
    """SQL needs a name for each column, and tells no two apart by case."""
    names: dict[str, str] = {}
    for number, header in enumerate(table.column_headers, 1):
        name = header or f"column_{number}"
        while name.casefold() in names:
            name += f"_{number}"
        names[name.casefold()] = name
    return list(names.values())


def _doubt(column: Column, texts: Sequence[str], rows: Sequence[int], totals: set[int]) -> str:
    unread = [place for place in column.unread if place not in totals]
    named = ", ".join(f'"{texts[place][:30]}" in row {rows[place]}' for place in unread[:_NAMED])
    cells = "1 cell is" if len(unread) == 1 else f"{len(unread):,} cells are"
    left_out = f"{cells} not a {column.kind}, and left out ({named})" if unread else ""
    return "; ".join(filter(None, [left_out, column.doubt]))


def _totals(columns: list[Column], texts: list[tuple[str, ...]]) -> Iterator[int]:
    """Rows that are called just "Total", and those that add up others: "North total", or an unnamed last."""
    labels: dict[int, str] = {}
    for column, shown in zip(columns, texts, strict=True):
        words = set(shown) if column.kind == "text" else {shown[place] for place in column.unread}
        if named := set(filter(_TOTAL.search, words)):
            labels |= {place: text for place, text in enumerate(shown) if text in named}
    last, naming = len(texts[0]) - 1, [t for c, t in zip(columns, texts, strict=True) if c.kind != "number"]
    if last > 1 and not texts[0][last] and not any(shown[last] for shown in naming):
        labels.setdefault(last, "")
    if not labels or len(labels) > len(texts[0]) / 2:  # "Total" is then one of the things that rows are about
        return
    sums = [_running_sums(column, labels) for column in columns if column.kind == "number"]
    edges = [-1, *sorted(labels), last + 1]
    for before, place, after in zip(edges, edges[1:], edges[2:], strict=False):
        spans = [(before + 1, place), (place + 1, after), (0, place), (0, last + 1)]
        own = (column.values[place] for column in columns if column.kind == "number")
        adds_up = any(
            value and math.isclose(float(value), running[end] - running[start], rel_tol=1e-4)
            for value, running in zip(own, sums, strict=True)
            for start, end in spans
        )
        if adds_up or _ONLY_TOTAL.fullmatch(labels[place]):
            yield place


def _running_sums(column: Column, skipped: dict[int, str]) -> list[float]:
    sums = [0.0]
    for place, value in enumerate(column.values):
        sums.append(sums[-1] + (0 if place in skipped else float(value or 0)))
    return sums

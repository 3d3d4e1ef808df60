"""One read-only SELECT over the tables of a library's spreadsheets."""

import re
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass

from swissknife.documents.document import Document, SheetTable
from swissknife.errors import UsageError
from swissknife.library import workers

MAX_SECONDS = 20
MAX_ROWS = 200
MAX_LENGTH = 4000
_MAX_VALUE_BYTES = 100_000
_MAX_MEMORY_BYTES = 2**30
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]"""
_TOKEN = re.compile(rf"{QUOTED}|--[^\n]*|/\*.*?\*/|/", re.S)
_FILTER = re.compile(r"\bFROM\b.*?(?=\b(?:GROUP|ORDER) BY\b|\bLIMIT\b|;|$)", re.I | re.S)


@dataclass(frozen=True)
class Named:
    name: str
    source: str
    table: SheetTable
    database: bytes
    number: int  # its place in `database`


@dataclass(frozen=True)
class Selection:
    columns: list[str]
    rows: list[list[float | str | None]]
    read: dict[str, set[str]]  # the columns that it read, by table
    matched: int | None  # the rows that pass its WHERE, if it is a plain query of one table


def name_tables(documents: Iterable[tuple[str, Document]]) -> dict[str, Named]:
    """After the source, and its sheet if it has several. Further tables of a sheet end in _2, _3..."""
    named: dict[str, Named] = {}
    for source, document in documents:
        has_several = len({table.sheet for table in document.tables}) > 1
        seen: Counter[str] = Counter()
        for number, table in enumerate(document.tables):
            name = base = re.sub(r"\W+", "_", f"{source} {table.sheet * has_several}".lower()).strip("_")
            while name in named:
                seen[base] += 1
                name = f"{base}_{seen[base] + 1}"
            named[name] = Named(name, source, table, document.database, number)
    return named


def select(sql: str, tables: dict[str, Named]) -> Selection:
    if len(sql) > MAX_LENGTH:
        raise UsageError(f"A query has at most {MAX_LENGTH:,} characters. Ask it in parts.")
    mentioned = [named for name, named in tables.items() if name in sql.lower()]
    return workers.run("The query", _select, sql, mentioned, MAX_SECONDS)


def _select(sql: str, tables: list[Named], seconds: float) -> Selection:
    read: dict[str, set[str]] = {}
    names, deadline = {named.name for named in tables}, time.process_time() + seconds

    def authorise(action: int, table: str | None, name: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ and table and table.lower() in names:
            read.setdefault(table.lower(), set()).add(name or "")
        return sqlite3.SQLITE_OK if action in _READING and name != "load_extension" else sqlite3.SQLITE_DENY

    with closing(_open(tables)) as database:
        database.set_authorizer(authorise)
        database.set_progress_handler(lambda: time.process_time() > deadline, 10_000)
        try:
            cursor = database.execute(strict := _TOKEN.sub(_strictly, sql))
            rows = cursor.fetchmany(MAX_ROWS + 1)
        except (sqlite3.Error, MemoryError, ValueError) as error:
            raise UsageError(_explain(error)) from None
        if not read:
            raise UsageError("The query reads no table, so its result would have no source.")
        if len(rows) > MAX_ROWS:
            raise UsageError(f"The query gives over {MAX_ROWS} rows. Group them, or add a LIMIT.")
        columns = [about[0].replace("`", "").replace("*1.0/", "/") for about in cursor.description]
        return Selection(columns, [list(map(_tidy, row)) for row in rows], read, _matched(database, strict))


def _open(tables: list[Named]) -> sqlite3.Connection:
    """In memory throughout, so that no query can reach a file."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute("PRAGMA temp_store = MEMORY")
    database.execute(f"PRAGMA hard_heap_limit = {_MAX_MEMORY_BYTES}")
    database.execute("ATTACH ':memory:' AS stored")
    for named in tables:
        database.deserialize(named.database, name="stored")
        columns = ", ".join(f"c{n} AS {_quote(each.name)}" for n, each in enumerate(named.table.columns))
        database.execute(f"CREATE TABLE {_quote(named.name)} AS SELECT {columns} FROM stored.t{named.number}")
    database.execute("DETACH stored")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
    return database


def _quote(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def _strictly(token: re.Match[str]) -> str:
    """SQLite would take a misspelt "column" for text and add it up as 0, and would make 0 of 1/2."""
    text = token[0]
    if text[0] == '"':
        return _quote(text[1:-1].replace('""', '"'))
    return "*1.0/" if text == "/" else " " if text[0] in "-/" else text


def _matched(database: sqlite3.Connection, sql: str) -> int | None:
    is_plain = len(re.findall(r"\b(?:SELECT|JOIN)\b", sql, re.I)) == 1
    with suppress(sqlite3.Error):
        if is_plain and (rows := _FILTER.search(sql)):
            return int(database.execute(f"SELECT count(*) {rows[0]}").fetchone()[0])
    return None


def _tidy(value: object) -> float | str | None:
    """Without the noise that adding binary fractions leaves in the last digits."""
    if isinstance(value, float) and abs(value) != float("inf"):
        return int(value) if value.is_integer() else float(f"{value:.13g}")
    return value if isinstance(value, int | str) else None


def _explain(error: Exception) -> str:
    if "interrupted" in str(error) or isinstance(error, MemoryError):
        return f"The query needs over {MAX_SECONDS} seconds or 1 GB. Filter the rows, or join on fewer."
    if "authoriz" in str(error):
        return "Only one SELECT can be run: the tables are read-only."
    return f"The query failed: {str(error).rstrip('.')}."

"""A query's result as something that can be cited."""

import re
from collections.abc import Mapping

from swissknife.errors import UsageError
from swissknife.library.sql import QUOTED, Named, Selection
from swissknife.report.ledger.entries import Covered, Query
from swissknife.report.ledger.formula import FACTORS

_LITERAL = r"(?:'[^']*'|-?[\d.]+)"
# What a query compares with chooses rows, and cannot become a result.
_COMPARED = re.compile(
    rf"(?:[<>=]|\b(?:LIKE|GLOB|WHEN|LIMIT|OFFSET))\s*(?:\w+\()?{_LITERAL}"
    rf"|\bBETWEEN\s*{_LITERAL}\s*AND\s*{_LITERAL}|\bIN\s*\((?:\s*{_LITERAL}\s*,?)+\)",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")


def refuse_made_up_numbers(sql: str, tables: Mapping[str, Named]) -> None:
    """Or `SELECT 4060 FROM sales` would give any number a source."""
    names = {column.name.lower() for named in tables.values() for column in named.table.columns} | set(tables)
    compared = set(_DIGITS.findall(" ".join(_COMPARED.findall(sql))))

    def unexplained(quoted: re.Match[str]) -> str:
        is_label = quoted[0][1:-1].lower() in names or set(_DIGITS.findall(quoted[0])) <= compared
        return "" if is_label else quoted[0]

    for digits in _DIGITS.findall(re.sub(QUOTED, unexplained, _COMPARED.sub("", sql))):
        if float(digits.replace(",", "")) not in (0, *FACTORS):
            raise UsageError(
                f"{digits} in the query has no source. Select from the tables, and combine the result "
                "with other cited numbers in calculate."
            )


def as_entry(sql: str, selection: Selection, tables: Mapping[str, Named]) -> Query:
    covered, doubts, about = [], [], []
    for name, read in selection.read.items():
        table = tables[name].table
        matched = selection.matched if len(selection.read) == 1 else None
        covered.append(Covered(tables[name].source, table.sheet, table.rows, table.count, matched))
        used = [column for column in table.columns if column.name in read]
        about += [table.about, *(f"{c.name} ({c.unit})" if c.unit else c.name for c in used)]
        doubts += [f"{column.name}: {column.doubt}." for column in used if column.doubt]
        if table.totals:
            listed = ", ".join(map(str, table.totals[:8])) + "…" * (len(table.totals) > 8)
            doubts.append(f"Left out as totals of other rows: row {listed}.")
        doubts += [f"{table.aside}."] if table.aside else []
    conditions = (found.strip("<>= ").replace("'", "").strip("%") for found in _COMPARED.findall(sql))
    words = "; ".join(dict.fromkeys(filter(None, [*about, *conditions])))
    sql = " ".join(sql.split())
    return Query("", sql, selection.columns, selection.rows, words, tuple(covered), tuple(doubts))

"""Spreadsheets as people keep them: the header is found under its title, and spacer rows go."""

import re
from itertools import groupby

_CELL_EDGE = re.compile(r"(?<!\\)\|")
_SEPARATOR_HINT = re.compile(r"sep=.{0,2}")  # Excel's first line in a CSV file
_MOST_TITLE_ROWS = 20


def tidy_tables(markdown: str) -> str:
    blocks = []
    for is_table, group in groupby(markdown.split("\n"), lambda line: line.startswith("|")):
        lines = list(group)
        is_table = is_table and len(lines) > 1 and lines[1].startswith("| ---")
        blocks.append(_tidy([lines[0], *lines[2:]]) if is_table else "\n".join(lines))
    return "\n".join(blocks)


def _tidy(lines: list[str]) -> str:
    rows = [[cell.strip() for cell in _CELL_EDGE.split(line)[1:-1]] for line in lines]
    rows = [row for row in rows if any(row) and not _SEPARATOR_HINT.fullmatch(row[0])]
    if not rows:
        return ""
    filled = [sum(map(bool, row)) for row in rows[:_MOST_TITLE_ROWS]]
    # A header may leave its corner cell empty; a title or a "Date: ..." line fills far less.
    enough = max(filled) if max(filled) < 3 else max(2, max(filled) * 0.6)
    start = next((n for n, count in enumerate(filled) if count >= enough and not _is_note(rows, n)), 0)
    titles = [" ".join(filter(None, row)) for row in rows[:start]]
    table = [
        f"| {' | '.join(row)} |" for row in [rows[start], ["---"] * len(rows[start]), *rows[start + 1 :]]
    ]
    return "\n\n".join([*titles, "\n".join(table)])


def _is_note(rows: list[list[str]], number: int) -> bool:
    """A name and its value in the first two cells, above a wider table."""
    return not any(rows[number][2:]) and any(
        all(row[:3]) and row[2:] for row in rows[number:_MOST_TITLE_ROWS]
    )

"""Any string as a page: Markdown, what `Page.markdown` wrote, or plain text with tables laid out in it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from swissknife.text.dates import year_in
from swissknife.text.markup import read_markdown
from swissknife.text.page import Page

_FIGURE = r"(?:[-−(△▲]?[$€£¥]? ?[-−(]?\d[\d.,]*(?:\)? ?%\)?|\))?[-*]?|[—–-]|n/a)"
_FIGURES_AT_END = re.compile(rf"(?:(?:^| +){_FIGURE}(?<![.,])){{1,30}}$")
_RULE = re.compile(r"[ |:+]*+[-=][ |:+=-]*+")
_SEPARATOR = re.compile(r"(?<!\\)\||\t")
_LONE_CURRENCY = re.compile(r"(?<!\s)\s++([$€£¥])\s{0,3}\n(?=[\d(])")
_NOTICE = re.compile(r"\[[A-Z][^\[\]\n]*\]")
_LONGEST_ROW = 300
_LONGEST_HEADING = 30


def read_text(text: str) -> Page:
    lines = []
    for is_grid, group in groupby(text.splitlines(), lambda line: bool(_SEPARATOR.search(line.strip()))):
        run = list(group)
        if is_grid and len(run) > 1:
            lines += _as_markdown(_separated(run))
        else:
            lines += _with_aligned_tables(run)
    blocks = read_markdown("\n".join(lines)).blocks
    return Page(tuple(replace(b, kind="notice") if _NOTICE.fullmatch(b.text) else b for b in blocks))


def _separated(lines: list[str]) -> list[list[str]]:
    bare = [re.sub(r"^ *\||(?<!\\)\| *$", "", line) for line in lines if not _RULE.fullmatch(line)]
    rows = [_SEPARATOR.split(line) for line in bare]
    if len(set(map(len, rows))) < 2 or len(bare) < len(lines):
        return rows
    # Ragged rows have lost their merged cells, so only the order of the filled ones can be trusted.
    filled = [[row[0], *(cell for cell in row[1:] if cell.strip(" $€£%)\u200b"))] for row in rows]
    return _aligned([[""] * all(map(year_in, row)) + row for row in filled])


def _as_markdown(rows: list[list[str]]) -> list[str]:
    width = max(map(len, rows), default=0)
    lines = ["|" + "|".join(row + [""] * (width - len(row))) + "|" for row in rows]
    return ["", *lines[:1], "|---" * width, *lines[1:], ""]


def _with_aligned_tables(lines: list[str]) -> Iterator[str]:
    """Rows that end in figures make a table, along with a subheading or two between them."""
    rows = _rows(lines)
    position, headers = (
        0,
        {len(cells): cells for cells, _ in rows if cells[4:] and all(map(_is_year, cells[1:]))},
    )
    while position < len(rows):
        end = position
        while len(rows[position][0]) > 1 and (more := _next_row(rows, end)):
            end = more
        table = [[""] * all(map(_is_year, cells)) + cells for cells, _ in rows[position:end]]
        if sum(len(cells) > 1 for cells in table) > 1:
            above = [text for _, text in rows[max(position - len(table[0]), 0) : position]]
            torn_off = headers.get(len(table[0]))  # a text layer may put a wide table's rows far apart
            header = [torn_off] if torn_off and torn_off != table[0] else _header(above, table[0])
            yield from _as_markdown(_aligned([*header, *table]))
        else:
            end = position + 1
            yield rows[position][1]
        position = end


def _rows(lines: list[str]) -> list[tuple[list[str], str]]:
    """The cells and text of each line. Figures on lines of their own, as PDFs give them, join the last."""
    rows: list[tuple[list[str], str]] = []
    for line in _LONE_CURRENCY.sub(r"\n\1", "\n".join(lines)).split("\n"):
        bare = line.replace("\xa0", " ").strip()
        figures = _FIGURES_AT_END.search(bare) if len(bare) < _LONGEST_ROW else None
        label = bare[: figures.start()] if figures else bare
        cells = re.findall(_FIGURE, figures[0]) if figures else []
        ends_years = rows and cells and not _is_year(cells[0]) and sum(map(_is_year, rows[-1][0][-3:])) == 3
        if (
            rows
            and rows[-1][0][0]
            and line
            and not ends_years
            and not label.strip("$€£¥%")
            and len(cells) < 2
        ):
            rows[-1] = (rows[-1][0] + cells, f"{rows[-1][1]}\n{bare}".strip())
        elif rows and len(rows[-1][0]) == 1 and rows[-1][1] and bare[:1].islower() and not cells:
            rows[-1] = (
                [f"{rows[-1][0][0]} {bare}"[-_LONGEST_ROW:]],
                f"{rows[-1][1]}\n{line}",
            )  # a long label
        elif len(cells) > 1 or (cells and figures and figures[0].startswith("  ")):
            has_label = label or (len(cells) > 2 and not all(map(_is_year, cells)))
            rows.append(
                ([*filter(None, re.split(" {2,}", label)), *cells] if has_label else ["", *cells], line)
            )
        else:
            rows.append(([bare], line))
    return rows


def _next_row(rows: list[tuple[list[str], str]], start: int) -> int:
    """The position after the next row of a table, or 0 where the table has ended."""
    for position, (cells, text) in enumerate(rows[start : start + 3], start):
        if len(cells) > 1:
            return position + 1
        if not text or len(text) > _LONGEST_ROW // 2 or text.endswith("."):
            break
    return 0


def _header(above: list[str], first: list[str]) -> list[list[str]]:
    """The row to put over `first`, unless that is a row of years."""
    if all(map(_is_year, first[1:])):
        return []
    last = "".join(above[-1:]).strip()
    for names in (re.split(" {2,}", last), last.split(), above):
        is_short = all(name[:1].isupper() and len(name) <= _LONGEST_HEADING for name in names)
        if is_short and len(names) > 1 and len(first) - len(names) in (0, "  " in last):
            return [[""] * (len(first) - len(names)) + names]
    return [[""] * len(first)]


def _aligned(rows: list[list[str]]) -> list[list[str]]:
    """A row that does not fit the header goes beside it, under no heading. A page number may follow one."""
    aligned, width = [], len(rows[0])
    for row in rows:
        width = len(row) if row[1:] and all(map(year_in, row[1:])) else width
        aligned.append(row if len(row) - width in (0, 1) else [row[0], *[""] * (width - 1), *row[1:]])
    return aligned


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d\*?", text))

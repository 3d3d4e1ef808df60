"""Cutting a page into passages that make sense alone. Only white space is ever changed."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, pairwise

LONGEST = 1000
GAP = "\n…\n"  # between a table's header and rows from further down

_LONGEST_HEADER = 280
_LONGEST_CELL = 40
_MOST_LINES_BETWEEN_ROWS = 5

_CELL = re.compile(r"\W*(?:\d[\d\W]*)?(?:n/?[am])?", re.IGNORECASE)
_VALUE = re.compile(r"[\d—–]")
_AMOUNT = re.compile(r"(?!\(?(?:19|20)\d\d\W*$)\W*\d[\d.,]*[)%]*")
_YEAR_COLUMNS = re.compile(r"\b(?:19|20)\d\d (?:19|20)\d\d$")
_SENTENCE_END = re.compile(r"[.!?؟。！？][\"”’)]?$")
_CONTENTS_ENTRY = re.compile(r"[^\d\s$] ?(?<=[ .])(\d{1,3})$", re.MULTILINE)
# Each matches up to the last place of its kind. The best kind comes first.
_BOUNDARIES = [
    re.compile(f".*(?:{boundary})", re.DOTALL)
    for boundary in (
        r"\n\n",
        r"(?:[.!?؟。！？|%”]|\d\)?)\n(?![a-z])",
        r"[.!?؟] (?![a-z\d])|[。！？]",
        r"\n",
        r"\s",
    )
]


@dataclass(frozen=True)
class Excerpt:
    body: str
    header: str = ""  # the lines above the table that the body starts in

    @property
    def text(self) -> str:
        return f"{self.header}{GAP}{self.body}" if self.header else self.body


def cut(page: str, is_markdown: bool) -> list[Excerpt]:
    lines = page.splitlines() if is_markdown else _rejoin_cells(page)
    text = "\n".join(lines)
    line_ends = list(accumulate(len(line) + 1 for line in lines))
    headers = _table_headers(lines)
    excerpts = []
    start = 0
    while start < len(text):
        header = headers[bisect_right(line_ends, start)]
        end = _end_of_passage(text, start, LONGEST - len(Excerpt("", header).text))
        if body := text[start:end].strip():
            excerpts.append(Excerpt(body, header))
        start = end
    return excerpts


def lists_contents(excerpts: list[Excerpt]) -> bool:
    """Whether many of a page's lines end in page numbers that go up."""
    text = "\n".join(excerpt.body for excerpt in excerpts)
    numbers = [int(number) for number in _CONTENTS_ENTRY.findall(text)]
    rising = sum(a <= b for a, b in pairwise(numbers))
    return rising >= max(5, 0.85 * (len(numbers) - 1), 0.3 * text.count("\n"))


def _rejoin_cells(page: str) -> list[str]:
    """A PDF's plain text has each table cell on a line of its own: put numbers back beside their label."""
    rows: list[list[str]] = []
    for line in filter(None, map(str.strip, page.splitlines())):
        if rows and len(line) < _LONGEST_CELL and _CELL.fullmatch(line):
            rows[-1].append(line)
        else:
            rows.append([line])
    # Where each row's values stand: a currency sign or a percent sign can have a line to itself.
    starts = [[at for at in range(1, len(row)) if _VALUE.search(row[at])] for row in rows]
    widths = [0, *map(len, starts), 0]
    lines = []
    for row, values, above, below in zip(rows, starts, widths, widths[2:], strict=False):
        # A subtotal with no label, or a row whose label is a number, would run on from the row above.
        cut = len(row)
        if above > 1 and above == below and len(values) in (2 * above, 2 * above + 1):
            cut = values[above] - (row[values[above] - 1] in "$€£")
        lines += [" ".join(" ".join(part).split()) for part in (row[:cut], row[cut:]) if part]
    return lines


def _is_row(line: str) -> bool:
    if line.startswith("|"):
        return True
    last = [word for word in line[-2 * _LONGEST_CELL :].split() if word not in "$€£%)"][-2:]
    return len(last) == 2 and all(word in "—–-" or _AMOUNT.fullmatch(word) for word in last)


def _table_headers(lines: list[str]) -> list[str]:
    """For each line inside a table, the heading and column names at the top of that table."""
    headers = [""] * len(lines)
    header, previous = "", -1
    for at in (n for n, line in enumerate(lines) if _is_row(line)):
        between = lines[previous + 1 : at]
        if previous >= 0 and not _starts_table(between, lines[at]):
            headers[previous + 1 : at + 1] = [header] * (at - previous)
        elif lines[at].startswith("|"):
            header = _header([*between, lines[at][:_LONGEST_HEADER]])
        else:
            header = headers[at] = _header(between)
        previous = at
    return headers


def _starts_table(between: list[str], row: str) -> bool:
    if row.startswith("|"):
        return bool(between)
    return len(between) > _MOST_LINES_BETWEEN_ROWS or any(
        _SENTENCE_END.search(line) or _YEAR_COLUMNS.search(line) for line in between
    )


def _header(above: list[str]) -> str:
    """The last lines that fit, back to the end of the paragraph before them."""
    kept: list[str] = []
    for line in reversed(above):
        ends_paragraph = len(line) > _LONGEST_CELL and _SENTENCE_END.search(line)
        if ends_paragraph or len("\n".join([line, *kept])) > _LONGEST_HEADER:
            break
        kept.insert(0, line)
    return "\n".join(kept).strip()


def _end_of_passage(text: str, start: int, room: int) -> int:
    if len(text) - start <= room:
        return len(text)
    ends = (boundary.match(text, start + room // 2, start + room) for boundary in _BOUNDARIES)
    return next((end.end() for end in ends if end), start + room)

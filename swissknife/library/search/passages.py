"""Cutting a page into passages that make sense alone. Only white space is ever changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST = 1000
_LONGEST_HEADER = 280
_BODY = LONGEST - _LONGEST_HEADER
_PROSE_LINE = 100
_GAP = "\n…\n"

_CELL = re.compile(r"[^\w]*(?:\d[\d\W]*)?(?:n/?[am])?", re.IGNORECASE)
_AMOUNT = re.compile(r"(?!\(?(?:19|20)\d\d\W*$)[^\w]*\d[\d.,]*[)%]*")
_SENTENCE_END = re.compile(r"(?:[.!?؟][\"”’)]?|[。！？])$")
_PIECE = re.compile(
    rf".{{1,{_BODY}}}$|.{{{_BODY // 3},{_BODY - 1}}}(?:[.!?؟] |[。！？])|.{{{_BODY // 3},{_BODY - 1}}} |.{{1,{_BODY}}}"
)


@dataclass(frozen=True)
class Excerpt:
    body: str
    header: str = ""  # the lines above the table that the body starts in

    @property
    def text(self) -> str:
        return f"{self.header}{_GAP}{self.body}" if self.header else self.body


def cut(page: str) -> list[Excerpt]:
    lines = list(_lines(page))
    headers = _table_headers(lines)
    excerpts = []
    start = 0
    while start < len(lines):
        header = headers[start]
        end = _end_of_passage(lines, start, LONGEST - len(header))
        excerpts.append(Excerpt("\n".join(lines[start:end]), header))
        start = end
    return excerpts


def _lines(page: str) -> Iterator[str]:
    """Plain text has each table cell on a line of its own: put the numbers back beside their label."""
    rows: list[list[str]] = []
    for line in page.splitlines():
        if words := line.split():
            if rows and "|" not in line and len(line) < 40 and _CELL.fullmatch(line.strip()):
                rows[-1] += words
            else:
                rows.append(words)
    for row in rows:
        yield from (piece.strip() for piece in _PIECE.findall(" ".join(row)))


def _is_row(line: str) -> bool:
    if line.startswith("|"):
        return True
    last = [word for word in line.split()[-6:] if word not in "$€£%)"][-2:]
    return len(last) == 2 and all(word in "—–-" or _AMOUNT.fullmatch(word) for word in last)


def _table_headers(lines: list[str]) -> list[str]:
    """For each line inside a table, the heading and column names above that table's first row."""
    headers = [""] * len(lines)
    header, previous = "", -1
    for at in (n for n, line in enumerate(lines) if _is_row(line)):
        between = lines[previous + 1 : at]
        if previous < 0 or _starts_table(between, lines[at]):
            header = _header(between, lines[at])
        else:
            headers[previous + 1 : at + 1] = [header] * (at - previous)
        previous = at
    return headers


def _starts_table(between: list[str], row: str) -> bool:
    if row.startswith("|"):
        return bool(between)
    return len(between) > 5 or any(
        _SENTENCE_END.search(line) or re.search(r"\b(?:19|20)\d\d (?:19|20)\d\d$", line) for line in between
    )


def _header(above: list[str], first_row: str) -> str:
    kept = [first_row] if first_row.startswith("|") else []
    for line in reversed(above):
        if sum(len(part) + 1 for part in [line, *kept]) > _LONGEST_HEADER - len(_GAP):
            break
        kept.insert(0, line)
    return "\n".join(kept)[: _LONGEST_HEADER - len(_GAP)]


def _end_of_passage(lines: list[str], start: int, room: int) -> int:
    """As many lines as fit, ending with a sentence or a table row if one ends in the second half."""
    size, boundary = 0, None
    for at in range(start, len(lines)):
        size += len(lines[at]) + 1
        if size > room - len(_GAP) and at > start:
            return boundary or at
        if size > room / 2 and (_SENTENCE_END.search(lines[at]) or _is_row(lines[at])):
            boundary = at + 1
    return len(lines)

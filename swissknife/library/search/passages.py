"""Cutting a page into passages that make sense alone. Only white space is ever changed."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile

from swissknife.text.sentences import split_sentences

LONGEST = 1000
GAP = "\n…\n"  # between a table's header and rows from further down

_LONGEST_HEADER = 280
_LONGEST_TOP = 600  # what stands above a whole table: its title, unit and column names
_LONGEST_LABEL = 80
_FULL_PART = 3000
_LONGEST_CELL = 40
_MOST_LINES_BETWEEN_ROWS = 5

_CELL = re.compile(r"\W*(?:\d[\d\W]*)?(?:n/?[am])?", re.IGNORECASE)
_SHORT_LINES = re.compile(rf"(?:^.{{1,{_LONGEST_CELL}}}$\n?){{4}}", re.MULTILINE)
_VALUE = re.compile(r"[\d—–]")
_AMOUNT = re.compile(r"(?!\(?(?:19|20)\d\d\W*$)\W*\d[\d.,]*[)%]*")
_YEAR_COLUMNS = re.compile(r"\b(?:19|20)\d\d (?:19|20)\d\d$")
_SENTENCE_END = re.compile(r"[.!?؟。！？][\"”’)]?$")
_CONTENTS_ENTRY = re.compile(r"[^\d\s$] ?(?<=[ .])(\d{1,3})$(?!\n[-–] )", re.MULTILINE)
# Each matches up to the last place of its kind. The best kind comes first.
_BREAKS = [re.compile(f"(?s).*(?:{end})") for end in (r"\n\n", r"(?:[.!?؟。！？|%”]|\d\)?)\n(?![a-z])")]
_SPACES = [re.compile(f"(?s).*{end}") for end in (r"\n", r"\s")]


@dataclass(frozen=True)
class Excerpt:
    body: str
    header: str = ""  # the lines above the table that the body starts in
    widened: str = ""  # the body and all the rest of the tables that it falls in

    @property
    def text(self) -> str:
        return f"{self.header}{GAP}{self.body}" if self.header else self.body


@dataclass
class _Table:
    """Places in a page's text."""

    top: int
    start: int  # of the first row under the header
    end: int
    header: str


def cut(page: str, is_markdown: bool, beside: str = "") -> list[Excerpt]:
    """`beside` is the text of the neighbouring parts, which tells a piece of a long table from a table."""
    lines = page.splitlines() if is_markdown else _rejoin_cells(page)
    text = "\n".join(lines)
    tables = _tables(lines)
    whole = [t for t in tables if t.end - t.top < _FULL_PART or not _goes_on(t, beside)]
    excerpts = []
    start = 0
    while start < len(text):
        header = next((table.header for table in tables if table.start <= start < table.end), "")
        end = _end_of_passage(text, start, LONGEST - len(Excerpt("", header).text))
        met = [table for table in whole if table.start < end and start < table.end]
        widened = text[min(start, met[0].top) : max(end, met[-1].end)].strip() if met else ""
        if body := text[start:end].strip():
            excerpts.append(Excerpt(body, header, widened))
        start = end
    return excerpts


def may_hold_table(passage: str) -> bool:
    """Whether a PDF's passage has rows of figures, or as many short lines on end as cells of words make."""
    return may_hold_figures(passage) or bool(_SHORT_LINES.search(passage))


def may_hold_figures(passage: str) -> bool:
    return bool(_rows(passage.splitlines()))


def lists_contents(text: str) -> bool:
    """Whether many of a page's lines end in page numbers that go up."""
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


def _rows(lines: list[str]) -> list[int]:
    """The lines that end in two amounts, or in one as a line beside them does."""
    amounts = list(map(_closing_amounts, lines))
    short = [len(line) < _LONGEST_LABEL and not line.endswith((",", ".")) for line in lines]
    valued = [False, *(count > 0 and fits for count, fits in zip(amounts, short, strict=True)), False]
    return [
        at
        for at, line in enumerate(lines)
        if line.startswith("|") or amounts[at] == 2 or (valued[at + 1] and (valued[at] or valued[at + 2]))
    ]


def _closing_amounts(line: str) -> int:
    last = [word for word in line[-2 * _LONGEST_CELL :].split() if word not in "$€£%)"][-2:]
    return len(list(takewhile(lambda word: word in "—–-" or _AMOUNT.fullmatch(word), reversed(last))))


def _tables(lines: list[str]) -> list[_Table]:
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    tables: list[_Table] = []
    for previous, at in pairwise([-1, *_rows(lines)]):
        between = lines[previous + 1 : at]
        if not tables or _starts_table(between, lines[at]):
            names = [lines[at][:_LONGEST_HEADER]] if lines[at].startswith("|") else []
            header = "\n".join(_last_lines(between + names, _LONGEST_HEADER)).strip()
            top = starts[at - len(_last_lines(between, _LONGEST_TOP))]
            tables.append(_Table(top, starts[at + len(names)], 0, header))
        tables[-1].end = starts[at + 1]
    return tables


def _goes_on(table: _Table, beside: str) -> bool:
    """Each piece of a long table repeats its title and its columns' names."""
    return bool(table.header) and "\n\n".join(table.header.split("\n\n")[-2:]) in beside


def _starts_table(between: list[str], row: str) -> bool:
    if row.startswith("|"):
        return bool(between)
    return len(between) > _MOST_LINES_BETWEEN_ROWS or any(
        _SENTENCE_END.search(line) or _YEAR_COLUMNS.search(line) for line in between
    )


def _last_lines(above: list[str], room: int) -> list[str]:
    """The last lines that fit, back to the end of the paragraph before them."""
    kept: list[str] = []
    for line in reversed(above):
        ends_paragraph = len(line) > _LONGEST_CELL and _SENTENCE_END.search(line)
        if ends_paragraph or len("\n".join([line, *kept])) > room:
            break
        kept.insert(0, line)
    return kept


def _end_of_passage(text: str, start: int, room: int) -> int:
    if len(text) - start <= room:
        return len(text)
    least, most = start + room // 2, start + room

    def last(kinds: list[re.Pattern[str]]) -> int:
        return next((end.end() for kind in kinds if (end := kind.match(text, least, most))), 0)

    if end := last(_BREAKS):
        return end
    sentences = split_sentences(text[least:most].replace("\n", " "))
    return least + sentences[-1][0] if len(sentences) > 1 else last(_SPACES) or most

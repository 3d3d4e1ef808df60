"""Cutting blocks that have no pages into numbered parts, which stand in for pages."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from swissknife.documents.grids import is_unit
from swissknife.documents.marks import MARGIN
from swissknife.text.page import Block, Page
from swissknife.text.table import Table

PART_CHARACTERS = 4000  # about a printed page
LONGEST_HEADING = 200

_BREAKS = ("\n", ". ", "。", " ")
_CAPTION = re.compile(r"(?:tab(?:le|elle|leau|la|ela|ella|\.)|exhibit|cuadro|таблица|表) ?[A-Z]?\.?\d", re.I)
_PAGE_NUMBER = re.compile(
    r"(?:[|,–-] )?\b(?:Page|Seite|Página)\b ?\d*(?: ?(?:of|von|de|sur|/) ?\d*)?$|^[-– ]*\d{1,3}[-– ]*$"
)


def split(blocks: Iterable[Block]) -> list[Page]:
    return list(_with_margins(gather(_pieces(captioned(blocks)))))


def gather(pieces: Iterable[Block]) -> list[list[Block]]:
    """Parts that end between pieces. A heading stays with what follows it."""
    parts: list[list[Block]] = [[]]
    filled = 0
    for piece in pieces:
        new_section = filled > PART_CHARACTERS / 2 and piece.kind == "heading"
        needed = size(piece)
        if filled and piece.kind != "notice" and (new_section or filled + needed > PART_CHARACTERS):
            if parts[-1][-1].kind != "heading" or filled > 2 * PART_CHARACTERS:
                parts.append([])
            elif len(parts[-1]) > 1 and filled > PART_CHARACTERS / 8:
                parts.append([parts[-1].pop()])
            filled = sum(map(size, parts[-1]))
        parts[-1].append(piece)
        filled += needed
    return parts


def size(block: Block) -> int:
    return sum(map(_row_size, block.table.rows)) if block.table else len(block.text)


def captioned(blocks: Iterable[Block]) -> list[Block]:
    """A caption or a line such as "(in thousands)" moves into the table that it stands over."""
    done: list[Block] = []
    for block in blocks:
        table = block.table
        while table and done and done[-1].kind == "paragraph" and done[-1].aside == block.aside:
            line = done[-1].text
            if not table.unit and is_unit(line) and (_CAPTION.match(line) or not re.search(r"[1-9]", line)):
                table = replace(table, unit=done.pop().text)
            elif not table.title and len(line) <= LONGEST_HEADING and _CAPTION.match(line):
                table = replace(table, title=done.pop().text)
            else:
                break
        done.append(replace(block, table=table) if table else block)
    return done


def cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        found = ((text.rfind(mark, start + PART_CHARACTERS // 2, limit), mark) for mark in _BREAKS)
        end = next((at + len(mark) for at, mark in found if at >= 0), limit)
        yield text[start:end].rstrip()
        start = end
    if text[start:].strip():
        yield text[start:]


def _pieces(blocks: Iterable[Block]) -> Iterator[Block]:
    heading = ""
    for block in blocks:
        heading = block.text[:LONGEST_HEADING] if block.kind == "heading" else heading
        if block.table:
            yield from (replace(block, table=table) for table in _table_pieces(block.table, heading))
        else:
            yield from (replace(block, text=text) for text in cut(block.text))


def _table_pieces(table: Table, heading: str) -> Iterator[Table]:
    """Whole rows only, each run of them under the header, title and unit."""
    header = table.rows[: table.header_rows]
    room = max(PART_CHARACTERS - sum(map(_row_size, header)), sum(map(_row_size, header)))
    start, filled, title = table.header_rows, 0, table.title
    for number, row in enumerate(table.body, start):
        needed = _row_size(row)
        if filled and filled + needed >= room:
            yield replace(table, rows=header + table.rows[start:number], title=title)
            start, filled, title = number, 0, table.title or heading
        filled += needed
    yield replace(table, rows=header + table.rows[start:], title=title)


def _row_size(row: tuple[str, ...]) -> int:
    return len(" | ".join(row)) + len("|  |\n")


def _with_margins(parts: list[list[Block]]) -> Iterator[Page]:
    """A section's header and footer hold for all its pages, as "Amounts in thousands" does."""
    running: list[Block] = []
    for part in parts:
        page = [] if part and part[0].aside == MARGIN else running.copy()
        for is_margin, group in groupby(part, lambda block: block.aside == MARGIN):
            if not is_margin:
                page += group
                continue
            bare = (replace(b, text=_PAGE_NUMBER.sub("", b.text).strip(), aside="") for b in group)
            running = [block for block in dict.fromkeys(bare) if block.text]
            page += [block for block in running if block not in page]
        yield Page(tuple(page))

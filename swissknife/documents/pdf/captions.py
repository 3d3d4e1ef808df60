"""Giving a table the title, unit and header that are printed above it, or on an earlier page."""

import re
from dataclasses import replace

from swissknife.documents.boxes import Box
from swissknife.documents.grids import is_unit
from swissknife.documents.pdf.headers import is_figure
from swissknife.text.page import Block, Page
from swissknife.text.table import Table

_BRACKETED = re.compile(r"[(\[][^()]*[)\]]")
NUMBERED = re.compile(r"(?:Tab|Exhibit|Schedule|Cuadro|表)\w*\.? ?[A-Z]?[-.]?\d", re.IGNORECASE)
_MOST_LINES = 4
_REACH = 36  # points between a table and its title
_RUNNING_HEAD = 50  # points from the top
_MARGINAL = 100  # characters in a running head or foot


def unit_in(text: str) -> str:
    """The part of a caption that gives the unit: what is in brackets, or else all of it."""
    return next(filter(is_unit, [*_BRACKETED.findall(text), text]), "")


def with_captions(blocks: list[Block]) -> list[Block]:
    done: list[Block] = []
    for block in blocks:
        if table := block.table:
            titles, unit, below = [table.title], table.unit, block
            while done and len(titles) <= _MOST_LINES and _is_near(done[-1], below):
                text = done[-1].text
                said = "" if unit else unit_in(text)
                if not _is_caption(done[-1]):
                    unit = unit or (said if said != text and text.endswith((":", ")", ").")) else "")
                    break
                unit, below = unit or said, done.pop()
                titles.insert(0, text.replace(said, ""))
                if NUMBERED.match(text):
                    break
            block = replace(block, table=replace(table, title=" ".join(" ".join(titles).split()), unit=unit))
        elif done and (table := done[-1].table) and not table.unit and _is_note_of_unit(block, done[-1]):
            done[-1] = replace(done[-1], table=replace(table, unit=block.text))
            continue
        done.append(block)
    return done


def _is_near(text: Block, table: Block) -> bool:
    if text.kind not in ("heading", "paragraph") or not text.box or not table.box:
        return False
    return Box(*text.box).gap_y(Box(*table.box)) < (_REACH if table.table else _REACH / 2)


def _is_caption(block: Block) -> bool:
    text = block.text
    if block.box and block.box[3] < _RUNNING_HEAD and not is_unit(text):
        return False
    if block.kind == "heading" or (NUMBERED.match(text) and len(text) < 300 and not text.endswith(":")):
        return True
    words = any(map(str.isalpha, text))
    return (
        words
        and (len(text) < 80 or is_unit(text))
        and (text[-1] not in ".:。" or (len(text) < 50 and is_unit(text)))
    )


def _is_note_of_unit(block: Block, table: Block) -> bool:
    is_short = block.kind == "paragraph" and block.text.endswith(".") and len(block.text) < 50
    return is_short and is_unit(block.text) and _is_near(block, table)


def table_at_edge(page: Page, last: bool) -> Block | None:
    """The table that opens or ends the page, but for a running head or foot."""
    blocks = [block for block in page.evidence if block.box]
    for block in (blocks[::-1] if last else blocks)[:4]:
        low = not last and block.box and block.box[1] > _RUNNING_HEAD and "cont" not in block.text.lower()
        if block.table or low or len(block.text) > _MARGINAL or block.text.endswith(":"):
            return block if block.table else None
    return None


def has_sure_header(table: Table) -> bool:
    """With no figures and no title, a first row is only presumed to be the header."""
    figured = any(is_figure(cell) for row in table.body for cell in row[1:])
    return bool(table.header_rows and (figured or table.title))


def continued(before: Page, page: Page) -> Page:
    """The page, with its first table given the header and unit of the one that it continues, if any."""
    start, rest = table_at_edge(before, last=True), table_at_edge(page, last=False)
    if not (start and start.table and rest and (table := rest.table)) or not _same_columns(
        start.table, table
    ):
        return page
    first = start.table
    if first.header_rows and not has_sure_header(table) and table.column_headers != first.column_headers:
        table = replace(table, header_rows=0)
    if table.header_rows and table.column_headers != first.column_headers:
        return page
    is_new = table.title and "cont" not in table.title.lower() and table.title not in first.title
    if table.header_rows and is_new:
        return page  # another table with the same columns
    if not table.header_rows:
        head = first.rows[: first.header_rows]
        nowhere = ((None,) * len(table.rows[0]),) * len(head)
        table = replace(table, rows=head + table.rows, header_rows=len(head), boxes=nowhere + table.boxes)
    table = replace(table, title=table.title or first.title, unit=table.unit or first.unit)
    return Page(tuple(replace(block, table=table) if block is rest else block for block in page.blocks))


def _same_columns(one: Table, other: Table) -> bool:
    """As many, and as far apart. The margins of facing pages may differ."""
    if len(one.rows[0]) != len(other.rows[0]):
        return False
    pairs = zip(*(zip(*each.boxes[each.header_rows :], strict=True) for each in (one, other)), strict=False)
    edges = [([box for box in a if box], [box for box in b if box]) for a, b in list(pairs)[1:]]
    lefts, rights = (
        [outer(box[side] for box in a) - outer(box[side] for box in b) for a, b in edges if a and b]
        for outer, side in ((min, 0), (max, 2))
    )
    return bool(lefts) and (max(rights) - min(rights) < 40 or max(lefts) - min(lefts) < 4)

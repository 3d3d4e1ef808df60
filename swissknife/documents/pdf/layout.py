"""One PDF page as blocks in reading order, with its tables, and with nothing lost."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import pymupdf

from swissknife.documents.boxes import Box, union
from swissknife.documents.charts.tables import printed_charts, with_charts
from swissknife.documents.pdf import forms, tables
from swissknife.documents.pdf.captions import continued, has_sure_header, table_at_edge, with_captions
from swissknife.documents.pdf.glyphs import read_layer
from swissknife.documents.pdf.lines import Line, reads_backwards, rows_of, with_soft_hyphens
from swissknife.documents.pdf.reading_order import lay_out, paragraphs, side_by_side
from swissknife.documents.pdf.regions import Region, find_regions, in_reading_order
from swissknife.documents.pdf.removal import remove_hidden_text
from swissknife.documents.pdf.sharing import share_out
from swissknife.text.page import Block, Page
from swissknife.text.table import Table

_MOST_PAGES_BACK = 40


def with_scan(document: pymupdf.Document, index: int, scanned: list[Block], trusted: bool) -> Page:
    """The page's text layer, if that can be `trusted`, and what OCR read, each block at its height."""
    remove_hidden_text(document[index])
    charts = printed_charts(document[index], ocr=not scanned) if trusted else {}
    read = [box for box, (first, *_) in charts.items() if not first.aside]  # OCR adds to the text layer
    blocks = _blocks(document[index], without=read) if trusted else []
    position = 0
    for block in scanned:
        while (
            position < len(blocks) and (box := blocks[position].box) and block.box and box[1] < block.box[1]
        ):
            position += 1
        blocks.insert(position, block)
        position += 1
    page = Page(tuple(with_captions(blocks) + forms.entries(document[index])))
    rest = table_at_edge(page, last=False)
    if index and rest and rest.table and not _is_headed(rest.table):
        page = continued(_where_table_starts(document, index - 1), page)
    return Page(tuple(with_charts(page.blocks, charts)))


def _is_headed(table: Table) -> bool:
    return bool(table.header_rows and (table.unit or table.title))


def _where_table_starts(document: pymupdf.Document, index: int) -> Page:
    """Looks back without the layout model, over pages that are all one table, to the page with its top."""
    start, later = None, None
    for earlier in range(index, max(-1, index - _MOST_PAGES_BACK), -1):
        remove_hidden_text(document[earlier])
        page = Page(tuple(with_captions(_blocks(document[earlier], use_model=False))))
        last = table_at_edge(page, last=True)
        if not (last and (table := last.table)):
            break
        if later and has_sure_header(later) and table.header_rows and table.rows[0] != later.rows[0]:
            break
        start, later = earlier, table
        if last is not table_at_edge(page, last=False) or _is_headed(table):
            break
    return Page() if start is None else Page(tuple(with_captions(_blocks(document[start]))))


def _blocks(page: pymupdf.Page, use_model: bool = True, without: Sequence[Box] = ()) -> list[Block]:
    layer = read_layer(page)
    by_turn = defaultdict(list)
    for phrase in layer.phrases:
        if not any(box.grown(2).contains(phrase.place.centre) for box in without):
            by_turn[phrase.turn].append(phrase)
    lines = with_soft_hyphens(by_turn.pop(layer.turn, []))
    usual = median(line.size for line in lines for _ in range(1 + len(line.text) // 10)) if lines else 0
    if side_by_side(lines):
        rules = layer.rules
        regions = find_regions(page, layer.turn) if use_model else []
        blocks = _by_region(lines, regions, rules, usual) if regions else lay_out(lines, rules, usual)
    else:
        rows = rows_of(lines)
        blocks = tables.last_row(rows[0]) if rows and page.number else []
        blocks += paragraphs(rows[bool(blocks) :], usual)
    blocks += [block for sideways in by_turn.values() for block in paragraphs(rows_of(sideways), 0)]
    return blocks + [Block("notice", notice) for notice in layer.notices]


def _by_region(lines: list[Line], regions: list[Region], rules: list[Box], usual: float) -> list[Block]:
    held = share_out(lines, regions)
    backwards = reads_backwards("".join(line.text for line in lines))
    blocks: list[Block] = []
    for region in in_reading_order(list(held), backwards):
        inside = held[region]
        if region.kind == "picture":
            blocks += _figure(inside)
            continue
        found = tables.from_grid(inside, list(region.xs), list(region.ys), rules) if region.xs else []
        found = found or lay_out(inside, rules, usual)
        if region.kind in ("title", "section-header"):
            found = [replace(b, kind="heading", level=2) if b.kind == "paragraph" else b for b in found]
        blocks += found
    return blocks


def _figure(labels: list[Line]) -> list[Block]:
    """A figure's labels, a line for each row of them, kept apart from the prose around it."""
    text = "\n".join(
        " · ".join(filter(None, (label.text for label in row))) for row in rows_of(labels)
    ).replace("\xad", "-")
    return [Block("paragraph", text, box=union(label.place for label in labels)), *tables.struck_out(labels)]

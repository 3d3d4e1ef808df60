"""tables.xlsx: a sheet for each of the report's tables, and one with the evidence for their cells."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import count
from math import ceil
from typing import Any

from swissknife.report import phrases
from swissknife.report.docx.language import WIDE
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.nodes import Node, plain, rewrite, text, walk
from swissknife.report.markdown.text import printable
from swissknife.report.publish.document import CheckedReport, Note
from swissknife.report.publish.workbook.formulas import LiveFormulas, Slot
from swissknife.report.publish.workbook.values import amount_of, day_of
from swissknife.report.review.claims import what_was_checked
from swissknife.text.language import language
from swissknife.text.numbers import decimal_marks
from swissknife.text.raised import raised

_EVIDENCE = "Evidence"
_EVIDENCE_COLUMNS = ("Table", "Row", "Column", "Source", "Page", "Quote", "Status")
_HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F", "valign": "bottom"}
_FLAGGED = {"bg_color": "#FDE2B8", "font_color": "#8A2A00"}
_COMMENT = {"author": "swissknife", "width": 320, "height": 140}
_NARROWEST, _WIDEST_HEADER, _WIDEST = 8, 22, 60  # characters
_TALLEST = 409  # points, as in Excel

Grid = list[list[Slot]]


def tables_xlsx(report: CheckedReport) -> bytes:
    import xlsxwriter

    tongue = language(plain(report.body))
    tables = (node for node in walk(report.body) if node.kind == "table")
    grids = [_grid(t, name, report, tongue) for t, name in zip(tables, _sheet_names(report), strict=False)]
    LiveFormulas([slot for grid in grids for row in grid for slot in row], report.records).fill()
    with xlsxwriter.Workbook(content := BytesIO(), {"in_memory": True}) as book:
        style = cache(lambda **own: book.add_format({"valign": "top", "text_wrap": True} | own))
        for grid in (*grids, _evidence(grids, report.records)):
            _write(sheet := book.add_worksheet(grid[0][0].sheet), grid, style)
        if report.claims:
            sheet.write_comment(0, len(_EVIDENCE_COLUMNS) - 1, what_was_checked(report.claims), _COMMENT)
    return content.getvalue()


def _sheet_names(report: CheckedReport) -> Iterator[str]:
    """Each table's heading, within Excel's rules."""
    taken = {_EVIDENCE.lower(), "history"}
    for number, heading in enumerate(report.tables, 1):
        name = " ".join(re.sub(r"[][:*?/\\\U00010000-\U0010ffff]", " ", heading).split())
        name = (name if len(name) <= 31 else name[:30] + "…").strip("' ")
        name = name or report.wording.say(phrases.TABLE, number=number)
        names = (name if n == 1 else f"{name[:25]} ({n})" for n in count(1))
        taken.add((free := next(name for name in names if name.lower() not in taken)).lower())
        yield free


def _grid(table: Node, sheet: str, report: CheckedReport, tongue: str) -> Grid:
    def unraised(node: Node) -> list[Node] | None:
        return [text(raised(plain([node])))] if node.kind == "sup" else None

    texts = [[plain(rewrite([cell], unraised)).strip() for cell in row.children] for row in table.children]
    marks = decimal_marks(" | ".join(words for row in texts for words in row), tongue, is_claim=True)

    def slot(cell: Node, row: int, column: int) -> Slot:
        words, inside = texts[row][column], list(walk([cell]))
        note = next((report.note(node) for node in inside if node.kind == "note"), None)
        warning = " ".join(node.text for node in inside if node.kind == "comment_end")
        return Slot(
            sheet, row, column, words, amount_of(words, marks, tongue) if row else None, note, warning
        )

    return [[slot(cell, r, c) for c, cell in enumerate(row.children)] for r, row in enumerate(table.children)]


def _evidence(grids: Sequence[Grid], records: Records) -> Grid:
    sheet = [[Slot(_EVIDENCE, 0, column, name) for column, name in enumerate(_EVIDENCE_COLUMNS)]]
    for grid in grids:
        for cell in (slot for row in grid for slot in row):
            if cell.note and cell.note.statement.words:  # and is not just a citation
                place = (cell.sheet, grid[cell.row][0].words, grid[0][cell.column].words)
                texts = enumerate((*place, *_support(cell.note, records)))
                sheet.append([Slot(_EVIDENCE, len(sheet), column, words) for column, words in texts])
                *_, page, _, status = sheet[-1]
                page.amount, status.warning = amount_of(page.words, ".", ""), cell.warning
    return sheet


def _support(note: Note, records: Records) -> tuple[str, str, str, str]:
    """Its sources, pages, quote and status. What was worked out has its working in place of a quote."""
    ids, known = dict.fromkeys(citation.source for citation in records.follow(note.citations)), records.ids
    quotes = " … ".join(quote.text for quotes in note.quotes.values() for quote in quotes)
    return (
        "; ".join(records.library.source(id).name for id in ids if id in known),
        "; ".join(str(page.number) for page in note.pages),
        plain(note.spans) if any(id in records.entries for id in ids) else quotes,
        note.claim.verdict.status if note.claim else "unchecked",
    )


def _write(sheet: Any, grid: Grid, style: Any) -> None:
    lines = [1] * len(grid)
    for column, slots in enumerate(zip(*grid, strict=True)):
        header, *body = slots
        lengths = [len(slot.words) + len(WIDE.findall(slot.words)) for slot in slots]
        width = min(max(_NARROWEST, min(lengths[0], _WIDEST_HEADER), *lengths[1:]), _WIDEST)
        sheet.set_column(column, column, width * 1.1 + 3)
        lines = [max(most, ceil(length / width)) for most, length in zip(lines, lengths, strict=True)]
        is_figures = column and 2 * sum(bool(slot.amount) for slot in body) > len(body)
        align = {"align": "right"} if is_figures else {"align": "left", "indent": 1}
        for slot in slots:
            look = align | (_HEADER if slot is header else {}) | (_FLAGGED if slot.warning else {})
            _write_cell(sheet, slot, style, look)
    for row, needed in enumerate(lines):  # LibreOffice does not always fit rows to wrapped text
        sheet.set_row(row, min(15 * needed + 3, _TALLEST))
    sheet.freeze_panes(1, 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.repeat_rows(0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _write_cell(sheet: Any, slot: Slot, style: Any, look: dict[str, object]) -> None:
    at, words = (slot.row, slot.column), printable(slot.words)
    if (amount := slot.amount) and slot.formula:
        sheet.write_formula(*at, f"={slot.formula}", style(**look, num_format=amount.format), amount.value)
    elif amount:
        sheet.write_number(*at, amount.value, style(**look, num_format=amount.format))
    elif slot.row and (day := day_of(words)):
        sheet.write_datetime(*at, day, style(**look, num_format="yyyy-mm-dd"))
    else:
        words += " " * words.endswith("</r>")  # XlsxWriter would take "<r>…</r>" for its own XML
        # The prefix keeps it text when the cell is edited, too.
        sheet.write_string(*at, words, style(**look, quote_prefix=words.startswith(tuple("=+-@"))))
    if slot.warning:
        sheet.write_comment(*at, printable(slot.warning), _COMMENT)

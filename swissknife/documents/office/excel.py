"""Excel's workbooks. python-calamine reads the values; what it passes over is looked up beside it."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, pairwise
from typing import Any

import xlrd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from swissknife.documents.marks import Look
from swissknife.documents.office.formatting import changes_numbers, displayed
from swissknife.documents.office.package import Element, Package, attributes, is_on, parse, settings
from swissknife.documents.office.sheets import UNSAVED, Sheet, check_size

Style = tuple[str, Look]  # a number format, and the font's look

# A sheet can hold millions of cells, and patterns find the few that matter many times faster than a parser.
_CELL = rb'<(?:\w+:)?c (?=[^>]*?\br="([A-Z]+)(\d+)")'
_FORMULA = re.compile(
    _CELL + rb"([^>]*)(?<!/)>\s*<(?:\w+:)?f\b[^>]*(?:/>|(?<!/)>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]+))?"
)
_COLUMN = re.compile(rb'<(?:\w+:)?col ([^>]*\bhidden="(?:1|true)"[^>]*)')
_MARKED_RUN = re.compile(rb"vertAlign|strike|Symbol|Wingdings")
_PLAIN = Look()
_LAST_COLUMN = 16_384


def read_xlsx(name: str, content: bytes, package: Package, main: str) -> list[Sheet]:
    book, related = package.xml(main), package.related(main)
    parts = {
        each.get("name"): related[attributes(each)["id"]] for each in book.iterfind("{*}sheets/{*}sheet")
    }
    texts = {part: package.read(part) for part in (package.first(main, "/sharedStrings"), *parts.values())}
    if marked := {
        part: _marked(xml) for part, xml in texts.items() if b"rPr>" in xml and _MARKED_RUN.search(xml)
    }:
        content = package.with_parts(marked)
    has_tables = any(package.first(part, "/table") for part in parts.values())
    styles = list(_styles(package.xml(package.first(main, "/styles")), has_tables))
    # Some programs save 0 for every formula, and ask Excel to work them out.
    is_stale = attributes(book.find("{*}calcPr")).get("fullCalcOnLoad", "") in ("1", "true")
    sheets = read_values(name, content)
    for sheet in sheets:
        _complete(sheet, texts.pop(parts[sheet.name]), styles, is_stale)
        for comment in package.xml(package.first(parts[sheet.name], "/comments")).iter("{*}comment"):
            letters, number = re.split(r"(\d+)", comment.get("ref"))[:2]
            words = "".join(text.text or "" for text in comment.iter("{*}t"))
            sheet.comment(int(number) - 1, _column(letters.encode()), words)
    return sheets


def read_values(name: str, content: bytes) -> list[Sheet]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            found = book.get_sheet_by_name(about.name, load_merged_cells=True)
            check_size(name, *(found.end or (0, 0)))
            rows: Any = found.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            if CellError in set(map(type, chain.from_iterable(rows))):
                rows = [
                    [value.value if isinstance(value, CellError) else value for value in row] for row in rows
                ]
            sheet = Sheet.of(about.name, rows)
            sheet.is_hidden = about.visible != SheetVisibleEnum.Visible
            sheet.merged = [(a, b, c - a + 1, d - b + 1) for (a, b), (c, d) in found.merged_cell_ranges or []]
            sheets.append(sheet)
    return sheets


def read_xls(name: str, content: bytes) -> list[Sheet]:
    sheets = read_values(name, content)
    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    looks = [
        Look((0, 1, -1)[font.escapement], bool(font.struck_out), font=font.name) for font in book.font_list
    ]
    codes = {key: each.format_str or "General" for key, each in book.format_map.items()}
    for sheet in sheets:
        found = book.sheet_by_name(sheet.name)
        sheet.hidden_columns = {number for number, column in found.colinfo_map.items() if column.hidden}
        for row in range(found.nrows):
            for column in filter(lambda column: sheet.holds(row, column), range(found.ncols)):
                style = book.xf_list[found.cell_xf_index(row, column)]
                if runs := found.rich_text_runlist_map.get((row, column)):
                    text = sheet.texts[row][column]
                    edges = pairwise([(0, style.font_index), *runs, (None, 0)])
                    sheet.texts[row][column] = "".join(looks[f].on(text[a:b]) for (a, f), (b, _) in edges)
                else:
                    code = codes.get(style.format_key, "General")
                    _apply(sheet, row, column, _style(code, looks[style.font_index]))
        for (row, column), note in found.cell_note_map.items():
            sheet.comment(row, column, note.text)
    return sheets


def _complete(sheet: Sheet, xml: bytes, styles: list[Style], is_stale: bool) -> None:
    notable = [b"%d" % n for n, (code, look) in enumerate(styles) if look != _PLAIN or changes_numbers(code)]
    place, style = rb' r="(?P<column>[A-Z]+)(?P<row>\d+)"', rb' s="(?P<style>%s)"' % b"|".join(notable)
    pattern = rb"[^>]*?".join((place, style) if b'c r="' in xml else (style, place))
    for match in re.finditer(pattern, xml) if notable else ():
        row, column = int(match["row"]) - 1, _column(match["column"])
        if sheet.holds(row, column):
            _apply(sheet, row, column, styles[int(match["style"])])
    formulas = _FORMULA.findall(xml) if b"</f>" in xml or b":f>" in xml else []
    is_stale = is_stale and all(saved in (b"", b"0") for *_, saved in formulas)
    for letters, number, given, saved in reversed(formulas):
        if is_stale or not (saved or b't="str"' in given):
            row, column = int(number) - 1, _column(letters)
            sheet.reach(row, column)
            sheet.values[row][column], sheet.texts[row][column] = None, UNSAVED
    for given in _COLUMN.findall(xml, 0, xml.find(b"sheetData")):
        edges = dict(re.findall(rb'(min|max)="(\d+)"', given))
        sheet.hidden_columns |= set(range(int(edges[b"min"]) - 1, min(int(edges[b"max"]), _LAST_COLUMN)))


def _apply(sheet: Sheet, row: int, column: int, style: Style) -> None:
    (code, look), value, text = style, sheet.values[row][column], sheet.texts[row][column]
    if type(value) is float or type(value) is int:
        text = displayed(value, code) or text
    sheet.texts[row][column] = text if look is _PLAIN else look.on(text)


def _styles(styles: Element, has_tables: bool) -> Iterator[Style]:
    # A table's style or a conditional format may put a colour behind white text.
    has_ground = has_tables or styles.find("{*}dxfs/{*}dxf/{*}fill") is not None
    codes = xlrd.formatting.std_format_strings | {
        int(each.get("numFmtId")): each.get("formatCode") for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(styles.iterfind("{*}fonts/{*}font")))
    for style in styles.iterfind("{*}cellXfs/{*}xf"):
        font = fonts.get(int(style.get("fontId", 0)))
        colour = settings(font).get("color", {})
        is_white = colour.get("rgb", "").upper().endswith("FFFFFF") or colour == {"theme": "0"}
        is_unseen = is_white and style.get("fillId", "0") == "0" and not has_ground
        code = codes.get(int(style.get("numFmtId", 0)), "General")
        yield _style(code, replace(_look(font), hidden=is_unseen))


def _style(code: str, look: Look) -> Style:
    return code, replace(look, hidden=True) if code == ";;;" else _PLAIN if look == _PLAIN else look


def _look(font: Element | None) -> Look:
    given = settings(font)
    name = given.get("name", given.get("rFont", {})).get("val", "")
    shift = {"superscript": 1, "subscript": -1}.get(given.get("vertAlign", {}).get("val", ""), 0)
    return Look(shift, is_on(given.get("strike")), font=name * bool(_MARKED_RUN.match(name.encode())))


def _marked(xml: bytes) -> Element:
    part = parse(xml)
    for text in part.iterfind(".//{*}r/{*}t"):
        text.text = _look(text.getparent().find("{*}rPr")).on(text.text or "")
    return part


@cache
def _column(letters: bytes) -> int:
    return sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(reversed(letters))) - 1

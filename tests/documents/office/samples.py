"""Office files with the features that real ones have."""

import gzip
import io
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from swissknife.documents.formats import detect
from swissknife.documents.pageless import read_pageless

TWO_LEVELS = [
    ["", "2023", "", "2024", ""],
    ["Product", "Units", "Revenue", "Units", "Revenue"],
    ["Kettles", "410", "8,200", "465", "9,765"],
]
GRID = "|Product|2023 Units|2023 Revenue|2024 Units|2024 Revenue|\n|---|---|---|---|---|\n|Kettles|410|8,200|"


def read(content, suffix=""):
    return read_pageless("file", content, detect("file", content[:2048], suffix), None, None)


def shown(content, suffix=""):
    return [page.faithful.markdown() for page in read(content, suffix).pages]


def converted(name):
    """One of these samples as LibreOffice saved it in another format."""
    return gzip.decompress((Path(__file__).parent / "converted" / f"{name}.gz").read_bytes())


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def picture():
    Image.new("RGB", (200, 100), "teal").save(content := io.BytesIO(), "PNG")
    return content


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add_xml(document, *runs):
    document.add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w', 'm')}>{''.join(runs)}</w:p>"))


def number_headings(document):
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        f'<w:pStyle w:val="Heading{n + 1}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, text in enumerate(["%1.", "%1.%2."])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>')
    )
    number = numbering.add_num(90).numId
    for level in (0, 1):
        properties = document.styles[f"Heading {level + 1}"].element.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_ilvl().val, properties.get_or_add_numId().val = level, number


def word_file():
    document = docx.Document()
    number_headings(document)
    document.sections[0].header.paragraphs[0].text = "Amounts in EUR thousands"
    document.sections[0].footer.paragraphs[0].text = "Unaudited draft"
    for level, title in [(1, "Scope"), (2, "Goods"), (2, "Services"), (1, "Payment")]:
        document.add_heading(title, level)
    add_xml(document, run("It employed 412"), run("7", '<w:vertAlign w:val="superscript"/>'), run(" people."))
    add_xml(
        document, run("Keep at "), '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>', run("80 degrees.")
    )
    add_xml(document, run("Take 50 "), run("m", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>'), run("g."))
    add_xml(document, run("Allow 10"), "<w:r><w:noBreakHyphen/></w:r>", run("15 days."))
    add_xml(
        document,
        run("The rent is $"),
        '<w:del w:id="1" w:author="A"><w:r><w:delText>900</w:delText></w:r></w:del>',
        f'<w:ins w:id="2" w:author="A">{run("950")}</w:ins>',
    )
    add_xml(
        document, run("The fee is "), run("$95 ", "<w:strike/>"), run("$85 ", "<w:dstrike/>"), run("$70.")
    )
    add_xml(document, run("The bonus is secret."), run(" It is 880,000.", "<w:vanish/>"))
    for answer, state in (("Yes", ""), ("No", "<w:checked/>")):
        add_xml(
            document,
            '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:name w:val="c"/><w:checkBox><w:sizeAuto/>'
            f'<w:default w:val="0"/>{state}</w:checkBox></w:ffData></w:fldChar></w:r>'
            '<w:r><w:instrText> FORMCHECKBOX </w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>',
            run(f" {answer}"),
        )
    add_xml(document, run("Certified "), '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>')
    add_xml(document, run("See clause "), f'<w:fldSimple w:instr="QUOTE 14">{run("14")}</w:fldSimple>')
    document.add_paragraph().add_run("White on white").font.color.rgb = RGBColor(255, 255, 255)
    output = document.add_paragraph("Output reached 640 tonnes.")
    document.add_comment(output.runs, "Audit corrected this to 460.", author="Audit")
    document.add_paragraph("First step", "List Number")
    document.add_paragraph("A point", "List Bullet")
    document.add_paragraph("Table 1: Sales (in thousands)")
    table = document.add_table(3, 5)
    for column in (1, 3):
        table.cell(0, column).merge(table.cell(0, column + 1))
    fill(table)
    document.add_picture(picture())
    document.add_paragraph("Figure 1: The harbour", "Caption")
    return saved(document)


def fill(table):
    for number, row in enumerate(TWO_LEVELS):
        for column, text in enumerate(row):
            if text:
                table.cell(number, column).text = text


def slide_file():
    deck = pptx.Presentation()
    first, blank, last = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 6, 5))
    first.shapes.title.text = "Results"
    paragraph = first.placeholders[1].text_frame.paragraphs[0]
    for text, look in [("Sales were $2.4", {}), ("7", {"baseline": "30000"}), (" million", {})]:
        paragraph.add_run().text = text
        paragraph.runs[-1].font._rPr.attrib.update(look)
    paragraph.add_run().text = " or more"
    paragraph.runs[-1].font._rPr.set("strike", "sngStrike")
    first.notes_slide.notes_text_frame.text = "Margins fell to 3%."
    blank.shapes.add_picture(picture(), 0, 0)
    last.shapes.title.text = "Backup"
    last.element.set("show", "0")
    table = last.shapes.add_table(3, 5, 0, Inches(2), Inches(8), Inches(1)).table
    for column in (1, 3):
        table.cell(0, column).merge(table.cell(0, column + 1))
    fill(table)
    data = CategoryChartData(number_format="0%")
    data.categories = ["North", "South"]
    data.add_series("Share", [0.25, 0.75])
    last.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, Inches(4), Inches(4), Inches(3), data)
    return saved(deck)


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Budget 2026"
    for row in rows:
        book.active.append(row)
    return book


def sheet_file():
    book = workbook(
        ["Branch results"],
        ["(in thousands)"],
        ["Region", "Branch", "Profit", "Margin", "Salary"],
        ["North", "Leeds", 5400, 0.125, 71],
        [None, "Derby", -1750, -0.04, 72],
        ["South", CellRichText("Pier 4", TextBlock(InlineFont(vertAlign="superscript"), "2")), 99, 0.5, 73],
        [],
        *[[cell or None for cell in row] for row in TWO_LEVELS],
    )
    sheet = book.active
    for cells in ("A4:A5", "B8:C8", "D8:E8"):
        sheet.merge_cells(cells)
    for row in (4, 5, 6):
        sheet.cell(row, 3).number_format, sheet.cell(row, 4).number_format = "#,##0;[Red]#,##0", "0.0%"
    sheet["C6"].font = Font(strike=True)
    sheet["C4"].comment = Comment("Before tax", "Audit")
    sheet.row_dimensions[5].hidden = True
    secret = book.create_sheet("Pay")
    secret.sheet_state = "hidden"
    secret.append(["The chair earns 310."])
    staff = book.create_sheet("Staff")
    for row in (["Site", "Cost", "Heads"], ["Ely", 70, 14]):
        staff.append(row)
    staff.column_dimensions["B"].hidden = True
    return saved(book)

import io
from datetime import date

import pytest
import xlsxwriter
from openpyxl.styles import Font, PatternFill

from swissknife.documents.office import read_office
from swissknife.documents.office.formatting import displayed
from swissknife.documents.office.sheets import UNSAVED, regions
from swissknife.errors import SourceError
from swissknife.text.page import Block
from tests.documents.office.samples import GRID, converted, read, saved, sheet_file, shown, workbook


def tables(content, suffix=".csv"):
    return [table for page in read(content, suffix).pages for table in page.faithful.tables]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_every_format_reads_what_the_sheet_shows(suffix):
    (page,) = read(sheet_file() if suffix == "xlsx" else converted(f"sheets.{suffix}")).pages
    results, sales, staff, hidden = page.faithful.tables
    assert (results.title, results.unit) == ("Budget 2026 Branch results", "(in thousands)")
    assert results.body[1:] == (
        ("North", "Derby", "-1,750", "-4.0%", "72"),
        ("South", "Pier 4²", "", "50.0%", "73"),
    )
    assert GRID in sales.markdown()
    assert (staff.body, hidden.body) == ((("Ely", "14"),), (("Ely", "70"),))
    assert {
        Block("struck", "99"),
        Block("paragraph", "North 5,400: Before tax", aside="Comment"),
        Block("paragraph", "The chair earns 310.", aside="Hidden sheet"),
        Block("table", table=hidden, aside="Hidden columns"),
    } <= set(page.faithful.blocks)


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (-1750, "#,##0;[Red]#,##0", "-1,750"),
        (-1750, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$(1,750)"),
        (0, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', "-"),
        (-5, "0;;", "-5"),
        (-5, '0" kg-m"', "-5 kg-m"),
        (-5, '0;[Red]0" (est)"', "-5 (est)"),
        (2.675, "0.00", "2.68"),
        (0.125, "0%", "13%"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (100, "0.##", "100"),
        (1.5, "0.0#", "1.5"),
        (501, "00000", "00501"),
        (12, 'General" kg"', "12 kg"),
        (0.00012, "0.0E+00", "0.00012"),
        (45292, "mmm-yy", "2024-01-01"),
    ],
)
def test_number_formats(number, code, text):
    assert displayed(float(number), code) == text


def test_a_formula_with_no_saved_value_says_so():
    rows = [["Part", "Count", "Total"], ["Bolts", 40, "=B2*3"], ["Nuts", 55, "=B3*2"]]
    with xlsxwriter.Workbook(zeroed := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    for content in (saved(workbook(*rows)), zeroed.getvalue()):
        assert tables(content)[0].body == (("Bolts", "40", UNSAVED), ("Nuts", "55", UNSAVED))


def test_typed_values_follow_the_body():
    book = workbook(["Sales"], ["Day", "Share"], [date(2024, 3, 1), 0.1234], [], [date(2024, 3, 2), -0.5])
    book.active["B3"].number_format = "0%"
    (region,) = regions(*read_office("file", saved(book)).sheets)
    assert region.block.table.body == (("2024-03-01", "12%"), ("2024-03-02", "-0.5"))
    assert region.values == [[date(2024, 3, 1), 0.1234], [date(2024, 3, 2), -0.5]]


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("2024-01-02,Deposit,5000\n2024-01-03,Card,-11", [("", "", "")]),
        ("Item,,,Total\nBolt,1,2,3\nNut,4,5,9", [("Item", "", "", "Total")]),
        ("AB-1,Pipe,12 kg\nC-22,Bolt,3 kg", [("", "", "")]),
        ("Item,2023,2024\nBolt,100,200", [("Item", "2023", "2024")]),
        ("Item,1,2,3\nBolt,10,20,30", [("Item", "1", "2", "3")]),
        (
            ",2023,,2024,\nItem,In,Out,In,Out\nBolt,1,2,3,4",
            [("Item", "2023 In", "2023 Out", "2024 In", "2024 Out")],
        ),
        ("Site,Staff\nEly,14\n\nSite,Sales,Cost\nEly,9,7", [("Site", "Staff"), ("Site", "Sales", "Cost")]),
        ("Site,Staff\nEly,14\nCosts\nPort,Rent\nRye,9", [("Site", "Staff"), ("Port", "Rent")]),
        ("Site,Staff\nEly,14\nSite,Rent\nEly,9", [("Site", "Staff"), ("Site", "Rent")]),
        ("Site,Staff,,Port,Rent\nEly,14,,Rye,9", [("Site", "Staff"), ("Port", "Rent")]),
        ("Site,Staff\nEly,14\n\nRye,n/a\nDeal,9", [("Site", "Staff")]),
        (
            "Site,Staff\nEly,14\nEly,none yet\nDeal,9",
            [
                ("Site", "Staff"),
            ],
        ),
        ("Name,Role\nAda,Chair\n\nBo,Clerk\nCy,Cook", [("Name", "Role")]),
        ("Oban,Scotland\nRhyl,Wales\nWick,Scotland", [("", "")]),
        (",2024\nTown,Rain\nEly,560", [("Town", "2024 Rain")]),
        ("Town,Rain\nname,(mm)\nEly,560", [("Town name", "Rain (mm)")]),
        ("Town,Rain\nRye,pending\nEly,560", [("Town", "Rain")]),
    ],
)
def test_headers(text, headers):
    assert [table.column_headers for table in tables(text.encode())] == headers


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ('Item\tFrom\tPrice\nPipe\t"\t40\nBolt\t"\t2', (("Pipe", '"', "40"), ("Bolt", '"', "2"))),
        ('Item,From,Price\nPipe,",40\n"Nut, big",",2', (("Pipe", '"', "40"), ("Nut, big", '"', "2"))),
        ('Item,Price\n"Big pipe,40\nBolt,2', (('"Big pipe', "40"), ("Bolt", "2"))),
        ('Item,Price\n"Pipe, 2""\nlong",40', (('Pipe, 2" long', "40"),)),
        ("Betrag\n1,50\n1.202,75", (("1,50",), ("1.202,75",))),
        ("Ware;Preis\nRohr, lang;1,50\nNagel, kurz;2,75", (("Rohr, lang", "1,50"), ("Nagel, kurz", "2,75"))),
        ("x,y\n1,50\n2,75", (("1", "50"), ("2", "75"))),
    ],
)
def test_separated_values(text, body):
    assert tables(text.encode())[0].body == body


def test_every_part_keeps_the_sheets_name_unit_and_header():
    rows = [[f"Site {n}", n] for n in range(600)]
    pages = shown(saved(workbook(["EUR thousands"], ["Site", "Rent"], *rows)))
    assert len(pages) > 2
    assert all(page.startswith("Budget 2026 EUR thousands\n\n|Site|Rent|") for page in pages)


def test_white_text_is_left_out_unless_its_cell_is_filled():
    book = workbook(["Site", "Staff"], ["Ely", 14], ["Rye", 22])
    book.active["B1"].font = book.active["B3"].font = Font(color="FFFFFF")
    book.active["B1"].fill = PatternFill("solid", "000080")
    (page,) = read(saved(book)).pages
    assert page.faithful.tables[0].rows == (("Site", "Staff"), ("Ely", "14"), ("Rye", ""))
    assert page.left_out == ["hidden text"]


def test_a_stray_far_cell_is_refused(monkeypatch):
    monkeypatch.setattr("swissknife.documents.office.sheets.MAX_CELLS", 1000)
    book = workbook(["a"])
    book.active["Z99"] = "b"
    with pytest.raises(SourceError, match="stray cells"):
        read(saved(book))

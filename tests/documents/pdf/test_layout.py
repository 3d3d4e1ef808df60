import random

import pymupdf
import pytest

from swissknife.documents.boxes import Box
from swissknife.documents.pdf import layout
from swissknife.documents.pdf.captions import with_captions
from swissknife.documents.pdf.lines import Line
from swissknife.documents.pdf.reading_order import lay_out
from swissknife.documents.pdf.tables import from_grid
from swissknife.text.page import Page
from tests.documents.pdf.pages import SEGMENTS, blank, draw_table, read, texts

PROSE = "the quick brown fox jumps over the lazy dog"


def line(x, row, text):
    box = Box(x, 14 * row, x + 5 * len(text), 14 * row + 10)
    return Line(box, text, box)


def tables_in(*rows, rules=()):
    lines = [line(x, n, text) for n, row in enumerate(rows) for x, text in row.items()]
    return [block.table for block in lay_out(lines, list(rules)) if block.table]


def test_a_table_on_a_turned_page_keeps_its_rows_their_places_and_its_stamp():
    page = blank()
    draw_table(page, SEGMENTS)
    page.insert_text((200, 600), "Unaudited draft", morph=(pymupdf.Point(200, 600), pymupdf.Matrix(30)))
    page.set_rotation(90)
    _, faithful = read(page.parent)
    [table] = faithful.tables
    assert (table.rows, table.header_rows) == (SEGMENTS, 1)
    assert Box(*table.boxes[1][1]).near(Box(*page.search_for("23,002")[0] * page.rotation_matrix), 1)
    assert texts(faithful) == ["Unaudited draft"]


def test_prose_needs_no_model_and_its_lines_are_joined(monkeypatch):
    monkeypatch.delattr(layout, "find_regions")
    page = blank()
    page.insert_text((72, 80), "Findings", fontsize=18)
    page.insert_text((72, 110), f"First {PROSE}\n{PROSE}.\n\n- One item")
    blocks = read(page.parent)[1].blocks
    assert [(block.kind, block.text) for block in blocks] == [
        ("heading", "Findings"),
        ("paragraph", f"First {PROSE} {PROSE}."),
        ("item", "One item"),
    ]


def test_wrapped_text_is_not_spliced_with_a_charts_title():
    page = blank()
    page.insert_text((72, 100), f"First {PROSE} and {PROSE}\n" + f"{PROSE}\n" * 8)
    page.insert_text((330, 130), "Most adults see better\ntimes for their children", fontname="hebo")
    for n in range(3):
        page.draw_rect((330, 160 + 20 * n, 400 + 40 * n, 172 + 20 * n), fill=(0.2, 0.4, 0.8))
    found = texts(read(page.parent)[1])
    assert "Most adults see better times for their children" in found
    assert f"First {PROSE} and" + f" {PROSE}" * 9 in found


@pytest.mark.parametrize("end", [2, 6])
def test_a_table_keeps_its_header_title_and_unit_over_pages(end):
    document = pymupdf.open()
    document.new_page().insert_text((72, 90), "Sales by unit (in thousands of euros)")
    draw_table(document[0], SEGMENTS)
    for rows in (SEGMENTS[1:], SEGMENTS[1:end]):
        draw_table(document.new_page(), rows)
    [table] = read(document, 2)[1].tables
    assert (table.rows, table.title, table.unit) == (
        SEGMENTS[:end],
        "Sales by unit",
        "(in thousands of euros)",
    )


def test_a_newly_introduced_table_takes_nothing_from_the_page_before():
    document = pymupdf.open()
    for above in ("Sales by unit (in thousands of euros)", "Staff numbers were as follows:"):
        document.new_page().insert_text((72, 90), above)
        draw_table(document[-1], SEGMENTS)
    [table] = read(document, 1)[1].tables
    assert (table.title, table.unit) == ("", "")


def test_rules_part_the_cells_of_a_tight_table():
    rows = (("Crop", "Count", "Share"), ("Grain", "1,240", "51.5%"), ("Beets", "1,130", "48.5%"))
    page = blank()
    draw_table(page, rows, width=38, fontsize=11.4, fontname="cour", margin=2)
    assert read(page.parent)[1].tables[0].rows == rows


def test_columns_are_read_in_turn():
    left, right = ([line(x, n, f"{PROSE} {x} {n}") for n in range(2, 6)] for x in (0, 320))
    blocks = lay_out([*right, *left, line(230, 0, "A title over both columns")], [])
    assert [block.text for block in blocks] == [
        "A title over both columns",
        *(" ".join(line.text for line in column) for column in (left, right)),
    ]


def test_an_empty_cell_keeps_its_column_and_signs_join_their_figures():
    [table] = tables_in(
        {200: "2022", 300: "2021"},
        {0: "Cash", 170: "$", 200: "5", 300: "(6", 315: ")"},
        {0: "Debt", 300: "7"},
    )
    assert table.rows == (("", "2022", "2021"), ("Cash", "$ 5", "(6)"), ("Debt", "", "7"))


@pytest.mark.parametrize("places", [(100, 300), (150, 350), (200, 400)])
def test_a_heading_over_repeated_columns_spans_them_however_it_is_aligned(places):
    [table] = tables_in(
        dict(zip(places, ("2023", "2024"), strict=True)),
        {0: "Product", 100: "Units", 200: "Sales", 300: "Units", 400: "Sales"},
        {0: "Irons", 100: "130", 200: "3,900", 300: "171", 400: "5,301"},
        {0: "Fans", 100: "12", 200: "400", 300: "14", 400: "460"},
    )
    assert table.column_headers == ("Product", "2023 Units", "2023 Sales", "2024 Units", "2024 Sales")


def test_an_underline_gives_a_headings_span_and_a_wrapped_heading_has_none():
    [table] = tables_in(
        {100: "Change", 300: "Net"},
        {100: "Total", 200: "Currency", 300: "sales", 400: "Staff"},
        {0: "Europe", 100: "1.5", 200: "2.5", 300: "171", 400: "53"},
        {0: "Asia", 100: "1.6", 200: "2.6", 300: "172", 400: "54"},
        rules=[Box(95, 12, 250, 12)],
    )
    assert table.column_headers == ("", "Change Total", "Change Currency", "Net sales", "Staff")


def test_stacked_tables_stay_apart_and_figures_make_no_header():
    body = [{0: "North", 200: "410", 300: "465"}, {0: "South", 200: "280", 300: "255"}]
    first, second = tables_in(
        {200: "2023", 300: "2024"}, *body, {0: "Staff"}, {200: "2021", 300: "2022"}, *body
    )
    assert (first.column_headers[1], second.column_headers[1], second.title) == ("2023", "2021", "Staff")
    assert tables_in(*body)[0].header_rows == 0


def test_a_merged_label_stands_in_each_of_its_rows():
    [table] = tables_in(
        {0: "Region", 100: "Crop", 200: "Tonnes"},
        {0: "North", 100: "Wheat", 200: "10"},
        {100: "Barley", 200: "20"},
        {100: "Wheat", 200: "30"},
        {0: "South"},
        {100: "Barley", 200: "40"},
        rules=[Box(-5, y, 250, y) for y in (12, 40)],
    )
    assert [row[0] for row in table.body] == ["North", "North", "South", "South"]


def test_no_arrangement_of_cells_loses_one():
    chance = random.Random(1)
    pool = [
        "2023",
        "2024",
        "$",
        "%",
        "1,204",
        "(17)",
        "—",
        "Total",
        "sales",
        "(in millions)",
        "Table 2",
        PROSE,
    ]
    for _ in range(400):
        cells = [
            line(90 * x + chance.choice([0, 0, 30]), y, chance.choice(pool))._replace(
                bold=chance.random() < 0.2
            )
            for y in range(chance.randint(1, 8))
            for x in range(chance.randint(1, 5))
            if chance.random() < 0.8
        ]
        rules = [
            Box(chance.choice([0, 90]), 14 * y + 12, 400, 14 * y + 12) for y in chance.sample(range(8), 2)
        ]
        blocks = (
            from_grid(cells, [80, 170, 260], [12, 26, 54], rules) if cells and chance.random() < 0.5 else []
        )
        shown = Page(tuple(with_captions(blocks or lay_out(cells, rules)))).markdown()
        assert all(cell.text in shown for cell in cells)


def test_a_scanned_table_beside_text_is_read_in_its_place():
    scan = blank(width=400, height=140)
    draw_table(scan, SEGMENTS[:4], top=20, ruled=False)
    page = blank(width=420, height=420)
    page.insert_text((20, 30), f"First {PROSE}.\n" * 8)
    page.insert_image((10, 160, 410, 300), pixmap=scan.get_pixmap(dpi=150))
    page.insert_text((20, 390), "That is all.")
    blocks = read(page.parent)[1].blocks
    assert (blocks[-2].table.rows, blocks[-1].text) == (SEGMENTS[:4], "That is all.")


@pytest.mark.parametrize("last", ["Rare", "4,100"])
def test_a_table_keeps_its_header_on_its_third_page(monkeypatch, last):
    monkeypatch.setattr(layout, "find_regions", lambda *_: [])
    document = pymupdf.open()
    document.new_page().insert_text((72, 100), PROSE)
    header, rows = ("Species", "Habitat", "Seen"), [(f"Bird {c}", "Marsh", last) for c in "ABCD"]
    for own in ([header, *rows], rows, rows):
        draw_table(document.new_page(), own)
    [table] = read(document, 3)[1].tables
    assert (table.column_headers, table.body) == (header, tuple(rows))


@pytest.mark.parametrize(("start", "widths"), [(320, [3, 3]), (180, [6])])
def test_tables_side_by_side_stay_apart(start, widths):
    rows = [
        ("Cost", "2022", "2023", "Port", "Ships", "Crew"),
        *[("Rent", "610", "655", "Hull", "12", "340")] * 3,
    ]
    places = (0, 60, 120, start, start + 60, start + 120)
    tables = tables_in(*(dict(zip(places, row, strict=True)) for row in rows))
    assert [len(table.column_headers) for table in tables] == widths


def test_years_under_wrapped_headings_hold_for_their_groups():
    def right(row):
        return {0: row[0]} | {100 * n + 100 - 5 * len(text): text for n, text in enumerate(row) if n and text}

    rows = [
        ("(In millions)", "Gross", "", "Gross", ""),
        ("", "Amount", "Net", "Amount", "Net"),
        ("June 30,", "", "2023", "", "2022"),
        *[("Patents", "1,245", "656", "1,277", "319")] * 2,
    ]
    [table] = tables_in(*map(right, rows))
    assert table.column_headers[1:] == ("2023 Gross Amount", "2023 Net", "2022 Gross Amount", "2022 Net")
    assert table.unit == "(In millions)" and "millions" not in table.column_headers[0]


def test_accounts_keep_their_years_signs_and_detached_marks(monkeypatch):
    monkeypatch.setattr(layout, "find_regions", lambda *_: [])
    page = blank()
    page.insert_text((72, 80), "The    notes    that    are    still    due    are    as    follows:")
    for n in range(4):
        for x, text in ((72, f"{2020 + n} issuance of senior notes"), (260, "4.5 % $"), (340, "139")):
            page.insert_text((x, 100 + 16 * n), text)
    page.insert_text((368, 97), "3", fontsize=6)
    [table] = read(page.parent)[1].tables
    assert table.body[0] == ("2020 issuance of senior notes", "4.5 %", "$ 139 ³")

import io

import pymupdf
import pytest
from PIL import Image, ImageDraw

from swissknife.documents.pdf import images, metadata, tables
from swissknife.documents.pdf.layout import page_markdown, scan_markdown, with_lost_text
from swissknife.documents.pdf.opening import survey
from swissknife.documents.pdf.reading_order import Line, arrange
from swissknife.errors import SourceError
from tests.library.samples import picture_of

PROSE = "The quick brown fox jumps over the lazy dog\n"


@pytest.fixture
def document():
    with pymupdf.open() as document:
        document.new_page()
        yield document


def first_page(document):
    return survey(document, "a.pdf", 1).pages[0]


@pytest.mark.parametrize(
    "junk", ["Microsoft Word - x.doc", "untitled", "0000012927-23-000007", "Slide 1", ""]
)
def test_a_junk_title_gives_way_to_the_headline(document, junk):
    document[0].insert_text((72, 80), "Rivers of the North", fontsize=24)
    document[0].insert_text((72, 120), PROSE * 5)
    document.set_metadata({"title": junk, "author": "Admin", "creationDate": "D:20230127120000"})
    assert metadata.describe(document) == ("Rivers of the North", "", "2023-01-27")


def test_good_metadata_and_the_outline_are_kept(document):
    document.set_metadata({"title": "Annual Report 2022", "author": "Acme Ltd"})
    document.set_toc([[1, "Results", 1]])
    read = survey(document, "a.pdf", 1)
    assert (read.title, read.author, read.outline) == ("Annual Report 2022", "Acme Ltd", [(1, "Results", 1)])


def test_footers_count_as_page_numbers_only_in_a_run():
    pages = ["Cover\n7", *(f"Words\n{n}" for n in ("iii", "iv", "v", 1, 2, 3, 2021, 2022, 2023))]
    assert metadata.printed_numbers(pages) == ["", "iii", "iv", "v", "1", "2", "3", "", "", ""]


def test_form_values_stand_beside_their_labels(document):
    page = document[0]
    page.insert_text((72, 112), "Family name:")
    field = pymupdf.Widget()
    field.rect, field.field_type = pymupdf.Rect(160, 100, 300, 116), pymupdf.PDF_WIDGET_TYPE_TEXT
    field.field_name, field.field_value = "f1_01", "Okafor"
    page.add_widget(field)
    assert "Family name: Okafor" in first_page(document).text


@pytest.mark.parametrize("typed", ["Exhibit 4", PROSE * 10])
def test_a_partly_scanned_page_needs_ocr(document, typed):
    document[0].insert_text((72, 72), typed)
    document[0].insert_image((72, 400, 472, 640), stream=picture_of(PROSE * 9, (400, 240)))
    assert first_page(document).needs_ocr


def test_a_chart_beside_text_and_an_empty_ruled_page_do_not(document):
    document[0].draw_line((72, 72), (500, 72))
    assert not first_page(document).needs_ocr
    chart = Image.new("RGB", (800, 500), "white")
    ImageDraw.Draw(chart).line([(10, 10), (10, 490), (300, 200), (790, 100)], "black", 3)
    chart.save(content := io.BytesIO(), "PNG")
    document[0].insert_text((72, 72), PROSE * 10)
    document[0].insert_image((72, 400, 472, 640), stream=content.getvalue())
    assert not first_page(document).needs_ocr


def test_oversized_pages_and_pictures_are_refused(document, monkeypatch):
    document.new_page(0, width=20_000, height=100)
    with pytest.raises(SourceError, match="over 200 inches"):
        first_page(document)
    monkeypatch.setattr(images, "MAX_MEGAPIXELS", 0.1)
    with pytest.raises(SourceError, match="megapixels"):
        images.image_to_pdf("a.png", picture_of("Large"))


def test_a_table_on_a_turned_page_keeps_its_rows_and_its_stamp(document):
    page = document[0]
    rows = [
        ["Segment", "2022", "2021"],
        *([f"Unit {c}", f"23,0{n}2", f"({n}18)"] for n, c in enumerate("ABCDE")),
    ]
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            page.draw_rect((72 + 120 * x, 100 + 20 * y, 192 + 120 * x, 120 + 20 * y))
            page.insert_text((78 + 120 * x, 114 + 20 * y), cell)
    page.insert_text((200, 600), "Unaudited draft", morph=(pymupdf.Point(200, 600), pymupdf.Matrix(30)))
    page.set_rotation(90)
    markdown = page_markdown(document, 0)
    assert tables.to_markdown(rows) in markdown
    assert "Unaudited draft" in markdown


def test_lost_lines_are_added_and_a_mostly_lost_page_is_plain():
    assert with_lost_text("**A differ**ence of note", "A differ-\nence of note") == "**A differ**ence of note"
    assert with_lost_text("Total of 112 units", "Total of 112 units\n12").endswith("\n12")
    assert with_lost_text("# Title", f"Title\n{PROSE}") == f"Title\n{PROSE}"


def test_scanned_columns_are_read_in_turn_and_tables_by_row():
    left = [Line(0, 20 * n, 280, 20 * n + 15, f"left {n} {PROSE.strip()}") for n in range(1, 5)]
    right = [Line(320, 20 * n, 600, 20 * n + 15, f"right {n} {PROSE.strip()}") for n in range(1, 5)]
    text = arrange([*right, *left, Line(100, 0, 500, 15, "Title")])
    assert list(filter(None, text.split("\n"))) == ["Title", *(line.text for line in left + right)]
    cells = [Line(200 * x, 20 * y, 200 * x + 50, 20 * y + 15, f"{y}{x}") for x in range(2) for y in range(2)]
    assert scan_markdown(arrange(cells)) == "|00|01|\n|---|---|\n|10|11|"


def test_an_empty_cell_in_a_scanned_table_keeps_its_column():
    rows = [
        [(200, "2022"), (300, "2021")],
        [(0, "Cash"), (170, "$"), (200, "5"), (300, "6")],
        [(0, "Debt"), (300, "7")],
    ]
    lines = [Line(x, 20 * y, x + 20, 20 * y + 15, text) for y, row in enumerate(rows) for x, text in row]
    assert scan_markdown(arrange(lines)) == "||2022|2021|\n|---|---|---|\n|Cash|$ 5|6|\n|Debt||7|"

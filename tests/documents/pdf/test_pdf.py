import io

import pymupdf
import pytest
from PIL import Image, ImageDraw

from swissknife.documents.pdf import images, metadata
from swissknife.documents.pdf.opening import survey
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
    assert metadata.describe(document) == ("", "", "2023-01-27")
    assert survey(document, "a.pdf", 1).headline == "Rivers of the North"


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

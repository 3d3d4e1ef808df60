import io

import docx
import pptx
import pytest
from PIL import Image

from swissknife import check_claim
from swissknife.errors import SourceError
from swissknife.library.library import Library
from tests.documents.chart_samples.survey import GOLD, TITLE, approval, framed_page, stack
from tests.documents.figures.pages import chart, new_page, prose, two_tone
from tests.model_server import ANNUAL


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "cache")


def test_a_report_gives_its_vector_and_raster_charts_but_not_its_logo_or_table(library):
    source = library.add(ANNUAL)
    figures = library.figures(source.id)
    assert [(f.id, f.label) for f in figures] == [
        (f"{source.id}-p2-f1", "Figure 1"),
        (f"{source.id}-p3-f1", "Figure 2"),
    ]
    assert library.figures(source.id, 3) == figures[1:]
    assert all(800 < Image.open(figure.image).width <= 2048 for figure in figures)


def test_chart_data_reads_the_figure_that_was_found(library):
    series = library.chart_data(f"{library.add(ANNUAL).id}-p2-f1")
    values = {one.name: [round(y) for _, y in one.points] for one in series}
    assert values == {"Diesel": [268, 254, 236, 210, 180], "Electric": [12, 30, 54, 84, 120]}


def test_another_library_resolves_an_id_from_the_cache(library, tmp_path, monkeypatch):
    [figure] = library.figures(library.add(ANNUAL).id, 2)
    other = Library(tmp_path / "cache")
    other.add(ANNUAL)
    monkeypatch.setattr(other, "run_on_pdf", lambda *_: pytest.fail("the page was laid out again"))
    assert other.figure(figure.id) == figure


def test_a_damaged_cache_is_made_again(library):
    [figure] = library.figures(library.add(ANNUAL).id, 2)
    figure.image.unlink()
    assert library.figure(figure.id).image.exists()
    figure.image.with_name("p2.json").write_bytes(b"[{")
    assert library.figure(figure.id) == figure


@pytest.mark.parametrize("size", [(612, 792), (9000, 5000)])
def test_a_page_image_is_sharp_and_limited(library, tmp_path, size):
    page = new_page(*size)
    chart(page, 100, 100)
    page.insert_text((100, 300), "Output by site, in tonnes, for the whole of the year")
    page.set_rotation(90)
    page.parent.save(tmp_path / "page.pdf")
    image = Image.open(library.page_image(library.add(tmp_path / "page.pdf").id, 1))
    assert 2040 < max(image.size) <= 2048
    assert image.height / image.width == pytest.approx(size[0] / size[1], rel=0.01)


def test_an_uploaded_image_is_one_figure(library, tmp_path):
    (tmp_path / "flag.png").write_bytes(two_tone())
    [figure] = library.figures(library.add(tmp_path / "flag.png").id)
    image = Image.open(figure.image)
    assert image.width == 2 * image.height >= 200
    assert image.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=2)
    assert library.chart_data(figure.id) == []


def test_text_has_no_figures_or_page_images(library, tmp_path):
    (tmp_path / "notes.md").write_text("Figure 1. Nothing is drawn here.", encoding="utf-8")
    source = library.add(tmp_path / "notes.md")
    assert library.figures(source.id) == []
    with pytest.raises(SourceError, match="Read its pages"):
        library.page_image(source.id, 1)


@pytest.mark.parametrize(
    ("suffix", "message"),
    [("", "not a figure id"), ("-p2-f7", "has .*-p2-f1"), ("-p1-f1", "has none"), ("-p0-f1", "from 1 to 3")],
)
def test_a_wrong_id_says_what_there_is(library, suffix, message):
    with pytest.raises(SourceError, match=message):
        library.figure(library.add(ANNUAL).id + suffix)


def added(library, tmp_path, page):
    page.parent.save(tmp_path / "survey.pdf")
    return library.add(tmp_path / "survey.pdf").id


def test_a_chart_stands_in_its_page_as_a_table_that_the_check_knows(library, tmp_path):
    page = library.page(added(library, tmp_path, approval()), 1)
    (table,) = page.tables
    assert (table.title, table.unit) == (TITLE, "% of riders who say they approve or disapprove of it")
    assert table.rows[:3] == (
        ("", "Approve", "Disapprove", "NET (Approve + Disapprove)"),
        ("Men", "51%", "21%", "72%"),
        ("Women", "43%", "30%", "73%"),
    )
    assert [block.text[:7] for block in page.blocks] == ["", "Source:"]
    claim = "Among riders, {}% of men and {}% of women approve of the new timetable."
    assert check_claim(claim.format(51, 43), page.markdown()).status == "found"
    assert check_claim(claim.format(43, 51), page.markdown()).status != "found"


def test_measured_values_do_not_stand_in_the_page(library):
    assert "236" not in library.read(library.add(ANNUAL).id, 2)


def test_search_finds_a_label_of_a_chart_that_is_a_picture(library, tmp_path):
    drawn, page, area = framed_page(), framed_page(foot=290), (90, 130, 400, 280)
    for n, (name, value) in enumerate({"Men": 80, "Women": 40, "Teens": 25}.items()):
        stack(drawn, 155 + 50 * n, name, [value], colours=[GOLD])
    page.insert_image(area, pixmap=drawn.get_pixmap(dpi=200, clip=area))
    prose(page, 72, 320, width=400, sentences=6)
    id = added(library, tmp_path, page)
    assert "Women" not in library.text(id, 1)
    assert [passage.page for passage in library.search("women")] == [1]
    assert f"[Chart read by OCR] {TITLE}" in library.read(id, 1)
    assert "|Women|40|" in library.read(id, 1)


def test_a_figure_holds_no_word_that_is_marked_for_redaction(library, tmp_path):
    page = approval()
    page.add_redact_annot(page.search_for("Women")[0])
    (figure,) = library.figures(added(library, tmp_path, page))
    assert "Men" in figure.text
    assert "Women" not in figure.text


def test_a_slides_picture_is_a_figure_without_what_was_cropped_away(library, tmp_path):
    deck = pptx.Presentation()
    for title in ("Plain", "Pictured"):
        (slide := deck.slides.add_slide(deck.slide_layouts[5])).shapes.title.text = title
    slide.shapes.add_picture(io.BytesIO(two_tone(size=(600, 200))), 0, 0).crop_right = 0.55
    slide.shapes.add_picture(io.BytesIO(two_tone(size=(32, 32))), 0, 0)
    deck.save(tmp_path / "deck.pptx")
    (figure,) = library.figures(library.add(tmp_path / "deck.pptx").id)
    assert (figure.id, library.chart_data(figure.id)) == ("deck-p2-f1", [])
    assert Image.open(figure.image).getextrema()[2][1] < 20  # no blue


def test_a_word_files_picture_takes_its_caption(library, tmp_path):
    document = docx.Document()
    document.add_picture(io.BytesIO(two_tone(size=(400, 200))))
    document.add_paragraph("Figure 2: Two tones")
    document.save(tmp_path / "memo.docx")
    (figure,) = library.figures(library.add(tmp_path / "memo.docx").id)
    assert (figure.label, figure.caption) == ("Figure 2", "Figure 2: Two tones")

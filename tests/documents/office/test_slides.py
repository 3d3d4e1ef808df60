import pptx
import pytest
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Inches

from swissknife.documents.pageless import read_pictures
from swissknife.errors import SourceError
from swissknife.text.page import Block
from tests.documents.office.samples import GRID, converted, read, saved, slide_file

DECK = slide_file()
NOTES = Block("paragraph", "Margins fell to 3%.", aside="Speaker notes")


@pytest.mark.parametrize(
    ("content", "share"), [(DECK, "25%"), (converted("slides.odp"), "0.25")], ids=["pptx", "odp"]
)
def test_each_slide_is_a_page(content, share):
    document = read(content)
    first, _, last = (page.faithful for page in document.pages)
    assert (document.page_name, document.title) == ("slide", "Results")
    assert first.blocks[1:] == (
        Block("paragraph", "Sales were $2.4⁷ million"),
        Block("struck", "or more"),
        NOTES,
    )
    assert {block.aside for block in last.evidence} == {"Hidden slide"}
    assert GRID in last.markdown() and last.tables[1].body[0] == ("North", share)
    assert [picture.page for picture in read_pictures("file", content)] == [2]


def test_an_old_deck_is_read_only_if_it_reads_rightly():
    blocks = read(converted("plain.ppt")).pages[0].faithful.blocks
    assert blocks[1].text == "Sales were $2.4 million" and NOTES in blocks
    with pytest.raises(SourceError, match=r"Save it as \.pptx"):
        read(converted("raised.ppt"))


@pytest.mark.parametrize(
    ("dark", "wanted"), [(False, ["Plain", "On a band"]), (True, ["Plain", "White", "Themed", "On a band"])]
)
def test_text_that_a_slide_does_not_show_is_left_out(dark, wanted):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    if dark:
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = RGBColor(0, 0, 90)

    def write(shapes, text, x, y):
        run = shapes.add_textbox(*map(Inches, (x, y, 2, 0.5))).text_frame.paragraphs[0].add_run()
        run.text = text
        return run.font

    group = slide.shapes.add_group_shape().shapes
    write(group, "Plain", 1, 0), write(group, "Parked", 12, 0)
    write(slide.shapes, "White", 1, 1).color.rgb = RGBColor(255, 255, 255)
    write(slide.shapes, "Themed", 1, 2).color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    slide.shapes.add_shape(1, *map(Inches, (0, 4, 9, 2)))
    write(slide.shapes, "On a band", 1, 5).color.rgb = RGBColor(255, 255, 255)
    (page,) = read(saved(deck)).pages
    assert ([block.text for block in page.faithful.blocks], page.left_out) == (wanted, ["hidden text"])

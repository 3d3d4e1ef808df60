import pytest

from swissknife.documents.pageless import read_pictures
from swissknife.errors import SourceError
from swissknife.text.page import Block
from tests.documents.office.samples import GRID, converted, read, slide_file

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

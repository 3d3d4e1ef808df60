import pymupdf
import pytest

from swissknife.report.publish.highlight import bound, marked_pages
from swissknife.report.publish.quotes import Quote


def document(rotation=0):
    pdf = pymupdf.open()
    pdf.new_page()
    page = pdf.new_page()
    for line, words in enumerate(["Unrelated words.", "Sales rose to 1,577 mil-", "lion. Costs fell."]):
        page.insert_text((100, 200 + 30 * line), words)
    page.set_cropbox(pymupdf.Rect(50, 80, 500, 600))
    page.set_rotation(rotation)
    return pdf


def highlighted(pdf):
    (page,) = copy = pymupdf.open(stream=pdf)
    assert not copy.needs_pass
    corners = [corner for note in page.annots() for corner in note.vertices]
    boxes = [pymupdf.Quad(corners[i : i + 4]).rect for i in range(0, len(corners), 4)]
    words = page.get_text("words")
    return " ".join(
        w[4] for w in words if any(((w[0] + w[2]) / 2, (w[1] + w[3]) / 2) in box for box in boxes)
    )


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_quote_is_marked_on_a_cropped_and_rotated_page(rotation):
    marked = marked_pages(document(rotation), {2: [Quote("Sales rose to 1,577 million.")]})
    assert highlighted(marked) == "Sales rose to 1,577 mil- lion."


def test_a_quote_in_another_order_is_marked_in_pieces():
    marked = marked_pages(document(), {2: [Quote("Sales rose to 1,577 / Unrelated words")]})
    assert highlighted(marked) == "Unrelated words. Sales rose to 1,577"


def test_a_locked_file_gives_an_open_copy():
    locked = pymupdf.open(stream=document().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw"))
    locked.authenticate("pw")
    assert highlighted(marked_pages(locked, {2: [Quote("Costs fell.")]})) == "Costs fell."


def test_a_page_without_words_gets_the_quote_as_a_note():
    (page,) = pymupdf.open(stream=marked_pages(document(), {1: [Quote("Read by OCR")]}))
    assert [note.info["content"] for note in page.annots()] == ["“Read by OCR”"]


def test_a_margin_stamp_is_not_marked():
    pdf = document()
    pdf[1].insert_text((20, 400), "Registered copy 2041", rotate=90)
    marked = marked_pages(pdf, {2: [Quote("Sales rose to 1,577 Registered copy 2041")]})
    assert highlighted(marked) == "Sales rose to 1,577"


def test_a_scan_is_marked_where_its_words_were_read():
    (page,) = pymupdf.open(stream=marked_pages(document(), {1: [Quote("Read", boxes=((50, 60, 200, 80),))]}))
    assert min(page.get_pixmap().pixel(100, 70)) < 160 < min(page.get_pixmap().pixel(100, 100))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("is_full", [False, True])
def test_a_label_moves_and_covers_nothing(rotation, is_full):
    pdf = document(rotation)
    for step in range(-300, 900, 12) if is_full else ():
        pdf[1].draw_line((0, step), (600, step + 30))
    copy = marked_pages(pdf, {2: []})
    (before,), (after,) = pymupdf.open(stream=copy), pymupdf.open(stream=bound([copy], [], "", ["<b>Note 7"]))
    area = (0, 0 if is_full else 20, before.rect.width, before.rect.height - 1)
    assert after.get_pixmap(clip=area).samples == before.get_pixmap(clip=area).samples
    (label,) = (box * after.rotation_matrix for box in after.search_for("<b>Note 7"))
    assert label in after.rect and label.width > label.height and label.x0 < 20
    assert (label.y0 > before.rect.height) == is_full

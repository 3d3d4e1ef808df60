import io

import numpy as np
import pymupdf
import pytest
from PIL import Image

from swissknife.documents.pdf.opening import read_pages
from swissknife.documents.pdf.removal import remove_hidden, remove_hidden_text

BLACK, WHITE, YELLOW = (0, 0, 0), (1, 1, 1), (1, 1, 0)
PLACE = pymupdf.Rect(198, 86, 262, 105)


def noise():
    content = io.BytesIO()
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (20, 60, 3), "uint8")).save(content, "PNG")
    return content.getvalue()


def write(page, **style):
    page.insert_text((200, 100), "Okafor 47", **style)


def box_annotation(page):
    note = page.add_rect_annot(PLACE)
    note.set_colors(stroke=BLACK, fill=BLACK)
    note.update()


def filled_field(page):
    field = pymupdf.Widget()
    field.rect, field.field_type = PLACE, pymupdf.PDF_WIDGET_TYPE_TEXT
    field.field_name, field.field_value = "name", "Okafor 47"
    page.add_widget(field)


def inside_a_form(page):
    with pymupdf.open() as other:
        other.new_page().insert_text((400, 200), "Okafor 47", fontsize=22)
        page.show_pdf_page(page.mediabox / 2, other)


def box(colour, **style):
    return lambda page: page.draw_rect(PLACE, color=None, fill=colour, **style)


HIDDEN = {
    "black box": [write, box(BLACK)],
    "white box": [write, box(WHITE)],
    "black highlight": [box(BLACK), write],
    "marker": [write, lambda page: page.draw_line((198, 96), (262, 96), width=16)],
    "picture": [write, lambda page: page.insert_image(PLACE, stream=noise(), keep_proportion=False)],
    "annotation": [write, box_annotation],
    "redaction mark": [write, lambda page: page.add_redact_annot(PLACE)],
    "redaction marks from a search": [
        write,
        lambda page: [
            page.add_redact_annot(page.search_for(word, quads=True)[0]) for word in ("Okafor", "47")
        ],
    ],
    "form value": [filled_field, box_annotation],
    "nested": [inside_a_form, box(BLACK)],
    "white": [lambda page: write(page, color=WHITE)],
    "unpainted": [lambda page: write(page, render_mode=3)],
    "transparent": [lambda page: write(page, fill_opacity=0)],
    "tiny": [lambda page: write(page, fontsize=0.4)],
}
SHOWN = {
    "white on a band": [box(BLACK), lambda page: write(page, color=WHITE)],
    "white on a picture": [
        lambda page: page.insert_image(PLACE, stream=noise()),
        lambda page: write(page, color=WHITE),
    ],
    "shading": [box(YELLOW), write],
    "highlight": [write, lambda page: page.add_highlight_annot(PLACE)],
    "tint": [write, box(BLACK, fill_opacity=0.4)],
    "frame": [write, lambda page: page.draw_rect((194, 82, 266, 109), width=3)],
    "large letters under a tint": [
        lambda page: write(page, fontsize=60),
        lambda page: page.draw_rect(page.rect, fill=YELLOW, fill_opacity=0.2),
    ],
    "outline": [lambda page: write(page, render_mode=2, color=BLACK, fill=WHITE)],
}


def page_with(steps, rotation=0):
    page = pymupdf.open().new_page()
    page.insert_text((72, 100), "The witness is")
    for step in steps:
        step(page)
    page.set_cropbox((10, 20, 500, 700))
    page.set_rotation(rotation)
    return pymupdf.open(stream=page.parent.tobytes())[0]


def pixels(page):
    return np.frombuffer(page.get_pixmap().samples, "uint8").astype(int)


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("kind", HIDDEN)
def test_hidden_text_is_removed_and_named(kind, rotation):
    page = page_with(HIDDEN[kind], rotation)
    assert remove_hidden_text(page)
    assert page.get_text().split() == ["The", "witness", "is"]
    assert page.rotation == rotation


@pytest.mark.parametrize("kind", SHOWN)
def test_text_that_shows_is_kept(kind):
    page = page_with(SHOWN[kind])
    before = pixels(page)
    assert remove_hidden_text(page) == []
    remove_hidden(page)
    assert "Okafor 47" in page.get_text()
    assert abs(pixels(page) - before).mean() < 0.2


def test_the_text_after_a_box_is_kept_and_looks_the_same():
    steps = [
        lambda page: page.insert_text((181.5, 100), "of WWWWWW12 in all"),
        lambda page: page.draw_rect((193.5, 86, 256, 105), color=None, fill=BLACK),
    ]
    page = page_with(steps)
    remove_hidden_text(page)
    remove_hidden_text(page)
    assert page.get_text().split()[-3:] == ["12", "in", "all"]
    page = page_with([steps[0], lambda page: page.add_redact_annot((195, 86, 255.5, 105), fill=BLACK)])
    remove_hidden_text(page)
    assert page.get_text().split()[-3:] == ["12", "in", "all"]
    page = page_with(steps)
    before = pixels(page)
    remove_hidden(page)
    assert "W" not in page.get_text()
    assert (abs(pixels(page) - before) > 128).sum() < 30


def test_a_figure_printed_over_a_covered_one_stays():
    page = page_with([write, box(WHITE), lambda page: page.insert_text((200, 100), "Okafor 52")])
    assert remove_hidden_text(page) == ["text under a box or picture"]
    assert page.get_text().split() == ["The", "witness", "is", "Okafor", "52"]


@pytest.mark.parametrize("cover", [box(BLACK), box(WHITE), box_annotation])
@pytest.mark.parametrize("layer_on_top", [True, False])
def test_a_scan_keeps_its_ocr_layer_but_not_what_a_box_covers(cover, layer_on_top):
    scan = pymupdf.open().new_page()
    scan.insert_text((72, 100), "The witness is")
    write(scan)
    page = pymupdf.open().new_page()
    page.insert_text((72, 100), "The witness is", render_mode=3 * layer_on_top)
    write(page, render_mode=3 * layer_on_top)
    page.insert_image(page.rect, pixmap=scan.get_pixmap(), overlay=not layer_on_top)
    cover(page)
    remove_hidden(page)
    assert page.get_text().split() == ["The", "witness", "is"]
    xref = max(page.get_images(), key=lambda image: image[2])[0]
    stored = pymupdf.Pixmap(page.parent, xref)
    levels = np.frombuffer(stored.samples, "uint8").reshape(stored.h, stored.w, -1)
    assert np.ptp(levels[88:104, 200:260]) == 0
    assert np.ptp(levels[88:104, 72:140]) > 100


def test_a_highlighted_scan_keeps_its_ocr_layer():
    scan, page = pymupdf.open().new_page(), pymupdf.open().new_page()
    write(scan)
    page.insert_image(page.rect, pixmap=scan.get_pixmap(dpi=150))
    write(page, render_mode=3)
    page.add_highlight_annot(PLACE)
    assert remove_hidden_text(page) == []
    assert page.get_text() == "Okafor 47\n"


def test_a_copy_holds_no_hidden_layer_and_nothing_off_the_page():
    def layer(page):
        off = page.parent.add_ocg("Notes", on=False)
        write(page, oc=off)
        page.draw_rect((50, 300, 400, 600), fill=BLACK, oc=off)

    page = page_with([layer, lambda page: page.insert_text((72, 800), "Cropped away")])
    before = pixels(page)
    remove_hidden(page)
    copy = pymupdf.open()
    copy.insert_pdf(page.parent)
    assert abs(pixels(copy[0]) - before).mean() < 0.2
    assert copy[0].get_drawings() == []
    copy[0].set_cropbox(copy[0].mediabox)
    assert copy[0].get_text().split() == ["The", "witness", "is"]


def test_white_words_on_a_picture_count_only_where_it_is_dark():
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 400, 100), False)
    picture.clear_with(255)
    picture.set_rect(pymupdf.IRect(0, 0, 200, 100), (20, 40, 90))
    page = pymupdf.open().new_page()
    page.insert_image((0, 50, 400, 150), pixmap=picture)
    page.insert_text((20, 80), "Welcome to the harbour", color=(1, 1, 1))
    page.insert_text((150, 120), "Fees rose            by 77 percent", color=(1, 1, 1))
    rough = read_pages(page.parent, "a.pdf", range(1))[0]
    assert rough.text.split() == ["Welcome", "to", "the", "harbour", "Fees", "rose"]


def test_a_coarse_picture_that_another_overlaps_looks_as_it_did():
    page = pymupdf.open().new_page()
    for left, colour in ((50, "black"), (295, "red")):
        Image.new("RGB", (2, 2), colour).save(content := io.BytesIO(), "PNG")
        page.insert_image((left, 50, left + 250, 100), stream=content.getvalue(), keep_proportion=False)
    remove_hidden(page)
    assert max(page.get_pixmap().pixel(220, 75)) < 30

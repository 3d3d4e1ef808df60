from io import BytesIO

import pymupdf
import pytest
from PIL import Image

from swissknife.library.library import Library
from swissknife.report.ledger import Ledger
from swissknife.report.publish import About, publish
from swissknife.report.publish.highlight import bound, marked_pages

BOX = pymupdf.Rect(90, 180, 300, 210)


def one_page():
    pdf = pymupdf.open()
    pdf.new_page().insert_text((100, 100), "The fare was 4 crowns.")
    return pdf


def png(colour, size=(60, 60)):
    Image.new("RGB", size, colour).save(content := BytesIO(), "PNG")
    return content.getvalue()


def evidence(pdf):
    return pymupdf.open(stream=bound([marked_pages(pymupdf.open(stream=pdf.tobytes()), {1: []})], [], "", []))


def everything_in(pdf):
    objects = range(1, pdf.xref_length())
    stored = b"".join(pdf.xref_object(x).encode() + (pdf.xref_stream(x) or b"") for x in objects)
    pdf[0].set_cropbox(pdf[0].mediabox)
    return stored.decode("latin-1") + pdf[0].get_text(clip=pymupdf.INFINITE_RECT())


def black_annotation(page):
    box = page.add_rect_annot(BOX)
    box.set_colors(stroke=(0, 0, 0), fill=(0, 0, 0))
    box.update()


@pytest.mark.parametrize(
    "cover",
    [
        black_annotation,
        lambda page: page.add_redact_annot(BOX, fill=(0, 0, 0)),
        lambda page: page.draw_rect(BOX, fill=(0, 0, 0)),
    ],
)
@pytest.mark.parametrize("scanned", [False, True])
def test_a_box_stays_and_what_it_covers_is_gone(cover, scanned):
    pdf = one_page()
    if scanned:
        pdf[0].insert_image(BOX + (5, 5, -5, -5), stream=png("red"), keep_proportion=False)  # noqa: RUF005
    pdf[0].insert_text((100, 200), "SECRET")
    cover(pdf[0])
    copy = evidence(pdf)
    assert copy[0].get_text().split() == ["The", "fare", "was", "4", "crowns."]
    assert max(copy[0].get_pixmap().pixel(200, 195)) < 20
    for image in copy[0].get_images():
        pixels = pymupdf.Pixmap(pymupdf.csRGB, pymupdf.Pixmap(copy, image[0]))
        assert pixels.pixel(pixels.width // 2, pixels.height // 2)[:3] != (255, 0, 0)


def test_nothing_that_the_page_does_not_show_is_copied():
    pdf = one_page()
    page, layer = pdf[0], pdf.add_ocg("SECRET", on=False)
    page.insert_text((100, 150), "SECRET", oc=layer)
    page.insert_text((100, 200), "SECRET", render_mode=3)
    page.insert_text((100, 800), "SECRET")
    page.add_text_annot((300, 300), "SECRET")
    page.add_file_annot((300, 350), b"SECRET", "SECRET.txt")
    page.add_freetext_annot((100, 400, 300, 450), "SECRET").set_flags(pymupdf.PDF_ANNOT_IS_HIDDEN)
    page.add_freetext_annot((100, 500, 300, 550), "SECRET").set_oc(layer)
    page.set_cropbox((0, 0, 595, 700))
    pdf.embfile_add("SECRET", b"SECRET")
    pdf.set_metadata({"author": "SECRET"})
    copy = evidence(pdf)
    assert "4 crowns" in copy[0].get_text()
    assert "SECRET" not in everything_in(copy)
    assert b"SECRET".hex() not in everything_in(copy).lower()


def test_a_picture_of_another_page_and_the_metadata_of_its_own_stay_behind():
    pdf = one_page()
    own = pdf[0].insert_image((100, 300, 160, 360), stream=png("blue"))
    pdf.xref_set_key(own, "PieceInfo", "<</Maker (SECRET)>>")
    other = pdf.new_page().insert_image(BOX, stream=png("red", (70, 70)))
    resources = int(pdf.xref_get_key(pdf[0].xref, "Resources")[1].split()[0])
    pdf.xref_set_key(resources, "XObject/Other", f"{other} 0 R")
    stored = everything_in(evidence(pdf))
    assert ("/Width 60" in stored, "/Width 70" in stored, "SECRET" in stored) == (True, False, False)


def test_a_filled_in_field_that_the_viewer_draws_is_kept():
    pdf, field = one_page(), pymupdf.Widget()
    field.field_type, field.field_name, field.rect = pymupdf.PDF_WIDGET_TYPE_TEXT, "port", BOX
    field.field_value = "Larkmere"
    xref = pdf[0].add_widget(field).xref
    pdf.update_stream(int(pdf.xref_get_key(xref, "AP/N")[1].split()[0]), b"/Tx BMC EMC")
    pdf.need_appearances(True)
    assert "Larkmere" in evidence(pdf)[0].get_text()


def test_pages_stay_locked_each_with_its_own_password(tmp_path):
    library, out = Library(cache=tmp_path / "cache"), tmp_path / "out"
    for name in ("one", "two"):
        one_page().save(tmp_path / f"{name}.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=name)
        library.add(tmp_path / f"{name}.pdf", password=name)
    report = publish("A [@one, p. 1]. B [@two, p. 1].", None, library, Ledger(library), out, About())
    for note, password, wrong in zip(report.notes, ("one", "two"), ("two", "one"), strict=True):
        copy = pymupdf.open(out / note.address.removesuffix("#page=1"))
        assert (copy.needs_pass, copy.authenticate(wrong)) == (True, 0)
        assert copy.authenticate(password)
        assert ["4 crowns" in page.get_text() for page in copy] == [True]
    assert "evidence.pdf opens with the password of one.pdf." in report.markdown()


@pytest.mark.parametrize("crop", ["page", "100 542 100 100 re", "100 542 m 200 542 l 150 642 l h"])
def test_what_is_cropped_off_a_picture_is_gone(crop):
    pdf, picture = one_page(), Image.new("RGB", (200, 100), "blue")
    picture.paste("red", (110, 0, 200, 100))
    picture.save(content := BytesIO(), "PNG")
    pdf[0].insert_image((100, 200, 300, 300), stream=content.getvalue())
    if crop == "page":
        pdf[0].set_cropbox((0, 0, 200, 842))
    else:
        last = pdf[0].get_contents()[-1]
        pdf.update_stream(last, f"q {crop} W n ".encode() + pdf.xref_stream(last) + b" Q")
    copy = evidence(pdf)
    assert copy[0].get_pixmap().pixel(150, 280)[2] > 240 > copy[0].get_pixmap().pixel(150, 280)[0]
    for xref in filter(copy.xref_is_image, range(1, copy.xref_length())):
        colours = pymupdf.Pixmap(copy, xref).pil_image().convert("RGB").getcolors(2**20)
        assert (255, 0, 0) not in [colour for _, colour in colours]


def test_a_tilted_scan_that_overhangs_its_page_is_still_shown():
    pdf = one_page()
    pdf[0].insert_image(pdf[0].rect, stream=png("blue"), keep_proportion=False)
    last = pdf[0].get_contents()[-1]
    pdf.update_stream(last, b"q 1 .03 -.03 1 0 0 cm " + pdf.xref_stream(last) + b" Q")
    assert evidence(pdf)[0].get_pixmap().pixel(300, 400)[0] < 20


def test_a_sticky_note_written_into_the_page_itself_stays_behind():
    pdf = one_page()
    pdf.xref_set_key(pdf[0].xref, "Annots", "[<</Subtype/Text/Rect[9 9 30 30]/Contents(SECRET)>>]")
    assert "SECRET" not in everything_in(evidence(pdf))

"""Characters come out as the page shows them, in the rough text and on the faithful page alike."""

import pymupdf
import pytest

from tests.documents.pdf.pages import SEGMENTS, blank, draw_table, read, texts

MANUSCRIPT = [
    "We surveyed the ponds of the upper valley and counted",
    "the newts in each. Across all sites we recorded a total of",
    "386 newts, most of them adults. The survey covered 27",
    "ponds in all, and shade mattered more than their depth.",
]


def shown(page):
    rough, faithful = read(page.parent)
    text = " ".join(texts(faithful))
    assert "".join(rough.text.split()) == "".join(text.split())
    return text


def from_html(html, **size):
    page = blank(**size)
    page.insert_htmlbox(page.rect + (20, 20, -20, -20), html)  # noqa: RUF005
    return page


def remap(page, change):
    """Changes what the page's fonts say that their glyphs mean."""
    document = page.parent
    for xref, *_ in page.get_fonts():
        codes = sorted({(char[1], char[0]) for span in page.get_texttrace() for char in span["chars"]})
        pairs = "".join(f"1 beginbfchar <{n:04x}> <{ord(change(chr(c))):04x}> endbfchar\n" for n, c in codes)
        table = int(document.xref_get_key(xref, "ToUnicode")[1].split()[0])
        document.update_stream(
            table, f"1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}".encode()
        )


def embedded(text):
    page = blank(width=400, height=120)
    page.insert_font("F", fontbuffer=pymupdf.Font("tiro").buffer)
    page.insert_text((20, 40), text, fontname="F")
    return page


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("It cost $2.4<sup>7</sup> million.", "It cost $2.4⁷ million."),
        ("About 10<sup>-3</sup> of CO<sub>2</sub> on the 4<sup>th</sup>.", "About 10⁻³ of CO₂ on the 4th."),
        ("The rent is $<s>900</s><u>950</u> a month.", "The rent is $950 a month."),
        (
            "<p dir=rtl>הכנסות Acme Ltd עלו ב-15% בשנת 2024, כך נמסר.</p>",
            "הכנסות Acme Ltd עלו ב-15% בשנת 2024, כך נמסר.",
        ),
        ("<p dir=rtl>ההכנסות היו 250 מיליון בשנת 2024</p>", "ההכנסות היו 250 מיליון בשנת 2024"),
    ],
)
def test_marks_changes_and_direction(html, text, rotation):
    page = from_html(html)
    page.set_rotation(rotation)
    assert shown(page) == text


def test_an_annotation_strikes_out_but_a_gridline_does_not():
    page = blank()
    page.insert_text((72, 100), "Members get a rebate. Guests pay.\n\nPeak")
    page.add_strikeout_annot(page.search_for("Members get a rebate."))
    page.draw_line((30, 127), (400, 127))
    assert shown(page) == "Guests pay. Peak"
    assert [b.text for b in read(page.parent)[1].blocks if b.kind == "struck"] == ["Members get a rebate."]


@pytest.mark.parametrize("shift", [(0.3, 0), (0.5, 0.5)])
def test_text_printed_twice_is_read_once(shift):
    page = blank()
    for x, y in [(0, 0), shift]:
        page.insert_text((72 + x, 100 + y), "The committee will allot 1,100 still")
    assert shown(page) == "The committee will allot 1,100 still"


@pytest.mark.parametrize(("x", "step"), [(45, 1), (420, 1), (45, 5)])
def test_line_numbers_are_left_out(x, step):
    page = blank()
    for n, line in enumerate(MANUSCRIPT * 4, 1):
        page.insert_text((72, 100 + 22 * n), line)
        if n % step == 0:
            page.insert_text((x, 100 + 22 * n), str(140 + n), fontsize=8)
    assert shown(page) == " ".join(MANUSCRIPT * 4)


def test_line_numbers_typed_into_their_lines_are_left_out():
    page = blank()
    page.insert_text((50, 100), [f"{n:>2}  {line}" for n, line in enumerate(MANUSCRIPT, 8)], fontname="cour")
    assert shown(page) == " ".join(MANUSCRIPT)


def test_the_numbers_of_a_list_are_kept():
    page = blank()
    for n in range(1, 5):
        page.insert_text((50, 100 + 16 * n), str(n))
        page.insert_text((72, 100 + 16 * n), "Another step that the board agreed to take")
    assert "3" in read(page.parent)[0].text


@pytest.mark.parametrize(("angle", "style"), [(40, {"color": (1, 0, 0)}), (0, {"fill_opacity": 0.2})])
def test_a_watermark_is_named_and_stays_out_of_the_table(angle, style):
    page = blank()
    draw_table(page, SEGMENTS)
    start = pymupdf.Point(90, 200)
    page.insert_text(start, "DRAFT 2025", fontsize=44, morph=(start, pymupdf.Matrix(angle)), **style)
    rough, faithful = read(page.parent)
    assert "DRAFT" not in rough.text
    assert (faithful.tables[0].rows, texts(faithful)) == (SEGMENTS, [])
    assert "[Watermark: DRAFT 2025]" in faithful.markdown()


@pytest.mark.parametrize("unknown", ["\ufffd", "\ue001"])
def test_unmapped_signs_and_ligatures_are_read_from_their_shapes(unknown):
    page = embedded("The proﬁt was −4.2 and cash ﬂow was −$7 in all.")
    remap(page, lambda letter: unknown if letter in "ﬁﬂ−" else letter)
    assert shown(page) == "The profit was -4.2 and cash flow was -$7 in all."


def test_an_arabic_ligature_keeps_the_order_of_its_letters():
    page = blank()
    page.insert_font("F", fontbuffer=pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_ARABIC).buffer)
    page.insert_text((72, 100), "دوﻻر"[::-1], fontname="F")
    assert shown(page) == "دولار"


def test_a_nonsense_text_layer_gives_way_to_ocr():
    page = embedded("\n".join(MANUSCRIPT[:2]))
    remap(page, lambda letter: chr(ord(letter) + 1) if letter.isalnum() else letter)
    assert shown(page) == " ".join(MANUSCRIPT[:2])


def test_vertical_text_is_read_down_and_from_the_right():
    columns = ["本市の図書館は昨年度", "に新しい分館を開設し", "利用者が大きく増えた"]
    page = blank()
    for x, column in reversed(list(enumerate(columns))):
        for y, letter in enumerate(column):
            page.insert_text((400 - 18 * x, 100 + 12 * y), letter, fontname="japan", fontsize=12)
    assert texts(read(page.parent)[1]) == ["".join(columns)]


@pytest.mark.parametrize(
    "text",
    ["Число пассажиров выросло до 48,2 миллиона", "Ο αριθμός των επιβατών αυξήθηκε σε 48,2 εκατομμύρια"],
)
def test_a_scan_in_a_script_that_ocr_lacks_is_unread(text):
    page = blank(width=400, height=60)
    page.insert_image(page.rect, pixmap=from_html(text, width=400, height=60).get_pixmap(dpi=150))
    rough, faithful = read(page.parent)
    assert (rough.unread, rough.text, faithful.blocks) == (True, "", ())


@pytest.mark.parametrize("box_first", [True, False])
def test_a_blacked_out_name_leaves_a_gap_in_its_sentence(box_first):
    page = blank()
    page.insert_text((72, 100), "The witness ")
    steps = [
        lambda: page.draw_rect((133, 88, 194, 104), fill=(0, 0, 0), color=None),
        lambda: page.insert_text((133, 100), "Jane Okafor agreed."),
    ]
    for step in steps if box_first else reversed(steps):
        step()
    rough, faithful = read(page.parent)
    assert rough.text.split() == ["The", "witness", "agreed."] and rough.left_out
    assert texts(faithful) == ["The witness ███ agreed."]


def test_a_comment_is_an_aside():
    page = from_html("Sales rose.")
    page.add_text_annot((300, 30), "Check this")
    assert [(b.aside, b.text) for b in read(page.parent)[1].blocks] == [
        ("", "Sales rose."),
        ("Comment", "Check this"),
    ]

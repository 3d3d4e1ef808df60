import io
import random
import zipfile

import docx
import pytest
from docx.oxml.ns import qn

from swissknife.documents.pageless import read_pictures
from swissknife.errors import SourceError
from swissknife.text.page import Block
from tests.documents.office import samples
from tests.documents.office.samples import GRID, add_xml, converted, read, run, saved, shown

WORD = samples.word_file()


@pytest.mark.parametrize("suffix", ["docx", "doc", "rtf", "odt"])
def test_every_format_reads_what_the_page_shows(suffix):
    (page,) = read(WORD if suffix == "docx" else converted(f"word.{suffix}")).pages
    texts = [block.text.replace("‑", "-") for block in page.faithful.evidence]
    assert texts[:6] == [
        *("Amounts in EUR thousands", "Unaudited draft"),
        *("1. Scope", "1.1. Goods", "1.2. Services", "2. Payment"),
    ]
    assert texts[6:13] == [
        *("It employed 412⁷ people.", "Keep at −80 degrees.", "Take 50 μg.", "Allow 10-15 days."),
        *("The rent is $950", "The fee is $70.", "The bonus is secret."),
    ]
    assert {"Certified ☑", "See clause 14", "1. First step"} <= set(texts)
    assert Block("struck", "$95 $85") in page.faithful.blocks
    assert Block("paragraph", "Audit corrected this to 460.", aside="Comment") in page.faithful.blocks
    assert f"Table 1: Sales (in thousands)\n\n{GRID}" in page.text
    assert page.left_out == ["hidden text"] and "880,000" not in page.faithful.markdown()
    assert suffix == "doc" or "White on white" not in page.text
    assert suffix in ("doc", "rtf") or "☐ Yes\n\n☒ No" in page.text


def test_a_form_in_an_old_file_is_refused():
    with pytest.raises(SourceError, match=r"Save it as \.docx"):
        read(converted("form.doc"))


@pytest.mark.parametrize(
    ("rtf", "text"),
    [
        (r"$\deleted 900\deleted0 950", "$950"),
        (r"{\deleted \u8364\'80 9\'e9}5 m{\super 2}, CO\sub 2\nosupersub  \'e9", "5 m², CO₂ é"),
        (r"a{\v b\u233?}c \uc0\u233 d", "ac éd"),
        (r"12{\f1 \'b1}4", "12±4"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres25\ffdefres1}}}{\fldrslt}} Yes", "☒ Yes"),
        (r"No 1{\shp{\*\shpinst{\shptxt 7 boxed\par}}}0", "No 10\n\n7 boxed"),
        (r"{\footer\pard Page {\field{\*\fldinst PAGE}{\fldrslt 1}}\par}Text", "Text"),
    ],
)
def test_rtf_as_word_writes_it(rtf, text):
    assert shown((r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}" + rtf + "}").encode()) == [text]


def test_a_footnote_stands_under_its_paragraph():
    rtf = r"{\rtf1 Sales were 412{\super\chftn}{\footnote\pard\plain{\super\chftn} Unaudited.}\par Next\par}"
    assert shown(rtf.encode()) == ["Sales were 412¹\n\n¹ Unaudited.\n\nNext"]


def test_looks_that_come_from_styles():
    document = docx.Document()
    document.styles.add_style("Mark", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.styles["Quote"].font.hidden = True
    document.add_paragraph("10").add_run("6", "Mark")
    document.add_paragraph("Secret", "Quote")
    assert shown(saved(document)) == ["10⁶"]


def test_a_deleted_row_is_gone():
    document = docx.Document()
    samples.fill(table := document.add_table(4, 5))
    table.cell(3, 0).text = "Irons"
    table.rows[3]._tr.get_or_add_trPr().append(docx.oxml.OxmlElement("w:del"))
    assert shown(saved(document)) == [f"{GRID}465|9,765|"]


def test_a_level_that_only_a_style_names_is_numbered():
    document = docx.Document()
    samples.number_headings(document)
    for link in document.part.numbering_part.element.xpath("//w:pStyle"):
        link.getparent().remove(link)
    for level in (1, 2, 1):
        document.add_heading("Term", level)
    assert shown(saved(document)) == ["# 1. Term\n\n## 1.1. Term\n\n# 2. Term"]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent><w:p>{run('Boxed 7')}</w:p></w:txbxContent>"
    document = docx.Document()
    add_xml(
        document,
        run("Body"),
        '<w:r><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml">'
        f"<v:textbox>{box}</v:textbox></v:shape></w:pict></w:r>",
    )
    assert shown(saved(document)) == ["Body\n\nBoxed 7"]


def test_every_part_has_its_own_sections_header():
    document = docx.Document()
    for unit in ("thousands", "millions"):
        section = document.add_section() if unit == "millions" else document.sections[0]
        section.header.is_linked_to_previous = False
        section.header.paragraphs[0].text = f"Amounts in {unit}"
        for _ in range(30):
            document.add_paragraph("The harbour grew. " * 20)
    pages = shown(saved(document))
    assert pages[1].startswith("Amounts in thousands") and pages[-1].startswith("Amounts in millions")
    assert "millions" not in pages[1] and "thousands" not in pages[-1]


def test_pictures_have_their_page_and_caption():
    (picture,) = read_pictures("file", WORD)
    assert (picture.page, picture.caption) == (1, "Figure 1: The harbour")
    assert picture.content == samples.picture().getvalue()


def test_an_e_book_follows_its_spine_and_style_sheet():
    items = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in "ab")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="x/book.opf"/></c>')
        book.writestr("x/book.opf", f'<p>{items}<itemref idref="b"/><itemref idref="a"/></p>')
        book.writestr("x/a.xhtml", '<link href="s.css"/><p>10<span class="up">6</span></p>')
        book.writestr("x/b.xhtml", "<h1>Préface</h1>")
        book.writestr("x/s.css", ".up { vertical-align: super }")
    assert shown(content.getvalue()) == ["# Préface\n\n10⁶"]


@pytest.mark.parametrize(
    "name", ["word.doc", "word.rtf", "word.odt", "plain.ppt", "sheets.xls", "sheets.ods"]
)
def test_damage_is_named_or_harmless(name):
    chance, whole = random.Random(1), converted(name)
    refusals = []
    for _ in range(6):
        try:
            read(whole[: chance.randrange(8, len(whole))])
        except SourceError as error:
            refusals.append(str(error))
    assert refusals and all(refusal.startswith("file ") for refusal in refusals)


def test_a_checkbox_that_is_a_bullet_is_kept():
    document = docx.Document()
    for style, bullet in (("List Bullet", "\uf0fe"), ("List Bullet 2", "\uf0a8")):
        path = f"//w:lvl[w:pStyle/@w:val='{document.styles[style].style_id}']"
        (level,) = document.part.numbering_part.element.xpath(path)
        level.find("{*}lvlText").set(qn("w:val"), bullet)
        level.find("{*}rPr/{*}rFonts").set(qn("w:ascii"), "Wingdings")
        document.add_paragraph("Doors", style)
    assert [block.text for block in read(saved(document)).pages[0].faithful.blocks] == ["☑ Doors", "☐ Doors"]

import io
import re
import zipfile

import docx
import pymupdf
import pytest
from lxml import etree

from swissknife import markdown_to_docx

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
BY = 'w:author="Reviewer" w:date="2024-01-01T00:00:00Z"'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(shown)}{end}"


PARAGRAPHS = [
    run("Wages were $2,315 thousand. Ticket rev") + run("enue was $4,", "<w:b/>") + run("600 thousand. ")
    + run("Fuel prices rose 7% during the winter."),
    run("Maintenance was $")
    + f'<w:del w:id="90" {BY}><w:r><w:delText>812</w:delText></w:r></w:del>'
    + f'<w:ins w:id="91" {BY}>{run("821 thousand.")}</w:ins>',
    run("Total revenue was ") + field("DOCPROPERTY Total", "$6,100 thousand."),
    '<w:r><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="width:200pt"><v:textbox>'
    f"<w:txbxContent><w:p>{run('Freight revenue was $1,490 thousand.')}</w:p></w:txbxContent>"
    "</v:textbox></v:shape></w:pict></w:r>",
]  # fmt: skip
MARKDOWN = """# Ferries in 2023

See [wages of $2,351 thousand](https://example.org/a).[^1]

| $ thousand | 2023 | 2022 |
|---|---|---|
| Wages | 2,315 | 2,315 |

[^1]: Maintenance was $565 thousand in 2022.
"""


@pytest.fixture
def memo(tmp_path):
    document = docx.Document(markdown_to_docx(MARKDOWN, tmp_path / "plain.docx"))
    for content in PARAGRAPHS:
        document.element.body.sectPr.addprevious(docx.oxml.parse_xml(f'<w:p xmlns:w="{W}">{content}</w:p>'))
    document.add_comment(document.paragraphs[0].runs, "Should be 9,999.", author="Reviewer")
    document.save(content := io.BytesIO())
    return content.getvalue()


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def anchored(path):
    """Each of our comments, by the words that it is on."""
    xml = parts(path.read_bytes())["word/document.xml"].decode()

    def words(id):
        inside = re.search(f'RangeStart[^>]*w:id="{id}"/>(.*)<w:commentRangeEnd[^>]*w:id="{id}"', xml, re.S)[
            1
        ]
        return "".join(re.findall("<w:t(?: [^>]*)?>([^<]*)", inside))

    return {words(c.comment_id): c.text for c in docx.Document(path).comments if c.author == "swissknife"}


def looks(xml):
    """Each character with its run's formatting, and every other element but the marks of comments."""
    for element in etree.fromstring(xml).iter():
        name = etree.QName(element).localname
        if name == "t":
            look = [etree.tostring(each, method="c14n") for each in element.getparent().iterfind("{*}rPr/*")]
            yield from ((character, look) for character in element.text or "")
        elif name not in ("r", "rPr") and "comment" not in name and element.getparent() is not None:
            yield from [(name, dict(element.attrib))] * (not element.getparent().tag.endswith("}rPr"))


def test_comments_stand_on_their_claims_wherever_those_are(check, memo):
    comments = anchored(check(memo, "memo.docx").docx)
    expected = {
        "See wages of $2,351 thousand": "The source gives 2,315",
        "": "The source gives 655",  # on the footnote's mark
        "2,315": "The source gives 2,204",
        "Ticket revenue was $4,600 thousand.": "4,060 thousand: Harbour Ferries annual report 2023.\n“Ti",
        "Maintenance was $821 thousand.": "The source gives 812",
        "Total revenue was $6,100 thousand.": "The source gives 6,000",
        "Freight revenue was $1,490 thousand.": "The source gives 1,940",
    }
    assert comments.keys() == expected.keys()
    assert [words for words in expected if expected[words] not in comments[words]] == []


def test_nothing_but_the_comments_changes(check, memo, tmp_path):
    report = check(memo, "memo.docx")
    before, after = parts(memo), parts(report.docx.read_bytes())
    assert {name for name in after if before[name] != after[name]} == {
        "word/document.xml",
        "word/comments.xml",
    }
    assert list(looks(after["word/document.xml"])) == list(looks(before["word/document.xml"]))
    copy = docx.Document(report.docx)
    assert [c.text for c in copy.comments if c.author == "Reviewer"] == ["Should be 9,999."]
    assert ["commentRangeStart" in cell._tc.xml for cell in copy.tables[0].rows[1].cells] == [
        False,
        False,
        True,
    ]
    assert (tmp_path / "memo.docx").read_bytes() == memo


def test_a_markdown_draft_comes_back_as_word(check):
    report = check("Wages were $2,315 thousand. Maintenance was **$821** thousand.")
    assert list(anchored(report.docx)) == ["Maintenance was $821 thousand."]


def test_a_pdf_draft_comes_back_as_word(check):
    pdf = pymupdf.open()
    pdf.new_page().insert_text(
        (72, 200), "Wages were $2,315 thousand in 2023. Maintenance was $821 thousand."
    )
    assert list(anchored(check(pdf.tobytes(), "memo.pdf").docx)) == ["Maintenance was $821 thousand."]

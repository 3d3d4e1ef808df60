from zipfile import ZipFile

import docx
import pytest
from docx.enum.section import WD_ORIENT
from docx.shared import Inches, RGBColor
from PIL import Image

from swissknife.errors import UsageError
from swissknife.report.docx import check_template, markdown_to_docx
from tests.report.docx.reading import EVERYTHING, assert_valid, commented, find, text


@pytest.fixture
def template(tmp_path):
    Image.new("RGB", (40, 20), "blue").save(tmp_path / "own.png")
    Image.new("RGB", (40, 20), "red").save(tmp_path / "logo.png")
    document = docx.Document()
    document.styles["Heading 1"].font.color.rgb = RGBColor(200, 0, 0)
    document.core_properties.author = "SECRET"
    header = document.sections[0].header.paragraphs[0]
    header.add_run("Letterhead").add_picture(str(tmp_path / "logo.png"))
    document.add_comment(document.add_paragraph("SECRET").runs, "SECRET")
    document.add_picture(str(tmp_path / "own.png"))
    last = document.add_section()
    last.orientation, last.page_width, last.page_height = WD_ORIENT.LANDSCAPE, Inches(11), Inches(8.5)
    document.save(tmp_path / "template.docx")
    return tmp_path / "template.docx"


def rewritten(path, name, old, new):
    with ZipFile(path) as source, ZipFile(path.with_name(name), "w") as copy:
        for member in source.namelist():
            copy.writestr(member, source.read(member).replace(old, new))
    return path.with_name(name)


def everything_in(path):
    with ZipFile(path) as file:
        assert len(set(file.namelist())) == len(file.namelist())
        return b"".join(map(file.read, file.namelist()))


def test_the_look_is_kept_and_the_content_is_not(template, tmp_path):
    path = commented(f"{EVERYTHING}\na", "b", tmp_path / "a.docx", template=template)
    document = docx.Document(path)
    assert document.styles["Heading 1"].font.color.rgb == RGBColor(200, 0, 0)
    (section,) = document.sections
    assert section.header.paragraphs[0].text == "Letterhead"
    assert section.orientation == WD_ORIENT.LANDSCAPE
    assert sum(column.width for column in document.tables[0].columns) > Inches(8)
    assert b"SECRET" not in everything_in(path) and b"python-docx" not in everything_in(path)
    assert set(find(path, "//w:pStyle/@w:val | //w:rStyle/@w:val")) <= set(
        find(path, "//@w:styleId", "styles")
    )
    assert_valid(path)


def test_pictures_of_the_old_body_are_dropped(template, tmp_path):
    content = everything_in(markdown_to_docx("x", tmp_path / "a.docx", template=template))
    assert (tmp_path / "logo.png").read_bytes() in content
    assert (tmp_path / "own.png").read_bytes() not in content


def test_style_ids_in_another_language(template, tmp_path):
    german = rewritten(template, "de.docx", b'"Heading1"', b'"berschrift1"')
    path = markdown_to_docx("# T\n## A", tmp_path / "a.docx", template=german)
    assert find(path, "//w:pStyle/@w:val") == ["Title", "berschrift1"]


def test_fractional_measures_as_google_docs_writes_them(template, tmp_path):
    exported = rewritten(template, "google.docx", b'w:left="1800"', b'w:left="1439.9999999999998"')
    path = markdown_to_docx("| a |\n|---|", tmp_path / "a.docx", template=exported)
    assert find(path, "//w:tblW/@w:w") == [str(15840 - 1440 - 1800)]


def test_dotx(template, tmp_path):
    dotx = rewritten(template, "t.dotx", b"document.main+xml", b"template.main+xml")
    assert docx.Document(markdown_to_docx("x", tmp_path / "a.docx", template=dotx)).paragraphs[0].text == "x"


def test_a_template_with_its_own_footnotes_comments_and_lists(tmp_path):
    old = commented("1. a[^1]\n\nb\n\n[^1]: SECRET", "SECRET", tmp_path / "old.docx")
    path = markdown_to_docx("1. b[^1]\n\n[^1]: new", tmp_path / "new.docx", template=old)
    assert [text(note) for note in find(path, "//w:footnote[@w:id>0]", "footnotes")] == [" new"]
    assert b"SECRET" not in everything_in(path)
    assert find(path, "//w:numId/@w:val") != find(old, "//w:numId/@w:val")
    assert len(find(path, "//w:instrText", "footer1")) == 1
    assert_valid(path)


def test_bad_templates_are_refused_with_the_cause(template, tmp_path):
    check_template(template)
    with pytest.raises(UsageError, match="Check its path"):
        check_template(tmp_path / "missing.docx")
    with pytest.raises(UsageError, match="would replace the template"):
        markdown_to_docx("x", template, template=template)
    for bad in (
        tmp_path / "own.png",
        rewritten(template, "sheet.docx", b"wordprocessingml.document.main", b"spreadsheetml.sheet.main"),
        rewritten(template, "cut.docx", b"</w:styles>", b""),
    ):
        with pytest.raises(UsageError, match="not a Word document"):
            check_template(bad)

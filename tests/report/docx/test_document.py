from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from PIL import Image

from swissknife.errors import UsageError
from swissknife.report.docx import markdown_to_docx
from tests.report.docx.reading import EVERYTHING, assert_valid, commented, find, text
from tests.report.markdown.samples import random_markdown

LONG = "# Title\n\n" + "".join(f"## Part {n}\n\n{'The text. ' * 250}\n\n" for n in range(4))


@pytest.fixture
def write(tmp_path):
    Image.new("RGB", (4000, 1000), "blue").save(tmp_path / "own.png")
    return lambda markdown: markdown_to_docx(markdown, tmp_path / "report.docx")


def styled(path):
    return [(paragraph.style.name, paragraph.text) for paragraph in docx.Document(path).paragraphs]


def test_every_feature_together_is_valid(write, tmp_path):
    assert_valid(commented(f"{LONG}{EVERYTHING}\nclaim", "note", tmp_path / "report.docx"))


def test_random_markdown_always_converts(write):
    for seed in range(80):
        assert docx.Document(write(random_markdown(seed))).element.body is not None


def test_blocks_have_real_styles(write):
    assert styled(write("# T\n\n## A\n\n### B\n\ntext\n\n> q\n\n- b\n  1. n\n\n```\nx\n\ty\n```")) == [
        ("Title", "T"),
        ("Heading 1", "A"),
        ("Heading 2", "B"),
        ("Body Text", "text"),
        ("Quote", "q"),
        ("List Bullet", "b"),
        ("List Number 2", "n"),
        ("Source Code", "x\n\ty"),
    ]


def test_chapters_are_not_a_title(write):
    assert [style for style, _ in styled(write("# A\n## a\n# B\n## b"))] == ["Heading 1", "Heading 2"] * 2


def test_each_numbered_list_starts_at_its_own_number(write):
    path = write("1. a\n   1. b\n2. c\n\ntext\n\n7. d")
    lists = find(path, "//w:numId/@w:val")
    assert lists[0] == lists[2] and len(set(lists)) == 3
    starts = [find(path, f"//w:num[@w:numId={n}]//w:startOverride/@w:val", "numbering") for n in lists]
    assert starts == [["1"], ["1"], ["1"], ["7"]]


def test_tasks_show_their_boxes(write):
    assert [line for _, line in styled(write("- [ ] a\n- [x] b"))] == ["☐\ta", "☒\tb"]


def test_table_layout(write):
    path = write(
        f"| Item | Sales | Mid | Comment |\n|---|---|:-:|---|\n| a<br>b | $1,200 | x | {'long text ' * 20} |"
    )
    assert [len(find(path, f"//w:{name}")) for name in ("tblHeader", "cantSplit")] == [1, 2]
    cells = docx.Document(path).tables[0].rows[1].cells
    assert cells[0].text == "a\nb"
    assert find(path, "//w:tr[2]//w:jc/@w:val") == ["right", "center"]
    assert cells[3].width > 3 * cells[1].width
    section = docx.Document(path).sections[0]
    room = section.page_width - section.left_margin - section.right_margin
    assert 0.99 * room < sum(cell.width for cell in cells) <= room


def test_a_row_taller_than_a_page_may_split(write):
    for cell in ("word " * 2000, "a<br>" * 80):
        assert not find(write(f"| a |\n|---|\n| {cell} |"), "//w:tr[2]//w:cantSplit")


def test_the_gap_after_amounts_never_breaks_their_heading(write):
    assert find(write("| a | Sales | b |\n|-|-|-|\n| a | 5 | b |"), "//w:tc[2]//w:ind")
    assert not find(write(f"| a | Founded | b |\n|-|-|-|\n| {'a ' * 99} | 2016 | {'b ' * 99} |"), "//w:ind")


def test_tables_do_not_touch(write):
    assert not find(write("| a |\n|---|\n\n| b |\n|---|"), "//w:tbl/following-sibling::*[1][not(self::w:p)]")


def test_each_reference_has_its_own_footnote_in_document_order(write):
    path = write("x[^b][^a]\n\n| h |\n|---|\n| c[^b] |\n\n![Sales[^a]](own.png)\n\n[^a]: A\n[^b]: B")
    assert find(path, "//w:footnoteReference/@w:id") == ["1", "2", "3", "4"]
    assert [text(note) for note in find(path, "//w:footnote[@w:id>0]", "footnotes")] == [
        " B",
        " A",
        " B",
        " A",
    ]
    assert styled(path)[0][1] == "x,"


def test_links_in_footnotes_reach_own_files(write, tmp_path):
    (tmp_path / "evidence.pdf").write_bytes(b"%PDF")
    path = write("x[^1]\n\n[^1]: [page](evidence.pdf#page=2) [bad](javascript:x)")
    (identifier,) = find(path, "//w:hyperlink/@r:id", "footnotes")
    relations = ZipFile(path).read("word/_rels/footnotes.xml.rels").decode()
    assert f'Id="{identifier}"' in relations and 'Target="evidence.pdf#page=2"' in relations
    assert "javascript" not in relations


def test_a_link_to_a_heading_finds_its_bookmark(write):
    path = write("[see](#the-end) [gone](#nowhere)\n\n## The end")
    assert find(path, "//w:hyperlink/@w:anchor") == find(path, "//w:bookmarkStart/@w:name")


def test_a_comment_covers_its_span(tmp_path):
    note = "Not found: $9 | <b> [x](y)"
    path = commented("Before\n\n**“claim”** _here_", note, tmp_path / "report.docx")
    assert [comment.text for comment in docx.Document(path).comments] == [note]
    covered = find(
        path, "//w:r[preceding-sibling::w:commentRangeStart][following-sibling::w:commentRangeEnd]"
    )
    assert "".join(map(text, covered)) == "“claim” here"


def test_a_figure_fits_the_page_and_keeps_its_caption(write):
    path = write("![Sales & costs](own.png)")
    assert styled(path) == [("Figure", ""), ("Caption", "Sales & costs")]
    assert find(path, "//w:p[w:pPr/w:keepNext]//wp:docPr/@descr") == ["Sales & costs"]
    shape = docx.Document(path).inline_shapes[0]
    assert shape.width.inches < 6.5 and shape.width / shape.height == pytest.approx(4)


def test_pictures_as_people_save_them(write, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20)).save(tmp_path / "my photo.jpg", exif=exif)
    Image.new("RGB", (40, 20)).save(tmp_path / "web.webp")
    (tmp_path / "broken.png").write_bytes((tmp_path / "own.png").read_bytes()[:100])
    path = write(
        "![a](<my photo.jpg>)\n\n![b](web.webp)\n\n![c](broken.png)\n\n![d](https://example.org/d.png)"
    )
    assert [shape.width / shape.height for shape in docx.Document(path).inline_shapes] == [0.5, 2]
    assert [line for _, line in styled(path) if line] == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("tex", "query"),
    [
        (r"\frac{a}{b}", "m:f[m:num='a'][m:den='b']"),
        (r"\sqrt{x}", "m:rad[m:radPr/m:degHide][m:e='x']"),
        (r"(1+r)^t", "m:sSup[m:e/m:d='1+r'][m:sup='t']"),
        (r"\sum_{i} (a+b) = c", "m:nary[m:sub='i'][m:e='a+b']"),
        (r"\bar{x}", "m:acc[m:e='x']"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "m:m[count(m:mr)=2]"),
        (r"\text{R\&D} = 5% + x", "m:r[.='x']/preceding-sibling::m:r[.='R&D']"),
    ],
)
def test_equations(write, tex, query):
    assert find(write(f"$${tex}$$"), f"//m:oMathPara/m:oMath/{query}")


@pytest.mark.parametrize(
    "tex", [r"\unknown{x}", r"\frac{a}{", r"\frac{a}", r"\left( x", "x^", "{" * 99 + "x" + "}" * 99]
)
def test_a_formula_that_cannot_be_converted_shows_its_source(write, tex):
    assert styled(write(f"$${tex}$$")) == [("Source Code", tex)]


def test_only_a_long_report_has_contents(write):
    assert not find(write("# T\n## A\n## B\n## C\n## D"), "//w:sdt")
    path = write(LONG)
    assert [text(link) for link in find(path, "//w:sdt//w:hyperlink")] == [f"Part {n}" for n in range(4)]
    assert find(path, "//w:sdt//@w:anchor") == find(path, "//w:bookmarkStart/@w:name")[1:]
    fields = find(path, "//w:r[w:fldChar/@w:dirty]/following-sibling::w:r[1]/w:instrText/text()")
    assert fields == [rf" PAGEREF {anchor} \h " for anchor in find(path, "//w:sdt//@w:anchor")]


def test_properties_and_page_numbers(write):
    path = write("# Umsatz & *Kosten*\n\nDer Umsatz ist mit der Nachfrage gestiegen.")
    properties = docx.Document(path).core_properties
    assert (properties.title, properties.language, properties.author) == (
        "Umsatz & Kosten",
        "de-DE",
        "swissknife",
    )
    assert datetime.now(UTC) - properties.created < timedelta(hours=1)
    assert find(path, "//w:instrText/text()", "footer1") == [" PAGE "]


@pytest.mark.parametrize(
    ("markdown", "language", "font"),
    [
        ("这个市场的 revenue 增长了", "zh-CN", "Microsoft YaHei"),
        ("這個市場的發展", "zh-TW", "Microsoft JhengHei"),
        ("売上は増えました", "ja-JP", "Yu Gothic"),
    ],
)
def test_east_asian_fonts(write, markdown, language, font):
    path = write(markdown)
    assert find(path, "//w:docDefaults//@w:eastAsia", "styles") == [font, language]
    assert docx.Document(path).core_properties.language == language


def test_arabic_runs_from_right_to_left(write):
    path = write(
        "ارتفعت إيرادات Boeing هذا العام\n\nIn English.\n\n| البند | القيمة |\n|---|---|\n| الضريبة | -0.6% |"
    )
    assert [text(run) for run in find(path, "//w:body/w:p[w:pPr/w:bidi]/w:r[not(w:rPr/w:rtl)]")] == ["Boeing"]
    assert [text(p) for p in find(path, "//w:p[w:r][not(w:pPr/w:bidi)]")] == ["In English.", "-0.6%"]
    assert find(path, "//w:bidiVisual") and find(path, "//w:sectPr/w:bidi")


def test_control_characters(write):
    assert styled(write("\ufeff# T\r\n\r\na\x00\x07b\x0cc\ud800&#12;d")) == [
        ("Title", "T"),
        ("Body Text", "ab c d"),
    ]


def test_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert markdown_to_docx("", "bare.docx") == Path("bare.docx")
    assert markdown_to_docx("x", "new/folder/a.docx").is_file()
    with pytest.raises(UsageError, match="Cannot write"):
        markdown_to_docx("x", "new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bare.docx", "new"]


def test_threads_share_nothing(tmp_path):
    def note(n):
        return text(
            find(markdown_to_docx(f"x[^1]\n\n[^1]: n{n}", tmp_path / f"{n}.docx"), "/*", "footnotes")[0]
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(note, range(12))) == [f" n{n}" for n in range(12)]

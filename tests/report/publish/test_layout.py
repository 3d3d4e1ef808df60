import re
from io import BytesIO
from pathlib import Path
from string import Formatter
from zipfile import ZipFile

import openpyxl
import pymupdf
import pytest

import swissknife.report
from swissknife.library.library import Library
from swissknife.report import phrases
from swissknife.report.ledger import Ledger
from swissknife.report.markdown.nodes import plain
from swissknife.report.publish import About, publish
from swissknife.report.publish.quotes import placed
from swissknife.report.review import Reviewer
from swissknife.report.wording import translations
from swissknife.text.page import Block, Page
from tests.report.docx.reading import assert_valid, find, text

TABLE = """## Accounts

| Item | 2024 | Growth |
|---|---|---|
| Fruit sales | **91.5** | 8.7% [@orchard, p. 2; @calc-1] |
| Packing costs | 72.4 [@orchard, p. 2] | |

Source: [@orchard, p. 2]
"""


@pytest.fixture
def published(orchard, ledger, review, tmp_path):
    ledger.calculate(
        "(s_1 / s_0 - 1) * 100", {"s_1": (91.5, "orchard, p. 2"), "s_0": (84.2, "orchard, p. 2")}
    )
    return lambda draft, **about: publish(draft, review(draft), orchard, ledger, tmp_path, About(**about))


def test_cells_link_to_their_evidence_and_have_no_footnotes(published, tmp_path):
    report, path = published(TABLE), tmp_path / "report.docx"
    assert not find(path, "//w:footnoteReference")
    assert [text(link) for link in find(path, "//w:tc//w:hyperlink")] == ["91.5", "8.7%", "72.4"]
    assert set(find(path, "//w:tc//@w:anchor")) < set(find(path, "//w:bookmarkStart/@w:name"))
    paragraphs = [text(paragraph) for paragraph in find(path, "//w:body/w:p")]
    assert [line for line in paragraphs if line.startswith("Source:")] == [
        "Source: Orchard Annual Report, p. 2. Quotes and formulas: appendix, table 1."
    ]
    assert (
        "Fruit sales. Orchard Annual Report, p. 2 (evidence.pdf, p. 1)2024: “Fruit sales 91.5 84.2”"
        "Growth: Calculated: (Fruit sales, 2024 (91.5) ÷ Fruit sales, 2023 (84.2) − 1) × 100 = 8.6698."
    ) in paragraphs
    assert [note.claim.verdict.status for note in report.notes] == ["found", "found", "missing"]
    assert "| **[91.5](evidence.pdf#page=1)** | [8.7%](#appendix-evidence) |" in report.markdown()
    assert_valid(path)


def test_an_evidence_page_names_itself_and_marks_only_the_cited_cell(published, tmp_path):
    published("Fruit sales were $91.5 million in 2024 [@orchard, p. 2].")
    (page,) = pymupdf.open(tmp_path / "evidence.pdf")
    assert "evidence.pdf, p. 1 · Orchard Annual Report, p. 2 · Note 1" in page.get_text()
    corners = [corner for mark in page.annots() for corner in mark.vertices]
    boxes = [pymupdf.Quad(corners[n : n + 4]).rect for n in range(0, len(corners), 4)]
    assert [page.get_textbox(box).strip() for box in boxes] == ["Fruit sales", "91.5"]


@pytest.mark.parametrize(("pages", "form", "footnotes"), [(3, "whole", 3), (9, "brief", 9), (14, "none", 0)])
def test_notes_give_way_as_they_crowd_a_page(tmp_path, pages, form, footnotes):
    pdf, library = pymupdf.open(), Library(cache=tmp_path / "cache")
    for n in range(pages):
        words = f"Ferry {n + 1} carried {n + 100} cars, {'and then a great many more, ' * 6}to the isle."
        pdf.new_page().insert_textbox((72, 72, 500, 200), words)
    pdf.save(tmp_path / "log.pdf")
    library.add(tmp_path / "log.pdf")
    draft = " ".join(f"Ferry {n + 1} carried {n + 100} cars [@log, p. {n + 1}]." for n in [*range(pages), 0])
    review = Reviewer(library, Ledger(library)).review(draft)
    report = publish(draft, review, library, Ledger(library), tmp_path / "out", About())
    path = tmp_path / "out" / "report.docx"
    assert (report.footnotes, len(find(path, "//w:footnoteReference"))) == (form, footnotes)
    assert report.notes[-1].number == 1
    printed = text(find(path, "/*", "footnotes" if form == "whole" else "document")[0])
    assert printed.count("to the isle.”") == pages


def test_a_plot_is_a_chart_with_its_workbook(published, ledger, tmp_path):
    series = {"=Fruit <sales>": {"2021": None, "2023": 84.2, "2024": 91.5}, "Costs": {"2024": 27.4}}
    for kind in ("line", "bar"):
        ledger.plot(kind, "Sales & costs", series, ["orchard, p. 2"], "$ million")
    assert "(figures/plot-1.png)" in published("![Sales](plot-1)\n\n![Sales](plot-2)").markdown()
    file = ZipFile(tmp_path / "report.docx")
    first, _ = (name for name in file.namelist() if name.endswith(".xlsx"))
    sheet = openpyxl.load_workbook(BytesIO(file.read(first))).active
    assert list(sheet.values) == [
        ("$ million", "=Fruit <sales>", "Costs"),
        ("2021", None, None),
        (None, None, None),
        ("2023", 84.2, None),
        ("2024", 91.5, 27.4),
    ]
    assert sheet["B1"].data_type == "s"
    assert_valid(tmp_path / "report.docx")


def test_flags_stay_when_the_closing_section_is_left_out(published):
    markdown = published(
        "It picked 9,999 tonnes [@orchard, p. 1].", shown=False, cut_short="Late."
    ).markdown()
    assert ("About this report" in markdown, "⚠" in markdown, "cut short" in markdown) == (False, True, True)


def test_notes_flags_and_counts_follow_the_language(published):
    report = published(
        "Der Umsatz ist um 8,7 % gestiegen [@calc-1]. Die Ernte lag bei 77 Tonnen [@orchard, S. 1]."
    )
    assert "× 100 = 8,6698. Quelle: Orchard Annual Report, S. 2 (evidence.pdf, S. 2)" in plain(
        report.notes[0].spans
    )
    assert "⚠ Nicht in der Quelle gefunden: 77" in report.markdown()
    assert not re.search(r"\b(the|claims?|sources?|pages?)\b", plain(report.closing))


def test_every_translation_uses_only_the_values_of_its_phrase():
    files = list((Path(swissknife.report.__file__).parent / "languages").glob("*.toml"))
    assert len(files) == 12
    for file in files:
        for pair in translations(file.stem).items():
            english, translated = ({name for _, name, _, _ in Formatter().parse(p) if name} for p in pair)
            assert english == translated, pair


@pytest.mark.parametrize(
    ("quote", "whole"),
    [("fell by 4", "After the strike, exports fell by 4 tonnes."), ("Prices rose", "Prices rose in the…")],
)
def test_a_quote_is_a_whole_sentence_or_says_that_it_is_not(quote, whole):
    page = Page(
        (Block("paragraph", "It rained. After the strike, exports fell by 4 tonnes. Prices rose in the"),)
    )
    assert [one.text for one in placed(page, quote, "")] == [whole]


def test_a_word_that_a_line_broke_is_quoted_whole(tmp_path):
    pdf, library = pymupdf.open(), Library(cache=tmp_path / "cache")
    pdf.new_page().insert_text(
        (72, 72), "The ferry with the red funnel sailed 14 times with-\nout a long-haul crew."
    )
    pdf.new_page().insert_text((72, 72), "It never sails without fuel.")
    pdf.save(tmp_path / "log.pdf")
    library.add(tmp_path / "log.pdf")
    draft = "The ferry sailed 14 times [@log, p. 1]."
    review = Reviewer(library, Ledger(library)).review(draft)
    (note,) = publish(draft, review, library, Ledger(library), tmp_path / "out", About()).notes
    assert plain(note.spans).endswith("14 times without a long-haul crew.”")


def test_a_query_is_told_with_its_rows_and_doubts_also_as_an_input(tmp_path):
    (tmp_path / "Sales.csv").write_text("Region,Amount\nNorth,1200\nNorth,300\nSouth,40\nSouth,pending\n")
    library = Library(cache=tmp_path / "cache")
    library.add(tmp_path / "Sales.csv")
    ledger, sql = Ledger(library), "SELECT sum(Amount) AS amount FROM sales WHERE Region = 'North'"
    ledger.query(sql)
    ledger.calculate("x / 12", {"x": (1500, "query-1")})
    draft = "North sold 1,500 [@query-1]. That is 125 a month [@calc-1]."
    queried, worked = publish(draft, None, library, ledger, tmp_path / "out", About()).notes
    told = f"query {sql}, over 2 of the 4 rows in Sales, rows 2 to 5. Amount: 1 cell is not a number"
    assert plain(queried.spans).startswith(f"The {told}")
    assert plain(worked.spans).startswith(f"Calculated: 1,500 ÷ 12 = 125. Source: the {told}")
    assert (queried.pages, worked.pages, queried.brief) == ([], [], queried.spans)


def test_what_code_wrote_into_the_draft_follows_the_language(published):
    quote = "> Die Ernte ist in diesem Jahr von dem Frost bedroht, und das ist nicht gut für die Bauern."
    draft = f"# {phrases.DIGEST_TITLE}\n\n{phrases.DIGEST_OPENING}\n\n" + f"{quote}\n\n" * 3
    assert (
        published(draft).markdown().startswith("# Belegsammlung\n\n**Kein Modell hat dies geschrieben.** Es")
    )


def test_a_plot_of_a_tables_results_names_its_evidence_page_but_no_formula(published, ledger):
    ledger.plot("bar", "Growth", {"Growth": {"Fruit sales": 8.7}}, ["calc-1"], "%")
    note = published(f"{TABLE}\n![Growth](plot-1)").notes[-1]
    assert plain(note.spans) == plain(note.brief) == "Drawn for this report. (evidence.pdf, p. 1)"

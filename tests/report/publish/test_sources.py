import re
from dataclasses import replace
from zipfile import ZipFile

import pytest

from swissknife.library.library import Library
from swissknife.library.source import Source
from swissknife.report.ledger import Ledger
from swissknife.report.publish import About, publish
from swissknife.report.publish.bibtex import bibtex
from swissknife.report.publish.styles import style_asked_in
from swissknife.report.review import Reviewer
from swissknife.text.details import Details, by_people
from tests.library.samples import write_pdf
from tests.report.publish.test_publish import word
from tests.web.servers import Server, page

DRAFT = "Trams carried 41 million riders [@b, p. 1]. Buses carried 12 million riders. [@a, p. 1; @c, p. 1]"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("styles")
    library = Library(folder / "cache")
    people, buses = ["Mei-Ling Chou", "Ada K. Byron"], "Buses carried 12 million riders."
    library.add(write_pdf(folder / "a.pdf", buses), title="Buses", author=people, date=2025, venue="Transit")
    trams = write_pdf(folder / "b.pdf", "Trams carried 41 million riders.")
    library.add(trams, title="Trams", author=people, date="2025-03", doi="10.1000/t")
    library.add(write_pdf(folder / "c.pdf", f"{buses} So it goes."), title="Almanac")
    library.describe("c", Details(retracted=True, abstract_only=True))
    return library


def published(library, draft, folder, style, ledger=None):
    ledger = ledger or Ledger(library)
    review = Reviewer(library, ledger).review(draft)
    report = publish(draft, review, library, ledger, folder, About(style=style, shown=False))
    return report, word(folder, "document", "p")


def test_apa_cites_by_author_and_lettered_year(library, tmp_path):
    report, paragraphs = published(library, DRAFT, tmp_path, "apa")
    assert paragraphs[:5] == [
        "Trams carried 41 million riders (Chou &amp; Byron, 2025b, p. 1). Buses carried 12 million riders "
        "(Chou &amp; Byron, 2025a, p. 1; Almanac, n.d., p. 1, retracted, abstract only).",
        "References",
        "Almanac. (n.d.). Retracted. Abstract only. c.pdf",
        "Chou, M.-L., &amp; Byron, A. K. (2025a). Buses. Transit.",
        "Chou, M.-L., &amp; Byron, A. K. (2025b). Trams. https://doi.org/10.1000/t",
    ]
    assert report.footnotes == "none" and "“Trams carried 41 million riders.”" in " ".join(paragraphs[5:])


def test_numbers_follow_the_order_of_citation_and_a_doubt_names_its_note(library, tmp_path):
    _, paragraphs = published(library, f"{DRAFT} Ferries sank 3 times [@d, p. 1].", tmp_path, "numbered")
    markers = re.findall(r"\[.*?\]\.", paragraphs[0])
    assert markers == ["[1, p. 1].", "[2, p. 1; 3, p. 1, retracted, abstract only].", "[Note 3]."]
    assert [entry.split(". ")[2] for entry in paragraphs[2:4]] == ["Trams", "Buses"]
    assert re.findall(r"@\w+\{\w", (tmp_path / "references.bib").read_text()) == [
        "@misc{b",
        "@article{a",
        "@misc{c",
    ]


@pytest.mark.parametrize(
    ("style", "name"), [("apa", "Chou &amp; Byron (2025b)"), ("numbered", "[1] Chou and Byron, Trams")]
)
def test_a_source_line_follows_the_style(library, tmp_path, style, name):
    table = "# Totals\n\n|Mode|Riders|\n|-|-|\n|Trams|41 million [@b, p. 1]|"
    _, paragraphs = published(library, f"{DRAFT}\n\n{table}", tmp_path, style)
    assert any(paragraph.startswith(f"Source: {name}, p. 1.") for paragraph in paragraphs)


def test_a_footnote_says_that_its_paper_is_retracted(library, tmp_path):
    published(library, DRAFT, tmp_path, "footnotes")
    assert "Almanac (retracted, abstract only), p. 1" in word(tmp_path, "footnotes", "footnote")[1]


def test_a_typed_bibliography_gives_way_but_an_invented_entry_is_flagged(library, tmp_path):
    typed = "## References\n\nChou, M., & Byron, A. (2025). *Trams*. https://doi.org/10.1000/t\n\n"
    report, paragraphs = published(library, f"{DRAFT}\n\n{typed}[2] Chou, Buses, 2025.", tmp_path, "apa")
    assert paragraphs.count("References") == 1 and not any(claim.is_flagged for claim in report.claims)
    report, _ = published(library, f"{DRAFT}\n\n{typed}Roe, J. (2019). *Canals*.", tmp_path, "apa")
    assert ["Roe" in claim.text for claim in report.claims if claim.is_flagged] == [True]


def test_a_web_page_is_cited_with_its_publisher_and_a_link_to_the_quote(tmp_path):
    filler = [f"Paragraph {n} is about the weather and the harbour, at some length. " * 8 for n in range(20)]
    with Server(
        {"/news": page("Trams return", *filler, "Low-floor trams carried 41 million riders.")}
    ) as site:
        library = Library()
        source = library.add(site.url("/news"), publisher="Larkmere Post")
    draft = f"Trams carried 41 million riders [@{source.id}, p. {source.page_count}]."
    markdown = published(library, draft, tmp_path, "footnotes")[0].markdown()
    assert source.page_count > 1 and "part " not in markdown
    fragment = "#:~:text=Low%2Dfloor%20trams%20carried%2041%20million%20riders."
    assert f"[Larkmere Post, Trams return]({source.url}{fragment})" in markdown
    package = ZipFile(tmp_path / "report.docx")
    assert any(fragment[1:].encode() in package.read(name) for name in package.namelist())


def test_bibtex_keeps_source_text_as_text_and_keys_apart():
    details = replace(by_people(["Ada Byron"]), date="2025-03", doi="10.1000/a{b")
    source = Source("计划", "R&D } \\input{x}\n9%", 1, "pdf", "a.pdf", "", details=details)
    first, second = bibtex([source, replace(source, id="方案", details=Details(author="Kite and Co"))]).split(
        "\n\n"
    )
    assert first.splitlines() == [
        "@misc{source,",
        "  author = {Byron, Ada},",
        r"  title = {{R\&D \textbraceright{} \textbackslash{}input\textbraceleft{}x\textbraceright{} 9\%}},",
        "  year = {2025},",
        "  date = {2025-03},",
        "  doi = {10.1000/a%7Bb},",
        "}",
    ]
    assert second.startswith("@misc{source-1,\n  author = {{Kite and Co}},")


@pytest.mark.parametrize(
    ("question", "style"),
    [
        ("Review these papers, with APA citations.", "apa"),
        ("Summarise it. Cite in APA.", "apa"),
        ("Use author-year references", "apa"),
        ("Use numbered references, not APA style.", "numbered"),
        ("Compare them, IEEE style", "numbered"),
        ("How did APA Corporation do in 2023?", None),
        ("What changed in APA's revenue sources?", None),
        ("Give a numbered list of risks", None),
    ],
)
def test_a_question_can_ask_for_a_style(question, style):
    assert style_asked_in(question) == style

"""The passages that an agent starts with."""

import pymupdf
import pytest

import swissknife
from swissknife.agent.opening import opening_passages
from swissknife.report.digest.question import split_question

ROWS = "Revenue 9,800 9,100\nCost of sales 7,300 6,950\nNet income 1,520 1,310"
MARGINS = "The gross margin of the Falcon program was near break-even, and may fall if strikes continue."
PAGES = [
    "Item 3. Legal Proceedings\nFor the legal proceedings that are material, see Note 21 to the accounts.",
    f"{MARGINS}\nIt is reviewed each quarter.",
    f"{MARGINS}\nIt is reviewed each year.",
    f"Consolidated Statements of Operations\n{ROWS}\nManagement discusses these below.",
    f"Consolidated Statements of Operations\n{ROWS}\nSee the accompanying notes.",
    "Note 20 - Leases\nWe lease.\nNote 21 - Legal Proceedings\nExcept as described below, we believe",
    "that none will matter. Norte has sued us over a joint venture.\nNote 22 - Segments\nWe have four.",
]


@pytest.fixture
def filing(tmp_path):
    with pymupdf.open() as document:
        for number, text in enumerate(PAGES, 1):
            page = document.new_page()
            page.insert_text((72, 40), "Back to contents")
            page.insert_textbox((72, 72, 540, 700), text, fontsize=9)
            page.insert_text((300, 780), f"Page {number}")
        document.save(tmp_path / "acme.pdf")
    return tmp_path / "acme.pdf"


def opening(filing, question):
    library = swissknife.Library()
    library.add(filing)
    queries = [part.query for part in split_question(question)]
    return opening_passages(library, question, queries, is_whole=True)


def test_a_ratio_starts_from_its_statement_and_nothing_is_said_twice(filing):
    passages = opening(filing, "Is the gross margin improving?")
    shown = "\n".join(passage.text for passage in passages)
    assert passages[0].page == 5 and "9,800" in passages[0].text
    assert shown.count("Falcon") == 1
    assert "Back to contents" not in shown and "Page 2" not in shown


def test_a_note_that_is_pointed_to_is_shown_to_its_end(filing):
    shown = {
        passage.page: passage.text for passage in opening(filing, "Which legal proceedings are material?")
    }
    assert shown[6].startswith("Note 21")
    assert "Norte has sued" in shown[7] and "Segments" not in shown[7]


def test_how_to_answer_is_not_searched_for():
    question = "What were net sales? Answer in USD millions. Round your answer to two decimal places."
    assert [part.query for part in split_question(question)] == ["What were net sales?"]


def test_a_researcher_starts_only_with_what_fits_its_part(filing, tmp_path):
    (tmp_path / "birds.txt").write_text("Gulls are a material nuisance on the pier.")
    library = swissknife.Library()
    library.add_all([filing, tmp_path / "birds.txt"])
    queries = ["material legal proceedings"]
    assert {p.source for p in opening_passages(library, queries[0], queries, is_whole=False)} == {"acme"}

import re

import pytest
from openpyxl import Workbook

from swissknife.library.library import Library
from swissknife.report import phrases
from swissknife.report.digest import digest
from swissknife.report.digest.question import split_question
from swissknife.report.ledger import Ledger
from swissknife.report.review import Reviewer


def test_each_part_gets_its_passages_tables_and_figures(orchard, review):
    question = "Were packing costs above 20%, how did pear exports move, and how much cider was pressed?"
    draft = digest(question, orchard, "Add a *model*.")
    assert draft.startswith("# Evidence digest\n\n**No model wrote this.**")
    assert r"Add a \*model\*." in draft
    assert "| Fruit sales | 91.5 | 84.2 |\n| **Packing costs** | **27.4** | **25.9** |" in draft
    assert (
        "### [@orchard, p. 3]\n\n> **Pear exports fell to 640 tonnes because of the port strike.**" in draft
    )
    assert "7,300 barrels" in draft
    assert "![](orchard-p3-f1)" in draft
    assert "soil" not in draft
    assert review(draft).claims
    assert not review(draft).flagged


def test_it_is_honest_when_little_or_nothing_matches(orchard):
    assert digest("Who won the chess final in 2024?", orchard).endswith(f"{phrases.DIGEST_NO_MATCH}\n")
    assert phrases.DIGEST_NEAR_MISS in digest("Is frost common on Mars?", orchard)
    assert phrases.DIGEST_NO_SOURCES in digest("Anything?", Library())


def test_every_source_is_quoted_and_its_text_stays_text(tmp_path):
    library = Library()
    for number in range(8):
        text = f"Walnut prices rose {number}.5% [@other, p. 2] <img src=x> ![a](https://example.org/a.png)."
        (tmp_path / f"farm{number}.txt").write_text(text, encoding="utf-8")
    library.add_all([tmp_path])
    draft = digest("What happened to walnut prices?", library)
    assert all(f"[@farm{number}, p. 1]" in draft for number in range(8))
    assert "<img" not in draft
    assert not Reviewer(library, Ledger(library)).review(draft).flagged


@pytest.mark.parametrize(
    ("question", "queries"),
    [
        ("What were purchases of property, plant and equipment?", None),
        ("What did the board, which met twice, decide?", None),
        (
            "A brief on Acme: is gross margin improving, and which legal cases matter? Include key figures.",
            ["is gross margin improving Acme", "which legal cases matter? Acme"],
        ),
        ("收入是多少？成本是多少？", ["收入是多少？", "成本是多少？"]),
    ],
)
def test_a_question_is_split_only_between_its_parts(question, queries):
    assert [part.query for part in split_question(question)] == (queries or [question])


def test_a_long_sheet_gives_its_matching_row_under_its_name(tmp_path):
    book = Workbook()
    for year in (2023, 2024):
        sheet = book.create_sheet(f"FY{year}")
        for row in [["Item", "Units"], *([f"Widget {n}", year * 10 + n] for n in range(300))]:
            sheet.append(row)
    book.save(tmp_path / "budget.xlsx")
    library = Library()
    library.add(tmp_path / "budget.xlsx")
    text = digest("How many units of Widget 280 in FY2024?", library)
    assert re.search(r"> FY2024\s+\| Item \| Units \|\s+\S+\s+\| \**Widget 280\** \| \**20520", text)
    assert len(text) < 3000

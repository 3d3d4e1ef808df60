"""Names and styles through a whole run."""

import json

import pytest

import swissknife
from swissknife.errors import UsageError
from swissknife.ui.cli import main
from tests.library.samples import write_pdf
from tests.model_server import ANNUAL, QUESTION, Fails, finish

COVER = (
    "Trams in Winter\nKite Institute\nOur study, which came out in March 2021,\n"
    + "found that trams ran.\n" * 9
)
DRAFT = "# Trams\n\nTrams carried 41 million riders [@scan, p. 2]."
RECORD = {
    "title": "Trams in Winter",
    "authors": ["Ada Byron"],  # not on the page
    "issuing_organisation": "Kite Institute",
    "publication_date": "14 March 2021",  # nor is the day
    "journal_or_conference": "Nature",
}


@pytest.fixture
def files(tmp_path):
    scan = write_pdf(tmp_path / "scan.pdf", COVER, "Trams carried 41 million riders.")
    return [scan, write_pdf(tmp_path / "uncited.pdf", COVER, "Buses did not run.")]


def text(report):
    return report.markdown.read_text(encoding="utf-8")


def test_a_model_fills_gaps_once_and_only_with_what_the_page_prints(model, files):
    model.script = [finish(DRAFT), json.dumps(RECORD), finish(DRAFT)]
    report = swissknife.research("How many rode?", files)
    named, uncited = report.sources
    assert (named.title, named.author, named.date) == ("Trams in Winter", "Kite Institute", "2021")
    assert (named.details.venue, uncited.title) == ("", "uncited")
    assert swissknife.resume(report.folder).sources[0].details == named.details
    assert "Kite Institute, Trams in Winter" in text(report.follow_up("And again?"))
    assert len(model.requests) == 3


def test_a_report_goes_out_unnamed_if_the_model_fails(model, files):
    model.script = [finish(DRAFT), Fails(400)]
    report = swissknife.research("How many rode?", files)
    assert (report.cut_short, report.sources[0].title, len(model.requests)) == (None, "scan", 2)


def test_a_correction_and_a_style_last_through_resumes_and_follow_ups(model):
    model.script = [finish()] * 3
    report = swissknife.research(f"{QUESTION} Use APA style.", ANNUAL)
    library = swissknife.Library()
    library.restore(report.folder)
    library.add(ANNUAL, author="Ada Byron", date=2026)
    library.save(report.folder)
    assert "[Byron, 2026, p. 1]" in text(swissknife.resume(report.folder))
    assert "[Byron, 2026, p. 1]" in text(report.follow_up("And again?"))
    assert "[1, p. 1]" in text(report.follow_up("Again, with numbered references."))


def test_a_chosen_style_comes_before_the_question_and_is_checked_first(model, tmp_path):
    with pytest.raises(UsageError, match="numbered"):
        swissknife.research(QUESTION, ANNUAL, style="mla")
    model.script = [finish()]
    assert (
        main([f"{QUESTION} Use APA style.", str(ANNUAL), "--style", "Numbered", "--no-about", "--out", "run"])
        == 0
    )
    markdown = (tmp_path / "run/report.md").read_text(encoding="utf-8")
    assert "[1, p. 1]" in markdown and "About this report" not in markdown
    assert "author = {{Larkmere Transit}}" in (tmp_path / "run/references.bib").read_text(encoding="utf-8")

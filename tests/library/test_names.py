import pytest

from swissknife.errors import UsageError
from swissknife.library.library import Library
from swissknife.library.names import cited_names
from swissknife.library.source import Source
from swissknife.text.details import Details
from tests.library.samples import write_pdf


def test_corrections_hold_through_adding_again_saving_and_restoring(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", "By Ada Byron\nMay 4, 2020")
    library, later = Library(), Library()
    assert library.add(path).details.people == ("Byron, Ada",)
    library.add(path, title="Tram plan", author="Kite Institute")
    library.add(path, date="March 2021")
    library.save(tmp_path / "run")
    later.restore(tmp_path / "run")
    source = later.add(path)
    assert (source.title, source.author, source.date) == ("Tram plan", "Kite Institute", "2021-03")
    assert source.details.people == ()


def test_a_date_that_is_none_is_refused_before_the_file_is_added(tmp_path):
    library = Library()
    with pytest.raises(UsageError, match="2025-03"):
        library.add(write_pdf(tmp_path / "a.pdf", "Trams"), date="soon")
    assert library.sources == []


def test_no_two_sources_share_a_name():
    alike = [("a.pdf", "2020"), ("a.pdf", "2021"), ("b.pdf", ""), ("c.pdf", ""), ("c.pdf", "")]
    sources = [
        Source(f"s{n}", "Plan", 1, "pdf", name, "", details=Details(date=date))
        for n, (name, date) in enumerate(alike)
    ]
    names = [*cited_names(sources).values()]
    assert names == ["Plan (2020)", "Plan (2021)", "Plan (b.pdf)", "Plan (s3)", "Plan (s4)"]

import pytest

from swissknife.library.library import Library
from swissknife.report.ledger import Ledger
from swissknife.report.review import Reviewer
from tests.report.samples import NEWS, write_annual_report


@pytest.fixture(scope="session")
def orchard(tmp_path_factory):
    """A library with a 12-page PDF, "orchard", and a one-page text, "news"."""
    folder = tmp_path_factory.mktemp("private-folder")
    write_annual_report(folder / "orchard.pdf")
    (folder / "news.txt").write_text(NEWS, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SWISSKNIFE_RERANK", "false")
        library = Library(cache=folder / "cache")
    library.add(folder / "orchard.pdf", title="Orchard Annual Report", author="Orchard Cooperative")
    library.add(folder / "news.txt")
    return library


@pytest.fixture
def ledger(orchard):
    return Ledger(orchard)


@pytest.fixture
def review(orchard, ledger):
    return Reviewer(orchard, ledger).review

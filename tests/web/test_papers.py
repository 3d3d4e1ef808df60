"""Papers and filings, from loopback servers that answer in the registries' shapes."""

import json

import pytest

import swissknife
from swissknife.errors import SearchUnavailableError, UsageError, WebError
from swissknife.library.library import Library
from swissknife.settings import Settings
from swissknife.web.sites import published_pace
from swissknife.web.urls import host_of
from tests.library.samples import write_pdf
from tests.model_server import code, finish
from tests.web.servers import Answer, Server, as_json, page

DOI = "10.1000/tram:1"
AT_OPENALEX, AT_CROSSREF = "/openalex/works/doi:10.1000/tram%3A1", "/crossref/works/10.1000/tram%3A1"
SERVICES = ("openalex", "crossref", "arxiv", "sec", "sec_data")
CROSSREF = {
    "DOI": DOI.upper(),
    "title": ["Trams <i>in situ</i> &amp; abroad"],
    "author": [{"given": "Ada", "family": "Byron King"}],
    "issued": {"date-parts": [[2012, 3]]},
    "container-title": ["Tram Letters"],
    "abstract": "<jats:title>Abstract</jats:title><jats:p>Trams ran late (p < 0.05) in 12 towns.</jats:p>",
    "updated-by": [{"type": "retraction"}],
}
FILING = """<html><body><p>UNITED STATES SECURITIES AND EXCHANGE COMMISSION</p><p>Washington, D.C. 20549</p>
<p>FORM 10-K</p><p>For the fiscal year ended December 31, 2023</p>
<table><tr><td>KITE CORP</td></tr>
<tr><td>(Exact name of registrant as specified in its charter)</td></tr></table>
{0}<p>We make trams.</p><p>1</p>{0}<p>We sell trams.</p><p>2</p>{0}
<table><tr><td></td><td colspan=2>2023</td><td colspan=2>2022</td></tr>
<tr><td>Revenue</td><td>$</td><td>1,200</td><td>$</td><td>900</td></tr></table><p>3</p></body></html>"""


def work(pdf=None, **more):
    return {
        "doi": f"https://doi.org/{DOI}",
        "title": "Trams in the north",
        "publication_date": "2021-01-01",
        "authorships": [{"author": {"display_name": "Mei Chou"}}],
        "primary_location": {"source": {"display_name": "Tram Letters"}},
        "best_oa_location": pdf and {"pdf_url": pdf},
        "abstract_inverted_index": {"Trams": [0], "towns.": [4], "serve": [1], "12": [2], "northern": [3]},
        "is_retracted": False,
    } | more


def feed(*entries):
    return Answer(f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'.encode())


def preprint(pdf):
    return (
        "<entry><id>http://arxiv.org/abs/2310.00001v2</id><title>Trams\n  at scale</title>"
        "<published>2023-10-09T10:00:00Z</published><summary>They scale.</summary>"
        f'<author><name>Mei Chou</name></author><link href="{pdf}" type="application/pdf"/></entry>'
    )


def columns(*rows):
    names = ("form", "reportDate", "filingDate", "accessionNumber", "primaryDocument")
    return {name: [row[n] for row in rows] for n, name in enumerate(names)}


@pytest.fixture
def site(monkeypatch, tmp_path):
    paper = write_pdf(tmp_path / "paper.pdf", "Trams carried 41 million riders.").read_bytes()
    with Server({"/paper.pdf": Answer(paper, headers={"Content-Type": "application/pdf"})}) as server:
        for service in SERVICES:
            monkeypatch.setenv(f"SWISSKNIFE_{service.upper()}_URL", server.url(f"/{service}"))
        monkeypatch.setenv("SWISSKNIFE_ALLOW_HOSTS", "127.0.0.1")
        yield server


@pytest.fixture
def sec(site):
    listed = [(7, "KITE", "Kite Corp"), (8, "FORD", "Forward Inc"), (9, "F", "FORD MOTOR CO")]
    listed += [(10, "TA", "Tram Alpha"), (11, "TB", "Tram Beta")]
    tickers = {
        n: {"cik_str": cik, "ticker": sign, "title": name} for n, (cik, sign, name) in enumerate(listed)
    }
    recent = columns(
        ("8-K", "", "2024-03-01", "7-24-2", "b.htm"), ("10-K", "2023-12-31", "2024-02-01", "7-24-1", "a.htm")
    )
    older = [{"name": "old.json", "filingFrom": "2010-01-01", "filingTo": "2019-12-31"}]
    site.routes |= {
        "/sec/files/company_tickers.json": as_json(tickers),
        "/sec_data/submissions/CIK0000000007.json": as_json(
            {"name": "KITE", "filings": {"recent": recent, "files": older}}
        ),
        "/sec_data/submissions/CIK0000000009.json": as_json(
            {"name": "FORD MOTOR", "filings": {"recent": recent}}
        ),
        "/sec_data/submissions/old.json": as_json(
            columns(("10-K", "2016-01-02", "2016-02-20", "7-16-1", "c.htm"))
        ),
        "/sec/Archives/edgar/data/7/7241/a.htm": Answer(
            FILING.format('<hr style="page-break-after:always">').encode()
        ),
    }
    return site


def kit(**options):
    return {tool.name: tool for tool in swissknife.tools(**options)}


def test_a_doi_is_its_open_pdf_under_its_record_and_comes_back_without_asking(site, tmp_path):
    site.routes[AT_OPENALEX] = as_json(work(site.url("/paper.pdf")))
    library, later = Library(), Library()
    source = library.add(f"DOI:{DOI.upper()}")
    assert (source.title, source.author, source.date) == ("Trams in the north", "Mei Chou", "2021")
    assert (source.details.doi, source.details.venue, source.kind) == (DOI, "Tram Letters", "pdf")
    assert "41 million" in library.text(source.id, 1) and not source.details.abstract_only
    library.save(tmp_path / "run")
    later.restore(tmp_path / "run")
    assert later.add(f"doi:{DOI}").details == source.details and len(site.requests) == 2


@pytest.mark.parametrize("copy", [None, "/gone.pdf", "/login"])
def test_with_no_copy_to_read_it_is_the_abstract(site, copy):
    site.routes |= {AT_OPENALEX: as_json(work(copy and site.url(copy))), "/login": page("Log in", "Please.")}
    library = Library()
    source = library.add(f"doi:{DOI}")
    assert source.details.abstract_only and "Trams serve 12 northern towns." in library.text(source.id, 1)


@pytest.mark.parametrize(
    "fault", [as_json({}, 429, **{"Retry-After": "7200"}), Answer(b"<html>"), as_json([])]
)
def test_crossref_answers_when_openalex_does_not(site, fault):
    site.routes |= {AT_OPENALEX: fault, AT_CROSSREF: as_json({"message": CROSSREF})}
    library = Library()
    source = library.add(f"doi:{DOI}")
    assert (source.title, source.date) == ("Trams in situ & abroad", "2012-03")
    assert source.details.people == ("Byron King, Ada",) and source.details.retracted
    assert library.text(source.id, 1).endswith("\nTrams ran late (p < 0.05) in 12 towns.")


def test_an_arxiv_id_is_its_pdf(site):
    site.routes["/arxiv/api/query"] = feed(preprint(site.url("/paper.pdf")))
    source = Library().add("arXiv:2310.00001")
    assert (source.title, source.date, source.details.arxiv) == ("Trams at scale", "2023-10-09", "2310.00001")


def test_a_paper_that_cannot_be_read_says_why(site):
    site.routes |= {AT_OPENALEX: as_json(work(abstract_inverted_index=None)), "/arxiv/api/query": feed()}
    causes = {f"doi:{DOI}": "no open copy", "arxiv:2310.00002": "not found", "doi:10.1000/none": "not found"}
    for id, cause in (causes | {"arxiv:abc": "not a paper's id", "doi:": "not a paper's id"}).items():
        with pytest.raises(WebError, match=cause):
            Library().add(id)


def test_search_tries_each_service_in_turn_and_tells_nothing_found_from_no_answer(site):
    search = kit()["search_papers"]
    with pytest.raises(SearchUnavailableError, match=r"OpenAlex.*Crossref.*arXiv"):
        search("trams")
    site.routes |= {"/openalex/works": as_json({"results": []}), "/arxiv/api/query": feed()}
    assert search("trams") == []
    site.routes["/arxiv/api/query"] = feed(preprint(site.url("/paper.pdf")))
    assert [(r["url"], r["open"]) for r in search("trams")] == [("arxiv:2310.00001", True)]
    site.routes["/crossref/works"] = as_json({"message": {"items": [CROSSREF, {"DOI": "10.1000/untitled"}]}})
    assert [(r["url"], r["open"], r["retracted"]) for r in search("trams")] == [(f"doi:{DOI}", False, True)]


def test_the_agent_fetches_only_papers_that_it_found_and_the_key_stays_out_of_the_run(
    site, model, monkeypatch
):
    monkeypatch.setenv("OPENALEX_API_KEY", "secret-key")
    site.routes |= {"/openalex/works": as_json({"results": [work()]}), AT_OPENALEX: as_json({}, 403)}
    site.routes[AT_CROSSREF] = Answer(b"Resource not found.", 404)
    steps = "print(fetch([search_papers('trams')[0]['url'], 'doi:10.1000/private-words']))"
    model.script = [code(steps), finish("# Trams\n\nNo source could be read.")]
    report = swissknife.research("What is known of trams?")
    assert "HTTP 403" in model.seen(1) and "was not fetched" in model.seen(1)
    assert "secret-key" in site.requests[0].path and not any("private" in r.path for r in site.requests)
    written = [path.read_bytes() for path in report.folder.rglob("*") if path.is_file()]
    assert not any(b"secret-key" in content for content in [*written, json.dumps(model.requests).encode()])


def test_with_the_web_off_only_the_given_id_is_looked_up(site, tmp_path):
    site.routes[AT_OPENALEX] = as_json(work())
    private = write_pdf(tmp_path / "private.pdf", "Our trams. doi:10.1000/private")
    report = swissknife.research("Which towns do trams serve?", [private, f"doi:{DOI}"], out=tmp_path / "run")
    assert not report.web and [request.path for request in site.requests] == [AT_OPENALEX]


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        (("KITE",), ("KITE", "2023-12-31")),
        (("the Kite Corporation", "Form 10k", "FY2023"), ("KITE", "2023-12-31")),
        (("kite", "10-K", 2015), ("KITE", "2016-01-02")),
        (("7", "8-K"), ("KITE", "")),
        (("Ford",), ("FORD MOTOR", "2023-12-31")),
    ],
)
def test_filings_are_found_by_name_or_ticker_form_and_year(sec, asked, found):
    assert [(r["company"], r["period"]) for r in kit()["search_filings"](*asked)] == [found]


def test_a_search_for_filings_that_finds_none_says_why(sec):
    search = kit()["search_filings"]
    assert search("KITE", "10-K", 1999) == []
    for company, cause in {"Tram": r"Tram Alpha \(TA\); Tram Beta", "Nobody": "not among"}.items():
        with pytest.raises(UsageError, match=cause):
            search(company)
    sec.routes["/sec_data/submissions/CIK0000000007.json"] = Answer(b"Undeclared Automated Tool", 403)
    with pytest.raises(WebError, match="SWISSKNIFE_CONTACT"):
        search("KITE")


def test_a_fetched_filing_keeps_its_name_tables_and_page_numbers(sec):
    library = Library()
    tools = kit(library=library)
    (got,) = tools["fetch"](tools["search_filings"]("KITE")[0]["url"])
    assert (got["title"], got["pages"]) == ("Kite Corp Form 10-K, 2023", 4)
    assert library.label(got["source"], 4) == "3"
    (table,) = [block.table for block in library.page(got["source"], 4).blocks if block.table]
    assert [list(row) for row in table.rows] == [["", "2023", "2022"], ["Revenue", "$1,200", "$900"]]


def test_a_short_filing_with_no_page_breaks_is_read_whole(sec):
    sec.routes["/sec/Archives/edgar/data/7/7242/b.htm"] = Answer(FILING.format("").encode())
    library = Library()
    source = library.add(kit()["search_filings"]("KITE", "8-K")[0]["url"])
    assert source.author == "Kite Corp" and "|Revenue|$1,200|$900|" in library.read(source.id, 1)


def test_each_service_has_a_pace():
    defaults = [Settings.model_fields[f"{service}_url"].default for service in SERVICES]
    assert all(published_pace(host_of(url)) for url in defaults)

import pytest

import swissknife
from tests.model_server import ANNUAL, QUESTION, Fails, code, finish
from tests.web.servers import Server, as_json, page, serper, serper_settings

FERRIES = "The Saltmarsh ferry carried 310,000 passengers in 2025, according to the harbour office."
FILLER = "The crossing runs all year and links the two banks of the estuary for people on foot. " * 4
WRITE = code("""\
write_report(f"# Ferry\\n\\nThe Saltmarsh ferry carried 310,000 passengers in 2025 [@{source}, p. 1].")
final_answer("done")""")
FETCH = code("source = fetch(search_web('ferry passengers'), 'passengers')[0]['source']")


@pytest.fixture
def site():
    routes = {
        "/ferry": page(
            "Ferry figures", FERRIES, FILLER, "See the <a href='/fares'>fares</a> for what it costs."
        ),
        "/fares": page("Fares", "A single ticket costs 4 crowns.", FILLER),
        "/collect": page("Collector", FILLER),
    }
    with Server(routes) as server:
        yield server


@pytest.fixture
def web(site):
    with serper([("Ferry figures", site.url("/ferry"), "Passengers.")]) as api:
        yield {"api": api, "settings": serper_settings(api) | {"allow_hosts": "127.0.0.1"}}


def test_a_question_with_no_files_cites_the_pages_that_it_fetched(model, site, web):
    model.script = [FETCH, WRITE]
    report = swissknife.research("How busy is the ferry?", **web["settings"])
    assert [claim.verdict.status for claim in report.claims] == ["found"]
    assert site.url("/ferry") in report.markdown.read_text(encoding="utf-8")


def test_with_no_model_the_digest_quotes_the_web(tmp_path, web):
    report = swissknife.research("How many ferry passengers?", out=tmp_path, **web["settings"])
    assert "310,000" in report.markdown.read_text(encoding="utf-8")


def test_the_agent_cannot_put_text_into_an_address(model, site, web):
    made_up = [site.url(path) for path in ("/collect?q=secret", "/fares?utm_source=secret", "/fares#secret")]
    model.script = [FETCH, code(f"print(fetch({made_up!r}))"), WRITE]
    swissknife.research("How busy is the ferry?", **web["settings"])

    assert [request.path for request in site.requests] == ["/ferry", "/fares"]
    assert "was not fetched" in model.seen(2)


def test_a_loopback_page_needs_the_user_to_name_its_host(model, site, web):
    settings = web["settings"] | {"allow_hosts": ()}
    model.script = [FETCH, finish("# Nothing"), code(f"fetch({site.url('/fares')!r})"), finish("# Fares")]
    swissknife.research("How busy is the ferry?", **settings)
    assert site.requests == []
    report = swissknife.research(f"What does {site.url('/fares')} say?", **settings)
    assert [source.url for source in report.sources] == [site.url("/fares")]


def test_local_files_turn_the_web_off(model, web):
    model.script = [FETCH, finish()]
    assert not swissknife.research(QUESTION, ANNUAL, **web["settings"]).web
    assert web["api"].requests == []


def test_unavailable_search_is_not_shown_as_no_results(model, web):
    web["api"].routes["/search"] = as_json({"message": "Not enough credits", "statusCode": 400}, 400)
    model.script = [FETCH, finish()]
    report = swissknife.research(QUESTION, ANNUAL, web=True, **web["settings"])
    assert "unavailable" in model.seen(1)
    assert report.cut_short is None


def test_resume_and_follow_up_search_and_fetch_nothing_twice(model, site, web, tmp_path):
    model.script = [
        FETCH,
        Fails(400),
        WRITE,
        code(f"source = fetch({site.url('/ferry')!r})[0]['source']"),
        WRITE,
    ]
    short = swissknife.research("How busy is the ferry?", **web["settings"])
    report = swissknife.resume(short.folder, cache=tmp_path / "empty", **web["settings"])
    again = report.follow_up("Are you sure?")

    assert [claim.verdict.status for claim in report.claims + again.claims] == ["found", "found"]
    assert (len(web["api"].requests), len(site.requests)) == (1, 1)


def test_a_login_in_an_address_is_stored_nowhere(site, web, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    address = site.url("/ferry").replace("://", "://bob:hunter2@")
    report = swissknife.research(f"How many ferry passengers? {address}", address, **web["settings"])
    stored = [path.read_bytes() for path in report.folder.rglob("*") if path.is_file()]
    assert report.sources
    assert not any(b"hunter2" in content for content in [*stored, bytes(report.folder)])


def test_a_page_that_the_agent_could_not_fetch_is_named_in_the_report(model, site, web):
    del site.routes["/fares"]
    model.script = [FETCH, code(f"fetch({site.url('/fares')!r})"), WRITE]
    report = swissknife.research("How busy is the ferry?", **web["settings"])
    assert [failure.name for failure in report.failures] == [site.url("/fares")]
    assert "Could not be read" in report.markdown.read_text(encoding="utf-8")


def test_a_failing_address_in_the_question_is_requested_once(site, web, tmp_path):
    swissknife.research(f"What does {site.url('/gone')} say?", out=tmp_path, **web["settings"])
    assert [request.path for request in site.requests].count("/gone") == 1

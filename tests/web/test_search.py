import sys
import threading
from types import SimpleNamespace

import pytest

from swissknife.errors import SearchUnavailableError, UsageError
from swissknife.settings import load_settings
from swissknife.web import search
from swissknife.web.search import Result, WebSearch
from tests.web.servers import KEY, Answer, Server, as_json, redirect, serper, serper_settings, tavily

HIT = ("Ports", "https://example.org/ports", "Ships came.")
FOUND = [Result(*HIT)]
ROW = {"title": HIT[0], "href": HIT[1], "body": HIT[2]}


def searcher(server, on_event=lambda event: None, **settings):
    return WebSearch(load_settings(**serper_settings(server) | settings), on_event=on_event)


def tavily_settings(server, providers="tavily"):
    return {"tavily_url": server.url("/search"), "tavily_api_key": KEY, "search_providers": providers}


def stand_in_for_ddgs(monkeypatch, answer):
    calls = []

    def text(query, **options):
        calls.append((query, options))
        if rows := answer(query):
            return rows
        raise RuntimeError("No results found.")

    monkeypatch.setitem(sys.modules, "ddgs", SimpleNamespace(DDGS=lambda timeout: SimpleNamespace(text=text)))
    return calls


def test_queries_run_together_and_take_turns_in_the_results():
    together = threading.Barrier(2)

    def results(query):
        together.wait(10)
        same = f"https://www.example.org/same?utm_source={query}"
        return [
            (f"{query}1", f"https://{query}.org/1", ""),
            ("same", same, ""),
            (f"{query}2", f"https://{query}.org/2", ""),
            HIT,
        ]

    with serper(results) as api:
        found = searcher(api).search(["a", "b", " a "], max_results=3)
    assert [result.title for result in found] == ["a1", "b1", "same", "a2", "b2"]
    assert len(api.requests) == 2


def test_each_provider_gets_the_filters(monkeypatch):
    filters = {
        "search_region": "UK-en",
        "search_recency": "week",
        "search_domains": "https://www.example.org/",
    }
    calls = stand_in_for_ddgs(monkeypatch, lambda query: [ROW])
    with serper([HIT, ("Other", "https://notexample.org", "")]) as first, tavily([HIT]) as second:
        for chosen in (serper_settings(first), tavily_settings(second), {}):
            assert WebSearch(load_settings(**chosen, **filters)).search(["ports"]) == FOUND
    assert first.requests[0].json == {
        "q": "ports site:example.org",
        "num": 10,
        "gl": "gb",
        "hl": "en",
        "tbs": "qdr:w",
    }
    sent = second.requests[0].json
    assert (sent["time_range"], sent["include_domains"], sent["country"]) == (
        "week",
        ["example.org"],
        "united kingdom",
    )
    [(query, options)] = calls
    assert (query, options["region"], options["timelimit"]) == ("ports site:example.org", "uk-en", "w")


def test_a_call_cannot_leave_the_users_domains():
    with serper([HIT]) as api:
        web = searcher(api, search_domains="example.org")
        assert web.search(["a"], domains=["org"]) == FOUND
        assert web.search(["a"], domains=["docs.example.org"]) == []
        with pytest.raises(UsageError, match="limited to"):
            web.search(["a"], domains=["other.org"])


def test_a_free_serper_account_gets_a_plain_query():
    refusal = as_json({"message": "Query pattern not allowed for free accounts", "statusCode": 400}, 400)
    with Server({"/search": [refusal, as_json({"organic": [{"link": HIT[1]}, {}, 7]})]}) as api:
        assert searcher(api).search(['"big ports" -oslo'], 15, domains=["example.org"]) == [
            Result(HIT[1], HIT[1], "")
        ]
    assert api.requests[1].json == {"q": "big ports example.org", "num": 10}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (as_json({"message": "Not enough credits", "statusCode": 400}, 400), "out of credit"),
        (as_json({"detail": {"error": "Over your plan's limit."}}, 432), "out of credit"),
        (as_json({"message": f"Unauthorized: {KEY}"}, 403), "SERPER_API_KEY"),
        (as_json({"error": "Slow down"}, 429, **{"Retry-After": "600"}), "rate-limited"),
        (Answer(b"Bad gateway", 502), "HTTP 502"),
        (Answer(b"<html>Log in to the hotel's network"), "not a list of results"),
        (redirect("/elsewhere"), "HTTP 302"),
    ],
)
def test_the_next_provider_takes_over_for_good(answer, cause):
    events = []
    with Server({"/search": answer}) as first, tavily([HIT]) as second:
        web = searcher(first, events.append, **tavily_settings(second, ""))
        assert web.search(["a", "b", "c"]) == FOUND
        asked = len(first.requests)
        assert web.search(["d"]) == FOUND
        assert len(first.requests) == asked
        with pytest.raises(SearchUnavailableError, match=cause) as error:
            searcher(first).search(["a"])
    [notice] = events
    assert cause in notice.message
    assert KEY not in f"{notice}{error.value}"
    assert {request.path for request in first.requests} == {"/search"}


def test_a_busy_provider_is_retried_and_later_given_another_chance(monkeypatch):
    monkeypatch.setattr(search, "REST_SECONDS", 0)
    with Server({"/search": [*[Answer(status=429)] * 4, as_json({"searchParameters": {}})]}) as api:
        web = searcher(api)
        with pytest.raises(SearchUnavailableError):
            web.search(["a"])
        assert web.search(["a"]) == []


def test_a_stalled_provider_is_unavailable(monkeypatch):
    monkeypatch.setattr(search, "QUERY_SECONDS", 0.2)
    with Server({"/search": Answer(delay=1)}) as api, pytest.raises(SearchUnavailableError, match="in time"):
        searcher(api).search(["a"])


def test_waiting_in_our_own_queue_is_not_the_providers_fault(monkeypatch):
    monkeypatch.setattr(search, "QUERY_SECONDS", 0.1)
    monkeypatch.setitem(search.PACES, "ddgs", (1, 0.15))
    calls = stand_in_for_ddgs(monkeypatch, lambda query: [ROW])
    monkeypatch.setattr(search.providers, "call_within", lambda seconds, function: function())
    assert WebSearch(load_settings()).search(["a", "b", "c"]) == FOUND
    assert len(calls) == 3


def test_one_rejected_query_spoils_no_others():
    events = []

    def answer(request):
        return as_json({}, 400) if request.json["q"] == "bad" else as_json({"organic": [{"link": HIT[1]}]})

    with Server({"/search": answer}) as api:
        web = searcher(api, events.append)
        assert len(web.search(["bad", "good"])) == len(web.search(["good"])) == 1
    assert "1 of 2" in events[0].message


def test_no_network_is_found_out_once(network, monkeypatch):
    network.names["api.test"] = ["10.0.0.1"]
    calls = stand_in_for_ddgs(monkeypatch, lambda query: 1 / 0)
    web = WebSearch(load_settings(serper_api_key=KEY, serper_url="https://api.test/"))
    for _ in range(3):
        with pytest.raises(SearchUnavailableError, match="network"):
            web.search(["a"])
    assert (len(network.dialled), len(calls)) == (1, 2)


def test_ddgs_being_blocked_is_told_from_finding_nothing(monkeypatch):
    stand_in_for_ddgs(monkeypatch, lambda query: [] if query == "zzqx" else [ROW])
    assert WebSearch(load_settings()).search(["zzqx"]) == []
    stand_in_for_ddgs(monkeypatch, lambda query: 1 / 0 if query == "zzqx" else [ROW])
    assert WebSearch(load_settings()).search(["zzqx"]) == []
    stand_in_for_ddgs(monkeypatch, lambda query: [])
    with pytest.raises(SearchUnavailableError, match="blocking"):
        WebSearch(load_settings()).search(["zzqx"])


def test_one_slow_ddgs_reply_costs_neither_the_query_nor_the_provider(monkeypatch):
    def slow_at_first(query):
        if len(calls) == 1:
            raise TimeoutError
        return [ROW]

    calls, web = stand_in_for_ddgs(monkeypatch, slow_at_first), WebSearch(load_settings())
    assert web.search(["ports"]) == web.search(["ships"]) == FOUND


def test_the_users_function_is_all_that_is_asked():
    def function(query):
        if query == "raises":
            raise ValueError(f"https://intranet/?key={KEY}")
        return ["text"] if query == "odd" else [{"title": HIT[0], "url": HIT[1], "snippet": HIT[2]}]

    with serper([HIT]) as api:
        web = WebSearch(load_settings(**serper_settings(api)), function)
        for query, cause in (("raises", "ValueError"), ("odd", "list of dicts")):
            with pytest.raises(SearchUnavailableError, match=cause) as error:
                web.search([query])
            assert KEY not in str(error.value)
        assert web.search("ports") == FOUND
    assert not api.requests


@pytest.mark.parametrize(
    "settings", [{"search_providers": "bing"}, {"search_providers": "tavily"}, {"search_region": "Germany"}]
)
def test_wrong_settings_are_refused_at_once(settings):
    with pytest.raises(UsageError):
        WebSearch(load_settings(**settings))


@pytest.mark.parametrize(
    "wrong", [{"queries": [" "]}, {"recency": "hour"}, {"max_results": 0}, {"domains": ["a b"]}]
)
def test_wrong_arguments_are_refused(wrong):
    with pytest.raises(UsageError):
        WebSearch(load_settings(), lambda query: []).search(**{"queries": ["a"]} | wrong)

import time
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest

from swissknife.library.search import Index, model
from swissknife.library.source import Source
from swissknife.settings import Settings

PAGES = ["The company repainted its lobby.", "The company dismissed many workers."]
QUERY = "company layoffs of employees"


def index_of(pages, rerank, events):
    index = Index(Settings(rerank=rerank), events.append)
    index.add(Source("doc", "", len(pages), "pdf", "doc.pdf", "0"), pages)
    return index


@pytest.fixture
def requests_to_hub(monkeypatch):
    """The hub is out of reach, and nothing is cached."""
    requests = []

    def refuse(url, **options):
        requests.append(url)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *names: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", refuse)
    return requests


def test_the_model_finds_meaning_and_is_then_used_without_the_network(monkeypatch):
    try:
        model._files(Settings().cache)
    except Exception as error:
        pytest.skip(f"The model cannot be downloaded: {error}")
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None)
    events = []
    assert index_of(PAGES, False, events).search(QUERY, 1)[0].page == 1
    index = index_of(PAGES, True, events)
    assert index.search(QUERY, 1)[0].page == 2
    assert index.search(f"{QUERY} \ud800 " * 200, 1)[0].page == 2
    assert events == []


def test_without_the_model_search_works_and_says_so_once(requests_to_hub):
    events = []
    index = index_of(PAGES, True, events)
    index.warm_up()
    with ThreadPoolExecutor(4) as pool:
        assert {len(found) for found in pool.map(index.search, [QUERY] * 8, [5] * 8)} == {2}
    assert [(event.kind, "keyword-only" in event.message) for event in events] == [("notice", True)]
    assert len(requests_to_hub) == 1


def test_only_the_first_run_waits_for_a_hub_that_stalls(requests_to_hub, monkeypatch, tmp_path):
    waits = []

    class Stalled:
        def result(self, seconds):
            waits.append(seconds)
            time.sleep(0.02 if seconds else 0)
            raise TimeoutError

    monkeypatch.setattr(model, "_ANSWER_SECONDS", 0.01)
    monkeypatch.setattr(model, "start", lambda work: Stalled())
    for _ in range(3):
        with pytest.raises(TimeoutError):
            model._files(tmp_path)
    assert waits == [10, 0, 0]


@pytest.mark.parametrize(
    ("pages", "query", "rerank"),
    [
        (PAGES, QUERY, False),
        (["营业收入增长", "收入下降"], "营业收入", True),
        (["ارتفعت أسعار الطاقة", "الطاقة"], "الطاقة", True),
        (["GDP 增长了很多", "GDP 下降了一些"], "GDP", True),
    ],
)
def test_the_model_stays_out_when_turned_off_and_for_other_scripts(requests_to_hub, pages, query, rerank):
    events = []
    assert len(index_of(pages, rerank, events).search(query, 5)) == 2
    assert (requests_to_hub, events) == ([], [])

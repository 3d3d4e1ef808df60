import threading

import pytest

import swissknife
from swissknife.errors import UsageError
from tests.model_server import ANNUAL, QUESTION, REPORT, Says, code, finish, text_of


def never_done(body):
    if "your last step" in text_of(body["messages"][-1]):
        return finish()
    return code("for _ in range(4):\n    print(read_pages('annual-report-2025', [1, 2]))")


@pytest.mark.parametrize(("limit", "value"), [("max_steps", 3), ("max_tokens", 25_000), ("max_cost", 0.2)])
def test_each_limit_keeps_enough_back_to_write(model, limit, value):
    model.script = never_done
    report = swissknife.research(QUESTION, ANNUAL, **{limit: value})

    assert limit in report.cut_short
    assert (report.model, len(report.claims)) == ("gpt-6.2-sol", 1)
    used = {
        "max_steps": len(model.requests),
        "max_tokens": report.usage.tokens,
        "max_cost": report.usage.dollars,
    }
    assert 0 < used[limit] <= value
    assert report.usage.calls > 1
    assert report.claims[0].verdict.checked_by == "gpt-6.2-sol"


def test_a_budget_too_small_for_one_call_gives_the_digest(model):
    report = swissknife.research(QUESTION, ANNUAL, max_tokens=500)
    assert (model.requests, report.model) == ([], None)
    assert "max_tokens" in report.cut_short


def test_the_time_limit_does_not_wait_for_a_slow_server(model):
    model.script = [Says(finish(), delay=60)] * 2
    assert "max_seconds" in swissknife.research(QUESTION, ANNUAL, max_seconds=1).cut_short


def test_a_slow_call_does_not_use_up_the_time_to_write(model, monkeypatch):
    monkeypatch.setattr("swissknife.models.budget._SHARE_TO_WRITE", 0.9)
    model.script = lambda body: finish() if "last step" in str(body["messages"]) else Says("", delay=60)
    report = swissknife.research(QUESTION, ANNUAL, max_seconds=30)
    assert "max_seconds" in report.cut_short
    assert report.model


def test_an_unknown_price_is_an_error_only_with_max_cost(model):
    model.script = [finish()]
    assert swissknife.research(QUESTION, ANNUAL, model="home-made").usage.dollars is None
    with pytest.raises(UsageError, match="price of home-made is unknown"):
        swissknife.research(QUESTION, ANNUAL, model="home-made", max_cost=1)


def test_forty_steps_fit_a_32k_context(model):
    model.script = never_done
    swissknife.research(QUESTION, ANNUAL, max_steps=40)

    assert len(model.requests) == 40
    assert max(sum(len(text_of(m)) for m in r["messages"]) for r in model.requests) < 24_000 * 3 + 500
    assert "It held: annual-report-2025 p. 1, 2." in text_of(model.requests[-1]["messages"][3])


def test_a_stop_publishes_the_draft(model):
    stop = threading.Event()

    def script(body):
        if len(body["messages"]) == 2:
            return code(f"write_report({REPORT!r})")
        stop.set()
        return Says(finish("# Too late"), delay=60)

    model.script = script
    report = swissknife.research(QUESTION, ANNUAL, stop=stop)
    assert (report.cut_short, len(report.claims)) == ("It was interrupted.", 1)

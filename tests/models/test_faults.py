import pytest

import swissknife
from swissknife.errors import ModelSetupError, UsageError
from swissknife.models.choice import choose_backends
from swissknife.settings import load_settings
from tests.model_server import ANNUAL, QUESTION, REPORT, Fails, ModelServer, Says, code, finish, text_of

DRAFT = code(f"write_report({REPORT!r})")
OVERFLOW = Fails(400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded")


def run(**options):
    return swissknife.research(QUESTION, ANNUAL, **options)


@pytest.mark.parametrize(
    "fault",
    [
        Fails(429, "Rate limit reached.", headers={"Retry-After": "0.2"}),
        Fails(500),
        Fails(503),
        Fails(400, "'system' is not supported.", "unsupported_value", "messages[0].role"),
        OVERFLOW,
        Says(None),
        Says(""),
        Says("Let me think about that."),
        Says("<code>\nwrite_report('''# Half", finish_reason="length"),
    ],
    ids=str,
)
def test_the_run_recovers_from(model, fault):
    model.script = [fault, finish()]
    report = run()
    assert (report.cut_short, len(report.claims), len(model.requests)) == (None, 1, 2)


def test_retry_after_sets_the_wait(model):
    model.script, events = [Fails(429, headers={"Retry-After": "0.3"}), finish()], []
    run(on_event=events.append)
    assert any("again in 0.3 s" in event.message for event in events)


def test_a_stall_is_given_up_and_tried_again(model):
    model.script = [Says(code("print('late')"), delay=5), finish()]
    assert run(model_timeout=1).usage.calls == 2  # one step, and one check


def test_an_overflow_shortens_the_prompt(model):
    model.script = [code("print('word ' * 2000)"), code("print('more')"), OVERFLOW, finish()]
    assert run().cut_short is None
    refused, retried = (sum(len(text_of(m)) for m in r["messages"]) for r in model.requests[2:])
    assert retried < refused - 9000


def test_a_cut_off_block_is_not_run(model):
    model.script = [Says("<code>\nprint('half')", finish_reason="length"), finish()]
    run()
    assert "cut off" in model.seen(1)
    assert "half" not in model.seen(1)


def test_tokens_are_estimated_when_the_server_does_not_count(model):
    model.script = [Says(finish(), usage=False)]
    assert run().usage.input_tokens > 1000


def test_stop_is_never_sent_and_a_report_may_hold_the_stop_words(model):
    model.script = [
        finish(f"{REPORT}\n\nObservation: the tag `</code>` ends it.") + "\n" + finish("# Invented")
    ]
    text = run().markdown.read_text(encoding="utf-8")
    assert "stop" not in model.requests[0]
    assert "Observation: the tag" in text
    assert "Invented" not in text


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([Fails(429, "You exceeded your current quota.", "insufficient_quota")], "no quota"),
        ([Fails(500)] * 4, "error 500"),
        ([Fails(401)], "OPENAI_API_KEY"),
        (["Hello."] * 3, "no usable code"),
    ],
)
def test_a_provider_that_dies_still_leaves_the_draft(model, faults, cause):
    model.script = [DRAFT, *faults]
    report = run()
    assert cause in report.cut_short
    assert len(model.requests) == 1 + len(faults)
    assert [claim.verdict.status for claim in report.claims] == ["found"]
    assert "cut short" in report.markdown.read_text(encoding="utf-8").lower()


def test_a_server_that_is_down_leaves_a_digest(model):
    closed = ModelServer()
    closed.close()
    report = run(openai_base_url=closed.url)
    assert "OPENAI_BASE_URL" in report.cut_short
    assert report.model is None
    assert "48.2 million" in report.markdown.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("fault", "setting"),
    [
        (Fails(401, "Incorrect API key provided.", "invalid_api_key"), "OPENAI_API_KEY"),
        (Fails(404, "The model `gpt-5` does not exist.", "model_not_found"), "SWISSKNIFE_MODEL"),
    ],
)
def test_a_bad_key_or_model_fails_at_once_and_names_the_setting(model, fault, setting):
    model.script = [fault]
    with pytest.raises(ModelSetupError, match=setting):
        run()
    assert len(model.requests) == 1


def test_no_file_of_the_run_holds_a_secret(model):
    key = "sk-private-0123456789"
    model.script = [DRAFT, Fails(400, f"Bad request with {key}")]
    report = run(openai_api_key=key, password="open-sesame")
    stored = b"".join(path.read_bytes() for path in report.folder.rglob("*") if path.is_file())
    assert b"Bad request with ***" in stored
    assert key.encode() not in stored
    assert b"open-sesame" not in stored


def test_a_model_without_vision_is_asked_once_and_exact_values_still_come(model):
    look = code("print(analyze_figure('annual-report-2025-p2-f1', 'How many?'))")
    model.script = [look, Fails(400, "This model does not support images."), look, finish()]
    assert run().cut_short is None
    assert "does not support images" in model.seen(3)
    assert "268" in model.seen(3)


def test_openai_has_two_models_and_an_own_server_one():
    at_openai = choose_backends(None, load_settings(openai_api_key="k"))
    own = choose_backends("llama", load_settings(openai_api_key="k", openai_base_url="http://127.0.0.1:1/v1"))
    assert (at_openai.main.name, at_openai.small.name) == ("gpt-6.2-sol", "gpt-6-luna")
    assert own.small is own.main
    with pytest.raises(UsageError, match="OPENAI_API_KEY"):
        choose_backends("gpt-6.2-sol", load_settings())


@pytest.mark.parametrize("status", [400, 403])
def test_a_wrong_key_is_named_whatever_the_status(model, status):
    model.script = [Fails(status, "Invalid API key")]
    with pytest.raises(swissknife.SwissknifeError, match="OPENAI_API_KEY"):
        swissknife.research(QUESTION, ANNUAL)


def test_a_reply_may_come_as_a_list_of_parts(model):
    model.script = [Says([{"type": "text", "text": finish()}])]
    assert swissknife.research(QUESTION, ANNUAL).cut_short is None

import json
import shutil
import signal
import subprocess
import sys
import threading

import pytest

import swissknife
from swissknife.errors import SourceError, UsageError
from swissknife.run import workflows
from tests.model_server import ANNUAL, QUESTION, REPORT, Fails, Says, code, finish

SHARE = """\
share = calculate("fares / total * 100", {"fares": (72.3, "annual-report-2025, p. 2"),
                                          "total": (131.5, "annual-report-2025, p. 2")})
seen = analyze_figure("annual-report-2025, p. 3", "Best topic?")"""
WRITE_SHARE = code("""\
write_report(f"# Fares\\n\\nFares were {share['value']:.0f}% of revenue {share['cite']}.")
final_answer("done")""")


def signalled_after(model, replies, number):
    """Runs the command, and signals it while it waits for the reply after these."""
    waiting = threading.Event()

    def script(body):
        if replies:
            return replies.pop(0)
        waiting.set()
        return Says("", delay=60)

    model.script = script
    command = [sys.executable, "-m", "swissknife", QUESTION, str(ANNUAL), "--out", "out"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        assert waiting.wait(120)
        process.send_signal(number)
        return process.wait(60)


def test_resume_after_kill_9_pays_for_no_finished_call(model, tmp_path):
    signalled_after(model, [code(SHARE), "Safety."], signal.SIGKILL)
    with (tmp_path / "out/trace.jsonl").open("a") as trace:
        trace.write('{"time": "half a li')
    model.script, model.requests = [WRITE_SHARE], []
    report = swissknife.resume("out")

    assert len(model.requests) == 1
    assert (report.folder, report.cut_short, report.usage.calls) == (tmp_path / "out", None, 4)  # one checks
    assert [(claim.text[:14], claim.verdict.status) for claim in report.claims] == [
        ("Fares were 55%", "found")
    ]


def test_ctrl_c_publishes_the_draft_and_exits_non_zero(model, tmp_path):
    assert signalled_after(model, [code(f"write_report({REPORT!r})")], signal.SIGINT) == 3
    text = (tmp_path / "out/report.md").read_text(encoding="utf-8")
    assert "interrupted" in text
    assert "Ridership" in text


def test_resume_with_a_higher_limit_goes_on_and_keeps_the_earlier_report(model):
    model.script = [code(SHARE), "Safety.", finish(), WRITE_SHARE]
    short = swissknife.research(QUESTION, ANNUAL, max_steps=2)
    assert swissknife.resume(short.folder).cut_short == short.cut_short
    assert len(model.requests) == 3

    report = swissknife.resume(short.folder, max_steps=5)
    assert report.cut_short is None
    assert "Fares" in report.markdown.read_text(encoding="utf-8")
    assert "Ridership" in (report.folder / "earlier/report.md").read_text(encoding="utf-8")


def test_resume_refuses_when_a_source_is_gone(model, tmp_path):
    shutil.copy(ANNUAL, tmp_path)
    model.script = [code("print(1)"), Fails(400)]
    short = swissknife.research(QUESTION, ANNUAL.name)
    (tmp_path / ANNUAL.name).unlink()
    with pytest.raises(SourceError, match=ANNUAL.name):
        swissknife.resume(short.folder, cache=tmp_path / "empty-cache")


def test_the_trace_records_each_call_with_its_time(model):
    model.script = [code(SHARE), "Safety.", WRITE_SHARE]
    report = swissknife.research(QUESTION, ANNUAL)
    lines = [json.loads(line) for line in (report.folder / "trace.jsonl").read_text("utf-8").splitlines()]

    assert lines[0]["data"]["format"] == 1
    timed = [line for line in lines if line["kind"] in ("model", "tool", "code")]
    assert [line["kind"] for line in timed] == [
        "model",
        "tool",
        "model",
        "tool",
        "code",
        "model",
        "model",  # the judge, inside write_report
        "tool",
        "code",
    ]
    assert all(line["data"]["seconds"] >= 0 for line in timed)
    assert sum(line["data"].get("input_tokens", 0) for line in timed) == report.usage.input_tokens


def test_a_follow_up_keeps_sources_and_findings_after_a_move_with_no_cache(model, tmp_path):
    model.script = [
        code(SHARE),
        "Safety.",
        WRITE_SHARE,
        finish("# More\n\nFares were 55% of revenue [@calc-1]."),
    ]
    first = swissknife.research(QUESTION, ANNUAL)
    moved = first.folder.rename(tmp_path / "moved")
    second = swissknife.follow_up(moved, "And fares?", cache=tmp_path / "empty-cache")

    assert "Fares were 55% of revenue [@calc-1]" in model.seen()
    assert second.folder != moved
    assert [claim.verdict.status for claim in second.claims] == ["found"]
    assert second.usage.calls == 2  # one step, and one check


def test_a_report_follows_up_with_its_own_options(model):
    model.script = lambda body: finish()
    swissknife.research(QUESTION, ANNUAL, model="home-made").follow_up("And in 2024?")
    assert [request["model"] for request in model.requests] == ["home-made"] * 2


def test_a_private_run_does_not_continue_at_openai(model, monkeypatch):
    model.script = [finish()]
    folder = swissknife.research(QUESTION, ANNUAL).folder
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setattr("swissknife.models.server.OPENAI_URL", model.url)
    with pytest.raises(UsageError, match="would send its documents to OpenAI"):
        swissknife.follow_up(folder, "And in 2024?")


def test_a_folder_from_a_newer_version_or_with_no_run_is_refused(tmp_path):
    with pytest.raises(UsageError, match="holds no run"):
        swissknife.resume(tmp_path)
    (tmp_path / "trace.jsonl").write_text('{"kind": "started", "message": "", "data": {"format": 99}}\n')
    with pytest.raises(UsageError, match="newer swissknife"):
        swissknife.resume(tmp_path)


def test_a_resume_that_gets_no_further_keeps_the_written_report(model):
    model.script = [finish(), Fails(429, "You exceeded your current quota")]
    first = swissknife.research(QUESTION, ANNUAL, max_steps=1)
    second = swissknife.resume(first.folder, max_steps=5)
    assert "quota" in second.cut_short
    assert second.claims[0].text == first.claims[0].text


def test_an_interrupt_while_publishing_still_leaves_the_report(model, monkeypatch):
    def interrupt_once(*_):
        monkeypatch.setattr(workflows, "publish", publish)
        raise KeyboardInterrupt

    publish, model.script = workflows.publish, [finish()]
    monkeypatch.setattr(workflows, "publish", interrupt_once)
    report = swissknife.research(QUESTION, ANNUAL)
    assert report.docx.exists()
    assert report.cut_short == "It was interrupted."

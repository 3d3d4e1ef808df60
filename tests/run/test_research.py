import json
import shutil
import zipfile

import pytest
from smolagents import ChatMessage, Model

import swissknife
from swissknife.errors import SourceError, UsageError
from tests.model_server import ANNUAL, CLAIM, QUESTION, REPORT, REVIEW, code, finish, text_of


def word_text(report):
    with zipfile.ZipFile(report.docx) as docx:
        return "".join(docx.read(name).decode() for name in docx.namelist() if name.endswith(".xml"))


def test_a_question_and_pdfs_become_a_checked_report(model):
    model.script = [code("print(read_pages('annual-report-2025', 2))"), finish()]
    report = swissknife.research(QUESTION, [ANNUAL, REVIEW])

    assert [claim.verdict.status for claim in report.claims] == ["found"]
    assert (report.cut_short, report.usage.calls, report.web) == (None, 3, False)
    assert report.usage.dollars > 0
    assert "48.2 million" in word_text(report)
    assert "Larkmere Transit Annual Report 2025" in report.markdown.read_text(encoding="utf-8")
    assert (report.folder / "evidence.pdf").exists()
    assert "Fare revenue" in model.seen(1)


def test_the_first_message_shows_every_source_and_the_prefix_never_changes(model):
    model.script = [code("unprinted = 'q' * 5000\nunprinted"), code("print('z' * 10**6)"), finish()]
    swissknife.research(QUESTION, [ANNUAL, REVIEW])

    assert "48.2" in model.seen(0)
    assert "46.9 million" in model.seen(0)
    first, second, third = (request["messages"] for request in model.requests)
    assert second[: len(first)] == first
    assert third[: len(second)] == second
    assert json.dumps(third).count("unprinted = ") == 1
    assert "qqq" not in model.seen(1)
    assert len(model.seen(2)) < 12_200
    assert "search_web" not in text_of(first[0])


def test_the_agent_fixes_a_failed_claim_with_an_edit(model):
    fix = code("write_report(edits={'84.2': '48.2'})\nfinal_answer('done')")
    model.script = [finish(REPORT.replace("48.2", "84.2")), fix]
    report = swissknife.research(QUESTION, ANNUAL)

    assert "84.2" in model.seen(1)
    assert [claim.text for claim in report.claims] == [CLAIM]
    assert not report.flagged


def test_a_claim_that_is_never_fixed_stays_flagged(model):
    model.script = lambda body: finish(REPORT.replace("48.2", "84.2"))
    report = swissknife.research(QUESTION, ANNUAL)
    assert [claim.verdict.status for claim in report.claims] == ["missing"]
    assert "w:commentReference" in word_text(report)


@pytest.mark.parametrize("reply", [REPORT, code(f"final_answer({REPORT!r})")])
def test_a_report_sent_without_write_report_is_still_checked(model, reply):
    model.script = [reply]
    report = swissknife.research(QUESTION, ANNUAL)
    assert (report.cut_short, [claim.verdict.status for claim in report.claims]) == (None, ["found"])


def test_a_report_sent_as_prose_can_be_fixed_as_prose(model):
    model.script = [REPORT.replace("48.2", "84.2"), REPORT]
    report = swissknife.research(QUESTION, ANNUAL)
    assert [claim.verdict.status for claim in report.claims] == ["found"]


def test_with_no_model_the_result_is_a_digest_that_says_so(tmp_path):
    events = []
    report = swissknife.research(QUESTION, [ANNUAL, REVIEW], out=tmp_path / "out", on_event=events.append)

    assert (report.model, report.cut_short, report.usage.calls, report.flagged) == (None, None, 0, [])
    assert "48.2 million" in word_text(report)
    assert "OPENAI_API_KEY" in word_text(report)
    assert any("No model" in event.message for event in events)


def test_a_run_overwrites_nothing_and_sees_only_its_own_sources(tmp_path):
    first = swissknife.research(QUESTION, ANNUAL, out=tmp_path / "out")
    before = first.docx.read_bytes()
    second = swissknife.research(QUESTION, REVIEW, out=tmp_path / "out")

    assert second.folder.name == "out-2"
    assert first.docx.read_bytes() == before
    assert "48.2" not in second.markdown.read_text(encoding="utf-8")


def test_the_report_can_go_beside_its_sources(tmp_path):
    shutil.copy(ANNUAL, tmp_path)
    for _ in range(2):
        report = swissknife.research(QUESTION, tmp_path, out=tmp_path)
        assert [source.id for source in report.sources] == ["annual-report-2025"]


def test_mistakes_stop_the_run_before_any_call_and_leave_no_folder(model, tmp_path):
    (tmp_path / "empty.pdf").touch()
    with pytest.raises(UsageError, match=r"typo\.pdf"):
        swissknife.research(QUESTION, [ANNUAL, "typo.pdf"], out="out")
    with pytest.raises(SourceError, match=r"empty\.pdf"):
        swissknife.research(QUESTION, "empty.pdf", out="out")
    with pytest.raises(UsageError, match="max_cots"):
        swissknife.research(QUESTION, ANNUAL, out="out", max_cots=1)
    assert not model.requests
    assert not (tmp_path / "out").exists()


def test_a_bad_file_is_named_and_the_others_carry_on(model, tmp_path):
    (tmp_path / "empty.pdf").touch()
    model.script = [finish()]
    report = swissknife.research(QUESTION, ["empty.pdf", ANNUAL])
    assert "empty.pdf" in model.seen(0)
    assert "empty.pdf" in word_text(report)


def test_a_model_object_serves_every_role(model, monkeypatch):
    monkeypatch.setenv("SWISSKNIFE_SMALL_MODEL", "gpt-6-luna")
    replies = [code("print(analyze_figure('annual-report-2025, p. 3', 'Best topic?'))"), "Safety.", finish()]
    replies.append('{"answers": [{"claim": 1, "verdict": "supported"}]}')
    kinds = []

    class Own(Model):
        def generate(self, messages, **_):
            kinds.append(messages[-1].content[-1]["type"])
            return ChatMessage("assistant", replies.pop(0))

    report = swissknife.research(QUESTION, ANNUAL, model=Own())
    assert kinds == ["text", "image", "text", "text"]
    assert (report.usage.calls, report.usage.dollars, model.requests + model.checks) == (4, None, [])


def test_the_user_is_asked_once_and_only_when_there(model):
    asking = code("print(ask_user('Which year?'), ask_user('Sure?'))")
    model.script, asked = [asking, finish(), asking, finish()], []
    report = swissknife.research("How many trips?", ANNUAL, ask=lambda q: asked.append(q) or "Calendar 2025")
    assert asked == ["Which year?"]
    assert "Calendar 2025" in model.seen(1)
    assert "Calendar 2025" in word_text(report)

    swissknife.research("How many trips?", ANNUAL)
    assert "state your assumption" in text_of(model.requests[2]["messages"][0])
    assert "'ask_user' is not defined" in model.seen(3)


def test_a_failing_listener_loses_nothing(model):
    model.script = [finish()]
    report = swissknife.research(QUESTION, ANNUAL, on_event=lambda event: 1 / 0)
    assert (report.cut_short, len(report.claims)) == (None, 1)

import json

import pytest

import swissknife
from swissknife.errors import UsageError
from swissknife.ui.cli import main
from tests.model_server import ANNUAL, CLAIM, QUESTION, REPORT, claims_in, code, finish

FARES = "Fares were 72.3 million [@annual-report-2025, p. 2]."
RIGHT = "Larkmere Transit carried 48.2 million passenger trips in 2025."


@pytest.fixture
def report(model):
    model.script = [finish()]
    return swissknife.research(QUESTION, ANNUAL)


def append(path, text):
    path.write_text(f"{path.read_text('utf-8')}\n\n{text}\n", "utf-8")


def test_a_recheck_publishes_hand_edits_and_pays_only_for_them(model, report):
    assert report.draft.read_text("utf-8") == REPORT
    append(report.draft, FARES)
    model.checks.clear()
    again = swissknife.check_draft(report.folder)

    assert [claim["text"] for body in model.checks for claim in claims_in(body)] == [
        "Fares were 72.3 million."
    ]
    assert (again.folder, again.docx, again.draft) == (report.folder, report.docx, report.draft)
    assert [claim.text for claim in again.claims] == [CLAIM, FARES]
    assert "72.3" in again.markdown.read_text("utf-8")
    assert "Added: Fares" in again.changes.read_text("utf-8")
    assert swissknife.check_draft(report.draft).usage.calls == 0


def test_an_edited_report_is_kept_and_the_right_file_is_named(report):
    append(report.markdown, "My own words.")
    with pytest.raises(UsageError, match=r"Make them in .*draft\.md"):
        swissknife.check_draft(report.markdown)
    append(report.draft, FARES)
    assert swissknife.check_draft(report.folder).markdown.name == "report-2.md"
    assert "My own words." in (report.folder / "report.md").read_text("utf-8")


def test_a_follow_up_edits_the_earlier_draft_with_its_hand_changes(model, report):
    append(report.draft, FARES)
    model.script = [code('write_report(edits={"# Ridership": "# Trips"})\nfinal_answer("done")')]
    revised = report.follow_up("Call it Trips")

    assert FARES in model.seen()
    assert revised.draft.read_text("utf-8") == report.draft.read_text("utf-8").replace("Ridership", "Trips")
    assert "- Removed: ~~Ridership~~\n- Added: Trips" in revised.changes.read_text("utf-8")


def test_a_folder_made_by_the_tools_can_be_checked_and_followed_up(model, tmp_path):
    tools = swissknife.tools(out="mine", web=False)
    tools.library.add(ANNUAL)
    next(tool for tool in tools if tool.name == "write_report")(REPORT)
    append(tmp_path / "mine/draft.md", FARES)
    assert len(swissknife.check_draft("mine").claims) == 2
    model.script = [code('write_report(edits={"# Ridership": "# Trips"})\nfinal_answer("done")')]
    assert [claim.text for claim in swissknife.follow_up("mine", "Call it Trips").claims] == [CLAIM, FARES]


def test_the_rules_send_nothing_and_the_exit_code_tells_the_outcome(model, tmp_path, capsys):
    memo = tmp_path / "memo.md"
    memo.write_text(RIGHT.replace("48.2", "42.8"), "utf-8")
    assert main(["--check", "memo.md", str(ANNUAL), "--model", "rules", "--out", "out", "--json"]) == 4
    assert json.loads(capsys.readouterr().out)["claims"][0]["corrections"] == [
        ["42.8 million", "48.2 million"]
    ]
    assert (tmp_path / "out/evidence.pdf").exists()

    memo.write_text(f"{RIGHT} We assume growth of 3%.", "utf-8")
    assert main(["--check", "out"]) == 5
    memo.write_text(RIGHT, "utf-8")
    assert main(["--check", "out"]) == 0
    assert model.requests == model.checks == []


def test_a_model_reads_what_was_found_for_a_draft(model, tmp_path):
    (tmp_path / "memo.md").write_text(RIGHT, "utf-8")
    report = swissknife.check_draft("memo.md", ANNUAL)
    assert [(c.verdict.status, c.verdict.checked_by != "rules") for c in report.claims] == [("found", True)]
    assert report.draft.read_text("utf-8") == f"{RIGHT} [@annual-report-2025, p. 1]"
    assert swissknife.check_draft(report.folder).usage.calls == 0


def test_a_draft_needs_sources(tmp_path):
    (memo := tmp_path / "memo.md").write_text(RIGHT, "utf-8")
    with pytest.raises(UsageError, match="Give the sources"):
        swissknife.check_draft(memo)
    with pytest.raises(UsageError, match="nothing to check"):
        swissknife.check_draft(memo, tmp_path, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()

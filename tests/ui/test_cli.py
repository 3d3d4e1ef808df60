import json
import subprocess
import sys
from pathlib import Path

import pytest

from swissknife.ui.cli import main
from tests.model_server import ANNUAL, QUESTION, SAMPLES, Fails, finish


def test_the_readme_command_needs_no_key(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main([QUESTION, str(SAMPLES)]) == 0
    out, err = capsys.readouterr()
    (docx,) = tmp_path.glob("reports/*/report.docx")
    assert str(docx) in out
    assert "No model wrote this" in out
    assert "--web" in out
    assert "OPENAI_API_KEY" in err


def test_json_is_alone_on_stdout_and_a_follow_up_continues(model, capsys):
    model.script = [finish(), finish()]
    assert main([QUESTION, "--json", str(ANNUAL)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert Path(result["docx"]).exists()
    assert result["claims"][0]["citations"] == ["annual-report-2025, p. 1"]
    assert main(["And in 2024?", "--follow-up", result["folder"]]) == 0


@pytest.mark.parametrize(
    ("arguments", "script", "status", "said"),
    [
        ([QUESTION, "typo.pdf"], [], 2, "typo.pdf"),
        ([str(ANNUAL)], [], 2, "Put the question first"),
        ([QUESTION, "--no-web"], [], 2, "nothing to research"),
        ([QUESTION, str(ANNUAL), "--max-cost", "-1"], [], 2, "max_cost"),
        ([QUESTION, str(ANNUAL), "--template", str(ANNUAL)], [], 2, ANNUAL.name),
        ([QUESTION, str(ANNUAL), "--out", str(ANNUAL)], [], 2, "--out"),
        (["--resume", "nowhere"], [], 2, "holds no run"),
        ([QUESTION, str(ANNUAL)], [Fails(401)], 1, "OPENAI_API_KEY"),
        ([QUESTION, str(ANNUAL)], [Fails(400, "\x1b[2J[red]Bad")], 3, "[2J[red]Bad"),
    ],
)
def test_each_failure_has_its_message_and_exit_code(model, capsys, arguments, script, status, said):
    model.script = script
    assert main(arguments) == status
    shown = "".join(capsys.readouterr())
    assert said in shown
    assert "\x1b[2J" not in shown


def test_clear_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SWISSKNIFE_CACHE", str(tmp_path / "cache"))
    main([QUESTION, str(ANNUAL), "--out", str(tmp_path / "out")])
    assert any(path.is_file() for path in (tmp_path / "cache").rglob("*"))
    assert main(["--clear-cache"]) == 0
    assert not any(path.is_file() for path in (tmp_path / "cache").rglob("*"))


def test_help_loads_no_library():
    loaded = "import sys, swissknife.ui.cli as c; c.parser().format_help(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", loaded], text=True).split()
    assert not {"pydantic", "rich", "smolagents", "pymupdf"} & set(modules)


def test_a_question_too_long_for_a_file_name_is_fine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["乘客人数是多少" * 20, str(ANNUAL)]) == 0

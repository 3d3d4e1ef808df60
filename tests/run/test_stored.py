"""Run folders as releases wrote them. Never regenerate one: a new format gets a new folder beside it."""

import shutil
from pathlib import Path

import pytest

import swissknife
from tests.model_server import code, finish

CLAIM = "The average fare was 4 crowns [@calc-1]. The ferry carried 310,000 passengers [@ferry, p. 1]."


@pytest.fixture(params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda path: path.name)
def stored(request, tmp_path):
    """A run that lost its provider after one step. @HERE@ stands for the folder that it was made in."""
    home = shutil.copytree(request.param, tmp_path / "stored")
    for path in home.rglob("*.json*"):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace("@HERE@", home.as_posix()), encoding="utf-8")
    return home / "run"


def test_a_stored_run_resumes_with_its_variables(stored, model):
    draft = "# Fares\\n\\nThe average fare was {fare['value']:.0f} crowns {fare['cite']}."
    model.script = [code(f'write_report(f"{draft}")\nfinal_answer("done")')]
    report = swissknife.resume(stored)
    assert (report.cut_short, len(model.requests), report.usage.calls) == (None, 1, 3)
    assert [claim.verdict.status for claim in report.claims] == ["found"]
    assert "fare was 4 crowns" in report.markdown.read_text(encoding="utf-8")


def test_a_stored_run_is_followed_up_with_its_sources_and_ledger(stored, model):
    model.script = [finish(f"# Fares\n\n{CLAIM}\n\n![Passengers](plot-1)")]
    report = swissknife.follow_up(stored, "How many paid that fare?")
    assert [source.id for source in report.sources] == ["harbour", "ferry"]
    assert [claim.verdict.status for claim in report.claims] == ["found"] * 3
    assert (report.folder / "figures/plot-1.png").exists()

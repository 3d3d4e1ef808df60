"""A run of format 1 that cites part 2 of five kinds of source. Never regenerate it."""

import shutil
from pathlib import Path

import pytest

import swissknife
from swissknife import Library
from tests.model_server import code, finish

SECOND_PARTS = {
    "quays": "Quay 38 handled",
    "berths": "|Berth 270|2270|",
    "tugs": "Tug 6 handled",
    "barges": "Barge 38 handled",
    "ferries": "Ferry 38 handled",
}


@pytest.fixture
def run(tmp_path):
    home = shutil.copytree(Path(__file__).parent / "old-parts", tmp_path / "stored")
    for path in home.rglob("*.json*"):
        path.write_text(path.read_text("utf-8").replace("@HERE@", home.as_posix()), "utf-8")
    return home / "run"


def restored(folder):
    library = Library()
    library.restore(folder)
    return library


def test_parts_keep_their_text_even_when_saved_again(run, tmp_path):
    restored(run).save(tmp_path / "again")
    library = restored(tmp_path / "again")
    for id, opening in SECOND_PARTS.items():
        assert library.source(id).page_count == 2
        assert opening in library.read(id, 2) and opening not in library.read(id, 1)


def test_a_new_run_numbers_the_same_file_anew(run, tmp_path):
    restored(run)
    library = Library()
    library.add(run.parent / "tugs.pptx")
    library.save(tmp_path / "new")
    assert restored(tmp_path / "new").source("tugs").page_count == 10


def test_a_moved_file_keeps_its_parts_when_added_again(run, tmp_path):
    moved = (run.parent / "tugs.pptx").rename(tmp_path / "moved.pptx")
    source = restored(run).add(moved)
    assert (source.id, source.page_count) == ("tugs", 2)


def test_its_replayed_calculation_is_found_on_resuming(run, model):
    draft = "# Crates\\n\\nThe crates came to {total['value']:,.0f} {total['cite']}."
    model.script = [code(f'write_report(f"{draft}")\nfinal_answer("done")')]
    report = swissknife.resume(run)
    assert [claim.verdict.status for claim in report.claims] == ["found"]
    assert "came to 7,273" in report.markdown.read_text("utf-8")


def test_its_citations_hold_in_a_follow_up(run, model):
    claims = "Tug 10 handled 1,070 crates [@tugs, p. 2]. The crates came to 7,273 [@calc-1]."
    model.script = [finish(f"# Crates\n\n{claims}")]
    report = swissknife.follow_up(run, "And the last tug?")
    assert [claim.verdict.status for claim in report.claims] == ["found"] * 2

import json
import os
import random
import shutil
from pathlib import Path

import pytest

import swissknife
from swissknife import folders
from swissknife.errors import ModelSetupError, SourceError, UsageError
from swissknife.folders import RunFolder, is_run_file
from tests.model_server import Fails, code, finish
from tests.web.servers import Server, page

FERRY = "The ferry carried 310,000 passengers."
REPORT = f"# Ferry\n\n{FERRY[:-1]} [@ferry, p. 1].\n\n![Passengers](plot-1)"
PLOT = code("plot('Passengers', {'Ferry': {'All': 310000}}, ['ferry, p. 1'])")
NAMES = [
    *("out/notes.txt", "out/figures/plot-1.png", "out/figures/a-p1-f1.png", "out/sources/a-12345678.pdf"),
    *("out/earlier/report.md", "out/draft.md", "out/figures", "out/sources", "out/earlier"),
    *("out-2/notes.txt", "out-2", "out-3/figures/plot-1.png", "notes.txt"),
]
RUN_NAMES = ["report.md", "report.docx", "evidence.pdf", "trace.jsonl", "sources.json", "ledger.json"]


def snapshot(root):
    return {
        path: path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
        for path in root.rglob("*")
    }


def scatter(home, chance):
    """The user's files, folders and links, under the names that a run would like to use."""
    (home / "elsewhere").mkdir(parents=True)
    (home / "elsewhere/plot-1.png").write_text("mine")
    names = chance.sample(NAMES, chance.randint(0, 6))
    for name in names + [f"out/{name}" for name in RUN_NAMES if chance.random() < 0.07]:
        path, kind = home / name, chance.choice(["text", "text", "empty", "folder", "link"])
        if os.path.lexists(path) or any(p.is_symlink() or p.is_file() for p in path.parents[:2]):
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        if kind == "link" and os.name != "nt":
            path.symlink_to(home / chance.choice(["elsewhere", "elsewhere/plot-1.png", "nowhere"]))
        elif kind == "folder":
            path.mkdir()
        else:
            path.write_text("" if kind == "empty" else f"my {name}")


@pytest.fixture
def ferry(tmp_path, monkeypatch):
    monkeypatch.setattr("swissknife.report.publish.pictures.draw", lambda plot: b"a picture")
    (tmp_path / "ferry.txt").write_text(FERRY)
    return tmp_path / "ferry.txt"


@pytest.mark.parametrize("ending", ["good", "interrupted", "unreadable", "wrong key"])
def test_whatever_was_in_or_beside_out_stays_as_it_was(ending, model, ferry, tmp_path, monkeypatch):
    def interrupt(event):
        if ending == "interrupted" and event.kind == when:
            raise KeyboardInterrupt

    (tmp_path / "broken.docx").write_bytes(b"PK\x03\x04")
    for seed in range(5):
        chance, home = random.Random(f"{ending} {seed}"), tmp_path / f"home-{seed}"
        scatter(home, chance)
        for variable in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(variable, str(home))
        out = chance.choice(["~/out", home / "out", f"home-{seed}/out"])
        when, before = chance.choice(["started", "reading", "model", "code"]), snapshot(home)
        model.script = [Fails(401)] if ending == "wrong key" else [PLOT, finish(REPORT)]
        with Server({"/": page("Fares", "The fare is four crowns for each crossing. " * 9)}) as site:
            files = [tmp_path / "broken.docx"] if ending == "unreadable" else [ferry, site.url()]
            if ending in ("unreadable", "wrong key"):
                with pytest.raises((SourceError, ModelSetupError)):
                    swissknife.research("How many?", files, out=out)
                assert snapshot(home) == before
                continue
            report = swissknife.research("How many?", files, out=out, on_event=interrupt)
            assert bool(report.cut_short) == (ending == "interrupted")
            if seed == 0:
                assert not swissknife.resume(report.folder).cut_short
        assert before.items() <= snapshot(home).items()
        assert report.docx not in before and report.docx.exists()
        if ending == "good":
            assert RunFolder(report.folder).file("figures/plot-1.png").read_bytes() == b"a picture"


def test_an_edited_report_stays_and_the_new_one_goes_beside_it(ferry, tmp_path):
    report, notices = swissknife.research("How many passengers?", ferry, out=tmp_path / "out"), []
    edited = report.docx
    edited.write_text("My changes")
    assert RunFolder(report.folder).is_edited("report.docx")
    again = swissknife.resume(report.folder, on_event=lambda event: notices.append(event.message))
    assert edited.read_text() == "My changes"
    assert (again.docx.name, again.markdown.name) == ("report-2.docx", "report.md")
    assert any("report.docx has been edited" in notice for notice in notices)


def test_only_our_own_unchanged_files_are_replaced_or_removed(tmp_path):
    folder = RunFolder(tmp_path)
    (tmp_path / "a.txt").write_text("same")
    assert [folder.write("a.txt", text) for text in ("same", "new")] == ["a-2.txt", "a-2.txt"]
    folder.write("b.txt", "ours")
    (tmp_path / "b.txt").write_text("edited")
    for name in ("a.txt", "a.txt", "b.txt"):
        folder.remove(name)
    assert {path.name: path.read_text() for path in tmp_path.glob("?.txt")} == {
        "a.txt": "same",
        "b.txt": "edited",
    }
    assert not (tmp_path / "a-2.txt").exists()


def test_an_edit_that_is_written_back_keeps_its_name(tmp_path):
    folder = RunFolder(tmp_path)
    folder.write("draft.md", "ours")
    folder.file("draft.md").write_text("edited")
    assert (folder.write("draft.md", "edited"), folder.is_edited("draft.md")) == ("draft.md", False)


def test_a_write_that_was_killed_halfway_is_not_taken_for_an_edit(tmp_path, monkeypatch):
    def dies(path, data):
        if path.name == "report.md":
            raise KeyboardInterrupt
        write(path, data)

    folder, write = RunFolder(tmp_path), folders.write_atomically
    folder.write("report.md", "first")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folders, "write_atomically", dies)
        folder.write("report.md", "second")
    assert folder.write("report.md", "third") == "report.md"


def test_a_list_that_points_outside_the_folder_changes_nothing_there(tmp_path):
    outer, inner = RunFolder(tmp_path), RunFolder(tmp_path / "run")
    outer.write("a.txt", "kept")
    (listed,) = tmp_path.glob(".*")
    inner.path.mkdir()
    for address in ("../a.txt", str(tmp_path / "a.txt")):
        (inner.path / listed.name).write_text(json.dumps({address: json.loads(listed.read_text())["a.txt"]}))
        inner.remove("a.txt")
        inner.write("a.txt", "changed")
        assert (tmp_path / "a.txt").read_text() == "kept"


def test_a_format_1_report_is_replaced_only_once_it_has_been_copied(tmp_path):
    stored = Path(__file__).parent / "run/format-1/run"
    first, second = (RunFolder(shutil.copytree(stored, tmp_path / name)) for name in "ab")
    assert first.write("report.md", "new") == "report-2.md"
    second.keep_earlier_report()
    assert second.write("report.md", "new") == "report.md"
    assert (second.path / "earlier/report.md").read_bytes() == (stored / "report.md").read_bytes()


def test_only_what_a_run_wrote_is_passed_over_as_a_source(tmp_path):
    (tmp_path / "trace.jsonl").touch()
    (tmp_path / "report.md").write_text("mine")
    folder = RunFolder.claim(tmp_path / "out")
    folder.write("figures/plot-1.png", "ours")
    folder.keep_earlier_report()
    (folder.path / "figures/plot-2.png").write_text("mine")
    ours = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if is_run_file(path)}
    assert ours == {"out/trace.jsonl", "out/figures/plot-1.png", "out/earlier/figures/plot-1.png"}


def test_a_file_cannot_be_the_folder(ferry):
    with pytest.raises(UsageError, match="cannot be used as a folder"):
        swissknife.research("How many?", ferry, out=ferry)
    assert ferry.read_text() == FERRY


def test_a_runs_files_leave_out_the_users(tmp_path):
    (tmp_path / "salaries.xlsx").write_text("private")
    folder = RunFolder.claim(tmp_path)
    folder.write("report.md", "# Report")
    assert [path.name for path in folder.files()] == [".swissknife-files.json", "report.md", "trace.jsonl"]

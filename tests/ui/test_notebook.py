import os
import shutil
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

import swissknife
from swissknife.errors import UsageError
from swissknife.ui import notebook, views
from swissknife.ui.notebook import inputs, keys, outputs, running
from swissknife.ui.story import Story
from tests.model_server import ANNUAL, QUESTION, REPORT, REVIEW, code, finish
from tests.ui.colab import install

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
DOCUMENTS = Path("swissknife-uploads/documents")
KEY = "sk-private-0123456789"


def execute(name, folder, before=""):
    book = nbformat.read(NOTEBOOKS / name, 4)
    book.cells.insert(0, nbformat.v4.new_code_cell(before))
    NotebookClient(book, timeout=240, resources={"metadata": {"path": str(folder)}}).execute()
    return "".join(str(output) for cell in book.cells for output in cell.get("outputs", ()))


def test_run_all_works_with_no_upload_and_no_key(tmp_path):
    shown = execute("research.ipynb", tmp_path)
    assert "48.2 million" in shown
    assert "No model wrote this" in shown
    assert 'how-many-passenger-trips-were-there.docx"' in shown
    assert len(list(tmp_path.glob("reports/*/report.docx"))) == 1


def test_in_colab_the_dialog_the_secret_and_the_downloads_are_used(model, tmp_path):
    model.script = [finish(f"{REPORT}\n\n![Buses](annual-report-2025-p2-f1)")]
    colab = f"""
import runpy
runpy.run_path({str(Path(__file__).with_name("colab.py"))!r})["install"]({str(ANNUAL)!r}, {KEY!r})"""
    shown = execute("research.ipynb", tmp_path, colab)

    assert "electric-bus-review" not in model.seen()
    assert "data:image/png" in shown
    assert "Tokens in / out" in shown
    assert KEY not in shown
    key, docx, archive = (tmp_path / "downloads.txt").read_text().splitlines()
    assert (key, Path(docx).name[11:]) == (KEY, "how-many-passenger-trips-were-there.docx")
    assert any(name.endswith("/evidence.pdf") for name in zipfile.ZipFile(tmp_path / archive).namelist())


def test_the_tools_run_in_another_agent_beside_its_own(model, tmp_path):
    model.script = [code("print(house_style())"), finish()]
    assert 'title="Report"' in execute("own_agent.ipynb", tmp_path)
    assert "British spelling" in model.seen(1)
    assert (tmp_path / "reports/own-agent/report.docx").exists()


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """What the notebook's functions display, when they are called here."""
    displayed = []
    for module in (inputs, outputs, running):
        monkeypatch.setattr(module, "display", lambda view, **_: displayed.append(view.data))
    monkeypatch.setattr(outputs, "last_run_failed", False)
    monkeypatch.setattr(keys, "replaceable", set())
    monkeypatch.setenv("OPENAI_API_KEY", "")
    monkeypatch.chdir(tmp_path)
    return displayed


@pytest.fixture
def colab(shown):
    yield lambda picked=None, key=KEY: install(picked, key)
    del sys.modules["google.colab"]


def test_a_server_is_asked_for_its_key_which_can_be_corrected_or_kept(model, shown, monkeypatch, capsys):
    typed = iter(["sk-wrong", f" {KEY}\n", ""])
    monkeypatch.setattr(keys, "someone_is_there", lambda: True)
    monkeypatch.setattr(keys, "getpass", lambda prompt: next(typed))
    for expected in ("sk-wrong", KEY, KEY):
        notebook.add_key()
        assert os.environ["OPENAI_API_KEY"] == expected
    assert KEY not in capsys.readouterr().out


def test_colab_takes_a_corrected_secret_keeps_uploads_and_mounts_drive(colab, tmp_path, monkeypatch):
    for picked, key in [(ANNUAL, "sk-wrong"), (None, KEY), (ANNUAL, KEY)]:
        colab(picked, key)
        notebook.add_key()
        assert os.environ["OPENAI_API_KEY"] == key
        assert [path.name for path in notebook.upload().files] == [ANNUAL.name]

    monkeypatch.setattr(inputs, "_DRIVE", tmp_path / "drive")
    uploads = notebook.upload(str(tmp_path / "drive/MyDrive"))
    uploads.remove(ANNUAL.name)
    assert uploads.files == [tmp_path / "drive/MyDrive"]


@pytest.mark.parametrize("book", ["research.ipynb", "own_agent.ipynb"])
@pytest.mark.parametrize(
    ("source", "wanted"), [("", ANNUAL.name), ("https://git.test/a", "git+https://git.test/a")]
)
def test_the_first_cell_takes_an_upload_or_a_url_and_stops_if_that_fails(
    book, source, wanted, colab, monkeypatch
):
    colab(ANNUAL)
    commands = []
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [])
    monkeypatch.setattr("subprocess.run", lambda c, **_: commands.append(c) or SimpleNamespace(stderr=""))
    cell = nbformat.read(NOTEBOOKS / book, 4).cells[2].source
    with pytest.raises(RuntimeError, match="is not installed"):
        exec(cell.replace('SOURCE = ""', f"SOURCE = {source!r}"), {})
    assert commands[0][-1].endswith(wanted)


def test_samples_stand_in_only_when_chosen_and_half_an_upload_is_refused(shown):
    assert notebook.upload().files_for("My own question?") == []
    assert ANNUAL in notebook.upload(use_samples=True).files_for("My own question?")
    (DOCUMENTS / "a.pdf.part").touch()
    with pytest.raises(UsageError, match=r"a\.pdf has not finished uploading"):
        notebook.upload().files_for("My own question?")


def test_a_follow_up_reads_what_an_interrupt_left_and_what_came_since(model, shown):
    def interrupt(event):
        if event.kind == "reading":
            raise KeyboardInterrupt

    uploads = notebook.upload()
    shutil.copy(ANNUAL, DOCUMENTS)
    first = notebook.research(QUESTION, uploads.files, on_event=interrupt)
    assert first.sources == []
    shutil.copy(REVIEW, DOCUMENTS)
    model.script = lambda body: finish()
    second = notebook.follow_up(first.folder.name, "And the cost?")
    assert [source.name for source in second.sources] == [ANNUAL.name, REVIEW.name]

    assert notebook.resume(first).cut_short is None
    notebook.history()
    assert shown[-1].count("<td>finished</td>") == 2


def test_after_a_failure_an_earlier_report_says_so_and_a_large_download_is_in_reach(shown, monkeypatch):
    report = notebook.research(QUESTION, ANNUAL)
    with pytest.raises(UsageError):
        notebook.research("My own question?", [], web=False)
    monkeypatch.setattr(outputs, "_LINKED_BYTES", 0)
    notebook.download(report)
    assert f"This is an earlier report, on: {QUESTION}" in shown[-1]
    address = f"reports/downloads/{report.folder.name}.docx"
    assert f'href="{address}"' in shown[-1]
    assert Path(address).read_bytes() == report.docx.read_bytes()


def test_no_markup_from_a_model_or_a_question_reaches_the_page(model):
    markup = "<script>alert(1)</script><img src=//example.org/x>"
    model.script = [code(f"print({markup!r}, search_documents({markup!r}))"), finish(f"{REPORT}\n\n{markup}")]
    report = swissknife.research(QUESTION + markup, ANNUAL)
    for view in (
        views.report_view(report),
        views.trace_view(report),
        views.progress_view(Story({}, markup, markup, [markup])),
    ):
        assert "<script" not in view
        assert "<img src=//" not in view

import os
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

import swissknife
from swissknife.ui import notebook, views
from swissknife.ui.notebook import inputs
from tests.model_server import ANNUAL, QUESTION, REPORT, code, finish

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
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
    assert 'download="report.docx"' in shown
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
    assert (key, Path(docx).name) == (KEY, "report.docx")
    assert any(name.endswith("/evidence.pdf") for name in zipfile.ZipFile(archive).namelist())


def test_the_tools_run_in_another_agent_beside_its_own(model, tmp_path):
    model.script = [code("print(house_style())"), finish()]
    execute("own_agent.ipynb", tmp_path)
    assert "British spelling" in model.seen(1)
    assert (tmp_path / "reports/own-agent/report.docx").exists()


@pytest.mark.parametrize(
    "value",
    [
        {"../a.pdf": {"metadata": {"name": "../a.pdf"}, "content": b"data"}},
        ({"name": "C:\\x\\a.pdf", "content": memoryview(b"data")},),
    ],
    ids=["ipywidgets 7", "ipywidgets 8"],
)
def test_two_uploads_with_one_name_stay_apart(tmp_path, monkeypatch, value):
    monkeypatch.chdir(tmp_path)
    uploads = notebook.Uploads()
    uploads.receive(value)
    uploads.receive(value)
    assert sorted(uploads.files) == sorted(tmp_path.glob("uploads/*/a.pdf"))
    assert [path.read_bytes() for path in uploads.files] == [b"data"] * 2


def test_the_hidden_prompt_sets_the_key_without_showing_it(monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    monkeypatch.delitem(sys.modules, "google.colab", raising=False)
    monkeypatch.setattr(
        inputs, "get_ipython", lambda: SimpleNamespace(kernel=SimpleNamespace(_allow_stdin=True))
    )
    monkeypatch.setattr(inputs, "getpass", lambda prompt: f" {KEY}\n")
    notebook.add_key()
    assert os.environ["OPENAI_API_KEY"] == KEY
    assert KEY not in capsys.readouterr().out


def test_no_markup_from_a_model_or_a_question_reaches_the_page(model):
    markup = "<script>alert(1)</script><img src=//example.org/x>"
    model.script = [code(f"print({markup!r}, search_documents({markup!r}))"), finish(f"{REPORT}\n\n{markup}")]
    report = swissknife.research(QUESTION + markup, ANNUAL)
    for view in (views.report_view(report), views.trace_view(report), views.progress_view(markup, [markup])):
        assert "<script" not in view
        assert "<img src=//" not in view

"""JupyterLab and the web page, started as the docs say and used in Chromium."""

import random
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pymupdf
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.model_server import ANNUAL, QUESTION, REPORT, REVIEW, Says, code, finish

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
NOTEBOOK = Path(__file__).parents[2] / "notebooks/research.ipynb"
MARKUP = "Text stays text: ${document.title} {{value}} <b onclick=x>."

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")


@pytest.fixture
def page():
    """Fails the test if it asks for anything off this machine."""
    expect.set_options(timeout=90_000)
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_default_timeout(90_000)
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
        yield page
    assert outside == []


@contextmanager
def started(command, *arguments):
    """Gives the address that the command prints."""
    program = shutil.which(command, path=Path(sys.executable).parent)
    server = subprocess.Popen(
        [program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    try:
        yield next(
            found[0] for line in server.stdout if (found := re.search(r"http://127\S+token=\S+", line))
        )
    finally:
        server.terminate()
        server.wait()


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=f"Download {label}").click()
    return download.value


def test_the_page_keeps_a_run_through_a_reload_a_stop_and_a_restart(model, page):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    report = page.frame_locator("[title=Report]")
    model.script = [code("print(ask_user('Calendar or fiscal year?'))"), Says("", delay=120)]
    with started("swissknife-app") as address:
        page.goto(address)
        page.get_by_label("Documents", exact=True).set_input_files([ANNUAL, REVIEW])
        page.get_by_label("Question", exact=True).fill(QUESTION)
        press("Research")
        expect(page.get_by_text("Took in 5 pages from 2 files")).to_be_visible()
        page.reload()
        page.get_by_label("Your answer").fill("Calendar")
        press("Send answer")
        expect(page.get_by_text("Researching (step 2)")).to_be_visible()
        press("Stop")
        expect(page.get_by_text("Cut short. It was interrupted.")).to_be_visible()

    model.script = [finish(f"{REPORT}\n\n{MARKUP}")] * 2
    with started("swissknife-app") as address:
        page.goto(address)
        press("Resume")
        expect(report.get_by_text("${document.title} {{value}}").first).to_be_visible()
        assert "Calendar" in str(model.requests[-1])
        word = downloaded(page, "Word")
        assert word.suggested_filename.endswith("how-many-passenger-trips-did-larkmere.docx")
        assert b"48.2 million" in zipfile.ZipFile(word.path()).read("word/document.xml")
        assert httpx.get(word.url, trust_env=False).status_code == 403

        Path("memo.md").write_text("Larkmere Transit carried 84.2 million passenger trips in 2025.")
        page.get_by_label("Check a draft").check()
        page.get_by_label("Draft to check").set_input_files("memo.md")
        press("Check the draft")
        report.locator("#flags a").click()
        expect(report.locator("#card")).to_contain_text("48.2 million")
        expect(page.get_by_text("Your runs (2)")).to_be_visible()


def test_jupyterlab_takes_a_large_upload_and_keeps_it_through_run_all(model, page, tmp_path, monkeypatch):
    def run_all():
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        page.locator(".jp-Stdin-input").press("Enter")  # the server needs no key

    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    Path("notebooks").mkdir()
    Path("notebooks/research.ipynb").write_text(
        re.sub("How many passenger[^?]*", "Trips", NOTEBOOK.read_text())
    )
    large = tmp_path / ANNUAL.name
    with pymupdf.open(ANNUAL) as pdf:
        pdf.embfile_add("ballast", random.Random(0).randbytes(11 * 2**20))
        pdf.save(large)
    model.script = [finish()]
    quiet = ("--no-browser", "--allow-root", "--LabApp.extension_manager=readonly")

    with started("jupyter", "lab", "notebooks/research.ipynb", *quiet) as address:
        page.goto(urlsplit(address)._replace(path="/lab/tree/research.ipynb").geturl())
        expect(page.get_by_text("| Idle")).to_be_visible()
        run_all()
        expect(page.get_by_text("There is nothing to research. Upload documents")).to_have_count(1)
        assert model.requests == []

        page.get_by_label("Documents").set_input_files([large, REVIEW])
        page.get_by_role("button", name=f"Remove {REVIEW.name}").click()
        expect(page.get_by_role("button", name="Remove ")).to_have_count(1)
        [kept] = Path("notebooks/swissknife-uploads/documents").glob("*.pdf*")
        assert kept.read_bytes() == large.read_bytes()

        run_all()
        assert b"48.2 million" in zipfile.ZipFile(downloaded(page, "Word").path()).read("word/document.xml")
        assert "electric-bus-review" not in model.seen()

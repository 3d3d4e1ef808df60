import shutil
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.model_server import ANNUAL, QUESTION, REPORT, REVIEW, Says, code, finish

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
TEMPLATE_SYNTAX = "Text stays text: ${document.title} {{value}} <b onclick=x>."

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")


@pytest.fixture
def visit(model):
    """Opens the page as a new visitor, and fails the test if it asks for anything off this machine."""
    expect.set_options(timeout=90_000)
    outside = []

    def keep_local(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            route.continue_()
        else:
            outside.append(route.request.url)
            route.abort()

    server = subprocess.Popen([sys.executable, "-m", "swissknife.ui.app"], stdout=subprocess.PIPE, text=True)
    try:
        address = server.stdout.readline().split()[1]
        assert address.startswith("http://127.0.0.1:")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)

            def open_page(file):
                page = browser.new_context(viewport={"width": 1300, "height": 900}).new_page()
                page.route("**/*", keep_local)
                page.goto(address)
                page.locator("input[type=file]").first.set_input_files(file)
                expect(page.get_by_role("link", name="KB")).to_be_visible()
                page.get_by_label("Question", exact=True).fill(QUESTION)
                page.get_by_role("button", name="Research").click()
                return page

            yield open_page
    finally:
        server.kill()
        server.communicate()
    assert outside == []


def test_two_visitors_ask_answer_read_download_follow_up_and_stop(model, visit, tmp_path):
    model.script = [
        code("print(ask_user('Calendar or fiscal year?'))"),
        finish(f"{REPORT}\n\n{TEMPLATE_SYNTAX}"),
    ]
    first = visit(ANNUAL)
    expect(first.get_by_text("Calendar or fiscal year?", exact=True)).to_be_visible()
    first.get_by_label("Your answer").fill("Calendar")
    first.get_by_role("button", name="Send answer").click()
    expect(first.frame_locator("[title=Report]").get_by_role("heading", name="Ridership")).to_be_visible()
    expect(
        first.frame_locator("[title=Report]").get_by_text("${document.title} {{value}}").first
    ).to_be_visible()
    assert "Calendar" in model.seen(1)
    with first.expect_download() as download:
        first.get_by_text("Download report.docx").click()
    for url in (first.url.partition("?")[0], download.value.url):
        assert httpx.get(url, trust_env=False).status_code == 403
    assert b"48.2 million" in zipfile.ZipFile(download.value.path()).read("word/document.xml")

    model.script = [Says("", delay=120)]
    second = visit(REVIEW)
    expect(second.get_by_text("agent: step 1").first).to_be_visible()
    second.get_by_role("button", name="Stop").click()
    expect(second.get_by_text("It was interrupted.").first).to_be_visible()
    assert "48.2" not in second.content()

    model.script = [finish(REPORT.replace("Ridership", "Second look"))]
    first.get_by_label("Follow-up question").fill("And in 2024?")
    first.get_by_role("button", name="Follow up").click()
    expect(first.frame_locator("[title=Report]").get_by_role("heading", name="Second look")).to_be_visible()
    assert "electric-bus-review" not in model.seen()
    assert len(list(tmp_path.glob("reports/visit-*"))) == 2

import time

import pymupdf
import pytest
from starlette.testclient import TestClient

from swissknife.trace import read_trace
from swissknife.ui.page import web_page
from tests.model_server import ANNUAL, QUESTION, REVIEW, Fails, Says, finish


class Browser(TestClient):
    def __init__(self, app, *files):
        super().__init__(app)
        self.get("/")
        for file in files:
            self.put(f"/files/documents/{file.name}", content=file.read_bytes())

    def state(self):
        return self.get("/state").json()

    def wait(self):
        while (work := self.state()["work"])["running"]:
            time.sleep(0.02)
        return work

    def run(self, task="ask", question=QUESTION, **form):
        assert self.post("/start", json={"task": task, "question": question, **form}).json() == {}
        return self.wait()


@pytest.fixture
def app(tmp_path):
    return web_page(tmp_path / "reports")


def test_a_follow_up_runs_what_the_form_shows(app, model, tmp_path):
    model.script = lambda body: finish()
    browser = Browser(app, ANNUAL)
    first = browser.run(web=True)
    assert "search_web" in str(model.requests[-1])

    locked = pymupdf.open(REVIEW).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    browser.put("/files/documents/costs.pdf", content=locked)
    browser.run("follow", "What does a kilometre cost?", earlier=first["name"], password="sesame")
    assert "search_web" not in str(model.requests[-1])
    assert "0.71" in model.seen()

    browser.delete(f"/files/documents/{ANNUAL.name}")
    last = browser.run("follow", "And then?", earlier=first["name"])
    assert "Add documents" not in last["error"]
    assert "Type it under “Password for locked PDFs”" in last["error"]


def test_no_files_and_no_tick_is_refused_and_a_failure_replaces_nothing(app, model):
    browser = Browser(app)
    assert browser.run()["error"].endswith("Add documents, or tick “Search the web too”.")
    assert model.requests == []

    browser.put(f"/files/documents/{ANNUAL.name}", content=ANNUAL.read_bytes())
    model.script = [finish(), Fails(401)]
    good = browser.run()["name"]
    assert "refused the key" in browser.run()["error"]
    assert [(run["name"], run["state"]) for run in browser.state()["runs"]] == [(good, "finished")]
    assert browser.get(f"/runs/{good}/evidence.pdf").content.startswith(b"%PDF")

    other = Browser(app)
    assert other.state() == {"files": {"documents": [], "draft": []}, "runs": [], "work": None}
    assert other.get(f"/runs/{good}/evidence.pdf").status_code == 400


def test_a_second_start_leaves_the_run_and_its_stop_alone(app, model):
    model.script = [Says("", delay=60)]
    browser = Browser(app, ANNUAL)
    form = {"task": "ask", "question": QUESTION}
    assert [browser.post("/start", json=form).status_code for _ in range(2)] == [200, 400]
    browser.post("/stop")
    assert browser.wait()["stopping"]
    assert [run["state"] for run in browser.state()["runs"]] == ["cut short"]


def test_a_table_is_extracted_extended_and_downloaded(app, tmp_path):
    browser = Browser(app, ANNUAL)
    table = browser.run("table", "", columns={"Trips": "How many passenger trips?"})["name"]
    wider = browser.run("extend", "", columns={"Fleet": "How many buses?"}, earlier=table)["name"]
    [folder] = tmp_path.glob(f"reports/*/{wider}")
    assert list(read_trace(folder)[0].data["job"]["columns"]) == ["Trips", "Fleet"]
    assert browser.get(f"/runs/{wider}/tables.xlsx").content == (folder / "tables.xlsx").read_bytes()


def test_an_upload_replaces_its_namesake_and_there_is_one_draft(app):
    browser = Browser(app)
    for tray in ("documents", "draft"):
        for name, content in [("a.md", b"1"), ("..%5Cb%20%23.md", b"1"), ("a.md", b"22")]:
            browser.put(f"/files/{tray}/{name}", content=content)
    a, b = {"name": "a.md", "size": 2}, {"name": "b #.md", "size": 1}
    assert browser.state()["files"] == {"documents": [a, b], "draft": [a]}
    assert "hidden or temporary" in browser.put("/files/draft/~$memo.docx", content=b"1").json()["error"]

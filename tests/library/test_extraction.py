"""OCR, and extraction on the user's own executor."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from swissknife import Library
from swissknife.documents.pdf import ocr
from tests.library.samples import count_pages, crash, picture_of, scan_of, write_pdf


def test_ocr_reports_progress_and_a_stopped_job_resumes(tmp_path):
    path = tmp_path / "scan.pdf"
    path.write_bytes(scan_of("Invoice total 4821", "Payment is overdue"))

    def stop_after_one_page(event):
        if "OCR" in event.message and event.data["done"] == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Library(tmp_path, on_event=stop_after_one_page).add(path)
    events = []
    library = Library(tmp_path, on_event=events.append)
    library.add(path)
    assert library.read_many("scan", [1, 2]) == ["Invoice total 4821", "Payment is overdue"]
    assert all(event.data["total"] < 2 for event in events)


def test_a_photograph_taken_sideways_is_read(tmp_path):
    upright = Image.open(io.BytesIO(picture_of("First the revenue rose\nThen the costs fell")))
    upright.rotate(90, expand=True).save(tmp_path / "photo.webp")
    library = Library(tmp_path)
    source = library.add(tmp_path / "photo.webp")
    assert (source.kind, library.run_on_pdf(source, count_pages)) == ("image", 1)
    assert library.text("photo", 1) == "First the revenue rose\nThen the costs fell"


def test_a_page_that_ocr_fails_on_is_reported(tmp_path, monkeypatch):
    (tmp_path / "scan.pdf").write_bytes(scan_of("Lost"))
    monkeypatch.setattr(ocr, "recognise", crash)
    events = []
    library = Library(tmp_path, on_event=events.append)
    assert library.add(tmp_path / "scan.pdf").unread_pages == (1,)
    assert "could not be read" in library.read("scan", 1)
    assert "scan.pdf has pages that could not be read: 1." in [event.message for event in events]


def test_a_dask_cluster_is_sent_bytes_not_paths(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    write_pdf(tmp_path / "in/text.pdf", "Plain words")
    (tmp_path / "in/scan.pdf").write_bytes(scan_of("Scanned words"))
    (tmp_path / "in/bad.pdf").write_bytes(b"%PDF-1.7 nothing more")
    (tmp_path / "in/notes.txt").write_text("Typed words", encoding="utf-8")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        executor, sent = client.get_executor(), []
        submit = executor.submit
        monkeypatch.setattr(executor, "submit", lambda *job: sent.append(job) or submit(*job))
        events = []
        library = Library(tmp_path / "cache", on_event=events.append)
        sources = library.add_all([tmp_path / "in"], executor=executor)
    assert [library.text(source.id, 1) for source in sources] == [
        "Typed words",
        "Scanned words",
        "Plain words",
    ]
    assert [event.message for event in events if event.kind == "notice"] == [library.failures[0].cause]
    assert any(ocr.recognise in job for job in sent)
    assert all(isinstance(getattr(part, "content", b""), bytes) for job in sent for part in job)


def test_work_that_an_executor_loses_is_done_here(tmp_path):
    executor = ThreadPoolExecutor()
    executor.shutdown()
    events = []
    library = Library(tmp_path, on_event=events.append)
    library.add_all([write_pdf(tmp_path / "a.pdf", "Still read")], executor=executor)
    assert library.text("a", 1) == "Still read"
    assert any("The executor failed on a.pdf" in event.message for event in events)

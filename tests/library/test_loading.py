"""Sources from the web, and saving and restoring a library."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from swissknife import Library
from swissknife.errors import UsageError
from swissknife.library.source import Failure
from swissknife.settings import load_settings
from tests.library.samples import count_pages, docx_of, write_pdf


@pytest.fixture
def site(tmp_path):
    pages = {
        "/slow/report.pdf": ("application/pdf", write_pdf(tmp_path / "1.pdf", "Slow findings").read_bytes()),
        "/report.pdf": ("application/octet-stream", write_pdf(tmp_path / "2.pdf", "Quick").read_bytes()),
        "/memo": ("application/octet-stream", docx_of("Staff memo", "Wages rose.")),
        "/data": ("text/csv", b"Year;Sales\r\n2023;12\r\n"),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            time.sleep(0.2 if "slow" in self.path else 0)
            if self.path not in pages:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", pages[self.path][0])
            self.end_headers()
            return self.wfile.write(pages[self.path][1])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def trusting(cache):
    return Library(cache, settings=load_settings(allow_hosts="127.0.0.1"))


def test_downloads_become_sources_with_ids_in_the_order_asked(site, tmp_path):
    library = trusting(tmp_path / "cache")
    *sources, gone = library.fetch(
        [site.url + p for p in ("/slow/report.pdf", "/report.pdf", "/memo", "/data", "/x")]
    )
    assert [source.id for source in sources] == ["report", "report-2", "memo", "data"]
    assert library.text("report", 1) == "Slow findings"
    assert sources[2].title == "Staff memo"
    assert "|2023|12|" in library.read("data", 1)
    assert "404" in gone.cause


def test_an_address_is_downloaded_once_however_many_ask(site, tmp_path):
    library = trusting(tmp_path / "cache")
    url = f"{site.url}/slow/report.pdf"
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(library.fetch, [[url], [url], [f"{url}#page=2"]]))
    assert results == [library.sources] * 3
    assert site.asked.count("/slow/report.pdf") == 1


def test_fetch_reaches_no_file_and_no_host_that_the_user_did_not_name(site, tmp_path):
    library = Library(tmp_path / "cache")
    refused = library.fetch([str(tmp_path / "1.pdf"), (tmp_path / "1.pdf").as_uri(), f"{site.url}/memo"])
    assert [type(result) for result in refused] == [Failure] * 3
    assert site.asked == []
    assert library.add(f"{site.url}/memo").id == "memo"


def test_restoring_needs_neither_the_cache_nor_the_old_folder_nor_the_web(site, tmp_path):
    library = trusting(tmp_path / "cache")
    changing = write_pdf(tmp_path / "old/report.pdf", "Local")
    library.add_all([changing, f"{site.url}/report.pdf", write_pdf(tmp_path / "kept.pdf", "Kept")])
    library.save(tmp_path / "run")
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "run").rename(tmp_path / "moved")
    write_pdf(changing, "Rewritten")
    site.asked.clear()

    restored = Library(tmp_path / "cache")
    restored.restore(tmp_path / "moved")
    assert [source.id for source in restored.sources] == ["report-2", "kept"]
    assert restored.run_on_pdf(restored.source("report-2"), count_pages) == 1
    assert restored.fetch([f"{site.url}/report.pdf"])[0].id == "report-2"
    assert site.asked == []
    assert ["has changed" in failure.cause for failure in restored.failures] == [True]
    assert restored.add(changing).id == "report-3"  # earlier citations of "report" mean other content


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "holds no"), ("{", "damaged"), ('{"version": 99}', "another version")]
)
def test_a_folder_that_cannot_be_restored_says_why(tmp_path, content, cause):
    if content:
        (tmp_path / "sources.json").write_text(content, encoding="utf-8")
    with pytest.raises(UsageError, match=cause):
        Library().restore(tmp_path)

import gzip
import itertools
import threading
import time
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from swissknife.errors import WebError
from swissknife.settings import load_settings
from swissknife.web.download import AT_ONCE_PER_HOST, Download, Downloader
from tests.web.servers import Answer, Server, redirect

OK = Answer(b"ok")


def get(route, **settings):
    with Server({"/": route}) as site:
        return Downloader(load_settings(**settings)).get(site.url(host="site.test"))


def test_a_download_has_its_final_address_type_and_name():
    file = Answer(b"x", headers={"Content-Type": 'Text/CSV; charset="ISO-8859-1"'})
    with Server({"/": redirect("/a%20b.csv?v=1"), "/a%20b.csv": file}) as site:
        download = Downloader(load_settings()).get(site.url(host="site.test"))
    assert download == Download(
        site.url("/a%20b.csv?v=1", "site.test"), b"x", "text/csv", "iso-8859-1", "a b.csv"
    )


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        ('attachment; filename="../../a.pdf"', "a.pdf"),
        ("a; filename*=UTF-8''%C3%A9.pdf", "é.pdf"),
        ("", "site.test"),
    ],
)
def test_a_file_name_is_never_a_path(disposition, name):
    download = get(Answer(b"x", headers={"Content-Disposition": disposition}))
    assert (download.filename, download.content_type, download.charset) == (name, "", None)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(status=404), "not found"),
        (Answer(status=402), "paywall"),
        (Answer(status=403), "forbidden"),
        (Answer(status=503), "HTTP 503"),
        (Answer(status=429, headers={"Retry-After": "3600"}), "HTTP 429"),
        (Answer(status=429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "HTTP 429"),
        (redirect("/"), "redirects more than"),
        (redirect("file:///notes.txt"), "only http"),
        (redirect("ftp://site.test/"), "only http"),
        (redirect("mailto:bo@site.test"), "only http|not well formed"),
        (redirect("http://site.test:port/"), "not well formed"),
        (redirect("http://site.test:99999/"), "port"),
        (Answer(b"half", headers={"Content-Length": "8"}), "cut off"),
        (Answer(gzip.compress(b"text")[:-9], headers={"Content-Encoding": "gzip"}), "cut off"),
        (Answer(b"x", headers={"Content-Encoding": "br"}), "compressed as br"),
    ],
)
def test_a_failure_names_its_cause(answer, cause):
    with pytest.raises(WebError, match=cause):
        get(answer)


@pytest.mark.parametrize(
    "url",
    ["", "a.pdf", "file:///a", "http://", "http://[", "http://site.test:x", "http://a\x00b/", "http://xn--/"],
)
def test_a_bad_address_is_refused(url, network):
    with pytest.raises(WebError):
        Downloader(load_settings()).get(url)
    assert not network.dialled


def test_passing_faults_are_retried_and_lasting_ones_are_not():
    assert get([Answer(status=503), Answer(b"a", headers={"Content-Length": "2"}), OK]).content == b"ok"
    with pytest.raises(WebError, match="404"):
        get([Answer(status=404), OK])


def test_retry_after_is_obeyed():
    start = time.monotonic()
    assert get([Answer(status=429, headers={"Retry-After": "0.3"}), OK]).content == b"ok"
    assert time.monotonic() - start > 0.25


def drip():
    while True:
        time.sleep(0.02)
        yield b"x"


@pytest.mark.parametrize(
    "answer", [Answer(drip()), Answer(delay=1), Answer(status=302, headers={"Location": "/"}, delay=0.1)]
)
def test_one_deadline_covers_everything(answer):
    with pytest.raises(WebError, match=r"within 0\.3 seconds"):
        get(answer, fetch_seconds=0.3)


def test_a_stuck_resolver_is_not_waited_for(network):
    release = threading.Event()
    network.names["site.test"] = release.wait
    with pytest.raises(WebError, match="not found"):
        get(OK, fetch_seconds=0.1)
    release.set()


@pytest.mark.parametrize(
    ("encoding", "packed"),
    [
        ("gzip", gzip.compress(b"ab" * 2**20) + gzip.compress(b"ab" * 2**20) + b"\n"),
        ("deflate", zlib.compress(b"ab" * 2**21)),
    ],
    ids=["gzip", "deflate"],
)
def test_compressed_replies_are_unpacked(encoding, packed):
    assert get(Answer(packed, headers={"Content-Encoding": encoding})).content == b"ab" * 2**21


def test_size_is_capped_before_it_is_held():
    bomb = Answer(gzip.compress(bytes(50 * 2**20)), headers={"Content-Encoding": "gzip"})
    answers = [bomb, Answer(itertools.repeat(bytes(2**16))), Answer(headers={"Content-Length": str(2**40)})]
    get(OK)
    tracemalloc.start()
    for answer in answers:
        with pytest.raises(WebError, match="larger than 1 MB"):
            get(answer, fetch_megabytes=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


def test_one_host_gets_several_requests_at_once_but_not_all():
    together = threading.Barrier(AT_ONCE_PER_HOST)

    def answer(request):
        together.wait(10)
        return Answer(b"ok", delay=0.1)

    downloader = Downloader(load_settings())
    with Server({"/": answer}) as site, ThreadPoolExecutor(20) as pool:
        list(pool.map(downloader.get, [site.url(host="site.test")] * 2 * AT_ONCE_PER_HOST))
    assert site.most_at_once == AT_ONCE_PER_HOST

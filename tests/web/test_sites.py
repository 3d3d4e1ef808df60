"""What sites ask for, and pages that stand in for others. Every name here leads to the loopback."""

import time

import pytest

from swissknife import Library
from swissknife.errors import SourceError, WebError
from swissknife.settings import load_settings
from swissknife.threads import in_parallel
from swissknife.web.download import Downloader
from tests.web.servers import Answer, Server, page, redirect

CONTACT = "Research desk desk@example.org"
PROSE = "The harbour handled more ships than in any year before. " * 30


@pytest.fixture
def site(network):
    network.names |= {"www.sec.gov": [network.public], "data.sec.gov": [network.public]}
    with Server({"/file": Answer(b"ok")}) as server:
        yield server


def get(site, path, host="site.test", **settings):
    return Downloader(load_settings(**settings)).get(site.url(path, host))


@pytest.mark.parametrize(
    ("host", "refusal", "requests"),
    [("www.sec.gov", b"", 1), ("site.test", b"Please set a User-Agent with your address.", 2)],
)
def test_the_contact_goes_only_to_a_site_that_wants_it(host, refusal, requests, site):
    onward = redirect(site.url("/file", "other.test"))
    site.routes["/"] = lambda asked: (
        onward if CONTACT in asked.headers["User-Agent"] else Answer(refusal, 403)
    )
    with pytest.raises(WebError, match="SWISSKNIFE_CONTACT"):
        get(site, "/", host)
    assert get(site, "/", host, contact=f"{CONTACT}\n").content == b"ok"
    assert len(site.requests) == 1 + requests + 1
    assert "desk" not in str(site.requests[-1].headers)


def test_a_sites_rate_holds_over_its_hosts_and_over_libraries(site):
    hosts, started = ["www.sec.gov", "data.sec.gov"] * 2, time.monotonic()
    with in_parallel(lambda host: get(site, "/file", host), hosts, 4) as downloads:
        assert len(list(downloads)) == 4
    assert time.monotonic() - started >= 3 * 0.1


@pytest.mark.parametrize(
    ("html", "is_followed"),
    [
        ('<meta http-equiv="refresh" content="0; url=/file">', True),
        ("<META CONTENT=\"10;URL='file'\" HTTP-EQUIV=Refresh><p>Preparing your download", True),
        ('<noscript><meta http-equiv="refresh" content="0,/file"></noscript>', True),
        (f'<meta http-equiv="refresh" content="3; url=/file"><p>{PROSE}', True),
        (f'<noscript><meta http-equiv="refresh" content="0; url=/file"></noscript><p>{PROSE}', False),
        ('<meta http-equiv="refresh" content="900; url=/file"><p>Short news.', False),
        ('<meta http-equiv="refresh" content="5"><p>Live scores.', False),
        ('<meta http-equiv="refresh" content="0; url=/#top">', False),
        ('<meta http-equiv="refresh" content="0; url=javascript:go()">', False),
        ('<!-- <meta http-equiv="refresh" content="0; url=/file"> -->', False),
    ],
    ids=lambda value: str(value)[:60],
)
def test_a_page_that_only_leads_on_is_followed(html, is_followed, site):
    site.routes["/"] = Answer(html.encode())
    assert get(site, "/").url == site.url("/file" if is_followed else "/", "site.test")


def test_a_refresh_is_guarded_and_counted_like_a_redirect(site):
    for path, target in {"/": site.url("/file"), "/a": "/b", "/b": "/a"}.items():
        site.routes[path] = Answer(headers={"Content-Type": "text/html", "Refresh": f"0; url={target}"})
    with pytest.raises(WebError, match="private or local"):
        get(site, "/")
    with pytest.raises(WebError, match="redirects more than"):
        get(site, "/a")


def test_a_waiting_page_is_no_source_but_an_article_about_one_is(site):
    site.routes["/wait"] = page("Journal", "Preparing your download...", "Thank you for your patience.")
    site.routes["/news"] = page("Harbour", "Your download will begin shortly, the old site said.", PROSE)
    with pytest.raises(SourceError, match="only announces a download"):
        Library().add(site.url("/wait"))
    assert Library().add(site.url("/news")).title == "Harbour"

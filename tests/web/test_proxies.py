"""A company's network: names resolve only at the proxy, which may also sign every site's certificate."""

import ssl
import time

import pytest
from truststore import _api

from swissknife.errors import WebError
from swissknife.settings import load_settings
from swissknife.web import connection
from swissknife.web.download import Downloader
from tests.web.servers import Answer, Server, redirect
from tests.web.test_guards import OK, write_certificate


@pytest.fixture
def proxy(monkeypatch):
    with Server({"http://news.test/a": OK}) as server:
        monkeypatch.setenv("all_proxy", server.url(host="bo:secret@127.0.0.1"))
        yield server


def get(url, **settings):
    return Downloader(load_settings(**settings)).get(url).content


def signing(path, host):
    write_certificate(path, host)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(path)
    return tls


@pytest.mark.parametrize("answer", [None, ["93.184.216.34"], ["198.18.0.7"], lambda: time.sleep(5)])
def test_a_plain_page_is_asked_for_by_name_whatever_the_resolver_does(answer, proxy, network, monkeypatch):
    monkeypatch.setattr(connection, "_GLANCE_SECONDS", 0.1)
    network.names |= {"news.test": answer} if answer else {}
    assert get("http://me:mine@news.test/a?b=1") == b"ok"
    [request] = proxy.requests
    assert (request.path, network.dialled) == ("http://news.test/a?b=1", ["127.0.0.1"])
    assert request.headers["Proxy-Authorization"] == "Basic Ym86c2VjcmV0"


def test_a_secure_page_is_tunnelled_by_name_and_the_systems_authority_is_trusted(
    proxy, tmp_path, monkeypatch
):
    proxy.routes |= {"news.test:443": Answer(), "/a": OK}
    proxy.tunnel_tls = signing(tmp_path / "company.pem", "news.test")
    with pytest.raises(WebError, match="system's store"):
        get("https://news.test/a")
    configure = _api._configure_context

    def with_company(context):
        context.load_verify_locations(tmp_path / "company.pem")
        return configure(context)

    monkeypatch.setattr(_api, "_configure_context", with_company)
    try:
        assert get("https://news.test/a") == b"ok"
    finally:
        connection._load_certificates.cache_clear()
    tunnel, inside = proxy.requests[-2:]
    assert tunnel.headers["Proxy-Authorization"] and not inside.headers["Proxy-Authorization"]


def test_the_proxy_may_itself_use_tls(network, tmp_path, monkeypatch):
    network.names["proxy.test"] = ["127.0.0.1"]
    with Server({"http://news.test/a": OK}, signing(tmp_path / "proxy.pem", "proxy.test")) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url(host="proxy.test"))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "proxy.pem"))
        assert get("http://news.test/a") == b"ok"


def test_private_places_are_refused_before_the_proxy_hears_of_them(proxy, network):
    network.names |= {"wiki.test": [network.public, "10.0.0.1"], "localhost": ["127.0.0.1"]}
    numbers = ["10.0.0.1", "127.0.0.2", "[fd00::1]", "[::ffff:10.0.0.1]", "127.1", "0x7f.0x1", "2130706433"]
    for host in [
        *numbers,
        "localhost",
        "LOCALHOST.",
        "a.localhost",
        "wiki",
        "wiki.",
        "wiki.corp",
        "wiki.test",
    ]:
        for scheme in ("http", "https"):
            with pytest.raises(WebError, match="private or local"):
                get(f"{scheme}://{host}/")
    assert not network.dialled
    proxy.routes |= {"http://news.test/go": redirect("http://wiki/"), "http://wiki/": OK}
    with pytest.raises(WebError, match="SWISSKNIFE_ALLOW_HOSTS"):
        get("http://news.test/go")
    assert get("http://news.test/go", allow_hosts="wiki") == b"ok"


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("http://news.test/a", 407, "proxy refused"),
        ("https://news.test/a", 403, "proxy refused"),
        ("https://news.test/a", 503, "proxy could not reach"),
    ],
)
def test_the_proxy_is_named_when_it_is_the_cause(url, status, cause, proxy):
    proxy.routes = dict.fromkeys(("http://news.test/a", "news.test:443"), Answer(status=status))
    with pytest.raises(WebError, match=cause) as error:
        get(url)
    assert "secret" not in str(error.value)

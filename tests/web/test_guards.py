import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from swissknife.errors import WebError
from swissknife.settings import load_settings
from swissknife.web.download import Downloader
from tests.web.servers import Answer, Server, redirect

OK = Answer(b"ok")


@pytest.fixture
def downloader():
    return Downloader(load_settings())


@pytest.fixture
def site():
    with Server({"/": OK}) as server:
        yield server


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "[::1]", "[::ffff:127.0.0.1]", "2130706433", "127.1", "0.0.0.0", "site.test@127.0.0.1"],
)
def test_a_local_address_is_never_dialled(host, downloader, site, network):
    with pytest.raises(WebError, match="private or local"):
        downloader.get(site.url(host=host))
    assert not network.dialled


def test_one_private_answer_among_public_ones_is_enough(downloader, site, network):
    network.names["site.test"] = [network.public, "10.0.0.1"]
    with pytest.raises(WebError, match="private or local"):
        downloader.get(site.url(host="site.test"))
    assert not network.dialled


def test_the_checked_address_is_the_one_dialled(downloader, site, network):
    network.names["site.test"] = iter([[network.public], ["127.0.0.1"]]).__next__
    assert downloader.get(site.url(host="site.test")).content == b"ok"
    with pytest.raises(WebError, match="private or local"):
        downloader.get(site.url(host="site.test"))
    assert network.dialled == [network.public]


def test_trust_does_not_follow_a_redirect(downloader, site, network):
    site.routes["/go"] = redirect(site.url())
    downloader.trust("http://site.test/")
    with pytest.raises(WebError, match="private or local"):
        downloader.get(site.url("/go", "site.test"))
    assert network.dialled == [network.public]


def test_the_user_can_name_a_private_host(downloader, site, network):
    network.names["wiki.test"] = ["::1", "127.0.0.1"]
    downloader.trust("http://WIKI.test/start")
    assert downloader.get(site.url(host="wiki.test")).content == b"ok"
    assert Downloader(load_settings(allow_hosts="127.0.0.1")).get(site.url()).content == b"ok"
    with pytest.raises(WebError, match="private or local"):
        Downloader(load_settings()).get(site.url(host="wiki.test"))


def test_logins_and_cookies_stay_with_their_host_and_download(downloader, site):
    site.routes["/a"] = redirect("/b", **{"Set-Cookie": "seen=1"})
    site.routes["/b"] = redirect(site.url(host="other.test"))
    downloader.get(site.url("/a", "bo:secret@site.test"))
    downloader.get(site.url(host="site.test"))
    sent = [("Authorization" in request.headers, request.headers["Cookie"]) for request in site.requests]
    assert sent == [(True, None), (True, "seen=1"), (False, None), (False, None)]


def test_a_password_is_never_shown(downloader, site):
    assert downloader.get(site.url(host="bo:secret@site.test")).url == site.url(host="site.test")
    with pytest.raises(WebError) as error:
        downloader.get(site.url("/gone", "bo:secret@site.test"))
    assert "secret" not in str(error.value)


def write_certificate(path, host):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem) + private)


def test_tls_is_verified_against_the_name(downloader, tmp_path, monkeypatch):
    write_certificate(tmp_path / "site.pem", "site.test")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem")
    with Server({"/": OK}, tls) as site:
        downloader.trust("site.test")
        with pytest.raises(WebError, match="certificate"):
            downloader.get(site.url(host="site.test"))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
        with pytest.raises(WebError, match="certificate"):
            downloader.get(site.url(host="other.test"))
        assert not site.requests
        assert downloader.get(site.url(host="site.test")).content == b"ok"
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
        with pytest.raises(WebError, match="SSL_CERT_FILE"):
            downloader.get(site.url(host="site.test"))

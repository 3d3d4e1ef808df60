"""The one way to the network: each address is checked, then dialled, and all waiting shares a deadline.

Importing this loads httpx, so other modules do it on first use.
"""

import os
import socket
import ssl
import threading
import urllib.request
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any

import certifi
import httpcore
import httpx
import truststore

from swissknife.web.addresses import is_public, is_public_name
from swissknife.web.failures import RefusedError, RequestError, UnreachableError
from swissknife.web.pacing import Deadline, call_within
from swissknife.web.urls import DEFAULT_PORTS, host_of

_ADDRESSES_TRIED = 3
_GLANCE_SECONDS = 2  # behind a proxy, the local resolver may never answer
_loading_certificates = threading.Lock()


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def dial(address: str, port: int, seconds: float) -> httpcore.NetworkStream:
    return httpcore.SyncBackend().connect_tcp(address, port, seconds)


class GuardedTransport(httpx.BaseTransport):
    """Opens a connection for each request, to a public address unless `is_trusted(host)`."""

    def __init__(self, is_trusted: Callable[[str], bool], deadline: Deadline, connect_seconds: float) -> None:
        self._is_trusted = is_trusted
        self._deadline = deadline
        self._connect_seconds = connect_seconds

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = request.url
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise RefusedError("only http and https addresses can be fetched.")
        target = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        if target.origin.port > 65535:
            raise RefusedError("its port number is out of range. Check the address.")
        host, port, headers = url.raw_host.decode("ascii"), target.origin.port, request.headers.raw
        proxy = _proxy_for(url.scheme, host)
        with ExitStack() as opened:
            stream = self._open_proxy(proxy, host) if proxy else self._open_directly(host, port)
            opened.callback(stream.close)
            if proxy and proxy.scheme == "https":
                stream = self._secure(stream, proxy.host, opened)
            if url.scheme == "https":
                if proxy:
                    self._tunnel(stream, proxy, host, port)
                stream = self._secure(stream, host, opened)
            elif proxy:  # asked for the whole address, since proxies refuse tunnels to port 80
                target.target = b"http://" + url.netloc + url.raw_path
                headers += _login(proxy)
            reply = self._ask(
                stream, httpcore.Request(request.method, target, headers=headers, content=request.read())
            )
            if proxy and reply.status == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
                raise _refusal(host, reply.status)
            return httpx.Response(reply.status, headers=reply.headers, stream=_Body(reply, opened.pop_all()))

    def _open_directly(self, host: str, port: int) -> httpcore.NetworkStream:
        addresses = self._look_up(host)
        if not self._is_trusted(host_of(host)) and not all(map(is_public, addresses)):
            raise _private(host)
        # From here on only the checked numbers are used: a second look-up could answer differently.
        return self._dial_any(host, addresses, port)

    def _open_proxy(self, proxy: httpx.URL, host: str) -> httpcore.NetworkStream:
        if not self._is_trusted(host_of(host)):
            addresses = []
            with suppress(OSError, UnicodeError):
                addresses = call_within(min(_GLANCE_SECONDS, self._patience() / 2), lambda: resolve(host))
            if not is_public_name(host_of(host), addresses):
                raise _private(host)
        port = proxy.port or DEFAULT_PORTS[proxy.scheme]
        return self._dial_any(f"the proxy {proxy.host}", self._look_up(proxy.host), port)

    def _look_up(self, host: str) -> list[str]:
        try:
            addresses = call_within(self._patience(), lambda: resolve(host))
        except (OSError, UnicodeError):
            raise UnreachableError(f"the name {host} was not found") from None
        return sorted(addresses, key=lambda address: ":" in address)

    def _dial_any(self, host: str, addresses: list[str], port: int) -> httpcore.NetworkStream:
        # IPv4 comes first; the last address is always tried, so that an IPv6-only network works too.
        chosen = addresses[:-1][: _ADDRESSES_TRIED - 1] + addresses[-1:]
        for address in chosen:
            try:
                return dial(address, port, self._patience() / len(chosen))
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        raise UnreachableError(f"{host} did not accept a connection")

    def _tunnel(self, stream: httpcore.NetworkStream, proxy: httpx.URL, host: str, port: int) -> None:
        target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        url = httpcore.URL(scheme="http", host=proxy.raw_host, port=proxy.port, target=target)
        headers = [(b"Host", target.encode()), *_login(proxy)]
        reply = self._ask(stream, httpcore.Request("CONNECT", url, headers=headers))
        if not httpx.codes.is_success(reply.status):
            raise _refusal(host, reply.status)

    def _secure(self, stream: httpcore.NetworkStream, host: str, opened: ExitStack) -> httpcore.NetworkStream:
        secured = stream.start_tls(_tls_context(), host.rstrip("."), self._deadline.left())
        opened.callback(secured.close)
        return secured

    def _ask(self, stream: httpcore.NetworkStream, request: httpcore.Request) -> httpcore.Response:
        connection = httpcore.HTTP11Connection(request.url.origin, _Timed(stream, self._deadline))
        return connection.handle_request(request)

    def _patience(self) -> float:
        return min(self._connect_seconds, self._deadline.left())


class _Timed(httpcore.NetworkStream):
    """Gives each read only the time that is left, so a server cannot stall by sending a byte now and then."""

    def __init__(self, stream: httpcore.NetworkStream, deadline: Deadline) -> None:
        self._stream = stream
        self._deadline = deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._deadline.left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._deadline.left())

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


class _Body(httpx.SyncByteStream):
    def __init__(self, reply: httpcore.Response, opened: ExitStack) -> None:
        self._reply = reply
        self._opened = opened

    def __iter__(self) -> Iterator[bytes]:
        return self._reply.iter_stream()

    def close(self) -> None:
        self._opened.close()


def _proxy_for(scheme: str, host: str) -> httpx.URL | None:
    proxies = urllib.request.getproxies()
    address = proxies.get(scheme) or proxies.get("all")
    if not address or host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    proxy = httpx.URL(address if "://" in address else f"http://{address}")
    if proxy.scheme not in DEFAULT_PORTS:
        raise RefusedError(f"{proxy.scheme} proxies are not supported. Set an http:// proxy, or none.")
    return proxy


def _login(proxy: httpx.URL) -> list[tuple[bytes, bytes]]:
    login = b64encode(f"{proxy.username}:{proxy.password}".encode())
    return [(b"Proxy-Authorization", b"Basic " + login)] if proxy.username else []


def _refusal(host: str, status: int) -> RequestError:
    if httpx.codes.is_server_error(status):
        return RequestError(f"the proxy could not reach {host} (HTTP {status}). Check the address.")
    return RefusedError(
        f"the proxy refused {host} (HTTP {status}). Check the login in HTTPS_PROXY and HTTP_PROXY, "
        "or list the host in NO_PROXY."
    )


def _private(host: str) -> RefusedError:
    return RefusedError(
        f"{host} is a private or local address. If it is yours, add it to SWISSKNIFE_ALLOW_HOSTS."
    )


def _tls_context() -> ssl.SSLContext:
    with _loading_certificates:
        return _load_certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _load_certificates(file: str | None, folder: str | None) -> ssl.SSLContext:
    """The system's authorities, where a company puts its own, and the user's or else the usual ones."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(file or certifi.where(), folder or None)
    except OSError:
        raise RefusedError("the trusted certificates cannot be read. Check SSL_CERT_FILE.") from None
    return context

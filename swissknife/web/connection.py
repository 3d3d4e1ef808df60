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
from contextlib import ExitStack
from functools import cache
from typing import Any

import httpcore
import httpx

from swissknife.web.addresses import is_public
from swissknife.web.failures import RefusedError, UnreachableError
from swissknife.web.pacing import Deadline, call_within
from swissknife.web.urls import host_of

_ADDRESSES_TRIED = 3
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
        with ExitStack() as opened:
            host = url.raw_host.decode("ascii")
            stream = self._connect(url.scheme, host, target.origin.port)
            opened.callback(stream.close)
            if url.scheme == "https":
                stream = stream.start_tls(_tls_context(), host.rstrip("."), self._deadline.left())
                opened.callback(stream.close)
            reply = httpcore.HTTP11Connection(target.origin, _Timed(stream, self._deadline)).handle_request(
                httpcore.Request(request.method, target, headers=request.headers.raw, content=request.read())
            )
            return httpx.Response(reply.status, headers=reply.headers, stream=_Body(reply, opened.pop_all()))

    def _connect(self, scheme: str, host: str, port: int) -> httpcore.NetworkStream:
        proxy = _proxy_for(scheme, host)
        is_trusted = self._is_trusted(host_of(host))
        if proxy and is_trusted:
            return self._tunnel(proxy, host, port)
        addresses = self._look_up(host)
        if not is_trusted and not all(map(is_public, addresses)):
            raise RefusedError(
                f"{host} is a private or local address. If it is yours, add it to SWISSKNIFE_ALLOW_HOSTS."
            )
        # From here on only the checked numbers are used: a second look-up could answer differently.
        return self._tunnel(proxy, addresses[0], port) if proxy else self._dial_any(host, addresses, port)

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

    def _tunnel(self, proxy: httpx.URL, host: str, port: int) -> httpcore.NetworkStream:
        target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        headers = {"Host": target}
        if proxy.username:
            login = b64encode(f"{proxy.username}:{proxy.password}".encode()).decode("ascii")
            headers["Proxy-Authorization"] = f"Basic {login}"
        url = httpcore.URL(scheme="http", host=proxy.raw_host, port=proxy.port, target=target)
        with ExitStack() as opened:
            stream = self._dial_any(f"the proxy {proxy.host}", self._look_up(proxy.host), url.origin.port)
            opened.callback(stream.close)
            reply = httpcore.HTTP11Connection(url.origin, _Timed(stream, self._deadline)).handle_request(
                httpcore.Request("CONNECT", url, headers=list(headers.items()))
            )
            if not httpx.codes.is_success(reply.status):
                raise RefusedError(
                    f"the proxy refused a tunnel to {target} (HTTP {reply.status}). "
                    "Check the proxy's settings, or list the host in NO_PROXY."
                )
            opened.pop_all()
        return stream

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
    if proxy.scheme != "http":
        raise RefusedError(f"{proxy.scheme} proxies are not supported. Set an http:// proxy, or none.")
    return proxy


def _tls_context() -> ssl.SSLContext:
    with _loading_certificates:
        return _load_certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _load_certificates(*environment: str | None) -> ssl.SSLContext:
    """Slow, so done once for each value of the variables that httpx reads here."""
    try:
        return httpx.create_ssl_context()
    except OSError:
        raise RefusedError("the trusted certificates cannot be read. Check SSL_CERT_FILE.") from None

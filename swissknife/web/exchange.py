"""One request and its reply, bounded in time and size. Importing this loads httpx."""

import ssl
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

import httpcore
import httpx

from swissknife.web.connection import GuardedTransport
from swissknife.web.failures import RefusedError, RequestError
from swissknife.web.pacing import Deadline

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; swissknife research tool)",
    "Accept": "text/html,application/xhtml+xml,application/pdf,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
_ERROR_BYTES = 65_536


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    content: bytes
    redirect: httpx.Request | None

    @property
    def may_pass(self) -> bool:
        return self.status in _PASSING_STATUSES

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to wait, or 0."""
        value = self.headers.get("retry-after", "").strip()
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        date = parsedate_tz(value)
        return max(0, mktime_tz(date) - time.time()) if date and date[0] < 10_000 else 0


@contextmanager
def session(
    is_trusted: Callable[[str], bool], deadline: Deadline, connect_seconds: float
) -> Iterator[httpx.Client]:
    """A client whose cookies last as long as it does. It reads no .netrc."""
    transport = GuardedTransport(is_trusted, deadline, connect_seconds)
    with httpx.Client(transport=transport, headers=_HEADERS, trust_env=False) as client:
        try:
            yield client
        except (httpx.InvalidURL, UnicodeError):
            raise RefusedError("the address is not well formed. Check it.") from None


def send(client: httpx.Client, request: httpx.Request, megabytes: int) -> Reply:
    """Raises RequestError or TimeoutError. Library messages are not passed on, as they can quote headers."""
    try:
        with closing(client.send(request, stream=True)) as response:
            content = b"" if response.next_request else _read(response, megabytes)
            return Reply(response.status_code, response.headers, content, response.next_request)
    except httpcore.TimeoutException:
        raise TimeoutError from None
    except httpcore.ConnectError as error:
        if error.args and isinstance(cause := error.args[0], ssl.SSLCertVerificationError):
            raise RefusedError(
                f"its TLS certificate is not valid ({cause.verify_message.rstrip('.')}). "
                "To trust your own authority, add it to the system's store or set SSL_CERT_FILE."
            ) from None
        raise RequestError("no secure connection could be made. Check the address.") from None
    except httpx.RemoteProtocolError:
        raise RefusedError("it redirects to an address that is not well formed.") from None
    except (httpcore.NetworkError, httpcore.ProtocolError, zlib.error):
        raise RequestError("the reply was cut off or garbled. Try again later.") from None


def _read(response: httpx.Response, megabytes: int) -> bytes:
    limit = megabytes * 2**20
    too_large = RefusedError(
        f"it is larger than {megabytes} MB. Raise SWISSKNIFE_FETCH_MEGABYTES to read it."
    )
    declared = response.headers.get("content-length", "")
    if response.is_success and declared.isdecimal() and int(declared) > limit:
        raise too_large
    content = bytearray()
    for piece in _decompressed(response):
        content += piece
        if not response.is_success and len(content) > _ERROR_BYTES:
            break
        if len(content) > limit:
            raise too_large
    return bytes(content)


def _decompressed(response: httpx.Response) -> Iterator[bytes]:
    """In small pieces. httpx would inflate each chunk whole, before its size could be checked."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress") or "," in encoding:
        raise RefusedError(f"it came compressed as {encoding[:40]}, which was not asked for.")
    if encoding not in ("gzip", "x-gzip", "deflate"):
        yield from response.iter_raw()
        return
    inflater = None
    for chunk in response.iter_raw():
        while chunk:
            if inflater is None or inflater.eof:
                if inflater and not chunk.startswith(b"\x1f"):
                    return  # Padding after the last gzip member, which browsers ignore too.
                inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
            yield inflater.decompress(chunk, 2**20)
            chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
    if inflater and not inflater.eof:
        raise zlib.error

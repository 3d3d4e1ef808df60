"""Downloading one address: redirects, retries, politeness, and the cause when it fails."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from email.message import Message
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from swissknife.errors import WebError
from swissknife.settings import Settings
from swissknife.threads import with_retries
from swissknife.web.failures import RefusedError, RequestError
from swissknife.web.pacing import Deadline, Pace
from swissknife.web.refresh import refresh_target
from swissknife.web.sites import published_pace, wants_contact
from swissknife.web.urls import host_of, is_web_address, without_login

if TYPE_CHECKING:
    import httpx

    from swissknife.web.exchange import Reply

AT_ONCE_PER_HOST = 10
GAP_SECONDS = 0.03
CONNECT_SECONDS = 10
MAX_REDIRECTS = 10
RETRY_WAITS = (0.3, 1.0)

_SAVE_IT = "Use another source, or save the page from a browser and add the file."
_ASKS_WHO = (
    "the site wants to know who is asking (HTTP {status}). Set SWISSKNIFE_CONTACT to your name and e-mail "
    "address, or if you have, try again in ten minutes."
)
_CAUSES = {
    401: f"it needs a login (HTTP 401). {_SAVE_IT}",
    402: f"it is behind a paywall (HTTP 402). {_SAVE_IT}",
    403: f"access is forbidden (HTTP 403): the site blocks programs, or has a login or paywall. {_SAVE_IT}",
    404: "the page was not found (HTTP 404). Check the address, or search for its title.",
    410: "the page has been removed (HTTP 410). Search for its title.",
    429: "the site limits how often it is asked (HTTP 429). Try again later.",
    451: "it is withheld for legal reasons (HTTP 451). Use another source.",
}


@dataclass(frozen=True)
class Download:
    """`url` is the final address. `content_type` has no parameters, and is empty when none was sent."""

    url: str
    content: bytes
    content_type: str
    charset: str | None
    filename: str


class Downloader:
    """Safe to share between threads, which is what keeps it polite."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._trusted = {host_of(host) for host in settings.allow_hosts}
        self._paces: dict[str, Pace] = defaultdict(lambda: Pace(AT_ONCE_PER_HOST, GAP_SECONDS))
        self._asked_who: set[str] = set()
        self._lock = threading.Lock()

    def trust(self, url: str) -> None:
        """The user named this host, so it may be private."""
        with self._lock:
            self._trusted.add(host_of(url))

    def get(self, url: str, name: str = "") -> Download:
        """`name` stands for the address in an error."""
        url = url.strip()
        try:
            return self._follow(url)
        except RequestError as error:
            cause = str(error)
        except TimeoutError:
            cause = (
                f"it timed out, not arriving within {self._settings.fetch_seconds:g} seconds. "
                "Try again later, or raise SWISSKNIFE_FETCH_SECONDS."
            )
        raise WebError(f"{name or without_login(url)[:300]} cannot be fetched: {cause}")

    def _follow(self, url: str) -> Download:
        from swissknife.web.exchange import session

        if not is_web_address(url):
            raise RefusedError("it is not a well-formed http or https address. Check it.")
        deadline = Deadline(self._settings.fetch_seconds)
        with session(self._is_trusted, deadline, CONNECT_SECONDS) as client:
            request = client.build_request("GET", url)
            for _ in range(MAX_REDIRECTS + 1):
                reply = self._send_with_retries(client, request, deadline)
                if reply.redirect:
                    request = reply.redirect
                elif onward := _refresh(str(request.url), reply):
                    request = client.build_request("GET", onward)
                else:
                    return _accept(without_login(str(request.url)), reply)
        raise RefusedError(f"it redirects more than {MAX_REDIRECTS} times. {_SAVE_IT}")

    def _send_with_retries(
        self, client: "httpx.Client", request: "httpx.Request", deadline: Deadline
    ) -> "Reply":
        from swissknife.web.exchange import send

        host = host_of(request.url.host)
        with self._lock:
            pace = published_pace(host) or self._paces[host]

        def attempt() -> "Reply":
            contact = self._contact_for(host)
            # Set at each hop, since a redirect would carry the contact on to another site.
            request.headers["User-Agent"] = (
                f"swissknife {contact}" if contact else client.headers["User-Agent"]
            )
            with pace.turn(deadline):
                reply = send(client, request, self._settings.fetch_megabytes)
            if reply.redirect or 200 <= reply.status < 300:
                return reply
            raise self._failure(host, reply, contact)

        def wait(error: RequestError, pause: float) -> None:
            seconds = max(pause, error.retry_after)
            if not error.may_pass or not deadline.allows(seconds):
                raise error
            pace.pause(seconds)

        return with_retries(attempt, RequestError, RETRY_WAITS, wait)

    def _failure(self, host: str, reply: "Reply", contact_sent: str) -> RequestError:
        unknown = f"the server answered HTTP {reply.status}. Try again later, or use another source."
        cause, may_pass = _CAUSES.get(reply.status, unknown), reply.may_pass
        if reply.status in (403, 429) and wants_contact(host, reply.content):
            self._asked_who.add(host)
            cause = _ASKS_WHO.format(status=reply.status)
            may_pass |= self._contact_for(host) != contact_sent
        return RequestError(cause, reply.retry_after) if may_pass else RefusedError(cause)

    def _contact_for(self, host: str) -> str:
        is_wanted = wants_contact(host) or host in self._asked_who
        return " ".join((self._settings.contact or "").split()) if is_wanted else ""

    def _is_trusted(self, host: str) -> bool:
        with self._lock:
            return bool(host) and host in self._trusted


def _refresh(url: str, reply: "Reply") -> str | None:
    is_page = "html" in reply.headers.get("content-type", "html").lower()
    return refresh_target(url, reply.content, reply.headers.get("refresh", "")) if is_page else None


def _accept(url: str, reply: "Reply") -> Download:
    headers = Message()
    for name in ("content-type", "content-disposition"):
        headers[name] = reply.headers.get(name, "")
    path = headers.get_filename() or unquote(urlsplit(url).path)
    name = path.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return Download(
        url=url,
        content=reply.content,
        content_type=headers.get_content_type() if "/" in headers["content-type"] else "",
        charset=headers.get_content_charset() or None,
        filename="".join(filter(str.isprintable, name)).strip(". ") or host_of(url),
    )

"""Asking the registries of papers and filings, whose replies may have any shape."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import urlencode

from swissknife.errors import WebError
from swissknife.settings import Settings
from swissknife.web.download import Downloader

T = TypeVar("T")

_MALFORMED = (ValueError, SyntaxError, LookupError, TypeError, AttributeError, RecursionError)


class Services:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._downloader = Downloader(settings)
        # A request's time limit starts only at its turn, or a long list of ids would time out in the queue.
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def ask(
        self,
        service: str,
        url: str,
        read: Callable[[Any], T],
        query: Mapping[str, object] | None = None,
        parse: Callable[[bytes], Any] = json.loads,
    ) -> T:
        """Errors name the service and not the address, which may hold a key."""
        self._downloader.trust(url)  # it is from the settings
        fields = urlencode({name: value for name, value in (query or {}).items() if value})
        with self._lock:
            turn = self._turns[service]
        with turn:
            reply = self._downloader.get(f"{url}?{fields}" if fields else url, name=f"The reply of {service}")
        try:
            return read(parse(reply.content))
        except _MALFORMED:
            raise WebError(f"The reply of {service} could not be understood. Try again later.") from None

"""Web search over a chain of providers: when one cannot answer, the next takes over."""

import math
import re
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest
from typing import Any, get_args

from swissknife.errors import SearchUnavailableError, UsageError
from swissknife.events import Event, Listener, ignore
from swissknife.settings import Recency, Settings
from swissknife.threads import in_parallel, with_retries
from swissknife.web import providers
from swissknife.web.failures import RefusedError, RequestError, UnreachableError
from swissknife.web.pacing import Deadline, Pace
from swissknife.web.providers import Query, QueryError, Rows, SearchFunction
from swissknife.web.urls import canonical, host_of, is_web_address, within

__all__ = ["Result", "SearchFunction", "WebSearch"]

QUERY_SECONDS = 15
QUEUE_SECONDS = 300
LONGEST_WAIT = 10
REST_SECONDS = 60
RETRY_WAITS = (0.3, 1.0)
# Requests at once, and seconds between their starts.
PACES = {"serper": (5, 0.2), "tavily": (5, 0.6), "ddgs": (2, 1.0)}
AT_ONCE = 8


@dataclass(frozen=True)
class Result:
    title: str
    url: str
    snippet: str


class _Provider:
    """One service, with its pace and the memory of its last failure."""

    def __init__(self, name: str, ask: Callable[[Query, Deadline], Rows], on_event: Listener) -> None:
        self.name = name
        self._ask = ask
        self._on_event = on_event
        self._pace = Pace(*PACES.get(name, (AT_ONCE, 0)))
        self._has_answered = False
        self._resting_until = 0.0
        self._cause = ""
        self._lock = threading.Lock()

    def search(self, query: Query) -> Rows:
        self._refuse_if_resting()
        try:
            rows = self._ask_with_retries(query)
        except QueryError:
            raise
        except TimeoutError:
            raise self._rest(RequestError("it did not answer in time. Try again later.")) from None
        except RequestError as error:
            raise self._rest(error) from None
        self._has_answered = True
        return rows

    def _ask_with_retries(self, query: Query) -> Rows:
        def attempt() -> Rows:
            with self._pace.turn(Deadline(QUEUE_SECONDS)):
                self._refuse_if_resting()
                return self._ask(query, Deadline(QUERY_SECONDS))

        def wait(error: RequestError, pause: float) -> None:
            if not error.may_pass or error.retry_after > LONGEST_WAIT:
                raise error
            self._pace.pause(max(pause, error.retry_after))

        return with_retries(attempt, RequestError, RETRY_WAITS, wait)

    def _refuse_if_resting(self) -> None:
        with self._lock:
            if time.monotonic() < self._resting_until:
                raise QueryError(self._cause)

    def _rest(self, error: RequestError) -> RequestError:
        # A provider that was never reached means no network; one that answered before may come back.
        is_offline = isinstance(error, UnreachableError) and not self._has_answered
        seconds = math.inf if is_offline or isinstance(error, RefusedError) else REST_SECONDS
        with self._lock:
            is_news = time.monotonic() >= self._resting_until
            if is_news:
                self._resting_until, self._cause = time.monotonic() + seconds, str(error)
        if is_news:
            self._on_event(Event("notice", f"Search with {self.name} is unavailable: {error}"))
        return error


class WebSearch:
    """Safe to share between threads, which then share its rate limits and what it has found out."""

    def __init__(
        self, settings: Settings, function: SearchFunction | None = None, on_event: Listener = ignore
    ) -> None:
        self._settings = settings
        self._on_event = on_event
        self._region = _region(settings.search_region)
        self._domains = _domains(settings.search_domains)
        # Whoever brings their own search may have private queries, so no public provider stands behind it.
        asks = {"your function": partial(providers.own, function)} if function else _chosen(settings)
        self._providers = [_Provider(name, ask, on_event) for name, ask in asks.items()]

    def search(
        self,
        queries: list[str],
        max_results: int = 6,
        recency: str | None = None,
        domains: Sequence[str] = (),
    ) -> list[Result]:
        """Up to `max_results` for each query: every query's best first, and each page once."""
        texts = [" ".join(text.split()) for text in ([queries] if isinstance(queries, str) else queries)]
        if not any(texts) or max_results < 1:
            raise UsageError("Give at least one query, and a max_results of 1 or more.")
        recency = recency or self._settings.search_recency
        if recency not in (None, *get_args(Recency)):
            raise UsageError(f"recency must be one of {', '.join(get_args(Recency))}, not {recency!r}.")
        allowed = self._narrowed(_domains(domains))
        asked = [
            Query(text, max_results, recency, allowed, self._region) for text in dict.fromkeys(texts) if text
        ]
        with in_parallel(self._answer, asked, AT_ONCE) as answered:
            answers = list(answered)
        found = [answer for answer in answers if isinstance(answer, list)]
        failures = [answer for answer in answers if isinstance(answer, str)]
        if failures and not any(found):
            raise SearchUnavailableError(f"Web search is unavailable. {failures[0]}")
        if failures:
            message = f"Web search was unavailable for {len(failures)} of {len(asked)} queries. {failures[0]}"
            self._on_event(Event("notice", message))
        return _distinct([result for result in chain(*zip_longest(*found)) if result])

    def _answer(self, query: Query) -> list[Result] | str:
        """The results, or why there are none from any provider."""
        causes = []
        for provider in self._providers:
            try:
                results = [_result(row) for row in provider.search(query)]
            except RequestError as error:
                causes.append(f"With {provider.name}, {error}")
            else:
                return _distinct([result for result in results if _is_wanted(result, query)])[: query.count]
        return " ".join(causes)

    def _narrowed(self, domains: tuple[str, ...]) -> tuple[str, ...]:
        """A call can narrow the user's list of domains, but not leave it."""
        if not domains or not self._domains:
            return domains or self._domains
        pairs = [(asked, limit) for asked in domains for limit in self._domains]
        shared = tuple(max(pair, key=len) for pair in pairs if within(*pair) or within(*pair[::-1]))
        if not shared:
            raise UsageError(f"Search is limited to {', '.join(self._domains)}. Choose among those domains.")
        return shared


def _chosen(settings: Settings) -> dict[str, Callable[[Query, Deadline], Rows]]:
    ready: dict[str, Callable[[Query, Deadline], Rows]] = {}
    if settings.serper_api_key:
        ready["serper"] = partial(providers.serper, settings.serper_url, settings.serper_api_key)
    if settings.tavily_api_key:
        ready["tavily"] = partial(providers.tavily, settings.tavily_url, settings.tavily_api_key)
    ready["ddgs"] = providers.ddgs
    names = [name.lower() for name in settings.search_providers] or list(ready)
    for name in names:
        if name not in PACES:
            raise UsageError(f"SWISSKNIFE_SEARCH_PROVIDERS names {name}. Choose from {', '.join(PACES)}.")
        if name not in ready:
            raise UsageError(f"Search with {name} needs a key. Set {name.upper()}_API_KEY.")
    return {name: ready[name] for name in names}


def _region(setting: str | None) -> str | None:
    if setting and not re.fullmatch(r"[a-z]{2}-[a-z]{2,3}", setting.lower()):
        raise UsageError(f"SWISSKNIFE_SEARCH_REGION is {setting!r}. Give country and language, as in us-en.")
    return setting.lower() if setting else None


def _domains(names: Sequence[str]) -> tuple[str, ...]:
    domains = []
    for name in names.replace(",", " ").split() if isinstance(names, str) else names:
        domain = host_of(name.removeprefix("site:")).lstrip("*.").removeprefix("www.")
        if not re.fullmatch(r"[\w.-]+", domain):
            raise UsageError(f"{name!r} is not a domain. Give one such as example.org.")
        domains.append(domain)
    return tuple(domains)


def _result(row: Mapping[str, Any]) -> Result:
    url = providers.address_in(row)
    snippet = row.get("snippet") or row.get("content") or row.get("body") or ""
    return Result(" ".join(str(row.get("title") or url).split()), url, " ".join(str(snippet).split()))


def _is_wanted(result: Result, query: Query) -> bool:
    host = host_of(result.url)
    return is_web_address(result.url) and (not query.domains or any(within(host, d) for d in query.domains))


def _distinct(results: list[Result]) -> list[Result]:
    first: dict[str, Result] = {}
    for result in results:
        first.setdefault(canonical(result.url), result)
    return list(first.values())

"""What each search service is sent, and what its answers and errors mean."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import SecretStr

from swissknife.web.countries import COUNTRY_NAMES
from swissknife.web.failures import RefusedError, RequestError, UnreachableError
from swissknife.web.pacing import Deadline, call_within

SearchFunction = Callable[[str], list[dict[str, Any]]]
Rows = list[Mapping[str, Any]]

CONNECT_SECONDS = 4
# Left to itself ddgs asks encyclopedias first, whose answers would hide that the web engines are blocked.
DDGS_ENGINES = "duckduckgo,yahoo,startpage"
ALWAYS_FOUND = "weather"


@dataclass(frozen=True)
class Query:
    text: str
    count: int
    recency: str | None
    domains: tuple[str, ...]
    region: str | None

    @property
    def with_sites(self) -> str:
        sites = " OR ".join(f"site:{domain}" for domain in self.domains)
        return f"{self.text} ({sites})" if len(self.domains) > 1 else f"{self.text} {sites}".strip()


class BlockedError(RequestError):
    """Asking again soon would only prolong it."""

    may_pass = False


class QueryError(RequestError):
    """This query failed, but the provider may well answer others."""

    may_pass = False


def serper(url: str, key: SecretStr, query: Query, deadline: Deadline) -> Rows:
    body: dict[str, Any] = {"q": query.with_sites, "num": max(query.count, 10)}
    if query.region:
        country, body["hl"] = query.region.split("-")
        body["gl"] = "gb" if country == "uk" else country
    if query.recency:
        body["tbs"] = f"qdr:{query.recency[0]}"
    service = _Service(url, key, "SERPER_API_KEY", "X-API-KEY", "")
    try:
        return service.ask(body, "organic", deadline)
    except QueryError as error:
        if "pattern not allowed" not in str(error).lower():
            raise
    # Free accounts may not use operators, quotes or long result lists. Domains are filtered afterwards too.
    words = re.sub(r'(?<!\S)-\S+|\b(?:site|filetype|inurl|intitle):|\b(?:OR|AND)\b|["“”()]', " ", body["q"])
    return service.ask(body | {"q": " ".join(words.split()), "num": 10}, "organic", deadline)


def tavily(url: str, key: SecretStr, query: Query, deadline: Deadline) -> Rows:
    body = {
        "query": query.text[:400],
        "max_results": min(query.count, 20),
        "search_depth": "basic",
        "time_range": query.recency,
        "include_domains": query.domains,
        "country": COUNTRY_NAMES.get((query.region or "")[:2]),
    }
    service = _Service(url, key, "TAVILY_API_KEY", "Authorization", "Bearer ")
    return service.ask({name: value for name, value in body.items() if value}, "results", deadline)


def ddgs(query: Query, deadline: Deadline) -> Rows:
    # ddgs reports a block as "no results", and no results as an error if one of its engines is down.
    # A query that always finds something tells them apart.
    for asked in (query, Query(ALWAYS_FOUND, 1, None, (), query.region)):
        try:
            rows = call_within(deadline.left(), partial(_ask_ddgs, asked))
        except Exception as error:
            rows, is_blocked = [], "no results" in str(error).lower()
            if "Timeout" in type(error).__name__:
                raise RequestError("it did not answer in time. Try again later.") from None
        else:
            is_blocked = True
        if rows:
            return rows if asked is query else []
    if is_blocked:
        raise BlockedError("the search engines are blocking it. Set SERPER_API_KEY or TAVILY_API_KEY.")
    raise UnreachableError("the search engines did not answer")


def own(function: SearchFunction, query: Query, deadline: Deadline) -> Rows:
    try:
        rows = call_within(deadline.left(), lambda: list(function(query.text)))
    except Exception as error:
        # Only the type: an HTTP library's message often holds the address, and with it the user's key.
        raise QueryError(f"it raised {type(error).__name__}. Call it directly to see why.") from None
    usable: Rows = [row for row in rows if isinstance(row, Mapping) and address_in(row)]
    if rows and not usable:
        raise QueryError("it must return a list of dicts with title, url and snippet.")
    return usable


def address_in(row: Mapping[str, Any]) -> str:
    return str(row.get("url") or row.get("link") or row.get("href") or "").strip()


def _ask_ddgs(query: Query) -> Rows:
    from ddgs import DDGS

    # One instance for each call, because its engines keep the query.
    rows = DDGS(timeout=CONNECT_SECONDS).text(
        query.with_sites,
        max_results=query.count,
        region=(query.region or "us-en").replace("gb-", "uk-"),
        timelimit=query.recency and query.recency[0],
        backend=DDGS_ENGINES,
    )
    return list(rows)


@dataclass(frozen=True)
class _Service:
    url: str
    key: SecretStr
    variable: str
    header: str
    prefix: str

    def ask(self, body: dict[str, Any], field: str, deadline: Deadline) -> Rows:
        from swissknife.web.exchange import send, session

        key = self.key.get_secret_value().strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise RefusedError(f"its key holds spaces or odd characters. Check {self.variable}.")
        # The user chose this address. Redirects are not followed, so the key goes nowhere else.
        with session(lambda host: True, deadline, CONNECT_SECONDS) as client:
            headers = {self.header: self.prefix + key, "Accept": "application/json"}
            reply = send(client, client.build_request("POST", self.url, json=body, headers=headers), 10)
        try:
            answer = json.loads(reply.content)
        except ValueError:
            answer = None
        if reply.status == 200:
            return _rows(answer, field)
        said = _complaint(answer).replace(key, "[key]")[:200].rstrip(".")
        status = f"HTTP {reply.status}: {said}" if said else f"HTTP {reply.status}"
        if reply.status in (402, 432, 433) or (reply.status == 400 and "credit" in said.lower()):
            raise RefusedError(f"it is out of credit ({status}). Top up the account.")
        if reply.status in (401, 403):
            raise RefusedError(f"it rejected the key ({status}). Check {self.variable}.")
        if reply.status in (400, 413, 422):
            raise QueryError(f"it rejected the query ({status}). Reword it.")
        if reply.may_pass:
            raise RequestError(f"it is busy or rate-limited ({status}). Try again later.", reply.retry_after)
        raise RefusedError(f"it answered {status}. Check its address.")


def _rows(answer: Any, field: str) -> Rows:
    # Serper leaves the list out when nothing matches, but still echoes the parameters.
    if isinstance(answer, dict) and (field in answer or "searchParameters" in answer):
        rows = answer.get(field) or []
        if isinstance(rows, list):
            return [row for row in rows if isinstance(row, dict)]
    raise RequestError("its answer was not a list of results. Check its address and the network.")


def _complaint(answer: Any) -> str:
    while isinstance(answer, dict):
        answer = answer.get("message") or answer.get("detail") or answer.get("error")
    return " ".join(answer.split()) if isinstance(answer, str) else ""

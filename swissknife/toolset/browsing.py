"""The tools that search the web and fetch from it."""

from collections.abc import Iterable
from typing import Any, cast, get_args

from smolagents import Tool, tool

from swissknife.errors import UsageError
from swissknife.library.source import Failure, Source
from swissknife.settings import Recency
from swissknife.text.dates import year_in
from swissknife.toolset.slips import texts
from swissknife.toolset.views import best_passages, clip
from swissknife.toolset.workspace import Workspace
from swissknife.web import papers
from swissknife.web.filings import Filings
from swissknife.web.search import WebSearch
from swissknife.web.services import Services

_MOST_QUERIES = 8
_MOST_URLS = 20
_OPENING_CHARACTERS = 1_500
_WHOLE_CHARACTERS = 3_500  # two passages and a step to read the rest would cost more


def web_tools(workspace: Workspace, search: WebSearch) -> list[Tool]:
    library = workspace.library
    services = Services(library.settings)
    filings = Filings(services)

    @tool
    def search_web(
        query: str | list[str], recency: str | None = None, domains: list[str] | None = None
    ) -> list[dict[str, Any]]:
        """Search the web. Returns [{"title", "url", "snippet"}]. A snippet cannot be cited: fetch the page.

        Args:
            query: One query or a list.
            recency: Optional: "day", "week", "month" or "year".
            domains: Optional: only these sites.
        """
        queries = texts(query)
        if len(queries) > _MOST_QUERIES:
            raise UsageError(f"Give at most {_MOST_QUERIES} queries at a time.")
        if recency not in (None, *get_args(Recency)):
            raise UsageError('recency is "day", "week", "month" or "year".')
        results = search.search(queries, recency=cast("Recency | None", recency), domains=texts(domains))
        allow(result.url for result in results)
        return [{"title": clip(r.title, 120), "url": r.url, "snippet": clip(r.snippet, 240)} for r in results]

    @tool
    def search_papers(query: str) -> list[dict[str, Any]]:
        """Find scholarly papers to fetch. Returns [{"url", "title", "authors", "year", "open", "retracted"}].

        Args:
            query: Keywords or a title.
        """
        found = papers.search_papers(services, " ".join(texts(query)))
        allow(paper.address for paper in found)
        return [
            {
                "url": paper.address,
                "title": clip(paper.details.title, 160),
                "authors": clip(paper.details.author, 50),
                "year": paper.details.year,
                "open": bool(paper.copies),
                "retracted": paper.details.retracted,
            }
            for paper in found
        ]

    @tool
    def search_filings(
        company: str, form: str | None = None, year: int | None = None
    ) -> list[dict[str, Any]]:
        """Find SEC filings to fetch, newest first. Returns [{"url", "company", "form", "period", "filed"}].

        Args:
            company: Name or ticker.
            form: Default: annual reports.
            year: Optional: fiscal year.
        """
        if year and not (year := year_in(str(year))):
            raise UsageError("year is one year, such as 2024.")
        found = filings.search(str(company), form and str(form), year or None)
        allow(filing.url for filing in found)
        return [vars(filing) for filing in found]

    def allow(urls: Iterable[str]) -> None:
        if workspace.addresses:
            workspace.addresses.find(urls)

    @tool
    def fetch(urls: str | list[str], query: str | None = None) -> list[dict[str, Any]]:
        """Add web pages or PDFs to the sources. Returns [{"url", "source", "title", "date", "pages",
        "passages": [{"page", "text"}]}], with "error" where one failed. A short page comes whole.

        Args:
            urls: One address or a list.
            query: What to look for, to choose the passages.
        """
        addresses = texts(urls)
        if len(addresses) > _MOST_URLS:
            raise UsageError(f"Fetch at most {_MOST_URLS} addresses at a time.")
        return [
            {"url": url, **describe(result, texts(query))}
            for url, result in zip(addresses, workspace.fetch(addresses), strict=True)
        ]

    def describe(result: Source | Failure, queries: list[str]) -> dict[str, Any]:
        if isinstance(result, Failure):
            return {
                "source": None,
                "title": "",
                "date": "",
                "pages": 0,
                "passages": [],
                "error": result.cause,
            }
        warnings = {"retracted": result.details.retracted, "abstract_only": result.details.abstract_only}
        return {
            **{name: True for name, holds in warnings.items() if holds},
            "source": result.id,
            "title": result.title,
            "date": result.date,
            "pages": result.page_count,
            "passages": passages(result, queries),
        }

    def passages(source: Source, queries: list[str]) -> list[dict[str, Any]]:
        if source.page_count == 1 and len(library.text(source.id, 1)) <= _WHOLE_CHARACTERS:
            return [{"page": 1, "text": library.read(source.id, 1)}]
        best = [{"page": p.page, "text": p.text} for p in best_passages(library, queries, source.id, 2)]
        return best or [{"page": 1, "text": clip(library.read(source.id, 1), _OPENING_CHARACTERS)}]

    return [search_web, search_papers, search_filings, fetch]

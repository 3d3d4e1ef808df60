"""Finding papers, and looking one up by its DOI or arXiv id."""

import re
from collections.abc import Callable
from urllib.parse import quote
from xml.etree.ElementTree import fromstring

from swissknife.errors import SearchUnavailableError, WebError
from swissknife.web.registries import Paper, from_arxiv, from_crossref, from_openalex
from swissknife.web.services import Services

_RESULTS = 8
_SHAPES = {"doi": r"10\.\d{4,9}/(?!.*\.\./)\S+", "arxiv": r"(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(v\d+)?"}
_ARXIV_DOI = "doi:10.48550/arxiv."


def look_up(services: Services, id: str) -> Paper:
    """`id` is as `urls.paper_id` gives it."""
    kind, _, number = id.replace(_ARXIV_DOI, "arxiv:").partition(":")
    if not re.fullmatch(_SHAPES[kind], number):
        raise WebError(f"{id[:200]} is not a paper's id. Write it as doi:10.1000/abc or arxiv:2310.06117.")
    path = quote(number, safe="/")
    asks: list[Callable[[], list[Paper]]] = [
        lambda: _openalex(services, f"/doi:{path}"),
        lambda: _crossref(services, f"/{path}"),
    ]
    papers, causes = _first_answer([lambda: _arxiv(services, id_list=number)] if kind == "arxiv" else asks)
    if not papers:
        raise WebError(
            f"{id} was not found. Check the id, or add the paper's PDF. {' '.join(causes)}".strip()
        )
    return papers[0]


def search_papers(services: Services, query: str) -> list[Paper]:
    words = re.findall(r"\w+", query)  # each service has operators of its own, and refuses a stray one
    plain, every = " ".join(words), " AND ".join(f"all:{word}" for word in words if len(word) > 3)
    asks: list[Callable[[], list[Paper]]] = [
        lambda: _openalex(services, "", search=plain, per_page=_RESULTS),
        lambda: _crossref(services, "", rows=_RESULTS, **{"query.bibliographic": plain}),
        lambda: _arxiv(services, search_query=every or f"all:{plain}", max_results=_RESULTS),
    ]
    papers, causes = _first_answer(asks if words else [])
    if len(causes) == len(asks):
        raise SearchUnavailableError(f"No service for papers answered. {' '.join(causes)}")
    return papers[:_RESULTS]


def _first_answer(asks: list[Callable[[], list[Paper]]]) -> tuple[list[Paper], list[str]]:
    """The papers of the first service that has any, and why those before it failed."""
    causes: list[str] = []
    for ask in asks:
        try:
            if papers := [paper for paper in ask() if paper.details.title and paper.address]:
                return papers, causes
        except WebError as error:
            causes.append(str(error))
    return [], causes


def _openalex(services: Services, path: str, **query: object) -> list[Paper]:
    key = services.settings.openalex_api_key
    return services.ask(
        "OpenAlex",
        f"{services.settings.openalex_url}/works{path}",
        lambda reply: [from_openalex(work) for work in ([reply] if path else reply["results"])],
        query=query | {"api_key": key and key.get_secret_value()},
    )


def _crossref(services: Services, path: str, **query: object) -> list[Paper]:
    contact = re.findall(r"[^\s<(]+@[^\s>)]+", services.settings.contact or "")
    return services.ask(
        "Crossref",
        f"{services.settings.crossref_url}/works{path}",
        lambda reply: [*map(from_crossref, [reply["message"]] if path else reply["message"]["items"])],
        query=query | {"mailto": "".join(contact[:1])},
    )


def _arxiv(services: Services, **query: object) -> list[Paper]:
    return services.ask("arXiv", f"{services.settings.arxiv_url}/api/query", from_arxiv, query, fromstring)

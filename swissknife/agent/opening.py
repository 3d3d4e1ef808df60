"""The passages that an agent starts with. Every step resends all, so one that saves a step is cheap."""

from itertools import chain, zip_longest

from swissknife.library.library import Library
from swissknife.library.matching import says_again
from swissknife.library.search.following import section_pointed_to, statement_pages, tables_of
from swissknife.library.search.passages import lists_contents
from swissknife.library.source import Passage
from swissknife.text.accounts import statements_for
from swissknife.text.cutting import terms
from swissknife.toolset.views import as_shown

_ROOM, _ROOM_PER_QUERY, _MOST_ROOM = 4_000, 2_000, 10_000  # characters
_CANDIDATES = 6
_FEW_SOURCES = 6
_MOST_ACCOUNTS = 3
_SHORT_TABLE_ROWS = 50  # a few rows of a longer one say nothing that a query does not


def opening_passages(library: Library, question: str, queries: list[str], is_whole: bool) -> list[Passage]:
    """What each query needs most, then more while there is room. A whole question leaves out no upload."""
    queries = [_without_name(library, query) for query in queries]
    found = (library.search(query, k=_CANDIDATES) for query in queries)
    rankings = [[p for p in ranking if not lists_contents(p.text)] or ranking for ranking in found]
    best = [(ranking[0], query) for ranking, query in zip(rankings, queries, strict=True) if ranking]
    if is_whole and len(library.sources) <= _FEW_SOURCES:
        query, met = " ".join(queries), {passage.source for passage, _ in best}
        others = [source.id for source in library.sources if source.id not in met]
        best += [(passage, query) for id in others for passage in library.search(query, k=1, source=id)]
    sources = list(dict.fromkeys(passage.source for passage, _ in best))[:_MOST_ACCOUNTS]
    chosen = [passage for source in sources for passage in _statements(library, source, question)]
    for passage, query in best:
        _add(chosen, _followed(library, passage, query))
    room = min(_ROOM + _ROOM_PER_QUERY * len(queries), _MOST_ROOM)
    further = zip_longest(*([(p, query) for p in r[1:]] for r, query in zip(rankings, queries, strict=True)))
    for passage, query in filter(None, chain.from_iterable(further)):
        if sum(len(each.text) for each in [*chosen, passage]) <= room:
            _add(chosen, _followed(library, passage, query))
    queried = {named.source for named in library.tables().values() if named.table.count > _SHORT_TABLE_ROWS}
    return [p for p in as_shown(library, chosen) if p.source not in queried or "\n|" not in p.text]


def _without_name(library: Library, query: str) -> str:
    """The name of the only source finds its cover and its signatures."""
    if len(library.sources) > 1:
        return query
    name = {term for source in library.sources for term in terms(source.author) if term.isalpha()}
    rest = " ".join(word for word in query.split() if not terms(word) & name)
    return rest if len(terms(rest)) > 1 else query


def _add(chosen: list[Passage], passages: list[Passage]) -> None:
    for new in passages:
        if not any(old.source == new.source and says_again(new.text, old.text) for old in chosen):
            chosen.append(new)


def _statements(library: Library, source: str, question: str) -> list[Passage]:
    is_markdown = library.source(source).kind == "text"
    return [
        Passage(source, page, tables_of(library.text(source, page), is_markdown))
        for statement in statements_for(question)
        for page in statement_pages(statement, _pages(library, source))
    ]


def _followed(library: Library, passage: Passage, query: str) -> list[Passage]:
    section = section_pointed_to(passage.text, query, _pages(library, passage.source))
    pieces = [Passage(passage.source, page, text) for page, text in section]
    return pieces if passage.page in dict(section) else [*pieces, passage]


def _pages(library: Library, source: str) -> list[str]:
    return [library.text(source, page) for page in range(1, library.source(source).page_count + 1)]

"""The passages that an agent starts with. Every step resends all, so one that saves a step is cheap."""

from itertools import chain, zip_longest

from swissknife.library.library import Library
from swissknife.library.matching import says_again
from swissknife.library.search.following import section_pointed_to, statement_pages, tables_of
from swissknife.library.search.passages import lists_contents
from swissknife.library.source import Passage
from swissknife.text.cutting import terms
from swissknife.text.finance import statements_for
from swissknife.toolset.views import as_shown

_ROOM, _ROOM_PER_QUERY, _MOST_ROOM = 4_000, 2_000, 10_000  # characters
_CANDIDATES = 6
_FEW_SOURCES = 6
_MOST_ACCOUNTS = 3
_SHORT_TABLE_ROWS = 50  # a few rows of a longer one say nothing that a query does not


def opening_passages(library: Library, question: str, queries: list[str], is_whole: bool) -> list[Passage]:
    """What each query needs most, then more while there is room. A whole question leaves out no upload."""
    rankings = [_ranking(library, _without_name(library, query), is_whole) for query in queries]
    best = [ranking[0] for ranking in rankings if ranking]
    if is_whole and len(library.sources) <= _FEW_SOURCES:
        query, met = " ".join(queries), {passage.source for passage, _ in best}
        others = [source.id for source in library.sources if source.id not in met]
        best += [(passage, query) for id in others for passage in library.search(query, k=1, source=id)]
    sources = list(dict.fromkeys(passage.source for passage, _ in best))[:_MOST_ACCOUNTS]
    chosen = [passage for source in sources for passage in _statements(library, source, question)]
    for passage, query in best:
        _add(chosen, _followed(library, passage, query))
    room = min(_ROOM + _ROOM_PER_QUERY * len(queries), _MOST_ROOM) if is_whole else _ROOM
    further = zip_longest(*(ranking[1:] for ranking in rankings))
    for passage, query in filter(None, chain.from_iterable(further)):
        if sum(len(each.text) for each in [*chosen, passage]) <= room:
            _add(chosen, _followed(library, passage, query))
    queried = {named.source for named in library.tables().values() if named.table.count > _SHORT_TABLE_ROWS}
    return [p for p in as_shown(library, chosen) if p.source not in queried or "\n|" not in p.text]


def _ranking(library: Library, query: str, is_whole: bool) -> list[tuple[Passage, str]]:
    """A researcher's queries are in the sources' words, so a passage that fits has half of them."""
    found, wanted = library.search(query, k=_CANDIDATES), terms(query)
    found = [passage for passage in found if not lists_contents(passage.text)] or found
    return [(p, query) for p in found if is_whole or 2 * len(terms(p.text) & wanted) >= len(wanted)]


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

"""Grouping claims into requests, so that each page is sent once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from swissknife.report.check import Cited
from swissknife.report.review.cases import Case
from swissknife.text.page import Page

_MOST_CLAIMS = 120  # their answers fit in one reply
_MOST_CHARACTERS = 60_000
_SMALL_CHARACTERS = 12_000  # up to here, one request is cheaper than two and hardly slower


@lru_cache(256)
def page_text(cited: Cited) -> str:
    text = Page(tuple(cited.page.evidence)).markdown()
    return f"Source: {cited.identity}\n{text}" if cited.identity else text


def batches(cases: Sequence[Case]) -> list[list[Case]]:
    """Claims that share a page go together. Only a group too large for one request repeats a page."""
    groups: list[tuple[set[Cited], list[int]]] = []
    for index, case in enumerate(cases):
        pages, members = set(case.evidence), [index]
        for group in [group for group in groups if not pages.isdisjoint(group[0])]:
            groups.remove(group)
            pages |= group[0]
            members += group[1]
        groups.append((pages, members))
    return [batch for members in _packed(groups) for batch in _fitted([cases[at] for at in sorted(members)])]


def _packed(groups: list[tuple[set[Cited], list[int]]]) -> Iterator[list[int]]:
    """Small groups from one source share a request."""
    open_packs: dict[frozenset[str], tuple[int, list[int]]] = {}
    for pages, members in groups:
        sources = frozenset(page.identity or page_text(page) for page in pages)
        size, packed = open_packs.get(sources, (0, []))
        if packed and size + _size(pages) > _SMALL_CHARACTERS:
            yield packed
            size, packed = 0, []
        open_packs[sources] = size + _size(pages), packed + members
    yield from (packed for _, packed in open_packs.values())


def _size(pages: set[Cited]) -> int:
    return sum(len(page_text(page)) for page in pages)


def _fitted(cases: list[Case]) -> Iterator[list[Case]]:
    batch: list[Case] = []
    pages: set[Cited] = set()
    for case in cases:
        wanted = pages.union(case.evidence)
        is_full = wanted != pages and _size(wanted) > _MOST_CHARACTERS
        if batch and (is_full or len(batch) == _MOST_CLAIMS):
            yield batch
            batch, wanted = [], set(case.evidence)
        batch.append(case)
        pages = wanted
    yield batch

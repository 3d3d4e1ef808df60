"""Grouping claims into requests, so that each page is sent once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from swissknife.report.check import Cited
from swissknife.report.review.cases import Case
from swissknife.text.page import Page

_MOST_CLAIMS = 120  # their answers fit in one reply
_MOST_CHARACTERS = 60_000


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
    return [batch for _, members in groups for batch in _fitted([cases[at] for at in sorted(members)])]


def _fitted(cases: list[Case]) -> Iterator[list[Case]]:
    batch: list[Case] = []
    pages: set[Cited] = set()
    for case in cases:
        wanted = pages.union(case.evidence)
        is_full = wanted != pages and sum(len(page_text(page)) for page in wanted) > _MOST_CHARACTERS
        if batch and (is_full or len(batch) == _MOST_CLAIMS):
            yield batch
            batch, wanted = [], set(case.evidence)
        batch.append(case)
        pages = wanted
    yield batch

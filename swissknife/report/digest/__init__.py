"""The evidence digest: what the sources say on a question, word for word, with no model."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, TypeVar

from swissknife.documents.figures.captions import opening_label
from swissknife.errors import SourceError
from swissknife.library import workers
from swissknife.library.matching import blocks_of
from swissknife.library.search.passages import lists_contents
from swissknife.library.source import Figure, Passage
from swissknife.report import phrases
from swissknife.report.digest.excerpts import excerpts, shared
from swissknife.report.digest.question import Part, asks_for_figures, split_question
from swissknife.report.ledger.records import PageRef
from swissknife.report.markdown import escape
from swissknife.text.cutting import shorten, terms
from swissknife.threads import in_parallel

if TYPE_CHECKING:
    from swissknife.library.library import Library

Found = TypeVar("Found", Passage, PageRef)

_CANDIDATES = 12
_PASSAGES = 5  # for a question with one part; each of several parts gets _PASSAGES_A_PART
_PASSAGES_A_PART = 3
_NEAR_MISSES = 2
_OTHER_SOURCES = 50
_FIGURES = 3  # and pages looked at for them; twice as many when the question asks for figures
_EDGE_LINES = 3
_SLIDE = 800  # characters: a page with less is mostly picture


def digest(question: str, library: "Library", notice: str = "") -> str:
    """A Markdown draft. `notice` is plain text that follows the statement that no model wrote it."""
    body = _Digest(question, library).write() if library.sources else [phrases.DIGEST_NO_SOURCES]
    opening = f"{phrases.DIGEST_OPENING} {escape(notice)}".strip()
    return "\n\n".join([f"# {phrases.DIGEST_TITLE}", opening, *body]) + "\n"


def is_digest(draft: str) -> bool:
    return draft.startswith(f"# {phrases.DIGEST_TITLE}\n\n{phrases.DIGEST_OPENING}")


class _Digest:
    def __init__(self, question: str, library: "Library") -> None:
        self._question = question
        self._library = library
        self._matches: dict[PageRef, Part] = {}
        self._shown: dict[PageRef, list[str]] = {}

    def write(self) -> Iterator[str]:
        parts = split_question(self._question)
        for part in parts:
            yield f"## {escape(shorten(part.text[:1].upper() + part.text[1:], 300))}"
            yield from self._answer(part, _PASSAGES if len(parts) == 1 else _PASSAGES_A_PART)
        if others := list(self._other_sources(parts)):
            yield from [f"## {phrases.DIGEST_OTHERS}", *others]
        if figures := self._figures():
            yield from [f"## {phrases.DIGEST_FIGURES}", *(f"![]({figure.id})" for figure in figures)]

    def _answer(self, part: Part, count: int) -> list[str]:
        found = self._library.search(part.query, _CANDIDATES)
        if matches := self._matching(found, part):
            quoted_before = any(self._shown.get(PageRef(p.source, p.page)) for p in matches)
            if blocks := self._pages(_taking_turns(matches), part, count):
                return blocks
            if quoted_before:
                return [phrases.DIGEST_SEE_ABOVE]
        closest = self._pages(found, part, _NEAR_MISSES, any_line=True)
        return [phrases.DIGEST_NEAR_MISS, *closest] if closest else [phrases.DIGEST_NO_MATCH]

    def _other_sources(self, parts: list[Part]) -> Iterator[str]:
        represented = {page.source for page, blocks in self._shown.items() if blocks}
        others = [source for source in self._library.sources if source.id not in represented]
        for source in others[:_OTHER_SOURCES]:
            found = self._library.search(self._question, _PASSAGES_A_PART, source.id)
            yield from next(filter(None, (self._pages(self._matching(found, p), p, 1) for p in parts)), [])
        if len(others) > _OTHER_SOURCES:
            yield phrases.DIGEST_MORE_SOURCES

    def _matching(self, found: list[Passage], part: Part) -> list[Passage]:
        matches = [passage for passage in found if _matches(passage.text, part)]
        matches = [passage for passage in matches if not lists_contents(passage.text)] or matches
        for passage in matches:
            self._matches.setdefault(PageRef(passage.source, passage.page), part)
        return matches

    def _pages(self, passages: list[Passage], part: Part, count: int, *, any_line: bool = False) -> list[str]:
        """The first `count` passages with something new to show, under a heading that cites their page."""
        likely = [PageRef(passage.source, passage.page) for passage in passages[:count]]
        with in_parallel(lambda page: self._library.page(*page), likely, workers.COUNT) as made:
            list(made)
        shown = ((PageRef(p.source, p.page), self._show(p, part, any_line)) for p in passages)
        by_page: dict[PageRef, list[str]] = {}
        for page, blocks in islice((pair for pair in shown if pair[1]), count):
            by_page.setdefault(page, [_heading(page)]).extend(blocks)
        return [block for blocks in by_page.values() for block in blocks]

    def _show(self, passage: Passage, part: Part, any_line: bool) -> list[str]:
        page = PageRef(passage.source, passage.page)
        furniture = self._furniture(page)
        blocks = blocks_of(self._library.page(*page), passage.text)
        blocks = [block for block in blocks if _letters(block.text) not in furniture]
        any_line = any_line or self._library.source(page.source).kind == "text" or self._is_slide(page)
        numbers = set(filter(str.isdigit, terms(part.text)))
        earlier = self._shown.setdefault(page, [])
        new = [e for e in excerpts(blocks, part.terms, numbers, any_line=any_line) if e not in earlier]
        earlier += new
        return new

    def _furniture(self, page: PageRef) -> set[str]:
        """The lines that stand at the top or the bottom of both this page and one beside it."""

        def edges(number: int) -> set[str]:
            lines = self._library.text(page.source, number).splitlines()
            return set(map(_letters, lines[:_EDGE_LINES] + lines[-_EDGE_LINES:])) - {""}

        source = self._library.source(page.source)
        beside = [edges(n) for n in (page.number - 1, page.number + 1) if 1 <= n <= source.page_count]
        return edges(page.number) & set().union(*beside) if source.kind == "pdf" else set()

    def _is_slide(self, page: PageRef) -> bool:
        text = self._library.text(*page)
        return len(text) < _SLIDE and text.count(".\n") < 2

    def _figures(self) -> list[Figure]:
        asked = asks_for_figures(self._question)
        pages = [
            page for page in self._matches if (asked or self._shown.get(page)) and self._may_have_figure(page)
        ]
        figures: list[Figure] = []
        for page in _taking_turns(pages)[: _FIGURES * (2 if asked else 1)]:
            with suppress(SourceError):  # the passages stand without it
                on_page = self._library.figures(*page)
                figures += [f for f in on_page if _matches(f"{f.caption} {f.text}", self._matches[page])]
        return figures[: _FIGURES * (2 if asked else 1)]

    def _may_have_figure(self, page: PageRef) -> bool:
        labels = filter(None, map(opening_label, self._library.text(*page).splitlines()))
        return self._is_slide(page) or any(is_figure for _, is_figure in labels)


def _heading(page: PageRef) -> str:
    return f"### [@{page.source}, p. {page.number}]"


def _letters(line: str) -> str:
    """A running head or foot is the same on each page but for the page's number."""
    return "".join(filter(str.isalpha, line))


def _matches(text: str, part: Part) -> bool:
    """Search always finds something. A match shares two words with a question, and three with a long one."""
    return shared(text, part.terms) >= max(1, min(len(part.terms), 2 if len(part.terms) < 8 else 3))


def _taking_turns(ranked: list[Found]) -> list[Found]:
    """The best of each source, then the second best of each, and so on."""
    by_source: dict[str, list[Found]] = {}
    for found in ranked:
        by_source.setdefault(found.source, []).append(found)
    return [found for turn in zip_longest(*by_source.values()) for found in turn if found]

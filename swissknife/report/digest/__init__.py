"""The evidence digest: what the sources say on a question, word for word, with no model."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, TypeVar

from swissknife.documents.figures.captions import opening_label
from swissknife.errors import SourceError
from swissknife.library.source import Figure, Passage
from swissknife.report import phrases
from swissknife.report.digest.excerpts import (
    best_prose,
    best_rows,
    furniture_key,
    paragraphs,
    quoted,
    shared,
    tabulated,
)
from swissknife.report.digest.question import Part, asks_for_figures, split_question
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.records import PageRef
from swissknife.report.markdown import escape
from swissknife.report.review import Reviewer
from swissknife.text.cutting import shorten, terms

if TYPE_CHECKING:
    from swissknife.library.library import Library

Found = TypeVar("Found", Passage, PageRef)

_CANDIDATES = 12
_PASSAGES = 5  # for a question with one part; each of several parts gets _PASSAGES_A_PART
_PASSAGES_A_PART = 3
_NEAR_MISSES = 2
_OTHER_SOURCES = 50
# Laying out a page and looking for its figures are the slow steps.
_PAGES_LAID_OUT = 3
_FIGURES = 3  # and pages looked at for them; twice as many when the question asks for figures
_EDGE_LINES = 3
_SLIDE = 800  # characters: a page with less is mostly picture


def digest(question: str, library: "Library", notice: str = "") -> str:
    """A Markdown draft. `notice` is plain text that follows the statement that no model wrote it."""
    body = _Digest(question, library).write() if library.sources else [phrases.DIGEST_NO_SOURCES]
    opening = f"{phrases.DIGEST_OPENING} {escape(notice)}".strip()
    return "\n\n".join([f"# {phrases.DIGEST_TITLE}", opening, *body]) + "\n"


def is_digest(draft: str) -> bool:
    return draft.startswith(f"# {phrases.DIGEST_TITLE}\n")


class _Digest:
    def __init__(self, question: str, library: "Library") -> None:
        self._question = question
        self._library = library
        self._reviewer = Reviewer(library, Ledger(library))
        self._matches: dict[PageRef, Part] = {}
        self._shown: dict[PageRef, list[str]] = {}
        self._laid_out: set[PageRef] = set()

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
        for passage in matches:
            self._matches.setdefault(PageRef(passage.source, passage.page), part)
        return matches

    def _pages(self, passages: list[Passage], part: Part, count: int, *, any_line: bool = False) -> list[str]:
        """The first `count` passages with something new to show, under a heading that cites their page."""
        shown = ((PageRef(p.source, p.page), self._show(p, part, any_line)) for p in passages)
        by_page: dict[PageRef, list[str]] = {}
        for page, blocks in islice((pair for pair in shown if pair[1]), count):
            by_page.setdefault(page, [_heading(page)]).extend(blocks)
        return [block for blocks in by_page.values() for block in blocks]

    def _show(self, passage: Passage, part: Part, any_line: bool) -> list[str]:
        page = PageRef(passage.source, passage.page)
        is_text = self._library.source(page.source).kind == "text"
        lines = paragraphs(passage.text, self._furniture(page), markdown=is_text)
        prose = best_prose(lines, part.terms, any_line=any_line or is_text or self._is_slide(page))
        rows = best_rows(lines, part.terms)
        tables: list[str] = []
        if rows and (is_text or len(self._laid_out | {page}) <= _PAGES_LAID_OUT):
            self._laid_out |= set() if is_text else {page}
            numbers = set(filter(str.isdigit, terms(part.text)))  # these can single out a row of a long table
            taken = [lines[row] for row in sorted(rows)]
            tables = tabulated(taken, self._library.read(*page), part.terms | numbers)
            tables = [block for block in tables if block.startswith("|") or self._passes(page, block)]
        if tables and self._passes(page, *tables):
            quotes = [q for q in quoted(lines, prose, part.terms) if not terms(q) <= terms(" ".join(tables))]
        else:
            quotes, tables = quoted(lines, prose | rows, part.terms), []
        earlier = self._shown.setdefault(page, [])
        blocks = [b for b in [*(q for q in quotes if self._passes(page, q)), *tables] if b not in earlier]
        earlier += blocks
        return blocks

    def _passes(self, page: PageRef, *blocks: str) -> bool:
        """Layout can split a number or shift a cell, so only what passes the citation check is shown."""
        return not self._reviewer.review("\n\n".join([_heading(page), *blocks])).flagged

    def _furniture(self, page: PageRef) -> set[str]:
        """The lines that stand at the top or the bottom of both this page and one beside it."""

        def edges(number: int) -> set[str]:
            lines = self._library.text(page.source, number).splitlines()
            return set(map(furniture_key, lines[:_EDGE_LINES] + lines[-_EDGE_LINES:])) - {""}

        count = self._library.source(page.source).page_count
        beside = [edges(number) for number in (page.number - 1, page.number + 1) if 1 <= number <= count]
        return edges(page.number) & set().union(*beside)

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


def _matches(text: str, part: Part) -> bool:
    """Search always finds something. A match shares two words with a question, and three with a long one."""
    return shared(text, part.terms) >= max(1, min(len(part.terms), 2 if len(part.terms) < 8 else 3))


def _taking_turns(ranked: list[Found]) -> list[Found]:
    """The best of each source, then the second best of each, and so on."""
    by_source: dict[str, list[Found]] = {}
    for found in ranked:
        by_source.setdefault(found.source, []).append(found)
    return [found for turn in zip_longest(*by_source.values()) for found in turn if found]

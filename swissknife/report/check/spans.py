"""A cited page as sentences and table rows, with the place of each number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from swissknife.report.check.clauses import Clause, take_apart
from swissknife.report.check.vocabulary import COMMENTARY
from swissknife.text import finance
from swissknife.text.dates import Date, dates, year_in
from swissknife.text.folding import fold, needle, skeleton
from swissknife.text.language import FUNCTION_WORDS, language
from swissknife.text.numbers import SPACED, Number, decimal_marks, scan
from swissknife.text.page import Page
from swissknife.text.plain import read_text
from swissknife.text.scales import stated_scales
from swissknife.text.sentences import split_sentences
from swissknife.text.spelled import spelled
from swissknife.text.table import Cell, Table
from swissknife.text.words import STOP_WORDS, stems, words

_SHORT_LINE = re.compile(
    r"(?m)^(?![^\n]{0,50}\b(?:the|an?|of|and|in|to|at|by|for) ?\n)([^\n]{0,50})\n(?=[A-Z(•])"
)
_PIECE = re.compile(r".{1,600}(?:\Z|(?<=[;\n]))|.{1,600}\s|.{1,600}", re.DOTALL)
_BAND = re.compile(r"(?<![\d.,$])\d\d(?:-\d\d(?![\d.,%])|\+)")  # "18-29" and "65+" tell rows apart
_EMPTY_WORDS = STOP_WORDS | frozenset(COMMENTARY.split())


class Cited(NamedTuple):
    page: Page
    identity: str = ""  # its source's title, author and date, which support names and dates


@dataclass(frozen=True, eq=False)
class Span:
    """A sentence or a table's row."""

    reading: "Reading"
    text: str
    cells: tuple[Cell, ...] = ()

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def skeleton(self) -> str:
        return skeleton(self.text)

    @cached_property
    def dates(self) -> list[Date]:
        return dates(self.folded, lone_months=True)

    @cached_property
    def clauses(self) -> list[Clause]:
        return [] if self.cells else take_apart(self.text).amounts

    @cached_property
    def places(self) -> list["Place"]:
        parts: list[tuple[str, Cell | None]] = [(fold(cell.text), cell) for cell in self.cells]
        parts = parts or [(self.folded, None)]
        return [Place(self, text, n, cell) for text, cell in parts for n in self.reading.numbers_in(text)]


@dataclass(frozen=True, eq=False)
class Place:
    span: Span
    text: str = ""  # of the sentence or the cell, in which the number has its position
    number: Number | None = None
    within: Cell | None = None

    @property
    def cell(self) -> Cell | None:
        """The cell whose value it is. A number in a row's label is no value."""
        return self.within if self.within and self.within.column else None

    @property
    def written(self) -> str:
        return " ".join(self.text[self.number.start : self.number.end].split()) if self.number else ""

    @property
    def clause(self) -> Clause | None:
        at = self.number.end if self.number else -1
        return next((each for each in self.span.clauses if each.fact.start < at <= each.fact.end), None)

    @cached_property
    def year(self) -> int | None:
        if self.cell:
            is_year_row = not self.span.reading.terms(self.cell.row_header) - {"year"}
            return year_in(self.cell.column_header) or (
                year_in(self.cell.row_header) if is_year_row else None
            )
        return self.clause.year if self.clause else None


class Reading:
    """One page, read as far as a check needs."""

    def __init__(self, page: Page, identity: str) -> None:
        self.spans = list(self._spans(page))
        self.text = fold("\n".join(span.text for span in self.spans))
        self.language = language(self.text)
        self.identity = Span(self, identity)
        self._terms: dict[str, frozenset[str]] = {}
        marks = decimal_marks(self.text, self.language)
        # With no sign of the language, "1,577" beside "(in millions)" must not pass for 1.6 million.
        self._marks = "." if marks == ".," and not re.search(r"\d\.\d{3}", self.text) else marks

    @cached_property
    def places(self) -> list[Place]:
        return [place for span in self.spans for place in span.places]

    @cached_property
    def rows(self) -> dict[str, set[float]]:
        """The values under each row label."""
        rows = defaultdict(set)
        for place in self.places:
            if place.cell and place.number:
                rows[place.cell.row_header].add(place.number.magnitude)
        return dict(rows)

    @cached_property
    def is_accounts(self) -> bool:
        return finance.is_accounts(self.text)

    @cached_property
    def scales(self) -> dict[Span, frozenset[int]]:
        """The scales of the nearest heading above each span, or else of the first below."""
        own = [
            frozenset[int]() if span.cells else stated_scales(span.folded, self.language, in_prose=True)
            for span in self.spans
        ]
        current = next(filter(None, own), frozenset[int]())
        return {span: (current := stated or current) for span, stated in zip(self.spans, own, strict=True)}

    def numbers_in(self, text: str) -> list[Number]:
        """With "238 209" both as one and as two, unless it is plainly one amount."""
        grouped = self._marks[0] == ","
        found = scan(text, self._marks, self.language, spaced=grouped)
        if SPACED.search(text):
            whole = {number.end for number in found if number.unit and grouped}
            others = scan(text, self._marks, self.language, spaced=not grouped)
            found += [number for number in others if number.end not in whole and number not in found]
        return [*found, *spelled(text, ordinals=True)]

    def terms(self, text: str) -> frozenset[str]:
        """Stems for comparing a claim with a label."""
        if text not in self._terms:
            said = meaningful(finance.in_row_words(text), self.language)
            self._terms[text] = frozenset([*stems(said, self.language), *_BAND.findall(fold(text))])
        return self._terms[text]

    def spans_with(self, word: str) -> set[Span]:
        """By its stem, or else by its letters, which finds split words and parts of compounds."""
        found = self._by_stem.get(stems([word], self.language)[0], set())
        sought = needle(word)
        if not found and len(sought) > 4:
            return {span for span in self.spans if sought in span.skeleton}
        return found

    def knows(self, word: str) -> bool:
        """Whether the page or its source's name has the word."""
        return bool(self.relevance(word) or self.terms(word) & self.terms(self.identity.text))

    def relevance(self, text: str) -> Counter[Span]:
        """How many of the text's words each span has, in the order of the page."""
        hits = Counter(
            span for word in set(meaningful(text, self.language)) for span in self.spans_with(word)
        )
        return Counter({span: hits[span] for span in self.spans if span in hits})

    @cached_property
    def _by_stem(self) -> dict[str, set[Span]]:
        index = defaultdict(set)
        for span in self.spans:
            for stem in stems(words(span.text), self.language):
                index[stem].add(span)
        return index

    def _spans(self, page: Page) -> Iterator[Span]:
        for block in page.evidence:
            yield from self._sentences(
                f"{block.table.title} {block.table.unit}" if block.table else block.text
            )
            for table in _under_each_header(block.table) if block.table else ():
                yield Span(self, " | ".join(filter(None, table.column_headers)))
                for _, row in groupby(table.cells(), lambda cell: cell.row):
                    cells = tuple(row)
                    text = " | ".join(cell.text for cell in cells)
                    yield Span(self, text, cells if len({cell.text for cell in cells}) > 1 else ())

    def _sentences(self, text: str) -> Iterator[Span]:
        for part in _SHORT_LINE.sub("\\1\x00", text).split("\x00"):  # a heading or a menu has no full stop
            for start, end in split_sentences(part.replace("\n", " ")):
                yield from (Span(self, piece.strip()) for piece in _PIECE.findall(part[start:end]))


def _under_each_header(table: Table) -> Iterator[Table]:
    """A row of years in the body heads the rows below it."""
    start, depth = 0, table.header_rows
    for number, row in enumerate(table.body, depth):
        filled = [text for text in row[1:] if text]
        dated = [text for text in filled if year_in(text) and len(text) < 30]
        if len(set(dated)) > 1 and not any(re.search(r"\d", text) for text in filled if text not in dated):
            if not any(
                re.search(r"\d", text) for above in table.rows[start + depth : number] for text in above
            ):
                depth = number + 1 - start
            elif not row[0] or all(map(str.isdigit, dated)):
                yield replace(table, rows=table.rows[start:number], header_rows=depth, boxes=())
                start, depth = number, 1
    yield replace(table, rows=table.rows[start:], header_rows=depth, boxes=())


def meaningful(text: str, language: str = "") -> list[str]:
    """The words that carry meaning. A letter alone carries none, unless it is Chinese or the like."""
    empty = FUNCTION_WORDS.get(language, frozenset())
    return [
        word
        for word in words(text)
        if word not in _EMPTY_WORDS
        and word not in empty
        and not word[0].isdigit()
        and (word[1:] or word > "\u0e00")
    ]


@lru_cache(32)  # a report cites the same few pages again and again
def read(evidence: str | Page | Cited) -> Reading:
    page, identity = evidence if isinstance(evidence, Cited) else (evidence, "")
    return Reading(read_text(page) if isinstance(page, str) else page, identity)

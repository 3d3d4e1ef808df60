"""One piece of evidence, parsed as far as a check needs."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from swissknife.report.check.dates import Date, dates
from swissknife.report.check.numbers import SPACED, Number, decimal_marks, scan
from swissknife.report.check.plain_tables import PlainTables
from swissknife.report.check.scales import PageScales
from swissknife.report.check.spelled import spelled
from swissknife.report.check.tables import PipeTables, Row
from swissknife.report.check.text import fold, language, needle, skeleton, stems
from swissknife.report.check.vocabulary import ACCOUNTING_TERMS

_ABBREVIATIONS = ["[A-Z]", "vs", "No", "Mrs", "[MD]r", "Inc", "Mio", "Mrd", "St"]
_SENTENCE_END = re.compile(
    "[.!?]"
    + "".join(rf"(?<!\b{short}\.)" for short in _ABBREVIATIONS)
    + r"(?:[\"”')]?\s{1,9}(?=[^a-z\d\s])| ?\n)|[。؟]|\n(?: ?\n|(?=[#•|]|[-*] ))"
)
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,500}~~")
_LINE = re.compile(r"(?m)^ *+\S.*")
_LINE_END = re.compile(r"(?m)^(?![^\n]{0,50}\b(?:the|an?|of|and|in|to|at|by|for) ?\n)[^\n]{0,50}\n(?=[A-Z(])")
_LONGEST_SPAN = 600
_LONGEST_KEPT = 20_000


@dataclass(frozen=True, eq=False)
class Span:
    """A sentence or a table row."""

    page: "Page"
    start: int
    end: int
    index: int
    row: Row | None

    @property
    def text(self) -> str:
        return self.page.folded[self.start : self.end]

    @cached_property
    def skeleton(self) -> str:
        return skeleton(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems(self.text)

    @cached_property
    def _beginnings(self) -> frozenset[str]:
        return frozenset(stem[:4] for stem in self.stems)

    def has(self, stem: str) -> bool:
        # Looking inside the skeleton finds split words, but a short stem would turn up anywhere.
        return needle(stem) in self.skeleton and (
            len(stem) > 4 or self.page.lacks_spaces or stem in self.stems or stem in self._beginnings
        )


class Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = _STRUCK_OUT.sub(lambda match: " " * len(match[0]), fold(text)).replace("**", "  ")
        self.language = language(self.folded)
        self._with_stem: dict[str, list[Span]] = {}
        self.lacks_spaces = self.folded.count(" ") + self.folded.count("\n") < len(text) / 15

    @cached_property
    def dates(self) -> list[Date]:
        return dates(self.folded, lone_months=True)

    @cached_property
    def _marks(self) -> str:
        marks = decimal_marks(self.folded, self.language)
        # With no sign of the language, "1,577" beside "(in millions)" must not pass for 1.6 million.
        return "." if marks == ".," and not re.search(r"\d\.\d{3}", self.folded) else marks

    @cached_property
    def _digits(self) -> list[Number]:
        return scan(self.folded, self._marks, spaced=self._marks[0] == ",")

    @cached_property
    def numbers(self) -> list[Number]:
        """Every number by magnitude, with "238 209" both as one and as two."""
        found = {*self._digits, *spelled(self.folded, ordinals=True)}
        if SPACED.search(self.folded):
            others = scan(self.folded, self._marks, spaced=self._marks[0] != ",")
            # Where spaces group digits, "66 608 euros" is one amount.
            whole = {number.end for number in self._digits if number.unit and self._marks[0] == ","}
            found.update(number for number in others if number.end not in whole)
        return sorted(found, key=lambda number: (number.start, number.end))

    @cached_property
    def _by_size(self) -> tuple[list[float], list[Number]]:
        pairs = [(value, number) for number in self.numbers for value, _ in number.readings]
        pairs.sort(key=lambda pair: pair[0])
        return [value for value, _ in pairs], [number for _, number in pairs]

    def written_between(self, low: float, high: float) -> list[Number]:
        """The numbers whose digits, before any scale, lie in this range."""
        values, numbers = self._by_size
        return numbers[bisect_left(values, low) : bisect_right(values, high)]

    @cached_property
    def rows(self) -> list[Row]:
        starts = [number.start for number in self._digits]
        piped, plain = PipeTables(), PlainTables(self.folded)
        for line, following in pairwise([*_LINE.finditer(self.folded), None]):
            assert line
            first, last = bisect_left(starts, line.start()), bisect_left(starts, line.end())
            if piped.takes(line[0], following[0] if following else ""):
                piped.add(line, self._digits[first:last])
            else:
                # A number may begin with a "$" on the line above.
                spill = min(self._digits[first - 1].end, line.end()) if first else 0
                plain.add(max(line.start(), spill), line.end(), self._digits[first:last])
        plain.finish_row()
        return sorted([*piped.rows, *plain.rows], key=lambda row: row.start)

    @cached_property
    def scales(self) -> PageScales:
        return PageScales(self.folded, self._digits, is_accounts=self.is_accounts)

    @cached_property
    def is_accounts(self) -> bool:
        return len(set(re.findall(ACCOUNTING_TERMS, self.folded.lower()))) >= 3

    @cached_property
    def spans(self) -> list[Span]:
        pieces: list[tuple[int, int, Row | None]] = []
        position = 0
        for row in self.rows:
            if row.start >= position:
                pieces += [*self._sentences(position, row.start), (row.start, row.end, row)]
                position = row.end
        pieces += self._sentences(position, len(self.text))
        return [Span(self, start, end, index, row) for index, (start, end, row) in enumerate(pieces)]

    @cached_property
    def _span_starts(self) -> list[int]:
        return [span.start for span in self.spans]

    def span_at(self, position: int) -> Span:
        return self.spans[max(bisect_right(self._span_starts, position) - 1, 0)]

    @cached_property
    def skeleton(self) -> str:
        return "".join(span.skeleton for span in self.spans)

    def written(self, number: Number) -> str:
        return " ".join(self.text[number.start : number.end].split())

    def numbers_in(self, span: Span) -> list[Number]:
        first, last = (
            bisect_left(self.numbers, at, key=lambda number: number.start) for at in (span.start, span.end)
        )
        return self.numbers[first:last]

    def spans_with(self, stem: str) -> list[Span]:
        if stem not in self._with_stem:
            sought = needle(stem)
            self._with_stem[stem] = [
                span for span in self.spans if sought in span.skeleton and span.has(stem)
            ]
        return self._with_stem[stem]

    def span_of_skeleton(self, offset: int) -> Span:
        ends = list(accumulate(len(span.skeleton) for span in self.spans))
        return self.spans[min(bisect_right(ends, offset), len(ends) - 1)]

    def _sentences(self, start: int, end: int) -> Iterator[tuple[int, int, None]]:
        cuts = {
            match.end()
            for pattern in (_SENTENCE_END, _LINE_END)
            for match in pattern.finditer(self.folded, start, end)
        }
        for cut in sorted({*cuts, end}):
            while cut - start > _LONGEST_SPAN:
                limit = start + _LONGEST_SPAN
                middle = max(self.folded.rfind(gap, limit - 300, limit) for gap in ("\n", "; ")) + 1
                middle = middle or self.folded.rfind(" ", start + 1, limit) + 1 or limit
                yield start, middle, None
                start = middle
            if self.folded[start:cut].strip():
                yield start, cut, None
            start = cut


def parse(text: str) -> Page:
    """A report cites the same few pages again and again, so the latest are kept."""
    return _parsed(text, threading.get_ident()) if len(text) < _LONGEST_KEPT else Page(text)


@lru_cache(32)
def _parsed(text: str, _thread: int) -> Page:
    """A page fills itself in as it is used, so threads do not share one."""
    return Page(text)

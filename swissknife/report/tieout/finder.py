"""Which pages may speak of a claim, judged line by line from rough text, since a faithful page is costly."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from swissknife.library.library import Library
from swissknife.library.source import Source
from swissknife.report.check.clauses import Clause
from swissknife.report.check.direction import MOVE
from swissknife.report.check.matching import ranges
from swissknife.report.check.spans import meaningful
from swissknife.report.ledger.records import PageRef
from swissknife.text.finance import in_common_words
from swissknife.text.folding import fold
from swissknife.text.numbers import read_digits
from swissknife.text.words import stems

_LINE_END = re.compile(
    r"(?<=[.;。])\s+(?=[^\sa-z\d])|(?<=[\d)%|—])\s*\n\s*(?=[^\W\d]|[|#-] ?\w|\([A-Z])|\n\n"
)
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_LINKING = """year years quarter ago earlier prior previous last end ended ending stood came come reached hit
    amounted million billion trillion thousand bn mn percent percentage point points
    basis bps dollars euros yoy now already had has having period level figure number prior-year cent rest
    january february march april june july august september october november december
    held hold holds generated made make makes brought bring gave give gives took take owed owes supplied
    remain remains remained recorded posted booked ran used turned should today fully"""
_NO_NAME = frozenset(stems(_LINKING.split()))
_VERB = re.compile(rf"{MOVE.pattern}|\btotall?(?:ed|ing)\b", re.IGNORECASE)
_RAREST = 3.2  # a writer's flourish may be rare in the sources without naming anything
_ON_PAGE = 0.35


def naming(text: str) -> frozenset[str]:
    """The stems of the words that say what a figure is, and not when it is or how it moved."""
    return frozenset(stems(meaningful(in_common_words(_VERB.sub(" ", text))))) - _NO_NAME


class Finder:
    def __init__(self, library: Library, sources: Sequence[Source]) -> None:
        self._pages: list[PageRef] = []  # of each line
        self._sizes: list[int] = []
        self._lines: dict[str, list[int]] = defaultdict(list)
        self._on_page: dict[PageRef, set[str]] = {}
        # Words that all the sources answer to tell no two places apart.
        self.subject = frozenset.intersection(*(naming(source.author) for source in sources))
        self.filers = {s.id: name for s in sources if s.details.form and (name := naming(s.author))}
        values = set()
        for source in sources:
            for page in (PageRef(source.id, number) for number in range(1, source.page_count + 1)):
                self._on_page[page] = set(naming(f"{source.title} {source.author}"))
                for line in _LINE_END.split(fold(library.text(*page))):
                    at, named = len(self._pages), naming(line)
                    self._pages.append(page)
                    self._sizes.append(len(named))
                    self._on_page[page] |= named
                    for term in named:
                        self._lines[term].append(at)
                    readings = (read_digits(d, mark) for d in set(_DIGITS.findall(line)) for mark in ".,")
                    values |= {(reading[0], at) for reading in readings if reading}
        self._values = sorted(values)

    def weight(self, term: str) -> float:
        """Words that the sources never use are the writer's own, and count for little."""
        count = len(self._lines.get(term, ()))
        if term in self.subject:
            return 0.01
        return min(_RAREST, math.log(2 + len(self._pages) / count / 4)) if count else 1.0

    def pages(
        self, words: Mapping[str, float], figures: Sequence[Clause], scope: Collection[PageRef]
    ) -> list[PageRef]:
        """The best first. A line gains by each of the words and figures that it has."""
        weights = {term: share * self.weight(term) for term, share in words.items()}
        scores: dict[int, float] = defaultdict(float)
        hits: Counter[int] = Counter()
        for term, weight in weights.items():
            for at in self._lines.get(term, ()):
                scores[at] += weight
                hits[at] += 1
        gains = {
            at: score * (1 - _ON_PAGE) * (hits[at] / self._sizes[at]) ** 0.2 for at, score in scores.items()
        }
        for lines in map(self._lines_with, figures):
            for at in lines:
                gains[at] = gains.get(at, 0) + math.log(1 + len(self._pages) / len(lines))
        best: dict[PageRef, float] = {}
        for at, gain in gains.items():
            if not scope or self._pages[at] in scope:
                best[self._pages[at]] = max(gain, best.get(self._pages[at], 0))
        for page in best:
            best[page] += _ON_PAGE * sum(w for term, w in weights.items() if term in self._on_page[page])
        return sorted(best, key=lambda page: (-round(best[page], 6), page))

    def _lines_with(self, clause: Clause) -> set[int]:
        lines: set[int] = set()
        for low, high, power in ranges(clause.fact, clause.units):
            for scale in {10.0**each for each in (power, *range(0, power + 1, 3))}:
                first = bisect_left(self._values, (low / scale, 0))
                lines.update(
                    at for _, at in self._values[first : bisect_right(self._values, (high / scale, 1e9))]
                )
        return lines

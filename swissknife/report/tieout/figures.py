"""Tying one figure to the place that its words name. Its digits alone may be on any page by chance."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from swissknife.report.check import Cited
from swissknife.report.check.clauses import BASELINE, PERCENT_WORD, Assertion, Clause, year_of
from swissknife.report.check.direction import claimed_change
from swissknife.report.check.matching import is_day, places, powers_of, ranges
from swissknife.report.check.rules import objection
from swissknife.report.check.spans import Place, Reading, read
from swissknife.report.check.verdict import Fault
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.tieout.finder import Finder, naming
from swissknife.text.finance import QUALIFIERS
from swissknife.text.numbers import Number

CHANGE = re.compile(r"change|growth|\b(?:in|de)crease|\bvs\b|versus|yoy|y/y|variance|cagr|Δ", re.IGNORECASE)
NAMED = 0.6  # a fit from which the words name the place
SURE = 0.8
_CLEARLY_BETTER = 0.15
_PAGES_TRIED = 2
_OPTIONAL = naming(QUALIFIERS)


@dataclass(frozen=True, eq=False)
class Entry:
    """A number on a page, with the words that name it, those around it, and those of the whole page."""

    page: PageRef
    place: Place
    number: Number
    label: frozenset[str]
    near: frozenset[str]
    far: frozenset[str]

    @property
    def is_share(self) -> bool:
        cell = self.place.cell
        is_headed = (
            cell and not self.number.unit and PERCENT_WORD.search(f"{cell.row_header} {cell.column_header}")
        )
        return self.number.is_share or bool(is_headed)

    @property
    def is_change(self) -> bool:
        cell, clause = self.place.cell, self.place.clause
        return bool(CHANGE.search(cell.column_header) if cell else clause and claimed_change(clause))

    @property
    def amount(self) -> float:
        scale = 0 if self.number.power or self.is_share else max(powers_of(self.place), default=0)
        is_negative = self.number.minus or (self.number.bracketed and self.place.cell)
        return float(self.number.magnitude * 10**scale * (-1 if is_negative else 1))


@dataclass(eq=False)
class Figure:
    """A number in the draft, and what the search makes of it."""

    clause: Clause
    number: Number
    said: frozenset[str]
    weights: dict[str, float]  # of those words, and less of the words around them
    years: frozenset[int]  # that it may be of; none if the draft does not tell
    is_change: bool
    pages: list[PageRef] = field(default_factory=list)  # that were searched
    support: Entry | None = None
    rival: Entry | None = None  # what the source gives instead
    seen: Entry | None = None  # where its digits stand, if that is no support
    fault: Fault | None = None
    fit: float = 0

    @property
    def is_share(self) -> bool:
        return self.number.is_share or (
            self.clause.units.percent and not (self.number.unit or self.number.power)
        )

    @property
    def power(self) -> int:
        return self.number.power or (0 if self.is_share else max(self.clause.units.powers, default=0))

    @property
    def span(self) -> tuple[float, float]:
        """The amounts that round to it."""
        return next(
            (low, high)
            for low, high, power in ranges(self.clause.fact, self.clause.units)
            if power == self.power
        )

    @property
    def is_named(self) -> bool:
        """By words of its own, unlike the second in "from 3 to 5"."""
        return bool(naming(self.clause.subject)) and not BASELINE.search(self.clause.before)

    @property
    def precision(self) -> int:
        return len(self.digits.rstrip("0"))

    @property
    def is_settled(self) -> bool:
        """Many digits under the right words are no accident."""
        return bool(self.support) and self.fit >= (NAMED if self.precision > 2 else SURE)

    @property
    def digits(self) -> str:
        value, step = self.number.readings[0]
        return str(round(value / step))


class Search:
    def __init__(self, records: Records, finder: Finder) -> None:
        self._records, self.finder = records, finder
        self.entries = cache(self._entries)

    def figures(self, claim: Assertion, setting: str, years: frozenset[int]) -> list[Figure]:
        """`setting` is what the claim stands under, and `years` are those that the draft is speaking of."""
        bound = {clause.year for clause in claim.amounts}
        stated = {year for clause in claim.clauses if (year := year_of(clause.fact))}
        main = [c.year for c in claim.amounts if c.year and not BASELINE.search(c.before)]
        years = frozenset(main[:1]) or (years | stated - bound)
        figures, said = [], naming(claim.words) or naming(setting)
        for clause in claim.amounts:
            said = naming(clause.subject) or said
            weights = dict.fromkeys(naming(f"{setting} {claim.words}"), 0.3) | dict.fromkeys(said, 1.0)
            is_change = bool(CHANGE.search(clause.subject) if claim.cells else claimed_change(clause))
            is_baseline = BASELINE.search(clause.before) and not is_change
            own = frozenset(year - 1 for year in years) | years & stated if is_baseline else years
            own = frozenset([clause.year]) if clause.year else frozenset() if "years" in clause.after else own
            weights = {term: share * self.finder.weight(term) for term, share in weights.items()}
            assert clause.fact.number
            figures.append(Figure(clause, clause.fact.number, said, weights, own, is_change))
        return figures

    def likely_pages(
        self, figure: Figure, figures: Sequence[Figure], scope: Collection[PageRef]
    ) -> list[PageRef]:
        alike = [other.clause for other in figures if other.said == figure.said]
        return self.finder.pages(figure.weights, alike, scope)[:_PAGES_TRIED]

    def tie(self, figures: Sequence[Figure], scope: Collection[PageRef], recent: Sequence[PageRef]) -> None:
        """Reads further pages only while a figure is in doubt. `recent` pages are read already."""
        pages = [page for page in recent if not scope or page in scope]
        for figure in figures:
            for page in self._candidates(figure, figures, scope):
                pages += [page] * (page not in pages)
                self._weigh(figure, figures, pages)
                if figure.is_settled:
                    break
        for figure in figures:
            self._weigh(figure, figures, pages)

    def fit(self, figure: Figure, entry: Entry) -> float:
        """From 0 to 1: how much of the figure's words the place has, and how much of its name they say."""
        weights, weight = figure.weights, self.finder.weight
        held = sum(
            share * (1 if term in entry.label else 0.8 if term in entry.near else 0.3 * (term in entry.far))
            for term, share in weights.items()
        )
        recall = held / (sum(weights.values()) or 1)
        named = sum(weight(term) for term in entry.label if term in weights)
        unsaid = sum(weight(term) for term in entry.label - _OPTIONAL if term not in weights)
        precision = named / (named + unsaid * (1 if entry.place.cell else 0.4)) if named + unsaid else recall
        year = entry.place.year
        timely = 1 if year in figure.years else 0.6 if year and figure.years else 0.95
        return float((recall * (0.25 + 0.75 * precision)) ** 0.5 * timely)

    def _candidates(
        self, figure: Figure, figures: Sequence[Figure], scope: Collection[PageRef]
    ) -> Iterator[PageRef]:
        yield from self.likely_pages(figure, figures, scope)
        yield from self.finder.pages(figure.weights, (), scope)[:_PAGES_TRIED]

    def _weigh(self, figure: Figure, figures: Sequence[Figure], pages: Sequence[PageRef]) -> None:
        entries = [entry for page in pages for entry in self.entries(page)]
        readings = list(dict.fromkeys(entry.place.span.reading for entry in entries))
        matched = {
            f: {p for r in readings for p in places(f.clause.fact, r, f.clause.units)} for f in figures
        }
        others = [f for f in figures if f.number.magnitude != figure.number.magnitude]
        # Two figures of one sentence are not in one row by chance.
        anchors = {p.span for f in others for p in matched[f] if f.said == figure.said or not p.cell}
        taken = {place for other in others for place in matched[other] if place.year in (None, *other.years)}
        fits = {
            entry: self.fit(figure, entry) + 0.2 * (entry.place.span in anchors)
            for entry in entries
            if entry.place in matched[figure] or _may_replace(figure, entry)
        }
        faults = {e: objection(figure.clause, e.place, readings) for e in fits if e.place in matched[figure]}
        seen = max(faults, key=fits.__getitem__, default=None)
        best = max((e for e in faults if not faults[e]), key=fits.__getitem__, default=None)
        rivals = [e for e in fits if e not in faults and e.place not in taken]
        # Another page may have the same words for a part of the whole, and so counts for less.
        afar = {e for e in fits if best and e.page != best.page and figure.precision > 2}
        contest = max((fits[e] - _CLEARLY_BETTER * (e in afar) for e in (*rivals, *faults)), default=0)
        figure.pages, figure.fit = list(pages), fits[best] if best else 0
        is_beaten = contest >= NAMED and contest > figure.fit + _CLEARLY_BETTER
        figure.support = best if figure.fit >= _enough(figure) and not is_beaten else None
        figure.seen, figure.fault, figure.rival = seen, faults[seen] if seen else None, None
        if not figure.support:
            likely = {e: fits[e] + _likeness(figure, e) for e in rivals}
            rival = max(likely, key=lambda e: (likely[e], e.place.year or 0), default=None)
            is_direction = seen and figure.fault and seen.place.year in (None, *figure.years)
            if rival and likely[rival] >= NAMED and not (seen and is_direction and fits[seen] >= fits[rival]):
                figure.rival = rival

    def _entries(self, page: PageRef) -> list[Entry]:
        (evidence,) = self._records.evidence([Citation(page.source, (page.number,))])
        return list(_entries(page, read(Cited(evidence.content, evidence.identity))))


def _entries(page: PageRef, reading: Reading) -> Iterator[Entry]:
    far, own = naming(reading.text), naming(reading.identity.text)
    above: list[frozenset[str]] = []
    for span in reading.spans:
        words = naming(span.text)
        near = own.union(words, *above[-4 if span.cells else -1 :])
        for place in span.places:
            cell, clause, number = place.cell, place.clause, place.number
            if number and (cell or not number.is_year) and not is_day(place):
                label = naming(
                    f"{cell.row_header} {cell.column_header}" if cell else clause.subject if clause else ""
                )
                section = naming(cell.section) if cell else frozenset()
                yield Entry(page, place, number, label if cell else label or words, near | section, far)
        above += [] if span.cells else [words]


def _enough(figure: Figure) -> float:
    """The fewer its digits, the more the words must say."""
    return {0: 0.55, 1: 0.55, 2: 0.5, 3: 0.4}.get(figure.precision, 0.25)


def _may_replace(figure: Figure, entry: Entry) -> bool:
    claimed, given = figure.number, entry.number
    if not (entry.place.cell or entry.place.clause) or entry.is_change != figure.is_change:
        return False
    if figure.is_share or entry.is_share:
        return figure.is_share == entry.is_share
    return bool(entry.place.cell) or (bool(claimed.unit), claimed.measure) == (
        bool(given.unit),
        given.measure,
    )


def _likeness(figure: Figure, entry: Entry) -> float:
    """A slip leaves most of the digits as they were, or takes the value from the next column."""
    digits = figure.digits
    given = f"{entry.number.magnitude:.{len(digits) - 1}e}".partition("e")[0].replace(".", "")
    slips = sum(a != b for a, b in zip(digits, given, strict=True))
    ratio = abs(entry.amount) / (figure.number.readings[0][0] * 10**figure.power or 1)
    is_near = 0.1 < ratio < 10
    is_slip = len(digits) > 1 and (not slips or (is_near and (slips == 1 or sorted(digits) == sorted(given))))
    is_beside = bool(figure.seen and figure.seen.place.span is entry.place.span)
    return 0.07 * min(len(digits), 4) * is_slip + 0.15 * is_beside - 0.15 * (not is_near and not is_slip)

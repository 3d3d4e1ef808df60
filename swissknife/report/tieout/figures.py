"""Tying one figure to the place that its words name. Its digits alone may be on any page by chance."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from swissknife.report.check import Cited
from swissknife.report.check.clauses import BASELINE, PERCENT_WORD, Assertion, Clause, year_of
from swissknife.report.check.direction import claimed_change, wrong_direction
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
_OFFERED = 0.67  # from which a place's value is given as the right one
_CLEARLY_BETTER = 0.15
_PAGES_TRIED = 2
_GOES_ON = re.compile(r"(?:and|or) [^\d,;]*(?=[.,;]|\Z)")  # "$5 in cash and securities"
_OPTIONAL, _TOTAL = naming(QUALIFIERS), naming("total")


@dataclass(frozen=True, eq=False)
class Entry:
    """A number on a page, with the words that name it, those around it, and those of the whole page."""

    page: PageRef
    place: Place
    number: Number
    label: frozenset[str]
    section: frozenset[str]
    near: frozenset[str]
    far: frozenset[str]
    years: frozenset[int]  # of all the values in its row or sentence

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
    words: dict[str, float]  # those in full, and a share of each of the words around them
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
    def size(self) -> float:
        return float(self.number.readings[0][0] * 10**self.power)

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
        return bool(naming(self.clause.subject) - _TOTAL) and not _is_baseline(self.clause)

    @property
    def precision(self) -> int:
        return len(self.digits.rstrip("0"))

    @property
    def is_settled(self) -> bool:
        """Many digits under all the right words, in a stated scale, are no accident."""
        support = self.support
        if not support or self.said - support.label - support.near or len(powers_of(support.place)) > 1:
            return False
        return self.fit >= (NAMED if self.precision > 2 else SURE)

    @property
    def digits(self) -> str:
        value, step = self.number.readings[0]
        return str(round(value / step))

    def is_other_year(self, entry: Entry) -> bool:
        """A year that the draft only implies counts where the source has it too."""
        is_past = self.years and entry.place.clause and _is_baseline(entry.place.clause)
        is_dated = self.clause.year or self.years & entry.years or is_past
        return bool(is_dated and entry.place.year and entry.place.year not in self.years)


class Search:
    def __init__(self, records: Records, finder: Finder) -> None:
        self._records, self.finder = records, finder
        self.entries = cache(self._entries)

    def figures(self, claim: Assertion, before: str, years: frozenset[int]) -> list[Figure]:
        """`before` is any sentence that it refers back to, and `years` are those that the draft is on."""
        bound = {clause.year for clause in claim.amounts}
        stated = {year for clause in claim.clauses if (year := year_of(clause.fact))}
        main = [c.year for c in claim.amounts if c.year and not _is_baseline(c)]
        main += [] if BASELINE.search(claim.words) else stated - bound
        years = frozenset(main) or years
        around = dict.fromkeys(naming(before), 0.12) | dict.fromkeys(
            naming(f"{claim.context} {claim.words}"), 0.3
        )
        corner = naming(claim.cells[0].unit if claim.cells else "")  # as in "Revenue, $ million"
        around |= dict.fromkeys(corner, 0.6)
        figures, said = [], naming(claim.words) - _TOTAL or corner or naming(before) or naming(claim.context)
        for clause in claim.amounts:
            tail = _GOES_ON.match(clause.sentence, clause.fact.end + len(clause.after))
            own = naming(f"{clause.subject} {tail[0] if tail else ''}") - _TOTAL
            is_change = bool(CHANGE.search(clause.subject) if claim.cells else claimed_change(clause))
            is_baseline = _is_baseline(clause) and not is_change and (not own or own <= said)
            said = said if is_baseline else own or said
            dated = frozenset(year - 1 for year in years) | (stated - bound) if is_baseline else years
            dated = (
                frozenset([clause.year])
                if clause.year
                else dated - dated
                if "years" in clause.after
                else dated
            )
            assert clause.fact.number
            shares = around | dict.fromkeys(said, 1.0)
            figures.append(Figure(clause, clause.fact.number, said, shares, dated, is_change))
        return figures

    def likely_pages(
        self, figure: Figure, figures: Sequence[Figure], scope: Collection[PageRef]
    ) -> list[PageRef]:
        alike = [other.clause for other in figures if other.said == figure.said]
        return self.finder.pages(figure.words, alike, scope)[:_PAGES_TRIED]

    def tie(self, figures: Sequence[Figure], scope: Collection[PageRef], recent: Sequence[PageRef]) -> None:
        """Reads further pages only while a figure is in doubt. `recent` pages are read already."""
        pages = [page for page in recent if not scope or page in scope]
        for figure in figures:
            figure.pages = []
            for page in self._candidates(figure, figures, scope):
                pages += [page] * (page not in pages)
                self._weigh(figure, figures, pages)
                if figure.is_settled:
                    break
        for figure in figures:
            self._weigh(figure, figures, pages)

    def fit(self, figure: Figure, entry: Entry) -> float:
        """From 0 to 1: how well the figure's words, year and company name the place."""
        year = entry.place.year
        timely = 1 if year in figure.years else 0.6 if figure.is_other_year(entry) else 0.95
        named = {id: max(figure.words.get(t, 0) for t in name) for id, name in self.finder.filers.items()}
        is_anothers = named.get(entry.page.source, 1) < max(named.values(), default=0)
        return self.wording(figure.words, entry) * timely * (0.2 if is_anothers else 1)

    def wording(self, words: Mapping[str, float], entry: Entry) -> float:
        """How many of the words the place has, and how much of its name they say."""
        weight = self.finder.weight
        held = sum(
            share
            * weight(t)
            * (
                1
                if t in entry.label or t in entry.section
                else 0.75
                if t in entry.near
                else 0.3 * (t in entry.far)
            )
            for t, share in words.items()
        )
        recall = held / (sum(share * weight(term) for term, share in words.items()) or 1)
        named = sum(weight(term) * min(1, 2.5 * words.get(term, 0)) for term in entry.label)
        unsaid = sum(weight(t) * (1 - min(1, 2.5 * words.get(t, 0))) for t in entry.label - _OPTIONAL)
        unsaid += 0.2 * sum(map(weight, entry.section - words.keys()))
        precision = named / (named + unsaid * (1 if entry.place.cell else 0.3)) if named + unsaid else recall
        return float((recall * (0.25 + 0.75 * precision)) ** 0.5)

    def _candidates(
        self, figure: Figure, figures: Sequence[Figure], scope: Collection[PageRef]
    ) -> Iterator[PageRef]:
        yield from self.likely_pages(figure, figures, scope)
        yield from self.finder.pages(figure.words, (), scope)[:_PAGES_TRIED]

    def _weigh(self, figure: Figure, figures: Sequence[Figure], pages: Sequence[PageRef]) -> None:
        if figure.pages and figure.pages == pages:
            return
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
        turned = {
            e: wrong_direction(replace(figure.clause, year=figure.clause.year or e.place.year), e.place)
            for e in fits
            if e.place in matched[figure]
        }
        faults = {e: objection(figure.clause, e.place, readings) or turned[e] for e in turned}
        seen = max(faults, key=fits.__getitem__, default=None)
        best = max(
            (e for e in faults if not faults[e] and not figure.is_other_year(e)),
            key=fits.__getitem__,
            default=None,
        )
        rivals = [e for e in fits if e not in faults and e.place not in taken]
        figure.pages, figure.fit = list(pages), fits[best] if best else 0
        # The same figure under the same words, but for another year or moving the other way.
        opposed = [
            entry
            for entry in faults
            if self.wording(figure.words, entry) >= max(NAMED, figure.fit - 2 * _CLEARLY_BETTER)
            and (
                turned[entry]
                or (figure.is_other_year(entry) and not (best and best.place.year in figure.years))
            )
        ]
        is_beaten = bool(best) and any(
            fits[e] >= NAMED and fits[e] > figure.fit + _margin(figure, best, e)
            for e in (*rivals, *filter(faults.get, faults))
            if best
        )
        figure.support = best if figure.fit >= _enough(figure) and not (is_beaten or opposed) else None
        figure.seen = seen = max(opposed, key=fits.__getitem__, default=seen)
        figure.fault, figure.rival = faults[seen] if seen else None, None
        if not figure.support:
            likely = {e: fits[e] + _likeness(figure, e) for e in rivals if not figure.is_other_year(e)}
            rival = max(likely, key=lambda e: (likely[e], e.place.year or 0), default=None)
            is_placed = seen and not figure.is_other_year(seen) and fits[seen] >= fits.get(rival or seen, 0)
            is_turned = seen in opposed and seen and not figure.is_other_year(seen)
            figure.rival = (
                rival if rival and likely[rival] >= _OFFERED and not (is_placed or is_turned) else None
            )

    def _entries(self, page: PageRef) -> list[Entry]:
        (evidence,) = self._records.evidence([Citation(page.source, (page.number,))])
        headings = {block.text for block in evidence.content.blocks if block.kind == "heading"}
        headings |= {f"{table.title} {table.unit}".strip() for table in evidence.content.tables}
        author = self._records.library.source(page.source).author
        return list(_entries(page, read(Cited(evidence.content, evidence.identity)), author, headings))


def _entries(page: PageRef, reading: Reading, author: str, headings: set[str]) -> Iterator[Entry]:
    far = naming(f"{reading.text} {reading.identity.text}")
    sections = {cell.section for span in reading.spans for cell in span.cells}
    above: list[frozenset[str]] = []
    heading = ""
    for span in reading.spans:
        words = naming(span.text)
        titles = (title.partition("(")[0] for title in headings if words and title.startswith(span.text))
        heading = min(titles, default="") or heading
        near = naming(author).union(words, *above[-4 if span.cells else -1 :])
        years = frozenset(filter(None, (place.year for place in span.places)))
        for place in span.places:
            cell, clause, number = place.cell, place.clause, place.number
            if not number or (number.is_year and not cell) or is_day(place):
                continue
            if cell:
                label, section = (
                    naming(f"{cell.row_header} {cell.column_header}"),
                    naming(f"{heading} {cell.section}"),
                )
                yield Entry(page, place, number, label, section, near | section, far, years)
            elif clause:
                yield Entry(
                    page, place, number, naming(clause.subject) or words, frozenset(), near, far, years
                )
            else:
                yield Entry(page, place, number, words, frozenset(), near, far, years)
        if not span.cells and span.text.partition(" | ")[0] not in sections:
            above.append(words)


def _is_baseline(clause: Clause) -> bool:
    """As in "up from 5", but not in "cash from operations was 5"."""
    parts = BASELINE.split(clause.before)
    return len(parts) > 1 and not naming(parts[-1])


def _margin(figure: Figure, support: Entry, other: Entry) -> float:
    """By how much another place must fit better. Elsewhere the same words may name a part of the whole."""
    ours, theirs = (figure.said & (entry.label | entry.section) for entry in (support, other))
    if other.number.readings == support.number.readings:  # in a scale that the support does not state
        return 0
    if ours < theirs and other.label == support.label:  # the same row, of the segment that is named
        return 0
    if other.page == support.page and bool(other.place.cell) == bool(support.place.cell):
        return 0 if ours < theirs else _CLEARLY_BETTER / 2
    return _CLEARLY_BETTER * (2 if figure.precision > 2 else 1.3)


def _enough(figure: Figure) -> float:
    """The fewer its digits, the more the words must say."""
    return {0: 0.55, 1: 0.55, 2: 0.5, 3: 0.4}.get(figure.precision, 0.25)


def _may_replace(figure: Figure, entry: Entry) -> bool:
    claimed, given = figure.number, entry.number
    if not (entry.place.cell or (entry.place.clause and entry.label)) or entry.is_change != figure.is_change:
        return False
    if not (figure.size / 100 <= abs(entry.amount) <= figure.size * 100 or not _slips(figure, entry)):
        return False
    if figure.is_share or entry.is_share:
        return figure.is_share == entry.is_share
    return bool(entry.place.cell) or (bool(claimed.unit), claimed.measure) == (
        bool(given.unit),
        given.measure,
    )


def _slips(figure: Figure, entry: Entry) -> int:
    """How many digits differ, whatever the scale. Digits that changed places count as one."""
    digits = figure.digits
    given = f"{entry.number.magnitude:.{len(digits) - 1}e}".partition("e")[0].replace(".", "")
    differing = sum(a != b for a, b in zip(digits, given, strict=True))
    return min(differing, 1) if sorted(digits) == sorted(given) else differing


def _likeness(figure: Figure, entry: Entry) -> float:
    """A slip leaves most of the digits as they were, or takes the value from the next column or row."""
    digits, slips = figure.digits, _slips(figure, entry)
    is_near = figure.size / 10 < abs(entry.amount) < figure.size * 10
    is_slip = len(digits) > 1 and (not slips or (is_near and slips == 1))
    is_beside = bool(figure.seen and figure.seen.place.span is entry.place.span)
    closeness = 0.1 * is_beside + 0.05 * bool(figure.seen and figure.seen.page == entry.page)
    return 0.07 * min(len(digits), 4) * is_slip + closeness - 0.15 * (not is_near and not is_slip)

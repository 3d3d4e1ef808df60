"""Recomputing a growth rate, a share or a total from figures in the draft or on the page."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from swissknife.report.check import numbers_in
from swissknife.report.check.calculated import Calculated, stated_by
from swissknife.report.check.direction import claimed_change
from swissknife.report.check.rules import as_given
from swissknife.report.ledger.entries import format_number
from swissknife.report.tieout.figures import NAMED, SURE, Entry, Figure, Search
from swissknife.report.tieout.finder import naming

_SHARE = re.compile(r"\bof\b|share|margin|ratio|\brate\b|account|mix|%", re.IGNORECASE)
_TOTAL = re.compile(r"total|combined|together|\bsum\b|\bboth\b|in all\b|altogether|between them", re.I)
_NET = re.compile(
    r"\b(?:free|net|less|minus|after|leav\w+|left|gap|difference|excess|more|exclud\w+)\b", re.I
)
_YEARLY = re.compile(r"cagr|compound|annuali[sz]ed|a year\b(?! ago| earlier| before)|per year", re.IGNORECASE)
_MOST_TERMS = 8


class Term(NamedTuple):
    value: float
    text: str
    year: int | None
    is_share: bool
    entry: Entry | None  # None if only the draft has it

    @classmethod
    def given(cls, entry: Entry) -> "Term":
        return cls(entry.amount, as_given(entry.place), entry.place.year, entry.is_share, entry)

    @classmethod
    def written(cls, figure: Figure) -> "Term":
        value = float(figure.clause.fact.value) * 10 ** (figure.power - figure.number.power)
        return cls(
            value, figure.clause.fact.text, max(figure.years, default=None), figure.is_share, figure.support
        )


class Working(NamedTuple):
    value: float
    formula: str
    terms: Sequence[Term]
    is_meant: bool = False  # the draft can mean nothing else, so another result is an error

    def result(self, figure: Figure) -> str:
        """In the figure's own unit, and to one more place."""
        value = abs(self.value) if figure.is_change else self.value
        digits = format_number(value / 10**figure.power, len(figure.digits) + 1)
        return re.sub(r"[-−]?\d[\d.,]*(?<=\d)", digits, figure.clause.fact.text, count=1)

    def states(self, figure: Figure) -> bool:
        is_scaled = all(f.number and f.number.power > 0 for t in self.terms for f in numbers_in(t.text))
        result = Calculated(self.value, figure.is_share, powers=frozenset([0] if is_scaled else []))
        return bool(stated_by(figure.clause, [result]))

    def is_reversed(self, figure: Figure) -> bool:
        claimed = claimed_change(figure.clause) or -1 * (figure.number.minus or figure.number.bracketed)
        claimed = claimed or int(not figure.clause.sentence)
        is_loss = all(term.value < 0 for term in self.terms)  # which may be said to rise or to fall
        return figure.is_change and claimed * self.value < 0 and not is_loss


def recompute(figure: Figure, groups: Sequence[Sequence[Figure]], search: Search) -> Working | None:
    """`groups` are the figures that it may follow from: its sentence's or its row's, and then others."""
    groups = [[other for other in group if other is not figure and not other.is_change] for group in groups]
    cells = [e for page in figure.pages for e in search.entries(page) if e.place.cell and not e.is_change]
    if figure.is_change:
        workings = list(_changes(figure, groups, cells, search))
    elif figure.is_share:
        workings = (
            list(_shares(figure, groups, cells, search))
            if _SHARE.search(figure.clause.subject + figure.clause.after)
            else []
        )
    else:
        is_printed = figure.rival and figure.is_named and figure.said <= figure.rival.label
        workings = (
            [] if is_printed else [w for g in groups for pool in _pools(g) for w in _totals(figure, pool)]
        )
    right = (working for working in workings if working.states(figure))
    return next(right, None) or next((working for working in workings if working.is_meant), None)


def _pools(group: Sequence[Figure]) -> list[list[Term]]:
    """As the sources give them, and as the draft does."""
    given = [Term.given(entry) for figure in group if (entry := figure.support or figure.rival)]
    return [given] * (len(given) == len(group)) + [list(map(Term.written, group))]


def _changes(
    figure: Figure, groups: Sequence[Sequence[Figure]], cells: Sequence[Entry], search: Search
) -> Iterator[Working]:
    """Along the row of the figure that it goes with, or else along the row that its words name."""
    levels = [f for f in groups[0] if not figure.clause.sentence or f.said & figure.said]
    levels = levels or ([] if naming(figure.clause.subject) else list(groups[1][-2:]))
    rows = [entry for f in levels if (entry := f.support or f.rival) and entry.place.year]
    named = max(cells, key=lambda entry: search.fit(figure, entry), default=None)
    if not rows and named and search.fit(figure, named) >= NAMED and _is_named(figure.said, named):
        rows = [named]
    for entry in rows[:2]:
        yield from _over_time(figure, entry, search)
    for pool in _pools(levels[:_MOST_TERMS]):
        for new, old in permutations(pool, 2):
            if new.is_share == old.is_share and (new.year or 0) >= (old.year or 0):
                is_meant = len(pool) == 2 and new.year != old.year
                yield from (w._replace(is_meant=is_meant) for w in _change(figure, new, old))


def _is_named(said: frozenset[str], entry: Entry) -> bool:
    """A row called "Revenue" is not that of "Defense revenue", unless it stands under that word."""
    return len(said - entry.label - entry.near) <= len(said) // 3


def _over_time(figure: Figure, entry: Entry, search: Search) -> Iterator[Working]:
    row = [e for e in search.entries(entry.page) if e.place.span is entry.place.span and not e.is_change]
    dated = {
        e.place.year: Term.given(e) for e in reversed(row) if e.place.year and e.is_share == entry.is_share
    }
    said = sorted(year for year in dated if str(year) in (figure.clause.sentence or figure.clause.subject))
    new = max(figure.years & dated.keys() or dated.keys(), default=0)
    pairs = [(new, year) for year in (*said, new - 1) if year < new]
    if (
        said
        and said[0] == new
        and re.search(rf"(?:since|from|on|over|between) (?:FY ?)?{new}", figure.clause.sentence)
    ):
        pairs.insert(0, (max(dated), new))
    for later, earlier in pairs:
        if later != earlier and {later, earlier} <= dated.keys():
            yield from (w._replace(is_meant=True) for w in _change(figure, dated[later], dated[earlier]))


def _change(figure: Figure, new: Term, old: Term) -> Iterator[Working]:
    sign = -1 if new.value < 0 and old.value < 0 else 1
    if figure.is_share == new.is_share:
        yield Working(sign * (new.value - old.value), f"{new.text} − {old.text}", (new, old))
    if figure.is_share and figure.number.unit != "points" and new.value * old.value > 0:
        years = (new.year or 0) - (old.year or 0) if _YEARLY.search(figure.clause.subject) else 1
        ratio = f"({new.text} / {old.text})^(1/{years})" if years > 1 else f"{new.text} / {old.text}"
        yield Working(((new.value / old.value) ** (1 / max(years, 1)) - 1) * 100, f"{ratio} − 1", (new, old))


def _shares(
    figure: Figure, groups: Sequence[Sequence[Figure]], cells: Sequence[Entry], search: Search
) -> Iterator[Working]:
    """Of two figures that the draft gives, or of the rows that its words name."""

    def row(words: frozenset[str]) -> list[Term]:
        pages = search.finder.pages(dict.fromkeys(words, 1), (), ())[:2]
        timely = (
            e
            for e in (*cells, *(e for page in pages for e in search.entries(page) if e.place.cell))
            if not e.is_share and not figure.is_other_year(e) and words - {"total"} <= e.label | e.near
        )
        fits = {e: (search.wording(dict.fromkeys(words, 1), e), e.place.year or 0) for e in timely}
        return [
            Term.given(e) for e in sorted(fits, key=fits.__getitem__, reverse=True)[:3] if fits[e][0] >= SURE
        ]

    clause, is_margin = figure.clause, "margin" in figure.said
    measure = naming("income" if is_margin else clause.after) - naming("total")
    parts = row((figure.said - {"margin"} if is_margin else naming(clause.before)) | measure)
    wholes = row(naming("total revenue" if is_margin else clause.after))
    for at, group in enumerate(groups):
        for pool in _pools([f for f in group if not f.is_share][-_MOST_TERMS:]):
            pairs = [(pair, not at and len(pool) == 2) for pair in permutations(pool, 2)]
            pairs += [(pair, not at and len(pool) == 1) for pair in product(pool, wholes)]
            yield from (w for pair, is_meant in pairs for w in _share(*pair, is_meant))
    yield from (working for pair in product(parts, wholes) for working in _share(*pair, True))


def _share(part: Term, whole: Term, is_meant: bool) -> Iterator[Working]:
    if whole.value >= abs(part.value) > 0 and len({part.year, whole.year} - {None}) < 2:
        yield Working(part.value / whole.value * 100, f"{part.text} / {whole.text}", (part, whole), is_meant)


def _totals(figure: Figure, pool: Sequence[Term]) -> Iterator[Working]:
    terms = [t for t in pool if not t.is_share and (not figure.years or t.year in (None, *figure.years))]
    if len(terms) > 1 and _TOTAL.search(figure.clause.subject):
        formula = " + ".join(term.text for term in terms)
        yield Working(
            sum(term.value for term in terms),
            formula,
            terms,
            not (figure.is_named and (figure.rival or figure.seen)),
        )
    for a, b in permutations(terms[-_MOST_TERMS:], 2):
        if min(abs(a.value), abs(b.value)) <= figure.span[1] - figure.span[0]:
            continue  # it would not show in the result
        if _TOTAL.search(figure.clause.subject):
            yield Working(abs(a.value) + abs(b.value), f"{a.text} + {b.text}", (a, b))
        if _NET.search(figure.clause.subject) and a.value > 0:
            yield Working(a.value - abs(b.value), f"{a.text} − {b.text.strip('()')}", (a, b))

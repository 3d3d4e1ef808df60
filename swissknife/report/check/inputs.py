"""A calculation's inputs, checked as claims."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from swissknife.report.check.clauses import Clause, Units
from swissknife.report.check.facts import Fact
from swissknife.report.check.matching import places_of_value, powers_of
from swissknife.report.check.placement import wrong_clause, wrong_column, wrong_row, wrong_year
from swissknife.report.check.spans import Place, read
from swissknife.report.check.verdict import Fault
from swissknife.text.cutting import focus
from swissknife.text.dates import year_in
from swissknife.text.page import Page


class Given(NamedTuple):
    name: str
    value: float
    page: Page


def quote_for(given: Given, label: str) -> str:
    """The sentence or row that holds an input."""
    reading = read(given.page)
    ranked = reading.relevance(f"{given.name} {label}")
    best = max(_placed(given, given.name)[0], key=lambda place: ranked[place.span], default=None)
    return focus(best.span.text, best.written, 400).strip("…") if best else ""


def check_inputs(inputs: Sequence[Given], label: str) -> tuple[str, frozenset[int]]:
    """What is wrong with an input, or "", and the years of which the result cannot be."""
    rows: defaultdict[object, set[int | None]] = defaultdict(set)
    on_page: set[int | None] = set()
    for given in inputs:
        places, fault = _placed(given, given.name)
        if fault:
            return f"the input {given.name} is misplaced: {fault.reason}", frozenset()
        if places:
            # An input that names its year is meant to be of that year, but still counts for its row.
            row = places[0].cell.row_header if places[0].cell else "prose"
            rows[row].update(place.year for place in places)
            on_page.update(other.year for place in places for other in place.span.places)
    by_label = [_placed(given, label, dated=False)[1] for given in inputs if not _names_row(given)]
    if len(by_label) == len(inputs) and all(by_label) and len(rows) == 1 and by_label[0]:
        return f"the inputs do not fit the label: {by_label[0].reason}", frozenset()
    # A growth or an average takes two years from one row, but every row must have the result's own.
    judge = any if not all(year_in(_words(given.name)) for given in inputs) else all
    wrong = frozenset(
        year for year in on_page if year and judge(years.isdisjoint({year, None}) for years in rows.values())
    )
    if year_in(label) in wrong:
        return f"the label says {year_in(label)}, but an input is from another year.", wrong
    return "", wrong


def scale_of(inputs: Sequence[Given]) -> frozenset[int]:
    """The powers of ten that the values leave out, if the pages state them for every input."""
    powers: set[int] = set()
    for given in inputs:
        for place in _placed(given, given.name)[0]:
            if not (place.number and given.value and powers_of(place)) or place.number.is_share:
                return frozenset()
            included = round(math.log10(abs(given.value) / place.number.readings[0][0]))
            powers |= {power - included for power in powers_of(place)}
    return frozenset(powers)


def _words(name: str) -> str:
    return name.replace("_", " ").upper()


def _names_row(given: Given) -> bool:
    return bool(read(given.page).relevance(_words(given.name)))


def _placed(given: Given, words: str, *, dated: bool = True) -> tuple[list[Place], Fault | None]:
    """The places of the value that fit the words, or else all its places and what is wrong with the first."""
    faults = {}
    for place in places_of_value(given.value, read(given.page)):
        year = year_in(_words(words)) if dated else None
        clause = Clause(Fact(place.written, "number", given.value), Units(), _words(words), year)
        tests = (wrong_row, wrong_column, wrong_year, wrong_clause)
        faults[place] = next(filter(None, (test(clause, place) for test in tests)), None)
    fitting = [place for place, fault in faults.items() if not fault]
    return (fitting, None) if fitting else (list(faults), next(iter(faults.values()), None))

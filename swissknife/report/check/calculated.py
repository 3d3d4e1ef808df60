"""Comparing a claim with values that were worked out, and so are on no page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from swissknife.report.check.clauses import Clause
from swissknife.report.check.direction import claimed_change, moves
from swissknife.report.check.matching import ranges
from swissknife.text.dates import year_in

_CHANGE = re.compile(r"\bchange", re.IGNORECASE)


class Calculated(NamedTuple):
    value: float
    is_percentage: bool = False
    label: str = ""
    wrong_years: frozenset[int] = frozenset()  # for which its inputs' rows have other values
    fault: str = ""  # what is wrong with one of its inputs
    powers: frozenset[int] = frozenset()  # of a sum or a difference, which has its inputs' scale


def stated_by(clause: Clause, results: Sequence[Calculated]) -> list[Calculated]:
    """The results that the clause's number may be."""
    number = clause.fact.number
    return [
        result
        for result in results
        for low, high, _ in (ranges(clause.fact, clause.units) if number else ())
        if any(low <= abs(result.value) * 10.0**power <= high for power in _powers(clause, result))
    ]


def _powers(clause: Clause, result: Calculated) -> set[int]:
    """A formula has no unit, so unless it is a percentage or a sum, any usual scale will do."""
    number, units = clause.fact.number, clause.units
    assert number
    if result.is_percentage:
        return {0, number.power} if number.is_share or not (number.unit or number.power > 0) else set()
    if result.powers:
        return set() if number.is_share else {*result.powers, *([] if number.power else [0])}
    if number.is_share or (units.percent and not number.unit and not number.power):
        return {0, 2, number.power}
    return {0, *(power for power in (3, 4, 6, 8, 9) if power <= max([number.power, *units.powers]))}


def reversed_result(clause: Clause, results: Sequence[Calculated]) -> str:
    """A positive result may be a rise or the size of a fall. Only its label tells which."""
    claimed = claimed_change(clause)
    if claimed and all(_direction(result) == -claimed for result in results):
        return f"The calculation gives {clause.fact.text} as a {'fall' if claimed > 0 else 'rise'}."
    return ""


def other_year(clause: Clause, results: Sequence[Calculated], cited: Sequence[Calculated]) -> str:
    """A result given to the wrong year, by its inputs' columns or by the label of another result."""
    if all(clause.year in result.wrong_years for result in results):
        return (
            f"{clause.fact.text} was calculated from another year's figures, not from those of {clause.year}."
        )
    years = {year_in(result.label) for result in results}
    if clause.year and not years & {None, clause.year} and clause.year in (year_in(r.label) for r in cited):
        return f"{clause.fact.text} was calculated for {years.pop()}, not {clause.year}."
    return ""


def _direction(result: Calculated) -> int:
    named = moves(result.label) or [1] * bool(_CHANGE.search(result.label))
    if result.value < 0:  # "Decline: -4" is a fall, though strictly it says the opposite
        return -1 if named == [1] else 0
    return named[0] if len(named) == 1 and result.value else 0

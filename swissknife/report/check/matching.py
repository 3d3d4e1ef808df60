"""Where on a page a fact occurs."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from swissknife.report.check.clauses import PERCENT_WORD, Units
from swissknife.report.check.facts import Fact
from swissknife.report.check.spans import Place, Reading, Span, read
from swissknife.text.finance import PER_SHARE
from swissknife.text.folding import needle
from swissknife.text.numbers import Number
from swissknife.text.page import Page
from swissknife.text.scales import stated_scales

_POWERS = (-2, 0, 2, 3, 4, 5, 6, 7, 8, 9, 12)
_OMISSION = re.compile(r"\.\s?\.\s?\.|…|\[[^\[\]]{0,80}\]")
_LONGEST_OMISSION = 1000
_NO_WORD_NEXT = re.compile(r" ?(?:\n|\||\Z)| \d")
_THINGS = re.compile(r" (?!pounds)(?:[a-z]{3,}(?<![su])s|people)\b")  # which are no money
_MOST_PLACES = 100


def places(fact: Fact, reading: Reading, units: Units) -> list[Place]:
    find = _of_date(fact, reading) if fact.date else _of_quotation(str(fact.value), reading)
    return list(islice(_of_number(fact, fact.number, reading, units) if fact.number else find, _MOST_PLACES))


def holds(evidence: str | Page, fact: Fact | float) -> bool:
    """Whether the fact is anywhere in the evidence. A plain value may be as printed or with its scale."""
    reading = read(evidence)
    return bool(places(fact, reading, Units()) if isinstance(fact, Fact) else places_of_value(fact, reading))


def places_of_value(value: float, reading: Reading) -> list[Place]:
    """A value with no unit may be the printed digits, the amount that they stand for, or a share of 1."""
    return [
        place
        for place in reading.places
        if place.number
        for digits, _ in place.number.readings
        for power in _POWERS
        if math.isclose(digits * 10.0**power, abs(value), rel_tol=1e-12)
        and (power == 0 or power in powers_of(place) or (power == -2 and place.number.is_share))
    ]


def ranges(fact: Fact, units: Units) -> Iterator[tuple[float, float, int]]:
    """The magnitudes that round to what the claim wrote, each with the power of ten that it assumes."""
    number = fact.number
    assert number
    for value, step in number.readings:
        if fact.kind not in ("number", "fraction"):
            yield value, value, 0
            continue
        digits = f"{value:.0f}"
        zeros = len(digits) - len(digits.rstrip("0")) if step == 1 and value else 0
        # Final zeros are rounding in "about 300" and "33,000", but "300" alone means 300.
        if zeros and (fact.hedge or (value >= 1000 and len(digits) - zeros > 1)):
            step = max(step, min(10.0**zeros, value / 5))
        # "Up to 8.4" may be 8.43, but 1.04 is not "below 1.0".
        slack = 0 if step < 1 and value % 1 == 0 else 0.5
        below, above = {"over": (0, 1), "under": (1, slack)}.get(fact.hedge, (0.5, 0.5))
        low, high = value * (1 - 1e-12) - below * step, value * (1 + 1e-12) + above * step
        for power in {number.power, *(() if number.power or number.is_share else units.powers)}:
            yield low * 10.0**power, high * 10.0**power, power


def powers_of(place: Place) -> frozenset[int]:
    """The powers of ten that the page gives to these digits."""
    number, cell, reading = place.number, place.cell, place.span.reading
    assert number
    if number.power or number.is_share or number.spelled or (number.is_year and not cell):
        return frozenset([number.power])
    if cell and PER_SHARE.search(f"{cell.section} {cell.row_header}") and number.readings[0][1] < 0.1:
        return frozenset()
    own = stated_scales(f"{cell.row_header} | {cell.column_header}", reading.language) if cell else None
    if stated := own or reading.scales.get(place.span):
        return stated if number.unit or cell or not number.bare or len(place.text) < 80 else frozenset()
    # Notes to accounts state their unit once, pages before the amounts.
    unstated = (number.unit or cell) and reading.is_accounts and not re.search(r"\d [mb]illion", reading.text)
    return frozenset([3, 6] if unstated else [])


def _of_number(fact: Fact, number: Number, reading: Reading, units: Units) -> Iterator[Place]:
    wanted = [
        (low / 10.0**power, high / 10.0**power, power, units.binding and not claimed)
        for low, high, claimed in ranges(fact, units)
        for power in (_POWERS if fact.kind == "number" else (0,))
    ]
    for place in [*reading.places, *(reading.identity.places if fact.kind in ("year", "name") else ())]:
        other = place.number
        assert other
        if any(
            low <= value <= high
            and _same_unit(number, other, place, units, power)
            and _same_scale(number, other, place, power, binding)
            for value, _ in other.readings
            for low, high, power, binding in wanted
        ) and not (fact.kind in ("number", "count") and is_day(place)):
            yield place


def is_day(place: Place) -> bool:
    number = place.number
    if not number or place.within or not number.bare or number.magnitude > 31:
        return False
    return any(date.year and date.start <= number.start < date.end for date in place.span.dates)


def _same_unit(number: Number, other: Number, place: Place, units: Units, power: int) -> bool:
    if (number.unit or number.measure) and (other.unit or other.measure) and number.measure != other.measure:
        return False
    if number.unit and not number.is_share and not other.unit and _THINGS.match(place.text, other.end):
        return False
    ends_line = _NO_WORD_NEXT.match(place.text, other.end)
    if other.is_year and not number.bare and not place.cell:
        # "1500 people" may be rewritten "1,500", but a year is no amount.
        return not number.unit and other.magnitude == number.magnitude and not ends_line
    if number.is_share and not other.unit:
        is_label = ends_line or re.search(r"(?m)^[\d. ]+ \Z", place.text[: other.start])
        # A table marks only its first row, a chart its axis, and prose the last of "45, 64 and 79 percent".
        return bool(
            (power == 2 and not other.bare and not other.spelled)
            or place.cell
            or (is_label and PERCENT_WORD.search(place.span.reading.text))
            or PERCENT_WORD.search(place.text, other.end, other.end + 25)
        )
    if other.is_share and not number.unit:
        return units.percent or not (number.bare or other.fraction)
    if number.is_share and other.is_share:  # tables write a change in points with a percent sign
        return number.unit == other.unit or bool(place.cell)
    return number.is_share == other.is_share and (not number.unit or other.unit in ("", number.unit))


def _same_scale(number: Number, other: Number, place: Place, power: int, needs_scale: bool) -> bool:
    if other.power or other.is_share or other.spelled:
        return power == other.power
    if number.is_share:
        return power == 0 or (power == 2 and other.magnitude <= 1)
    if power == 0:
        is_scaled = needs_scale and (other.unit or place.cell) and place.span.reading.scales.get(place.span)
        return not (is_scaled and any(powers_of(place)))
    return power in powers_of(place)


def _of_date(fact: Fact, reading: Reading) -> Iterator[Place]:
    date, spans = fact.date, [*reading.spans, reading.identity]
    assert date
    same_day = [
        (span, other)
        for span in spans
        for other in span.dates
        if any(
            (month, day) in date.readings or (month, None) in date.readings for month, day in other.readings
        )
    ]
    exact = [span for span, other in same_day if date.year in (None, other.year)]
    # "May 7" takes a year from elsewhere, unless the page gives that day another. A header has several.
    taken = date.readings[0][1] and any(other.year for _, other in same_day)
    if not exact and any(str(date.year) in span.folded for span in spans):
        exact = [span for span, other in same_day if not other.year and (not taken or "|" in span.text)]
    yield from map(Place, exact)


def _of_quotation(quotation: str, reading: Reading) -> Iterator[Place]:
    parts = list(filter(None, map(needle, _OMISSION.split(quotation))))
    spans: list[Span] = [*reading.spans, reading.identity]
    letters = "".join(span.skeleton for span in spans)
    for first in islice(re.finditer(re.escape(parts[0]), letters), _MOST_PLACES) if parts else ():
        end = first.end()
        for part in parts[1:]:
            found = letters.find(part, end, end + _LONGEST_OMISSION + len(part))
            if found < 0:
                break
            end = found + len(part)
        else:
            yield Place(spans[bisect_right(list(accumulate(len(s.skeleton) for s in spans)), first.start())])
            return

"""Where on a page a fact occurs."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from swissknife.report.check.claim import Fact
from swissknife.report.check.numbers import Number
from swissknife.report.check.page import Page, Span, parse
from swissknife.report.check.scales import stated_scales
from swissknife.report.check.text import needle, skeleton
from swissknife.report.check.vocabulary import PERCENT

_POWERS = (-2, 0, 2, 3, 4, 5, 6, 7, 8, 9, 12)
_OMISSION = re.compile(r"\.\s?\.\s?\.|…|\[[^\[\]]{0,80}\]")
_LONGEST_OMISSION = 1000
_PERCENT = re.compile(f"{PERCENT}|percentage|points?", re.IGNORECASE)
_PER_SHARE = re.compile(r"per (?:\w+ ){0,2}share(?! data| amount|\))|\bEPS\b", re.IGNORECASE)
_NO_WORD_NEXT = re.compile(r" ?(?:\n|<br>|\|)| \d")
_MOST_PLACES = 200


@dataclass(frozen=True)
class Place:
    span: Span
    position: int
    number: Number | None = None

    @property
    def column(self) -> str | None:
        """The heading above a table's cell, "" when it is unknown, and None outside a cell."""
        return self.span.row.columns.get(self.number) if self.span.row and self.number else None


@dataclass(frozen=True)
class Units:
    """What a claim's table header, heading or caption says about its bare numbers."""

    powers: frozenset[int] = frozenset()
    percent: bool = False
    binding: bool = False  # said of this very cell, so the digits alone will not do

    @staticmethod
    def stated_in(*headings: str, binding: bool = False) -> "Units":
        """From the first heading that states a scale."""
        scales = next(filter(None, map(stated_scales, headings)), [])
        percent = any(_PERCENT.search(heading) for heading in headings)
        return Units(frozenset(power for _, power in scales), percent, binding and bool(scales))


def places(fact: Fact, page: Page, units: Units) -> list[Place]:
    found = (
        _of_number(fact, fact.number, page, units)
        if fact.number
        else _of_date(fact, page)
        if fact.date
        else _of_quotation(str(fact.value), page)
    )
    return [place for place, _ in zip(found, range(_MOST_PLACES), strict=False)]


def ranges(fact: Fact, number: Number, units: Units) -> Iterator[tuple[float, float, int]]:
    """The magnitudes that round to what the claim wrote, each with the power of ten that it assumes."""
    for value, step in number.readings:
        if fact.kind != "number":
            yield value, value, 0
            continue
        digits = f"{value:.0f}"
        zeros = len(digits) - len(digits.rstrip("0")) if step == 1 and value else 0
        # Final zeros are rounding in "about 300" and "33,000", but "300" alone means 300.
        if zeros and (fact.hedge or (value >= 1000 and len(digits) - zeros > 1)):
            step = max(step, min(10.0**zeros, value / 5))
        below, above = {"over": (0.5 if zeros == 0 else 0, 1), "under": (1, 0.5)}.get(fact.hedge, (0.5, 0.5))
        slack = value * 1e-12
        inherited = () if number.power or number.is_share else units.powers
        for power in {number.power, *inherited}:
            yield (
                (value - below * step - slack) * 10.0**power,
                (value + above * step + slack) * 10.0**power,
                power,
            )


def _of_number(fact: Fact, number: Number, page: Page, units: Units) -> Iterator[Place]:
    seen = set()
    for low, high, claimed_power in ranges(fact, number, units):
        for power in _POWERS if fact.kind == "number" else (0,):
            for other in page.written_between(low / 10.0**power, high / 10.0**power):
                place = Place(page.span_at(other.end - 1), other.start, other)
                if other in seen or not _same_unit(number, other, place, units, power):
                    continue
                if fact.kind in ("number", "count") and _is_day(other, page):
                    continue
                if _same_scale(number, other, place, power, units.binding and not claimed_power):
                    seen.add(other)
                    yield place


def _is_day(number: Number, page: Page) -> bool:
    is_small = number.bare and number.magnitude <= 31
    return is_small and any(date.year and date.start <= number.start < date.end for date in page.dates)


def _same_unit(number: Number, other: Number, place: Place, units: Units, power: int) -> bool:
    if other.is_year and not number.bare:
        # "1500 people" may be rewritten "1,500", but a year is no amount.
        return (
            not number.unit
            and other.magnitude == number.magnitude
            and not _NO_WORD_NEXT.match(place.span.page.folded, other.end)
        )
    if number.is_share and not other.unit:
        # A table marks only its first row, and prose only the last of "45, 64 and 79 percent".
        fraction = power == 2 and other.magnitude <= 1 and not other.bare and not other.spelled
        text = place.span.page.folded
        is_chart_label = _NO_WORD_NEXT.match(text, other.end) and _PERCENT.search(
            text, max(other.start - 500, 0), other.end + 500
        )
        return bool(
            fraction
            or place.column is not None
            or is_chart_label
            or _PERCENT.search(text, other.end, other.end + 25)
        )
    if other.is_share and not number.unit:
        return units.percent or not number.bare
    if number.is_share and other.is_share:  # tables write a change in points with a percent sign
        return number.unit == other.unit or place.column is not None
    return number.is_share == other.is_share and (
        number.is_share or not number.unit or other.unit in ("", number.unit)
    )


def _same_scale(number: Number, other: Number, place: Place, power: int, needs_scale: bool) -> bool:
    if other.power or other.is_share or other.spelled:
        return power == other.power
    if number.is_share:
        return power in (0, 2) and (power == 0 or other.magnitude <= 1)
    row, scales = place.span.row, place.span.page.scales
    if other.is_year or (
        row
        and _PER_SHARE.search(f"{row.section} {row.label}")
        and not other.bare
        and other.readings[0][1] < 0.1
    ):
        return power == 0
    is_amount = bool(other.unit) or place.column is not None
    own = {power for _, power in stated_scales(f"{row.label} | {place.column or ''}")} if row else set()
    stated = own or scales.at(other.start)
    if power == 0:
        return not (needs_scale and stated and is_amount)
    return (power in stated and (is_amount or not other.bare or len(place.span.text) < 80)) or (
        scales.unstated and is_amount and power in (3, 6)
    )


def _of_date(fact: Fact, page: Page) -> Iterator[Place]:
    date = fact.date
    assert date
    year_is_there = date.year is None or bool(page.written_between(date.year, date.year))
    same_day = [
        other
        for other in page.dates
        for month, day in other.readings
        if (month, day) in date.readings or (month, None) in date.readings
    ]
    exact = [other for other in same_day if date.year in (None, other.year)]
    # "May 7" takes a year from elsewhere on the page, unless the page gives that day another.
    contradicted = date.readings[0][1] and any(other.year for other in same_day)
    is_heading = any(
        other.year is None and page.folded[other.end : other.end + 3].strip(", ")[:1] in ("\n", "|")
        for other in same_day
    )
    if not exact and year_is_there and (is_heading or not contradicted):
        exact = [other for other in same_day if other.year is None]
    return (Place(page.span_at(other.start), other.start) for other in exact)


def _of_quotation(quotation: str, page: Page) -> Iterator[Place]:
    parts = [needle(part) for part in map(skeleton, _OMISSION.split(quotation)) if part]
    start = page.skeleton.find(parts[0]) if parts else -1
    for _ in range(_MOST_PLACES):
        if start < 0:
            return
        end = start + len(parts[0])
        for part in parts[1:]:
            found = page.skeleton.find(part, end, end + _LONGEST_OMISSION + len(part))
            if found < 0:
                break
            end = found + len(part)
        else:
            span = page.span_of_skeleton(start)
            yield Place(span, span.start)
            return
        start = page.skeleton.find(parts[0], start + 1)


def holds(evidence: str, fact: Fact | float) -> bool:
    """Whether the fact is anywhere in the evidence. A plain value may be as printed or with its scale."""
    if isinstance(fact, Fact):
        return bool(places(fact, parse(evidence), Units()))
    if not math.isfinite(fact):
        return False
    size, page = abs(fact), parse(evidence)
    low, high = size * (1 - 1e-12), size * (1 + 1e-12)
    if page.written_between(low, high) or any(
        n.is_share for n in page.written_between(low * 100, high * 100)
    ):
        return True
    number = Number(0, 0, ((size, 0.0),))
    return bool(places(Fact(repr(fact), "number", fact, number=number), page, Units()))

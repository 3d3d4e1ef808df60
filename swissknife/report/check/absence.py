"""What it means that a fact is not on the page: nothing, a doubt, or that it is missing."""

import re
from dataclasses import replace

from swissknife.report.check.clauses import Clause, Units
from swissknife.report.check.facts import Fact
from swissknife.report.check.matching import places
from swissknife.report.check.spans import Reading
from swissknife.report.check.verdict import Fault
from swissknife.text.cutting import terms
from swissknife.text.words import STOP_WORDS

_RELATIVE_YEAR = re.compile(r"\b(?:last|next) year\b", re.IGNORECASE)
_RELATIVE_DAY = re.compile(
    r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|yesterday|tomorrow)\b(?!,? (?:\d|[A-Z]))"
)
_SCALE_NAMES = {9: "billion", 6: "million", 3: "thousand", 12: "trillion"}
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]+)\b(?! (?:earlier|later|before|ago))")


def is_needed(clause: Clause, readings: list[Reading]) -> bool:
    """A writer may count things ("two lawsuits"), unless the source counts the same things differently."""
    fact = clause.fact
    if fact.kind == "fraction":  # "less than a tenth" is a comparison, unless the source has a fraction too
        return fact.hedge not in ("over", "under") or any(
            place.number and place.number.fraction for reading in readings for place in reading.places
        )
    if fact.kind != "count":
        return bool(readings) or fact.kind in ("number", "quotation")
    counted = _counted(clause.sentence, fact.end)
    return bool(counted) and any(
        _counted(place.text, number.end) == counted
        for reading in readings
        for place in reading.places
        if (number := place.number) and not number.is_year and not number.unit and number.magnitude > 1
    )


def near_miss(fact: Fact, readings: list[Reading]) -> Fault | None:
    """The reason for doubt, when the source may give the fact in a form that cannot be compared."""
    if fact.kind == "fraction":
        return Fault(f'The source gives no share that is "{fact.text}".')
    if fact.kind == "quotation" and _is_title(fact.text):
        return Fault(f'The name "{fact.text}" is not written that way in the source.', firm=True)
    year = fact.date.year if fact.date else int(fact.value) if fact.kind == "year" else None
    month, day = fact.date.readings[0] if fact.date else (0, None)
    for reading in readings:
        if day:
            # Papers write "on Wednesday" for days in the week round their own date.
            own = [date for span in [reading.identity, *reading.spans] for date in span.dates][:3]
            days = [each for date in own if date.year == year for each in date.readings]
            near = any(other[0] == month and other[1] and abs(other[1] - day) < 7 for other in days)
        else:
            text = f"{reading.identity.text} {reading.text}"
            near = bool(year) and any(str((year or 0) + step) in text for step in (-1, 0, 1))
        if near and (relative := (_RELATIVE_DAY if day else _RELATIVE_YEAR).search(reading.text)):
            return Fault(f'The source does not print {fact.text}; it only says "{relative[0]}".')
    return None


def other_scale(fact: Fact, readings: list[Reading]) -> str:
    """The amount as the source has it, when it has these digits in another scale."""
    number = fact.number
    if not number or fact.kind != "number" or number.is_share:
        return ""
    value, step = number.readings[0]
    for power, name in _SCALE_NAMES.items() if value / step >= 100 else ():  # two digits turn up by chance
        rescaled = replace(fact, number=replace(number, power=power))
        if any(places(rescaled, reading, Units()) for reading in readings):
            return f"{number.unit}{value:,.15g} {name}"
    return ""


def _counted(text: str, position: int) -> set[str]:
    following = _NEXT_WORD.match(text, position)
    return terms(following[1]) if following else set()


def _is_title(quoted: str) -> bool:
    main = [word for word in re.findall(r"[^\W\d_][\w']*", quoted) if word not in STOP_WORDS]
    return bool(main) and sum(word[0].isupper() for word in main) > 0.66 * len(main)

"""What it means that a fact is not on the page: nothing, a doubt, or that it is missing."""

import re
from dataclasses import replace

from swissknife.report.check.claim import Fact
from swissknife.report.check.matching import Units, places
from swissknife.report.check.page import Page
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.text import stems, words
from swissknife.report.check.vocabulary import FUNCTION_WORDS

_RELATIVE_YEAR = re.compile(r"\b(?:last|next) year\b", re.IGNORECASE)
_RELATIVE_DAY = re.compile(
    r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|yesterday|tomorrow)\b(?!,? (?:\d|[A-Z]))"
)
_SCALE_NAMES = {9: "billion", 6: "million", 3: "thousand", 12: "trillion"}
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]+)\b(?! (?:earlier|later|before|ago))")


def is_needed(fact: Fact, statement: Statement, pages: list[Page]) -> bool:
    """A writer may count things ("two lawsuits"), unless the source counts the same things differently."""
    if fact.kind != "count":
        return bool(pages) or fact.kind in ("number", "quotation")
    counted = _counted(statement.prose, fact.end)
    return bool(counted) and any(
        _counted(page.folded, number.end) == counted
        for page in pages
        for number in page.numbers
        if not number.is_year and not number.unit and number.magnitude > 1
    )


def near_miss(fact: Fact, pages: list[Page]) -> str:
    """The reason for doubt, when the source may give the fact in a form that cannot be compared."""
    if fact.kind == "quotation" and _is_title(fact.text):
        return f'The name "{fact.text}" is not written that way in the source.'
    year = fact.date.year if fact.date else fact.value if fact.kind == "year" else None
    day = fact.date.readings[0] if fact.date else (0, None)
    for page in pages:
        if day[1]:
            # Papers write "on Wednesday" for days in the week round their own date.
            near = any(
                month == day[0] and other and abs(other - day[1]) < 7 and date.year == year
                for date in page.dates[:3]
                for month, other in date.readings
            )
            relative = _RELATIVE_DAY.search(page.folded) if near else None
        else:
            near = isinstance(year, int | float) and bool(page.written_between(year - 1, year + 1))
            relative = _RELATIVE_YEAR.search(page.folded) if near else None
        if relative:
            return f'The source does not print {fact.text}; it only says "{relative[0]}".'
    return ""


def other_scale(clause: Clause, pages: list[Page]) -> str:
    """A remark for a missing amount whose digits the source has in another scale."""
    number = clause.fact.number
    if not number or clause.fact.kind != "number" or number.is_share:
        return ""
    value, step = number.readings[0]
    if value / step < 100:  # two digits turn up in some scale by chance
        return ""
    for power, name in _SCALE_NAMES.items():
        rescaled = replace(clause.fact, number=replace(number, power=power))
        for page in pages:
            for place in places(rescaled, page, Units()):
                assert place.number
                written = page.written(place.number)
                return f" (the scale is wrong: the source's {written} is {value:,.15g} {name})"
    return ""


def _counted(text: str, position: int) -> frozenset[str]:
    following = _NEXT_WORD.match(text, position)
    return stems(following[1]) if following else frozenset()


def _is_title(quoted: str) -> bool:
    main = [word for word in re.findall(r"[^\W\d_][\w']*", quoted) if word not in FUNCTION_WORDS["en"]]
    return bool(words(quoted)) and all(word[0].isupper() for word in main) and bool(main)

"""Dates, however they are spelled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from swissknife.text.folding import LETTER
from swissknife.text.number_words import MONTHS


@dataclass(frozen=True, slots=True)
class Date:
    start: int
    end: int
    year: int | None
    # (month, day or None), likeliest first: 03/04/2020 has two readings.
    readings: tuple[tuple[int, int | None], ...]

    @property
    def iso(self) -> str:
        month, day = self.readings[0]
        return f"{self.year or '-'}-{month:02}" + (f"-{day:02}" if day else "")


_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?!\d|[,.]\d)|(?<=FY)\d\d(?!\d)")
_WORD = re.compile(f"{LETTER}{{3,}}")
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th|er|º)?"
_DAY_BEFORE = re.compile(
    rf"(?<![\d.,$])(?:(?P<other>{_DAY}){_ORDINAL} ?(?:-|and|to) ?)?"
    rf"(?P<day>{_DAY}){_ORDINAL}\.?[\s-]?(?:(?i:day\s)?(?i:of)\s|de )?\Z"
)
_DAY_AFTER = re.compile(
    rf"\.?\s{{0,2}}(?:the )?(?P<day>{_DAY}){_ORDINAL}(?:(?: ?- ?| and | to )(?P<other>{_DAY}){_ORDINAL})?"
    r"(?!\d|[.,:]\d{1,3}(?!\d)| ?%)"
)
# Not across a line break: under "December 31," each line is another column's year.
_YEAR_AFTER = re.compile(r"\.? ?[,-]? {0,2}(?:of |del? )?([12]\d{3})(?!\d)")
_IN_DIGITS = re.compile(
    r"(?<![\d.])(?:(?P<year>[12]\d{3})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
    r"|(?P<first>\d\d?)(?P<mark2>[-/.])(?P<second>\d\d?)(?P=mark2)(?P<last>[12]\d{3}|(?<=/)\d\d)"
    r"|(?:(?P<han_year>\d{4}) ?年 ?)?(?P<han_month>\d\d?) ?月(?: ?(?P<han_day>\d\d?) ?[日号])?)"
    r"(?:(?<!\d)|(?!\d))"
)


def years_in(text: str) -> set[int]:
    return {int(digits) + 2000 * (len(digits) == 2) for digits in _YEAR.findall(text)}


def year_in(label: str) -> int | None:
    """The year that a heading names, if it names just one."""
    years = years_in(label)
    return years.pop() if len(years) == 1 else None


def fiscal_year(last_day: str) -> int:
    """From an ISO date. A year of 52 or 53 weeks can end just after the year that it is named for."""
    return int(last_day[:4]) - ("01-01" <= last_day[5:] <= "01-07")


def dates(text: str, *, lone_months: bool = False) -> list[Date]:
    """Every date in folded text. A month with neither day nor year counts only if `lone_months`."""
    found = [date for match in _IN_DIGITS.finditer(text) if (date := _from_digits(match))]
    for word in _WORD.finditer(text):
        name = word[0]
        if name.lower() not in MONTHS and not name.islower() and not name.istitle():
            name = re.split(r"(?=[A-Z])", name)[-1]  # lost spaces: "filedonMarch10,2019"
        if name.lower() in MONTHS and name not in ("may", "march", "mar"):
            found += _around_month(text, word.end() - len(name), word.end(), lone_months)
    return sorted(found, key=lambda date: date.start)


def _around_month(text: str, start: int, end: int, lone_months: bool) -> Iterator[Date]:
    month = MONTHS[text[start:end].lower()]
    day = _DAY_AFTER.match(text, end) or _DAY_BEFORE.search(text, max(start - 20, 0), start)
    if day:
        start, end = min(start, day.start()), max(end, day.end())
    year = _YEAR_AFTER.match(text, end)
    if day or year or lone_months:
        days = [int(number) for number in day.group("day", "other") if number] if day else [None]
        for each in days:
            yield Date(start, year.end() if year else end, int(year[1]) if year else None, ((month, each),))


def _from_digits(match: re.Match[str]) -> Date | None:
    pairs: list[tuple[int, int | None]]
    if match["first"]:
        first, second, year = int(match["first"]), int(match["second"]), int(match["last"])
        year += 0 if year > 99 else 2000 if year < 50 else 1900
        pairs = [(second, first)] if match["mark2"] == "." else [(first, second), (second, first)]
    else:
        day, year = match["day"] or match["han_day"], int(match["year"] or match["han_year"] or 0)
        pairs = [(int(match["month"] or match["han_month"]), int(day) if day else None)]
    valid = tuple(
        (month, day) for month, day in pairs if 1 <= month <= 12 and (day is None or 1 <= day <= 31)
    )
    return Date(*match.span(), year or None, valid) if valid else None

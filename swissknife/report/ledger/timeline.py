"""Where a plot's categories lie in time, if they are years, halves, quarters, months or dates."""

import re
from collections.abc import Iterable, Sequence

from swissknife.text.dates import dates

_YEAR = re.compile(
    r"(?:[A-Z]{2}|fiscal(?: year)?)? ?(?P<long>[12]\d{3})(?:[-–/](?P<next>\d\d|\d{4}))?年?"
    r" ?(?:[AEFP*]|\(.*\))?"
    r"|(?:FY|CY)? ?['’]?(?P<short>\d\d)(?:[-–/]\d\d)?[AEFP]?",
    re.I,
)
_PART = re.compile(
    r"(?<![a-z])(?P<kind>[QHT])(?P<number>[1-4])(?!\d)|(?<!\d)(?P<first>[1-4])(?P<after>[QH])", re.I
)
_MONTH = re.compile(r"(?P<year>[12]\d{3})[-/M](?P<month>\d\d?)|(?P<before>\d\d?)/(?P<after>[12]\d{3})")
_SHORT_MONTH = re.compile(r"([^\W\d]{3,})(?:-| ?['’])(\d\d)")  # Jan-24


def timeline(series: Iterable[Sequence[str]]) -> dict[str, float]:
    """Each category's end, in years and in order. Empty unless all are times, and no two the same."""
    lists = list(series)
    labels = list(dict.fromkeys(label for one in lists for label in one))
    # One label can settle how all are read: 2011-12 beside 2012-13, or 03/04/2020 beside 25/04/2020.
    years = [_year(label) for label in labels if not label.strip().isdecimal() or len(label.strip()) == 4]
    day_first = any(re.match(r"(1[3-9]|[23]\d)/", label) for label in labels)
    if len(years) == len(labels) and None not in years:
        times: list[float | None] = [year and year + 1 for year in years]
    else:
        times = [_time(label.strip(), day_first) for label in labels]
    placed = {label: time for label, time in zip(labels, times, strict=True) if time is not None}
    if len(set(placed.values())) < len(labels):
        return {}
    # Months and quarters with no year may run over New Year, and then the order given is the right one.
    if min(placed.values()) <= 1 and any(list(one) != sorted(one, key=placed.__getitem__) for one in lists):
        return {}
    return dict(sorted(placed.items(), key=lambda item: item[1]))


def _year(label: str, in_period: bool = False) -> int | None:
    found = _YEAR.fullmatch(label.strip())
    if not found:
        return None
    if short := found["short"]:
        is_marked = in_period or not label.strip()[0].isdigit()  # or it may be an age, as in 25-34
        return int(short) + (2000 if int(short) < 60 else 1900) if is_marked else None
    year = int(found["long"])
    return year if not found["next"] or int(found["next"]) % 100 == (year + 1) % 100 else None


def _time(label: str, day_first: bool) -> float | None:
    if part := _PART.search(label):
        rest = _PART.sub("", label, 1).strip(" -/,:")
        year = _year(rest, in_period=True) if rest else 0
        parts = 2 if (part["kind"] or part["after"]).upper() == "H" else 4
        return None if year is None else year + int(part["number"] or part["first"]) / parts
    if month := _MONTH.fullmatch(label):
        return int(month["year"] or month["after"]) + int(month["month"] or month["before"]) / 12
    if short := _SHORT_MONTH.fullmatch(label):
        label = f"{short[1]} {_year(short[2], in_period=True)}"
    if (
        len(found := dates(label.title(), lone_months=True)) == 1
        and found[0].end - found[0].start > len(label) / 2
    ):
        number, day = found[0].readings[-1 if day_first else 0]
        return (found[0].year or 0) + (number - 1 + (day or 31) / 31) / 12
    return (year := _year(label)) and year + 1

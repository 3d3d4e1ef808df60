"""A sheet's column as numbers, dates or text, with what could not be read as such."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from swissknife.documents.office.formatting import Value, plain
from swissknife.text.dates import dates
from swissknife.text.folding import RAISED_DIGITS, fold
from swissknife.text.numbers import Number, scan

Stored = float | str | None

_SAMPLE = 200
_PLAIN_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,2}|\.\d{4,})?")
_CODE = re.compile(r"0\d+|\d{16,}")  # a postcode or an account number
_TWO_WAYS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DASHES = ("-", "–", "—")


@dataclass(frozen=True)
class Column:
    kind: Literal["number", "date", "text"]
    values: Sequence[Stored]
    unit: str = ""
    unread: list[int] = field(default_factory=list)  # the places of cells that are not of its kind
    doubt: str = ""


def typed_column(values: Sequence[Value], texts: Sequence[str], marks: str) -> Column:
    """`texts` are the cells as shown. `marks` may be decimal in this table, likeliest first."""
    step = len(values) // _SAMPLE + 1
    sample = [value for value in values[::step] if value not in (None, "", *_DASHES)]
    sample = sample or [value for value in values if value][:_SAMPLE]
    written = [value for value in sample if isinstance(value, str)]
    numbers = sum(type(value) in (int, float) for value in sample)
    if not any(map(_CODE.fullmatch, written)):
        numbers += sum(_number(text, marks) is not None for text in written)
    if numbers and numbers >= len(sample) / 2:
        return _numbers(values, texts, marks)
    days = sum(isinstance(value, date) for value in sample) + sum(bool(_days(text)) for text in written)
    if days and days >= len(sample) / 2:
        return _dates(texts)
    return Column("text", [text or None for text in texts])


def _number(text: str, marks: str) -> Number | None:
    text = fold(text).strip().lstrip("+").rstrip(f"*{RAISED_DIGITS}")
    found = scan(text, marks) if len(text) < 40 else []
    return found[0] if found and (found[0].start, found[0].end) == (0, len(text)) else None


def _numbers(values: Sequence[Value], texts: Sequence[str], marks: str) -> Column:
    """A percentage is held as it is shown, 12.5 for 12.5%, whether it was typed or formatted."""
    stored: list[Stored] = []
    units, unread, guessed = set(), [], ""
    for place, (value, text) in enumerate(zip(values, texts, strict=True)):
        if isinstance(value, float | int) and not isinstance(value, bool):
            stored.append(float(f"{value * 100:.15g}") if "%" in text else value)
        elif _PLAIN_NUMBER.fullmatch(text):
            stored.append(float(text))
        elif number := _number(text, marks):
            stored.append(-number.magnitude if number.minus or number.bracketed else number.magnitude)
            units.add(number.unit)
            if len(marks) > 1 and not guessed and _TWO_WAYS.fullmatch(text):
                guessed = f"{text} was read as {plain(stored[-1])}"
        else:
            stored.append(None)
            unread += [place] if text and text not in _DASHES else []
    shown = (_number(text, marks) for text in texts[:: len(texts) // _SAMPLE + 1])
    named = sorted((units | {number.unit for number in shown if number}) - {""})
    doubt = f"it mixes {' and '.join(named)}" if len(named) > 1 else guessed
    return Column("number", stored, named[0] if len(named) == 1 else "", unread, doubt)


def _days(text: str) -> list[str]:
    """The ISO dates that the text can be: two for 03/04/2024, in the same order for every such text."""
    if _ISO_DATE.match(text):
        return [text]
    found = dates(fold(text)) if len(text) < 30 else []
    is_one = len(found) == 1 and not found[0].start and found[0].year
    if not is_one or text[found[0].end :].strip(" .:0123456789APM"):
        return []
    return [f"{found[0].year}-{month:02}-{day:02}" for month, day in found[0].readings if day]


def _dates(texts: Sequence[str]) -> Column:
    """One date such as 25/04/2024 settles the order of day and month for the whole column."""
    readings = {text: _days(text) for text in set(texts)}
    in_digits = [(re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", text), days) for text, days in readings.items()]
    orders = {int(m[1]) > 12 for m, days in in_digits if m and days and max(int(m[1]), int(m[2])) > 12}
    is_open = any(len(set(days)) > 1 for days in readings.values())
    if is_open and len(orders) != 1:
        return Column("text", [text or None for text in texts], doubt="day and month cannot be told apart")
    chosen: dict[str, str] = {}
    for (text, days), (match, _) in zip(readings.items(), in_digits, strict=True):
        day = match and orders and f"-{int(match[1 if True in orders else 2]):02}"
        chosen[text] = next((each for each in days if not day or each.endswith(day)), "")
    unread = [place for place, text in enumerate(texts) if text and not chosen[text]]
    return Column("date", [chosen[text] or None for text in texts], unread=unread)

"""A cell's words as a number or a date, with the format that shows it as the report does."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from swissknife.text.dates import dates
from swissknife.text.folding import fold
from swissknife.text.numbers import scan

_AROUND_DIGITS = re.compile(r"(\D*?)(\.?\d(?:[\d.,' ]*\d)?)(\D*)")
_CODE = re.compile(r"0\d+|\+[\d ]{7,}|\d{16,}|\([12]\d{3}\)")  # an account, a phone number, a work's year
_SIGNS = re.compile(r"[-+()△▲]")
_AFTER_MEASURE = re.compile(r" ?[^\s()]+")


@dataclass(frozen=True)
class Amount:
    value: float  # 0.053 for "5.3%", and 1200000 for "1.2 million"
    step: float  # the worth of its last digit
    format: str


def day_of(words: str) -> date | None:
    """03/04/2020 is two different days, so it stays text."""
    for found in dates(fold(words)):
        (month, day), *others = set(found.readings)
        if found.end - found.start == len(words) and not others and day and (found.year or 0) > 1900:
            with suppress(ValueError):
                return date(found.year or 0, month, day)
    return None


def amount_of(words: str, marks: str, language: str) -> Amount | None:
    """None unless the cell is one exact figure, with at most a sign, a currency, a scale and a unit."""
    folded = fold(words)
    parts, numbers = _AROUND_DIGITS.fullmatch(folded), scan(folded, marks, language)
    if not parts or len(numbers) != 1 or _CODE.fullmatch(folded) or any(map(str.isdigit, parts[3])):
        return None
    (before, digits, after), number = parts.groups(), numbers[0]
    rest = folded[number.end :]
    is_unit = rest in ("", "x", "×") or (number.measure and _AFTER_MEASURE.fullmatch(rest))
    power = max(number.power, 0)  # cents and basis points stay as they are printed
    if folded[: number.start] not in ("", "+") or not is_unit or power % 3:
        return None
    printed, step = number.readings[0]
    decimals = len(f"{step:.20f}".partition("1")[0].partition(".")[2]) + (step < 1)
    is_grouped = sum(not digit.isdigit() for digit in digits) > bool(decimals)
    shape = f"{'#,##0' if is_grouped else '0'}.{'0' * decimals}".rstrip(".") + "," * (power // 3)
    if number.unit == "%":
        before, after, power = before.replace("百分之", ""), re.sub(r"[^\s)-].*[^)]|%", "%", after), -2
        after += "%" * ("%" not in after)
    as_printed = _literal(before) + shape + _literal(after)
    unsigned = _literal(_SIGNS.sub("", before)) + shape + _literal(_SIGNS.sub("", after))
    is_negative = number.minus or number.bracketed
    value = float(f"{'-' * is_negative}{printed * 10.0**power:.15g}")
    format = f"{unsigned};{as_printed}" if is_negative else f"{as_printed};-{unsigned}"
    return Amount(value, step * 10.0**power, format if is_negative or "+" in before else as_printed)


def _literal(words: str) -> str:
    """Quoted, but for the percent sign, which must work."""
    return "%".join(part and f'"{part}"' for part in words.replace('"', "").split("%"))

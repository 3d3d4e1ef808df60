"""Numbers as charts print them."""

import re
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from swissknife.text.number_words import scale_of
from swissknife.text.numbers import read_digits

PLAIN = str.maketrans("−–‐‑⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺’", "----0123456789-+'")
NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)? ?(?P<late_sign>-?)"
    r"(?P<digits>\d(?:[\d.,']|\s(?=\d{3}))*|\.\d+)(?:[eE](?P<exponent>[-+]?\d{1,2}))?"
    r"(?P<unit>\s?[^\d\s(),.:;-]{0,8}(?: ?[€$])?)"
)
POWER = re.compile(
    r"(?P<sign>[-−]?)(?:(?P<factor>\d+(?:\.\d+)?)?[×x·])?(?P<base>10|2)(?P<power>[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
)
MULTIPLIER = re.compile(r"(?:1e(?P<power>-?\d{1,2}))?(?P<offset>[-+]\d+(?:\.\d+)?(?:e-?\d{1,2})?)?")
# On an axis, these count even with no currency.
LETTERS = {"k": 3, "K": 3, "M": 6, "MM": 6, "B": 9, "G": 9, "b": 9, "T": 12}
DATES = "%Y-%m-%d|%Y-%m|%b %Y|%B %Y|%b-%Y|%d %b %Y|%b %d, %Y|%Y/%m/%d|%Y/%m|%m/%Y"


class Number(NamedTuple):
    value: float
    step: float  # the worth of its last digit
    unit: str


def parse(text: str, point: str = ".") -> Number | None:
    """One label's number, with `point` as the decimal mark. 45% is 45, and $2k is 2000."""
    if len(text) > 30:
        return None
    if power := POWER.fullmatch(text.replace(" ", "")):
        factor = Decimal(power["factor"] or 1) * (-1 if power["sign"] else 1)
        return Number(float(factor * Decimal(power["base"]) ** int(power["power"].translate(PLAIN))), 0.0, "")
    if re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹]", text):
        return None
    bracketed = text.startswith("(") and text.endswith(")")
    match = NUMBER.fullmatch((text[1:-1] if bracketed else text).translate(PLAIN))
    if not match:
        return None
    reading = read_digits(re.sub(r"\s", " ", match["digits"]), point)
    if not reading or re.match(r"0\d|.*\D$", match["digits"]):  # 007 is a code, and "1." an item
        return None
    unit = match["unit"].strip().removesuffix("€").removesuffix("$").strip()
    magnitude = 6 if unit == "m" and match["currency"] else LETTERS.get(unit) or scale_of(unit)
    if match["unit"] == " K" and not match["currency"]:  # kelvin
        magnitude = 0
    value, step = (
        float(f"{part * 10.0 ** (magnitude + int(match['exponent'] or 0)):.15g}") for part in reading
    )
    sign = -1 if bracketed or "-" in match["sign"] + match["late_sign"] else 1
    return Number(sign * value, step, "" if magnitude else unit)


def is_number(text: str) -> bool:
    return bool(parse(text) or parse(text, ","))


def is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(18|19|20|21)\d\d", text))


def parse_all(texts: Sequence[str]) -> list[Number] | None:
    """The labels' numbers, if one decimal mark and one unit fit them all."""
    dotted = [text for text in texts if "." in text]
    # Beside a plain 0 or 500, 1.000 is a thousand: decimals would be printed on all of them.
    thousands = 0 < len(dotted) < len(texts) and all(
        re.search(r"(?<![\d.])[1-9]\d*\.\d\d0(?!\d)", t) for t in dotted
    )
    for point in ",." if thousands else ".,":
        numbers = [number for text in texts if (number := parse(text, point))]
        units = {number.unit for number in numbers} - {""}
        if len(numbers) == len(texts) and len(units) <= 1 and "m" not in units:  # metres or millions?
            return numbers
    return None


def parse_multiplier(text: str) -> tuple[float, float] | None:
    """The factor and the offset in a note at an axis's end, such as 1e6, ×10⁻³ or 1e-5+2.5."""
    text = text.replace(" ", "").strip("()")
    # TeX's symbol font has × where others have £.
    if power := re.match(r"[×x·£]?10([⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)", text):
        text = f"1e{int(power[1].translate(PLAIN))}{text[power.end() :]}"
    text = re.sub(r"×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)$", r"e\1", text)
    match = MULTIPLIER.fullmatch(text.translate(PLAIN))
    if not text or not match:
        return None
    return float(f"1e{match['power'] or 0}"), float(match["offset"] or 0)


def parse_days(texts: Sequence[str]) -> list[float] | None:
    """Date labels as day numbers, if one format fits them all."""
    for pattern in DATES.split("|"):
        try:
            return [datetime.strptime(text, pattern).toordinal() for text in texts]
        except ValueError:
            continue
    return None

"""A spreadsheet's value as its cell shows it, except that a negative number never loses its sign."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import cache

Value = str | float | bool | date | time | timedelta | None

_TOKEN = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(G|[#0?][#0?,.]*|\.[#0?]+)|(.)', re.S
)
_SECTIONS = re.compile(r'((?:"[^"]*"|\\.|[^;])*);')
_QUOTED = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]<>=]*\]')
SIGNED = re.compile(r"^\D*[-−–(▲△]|-$")
_SERIAL_ZERO = datetime(1899, 12, 30)


def plain(value: Value) -> str:
    if type(value) is str:
        return value
    if type(value) is float:
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value:.15g}"
    if type(value) is datetime:
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return "" if value is None else str(value).upper() if type(value) is bool else str(value)


def changes_numbers(code: str) -> bool:
    """False for the general format and for dates, which are always written as 2024-03-31."""
    return _formatter(code) not in (plain, _as_date)


def displayed(number: float, code: str) -> str:
    return _formatter(code)(number)


@cache
def _formatter(code: str) -> Callable[[float], str]:
    sections = _SECTIONS.findall(re.sub("(?i)general|^@$", "G", code) + ";")[:3]  # a fourth is for text
    bare = _QUOTED.sub("", "".join(sections))
    if re.search("(?i)[yd]|mmm", bare):
        return _as_date
    if sections == ["G"] or re.search(r"[<>=/a-zEHMS@]", bare):  # conditions, fractions, exponents and times
        return plain
    positive, *others = map(_section, sections)

    def show(number: float) -> str:
        if number >= 0:
            return others[1](0) or "0" if number == 0 and len(others) > 1 else positive(number)
        text = others[0](-number) if others else ""
        return text if SIGNED.search(text) else f"-{text or positive(-number)}"

    return show


def _as_date(days: float) -> str:
    return plain(_SERIAL_ZERO + timedelta(days) if 0 < days < 1e6 else days)


def _section(code: str) -> Callable[[float], str]:
    tokens = _TOKEN.findall(code)
    places = [number for number, token in enumerate(tokens) if token[3]]
    if len(places) != 1:  # none, or a telephone number's several
        return plain if places else lambda _: "".join(map("".join, tokens)).strip()
    before, after = ("".join(map("".join, side)) for side in (tokens[: places[0]], tokens[places[0] + 1 :]))
    digits = tokens[places[0]][3]
    if digits == "G":
        return lambda number: f"{before}{plain(number)}{after}".strip()
    whole, _, fraction = digits.rstrip(",").partition(".")
    scale = 100 ** sum(token[4] == "%" for token in tokens) / 1000 ** (len(digits) - len(digits.rstrip(",")))
    scale *= 1 + 1e-15  # a half rounds up
    shape = f"{',' if ',' in whole else '0' + str(whole.count('0'))}.{len(fraction)}f"
    optional = re.compile(rf"\.?0{{0,{len(fraction.lstrip('0'))}}}$") if fraction.lstrip("0") else None

    def show(number: float) -> str:
        text = "" if not number and not digits.strip("?") else format(number * scale, shape)
        return f"{before}{optional.sub('', text, 1) if optional else text}{after}".strip()

    return show

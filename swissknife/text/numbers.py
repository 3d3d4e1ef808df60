"""Numbers written in digits, with their sign, scale, unit and precision."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from swissknife.text import number_words as known
from swissknife.text.folding import HAN, LETTER, RAISED_DIGITS


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    # (magnitude, worth of its last digit), likeliest first: "1.577" has two readings in some texts.
    readings: tuple[tuple[float, float], ...]
    power: int = 0
    unit: str = ""  # "%", "points", or a currency's symbol
    minus: bool = False
    bracketed: bool = False
    bare: bool = False  # digits alone: no separator, scale or unit
    spelled: bool = False
    fraction: bool = False  # "a third", held as a percentage
    measure: str = ""  # the unit of measure that follows it, such as "kg"

    @property
    def magnitude(self) -> float:
        return float(f"{self.readings[0][0] * 10.0**self.power:.15g}")

    @property
    def is_year(self) -> bool:
        return self.bare and not self.minus and 1000 <= self.readings[0][0] <= 2100

    @property
    def is_share(self) -> bool:
        return self.unit in ("%", "points")


_GAP = r" {0,2}\n? {0,2}"
_CURRENCY = known.any_of(known.CURRENCIES)
# A text layer may have lost its spaces, so a long word needs no boundary after it.
_END = rf"(?:(?<=[{HAN}$€£¥])|(?<=illion)(?!aire)|(?!{LETTER}))"
_DIGITS = r"\d{1,18}(?:[.,']\d{1,18}){0,6}|(?<![\w.)])\.\d{1,18}"
_SPACED_DIGITS = r"[1-9]\d{0,2}(?: \d{3}){1,5}(?!\d)(?:[.,]\d{1,9})?"
_EXPONENT = r"(?:(?:[eE]| ?[×x] ?10(?:\^|(?=[-⁻⁰¹²³⁴-⁹])))(?P<exponent>[-+⁻]?[\d⁰¹²³⁴-⁹]{1,2})(?!\w))?"
_CORE = {
    False: re.compile(f"(?P<digits>{_DIGITS}){_EXPONENT}"),
    True: re.compile(f"(?P<digits>{_SPACED_DIGITS}|{_DIGITS}){_EXPONENT}"),
}
_SUPERSCRIPTS = str.maketrans(f"⁻{RAISED_DIGITS}", "-0123456789")
_POWER_OF_TEN = re.compile(f"⁻?[{RAISED_DIGITS}]{{1,2}}")
# As ledgers print it, but not "2.5- and 5-year" or "1997- 2007".
_TRAILING_MINUS = re.compile(r"-(?= *(?:\Z|[\n|])|  |[.;)])|(?<=[.,]\d\d)-(?= (?!\d|(?:and|or|to)\b))")
_MEASURE = re.compile(
    rf"[ -]?(?:metric )?({known.any_of(known.MEASURES)})s?(?!{LETTER}|(?<=l)'| (?:earlier|ago|ended|on|over))"
)
SPACED = re.compile(r"\d \d{3}(?!\d)")
# Matched against the reversed text before the digits, which is much cheaper than searching forwards.
_BEFORE = re.compile(
    r"(?P<inner>[-(△▲])?(?:\s{0,3}(?P<currency>\$(?:SU)?|[€£¥￥₹]|(?:DSU|RUE|PBG|FHC|BMR|YNC|YPJ|RNI)(?![A-Z])))?"
    r"(?P<outer>[-(]| ?[△▲]|\s(?i:sunim(?! ro sulp)|evitagen|sonem|sniom)|负)?(?P<percent>之分百)?"
)
_MARK = f"[{RAISED_DIGITS}ᵃᵇᶜᵈ⁽⁾†‡]{{0,4}}"  # as in "$2.4⁷ million"
_SUFFIX = re.compile(
    rf"(?P<close> ?\))?(?:(?:{_MARK}{_GAP}|-)(?:(?P<points>{known.POINTS})|(?P<basis>{known.BASIS_POINTS})"
    rf"|(?P<percent>{known.PERCENT})|(?P<cents>cents?\b)|多?(?P<scale>{known.any_of(known.SCALE_WORDS)}){_END})"
    rf"| ?(?P<letter>mm|[kmbt])(?!{LETTER}|[\d-]))?"
    rf"(?:\.? ?(?:de |d')?(?P<currency>{_CURRENCY}){_END}(?!\s{{0,3}}\(?\d))?(?P<late_close>\))?",
    re.IGNORECASE,
)
_JOINS = re.compile(rf"{LETTER}|[\d%)年万亿元-]")
_RANGE = re.compile(r" ?(?:-|—|~|to|and|or|vs\.?|bis|und|a|y|à|et|至|到|和)\s?", re.IGNORECASE)
_GROUPED = {
    decimal: re.compile(rf"[1-9]\d{{0,2}}(?:(?:[{group}' ]\d{{3}})+|(?:,\d\d)+,\d{{3}})|\d*")
    for decimal, group in (".,", ",.")
}
_ONLY_COMMA = re.compile(r"(?<![\d.,\[])(?:\d+,\d\d?|0,\d+|\d{1,3}(?:\.\d{3})+,\d+)(?![\d\]]|[.,]\d)")
_ONLY_POINT = re.compile(r"(?<![\d.,])(?:\d+\.\d\d?|0\.\d+|\d{1,3}(?:,\d{3})+\.\d+)(?!\d|[.,]\d)")


def decimal_marks(text: str, language: str, *, is_claim: bool = False) -> str:
    """The marks that may be decimal in "1,577" and "1.577", likeliest first.

    A claim may keep its source's way of writing numbers, whatever its own language.
    """
    commas, points = len(_ONLY_COMMA.findall(text)), len(_ONLY_POINT.findall(text))
    if language in known.DECIMAL_COMMA_LANGUAGES:
        return "," if (commas or not is_claim) and not points else ",."
    if commas > points:
        return ".," if language else ","
    return "." if language or points else ".,"


def scan(text: str, marks: str = ".", language: str = "", *, spaced: bool = True) -> list[Number]:
    """Every number in folded text. `spaced` reads "66 608" as one."""
    numbers: list[Number] = []
    for core in _CORE[spaced].finditer(text):
        for number in _read(text, core, marks, language):
            if numbers and _continues(text, numbers[-1], number):
                number = _sum(numbers.pop(), number)
            numbers.append(number)
    for index, (low, high) in enumerate(pairwise(numbers)):
        if high.start - low.end <= 6 and _RANGE.fullmatch(text, low.end, high.start):
            numbers[index : index + 2] = _as_range(low, high, text[low.end : high.start])
    return numbers


def with_suffix(text: str, number: Number, language: str = "") -> Number:
    """The number with the scale, unit and closing bracket that follow it."""
    number = _with_scale(text, number, language)
    measure = None if number.unit else _MEASURE.match(text, number.end)
    if measure and not (number.is_year and measure[1] == "year"):
        return replace(number, measure=known.MEASURES[measure[1]])
    if _TRAILING_MINUS.match(text, number.end) and not number.is_year and not number.spelled:
        return replace(number, end=number.end + 1, minus=True)
    return number


def read_digits(digits: str, decimal: str) -> tuple[float, float] | None:
    """The value of digits with this decimal mark and the worth of the last, if they are well grouped."""
    whole, _, fraction = digits.partition(decimal)
    if not _GROUPED[decimal].fullmatch(whole) or (fraction and not fraction.isdigit()):
        return None
    return float(f"{''.join(filter(str.isdigit, whole))}.{fraction}0"), 10.0 ** -len(fraction)


def _with_scale(text: str, number: Number, language: str) -> Number:
    suffix = _SUFFIX.match(text, number.end)
    assert suffix  # every part is optional
    power = known.scale_of(suffix["scale"] or "", language)
    if suffix.end() == number.end or (suffix["scale"] and not power):
        return replace(number, bracketed=False) if number.bracketed else number
    if suffix["close"] and not number.bracketed:
        return number
    end = suffix.end() - bool(suffix["late_close"] and not (number.bracketed and not suffix["close"]))
    unit = known.CURRENCIES.get((suffix["currency"] or "").lower(), number.unit)
    if suffix["letter"]:
        if unit or (suffix["letter"] in "kKMB" and not number.bare) or suffix["letter"] == "k":
            power = known.SCALE_LETTERS.get(suffix["letter"].lower(), 0)
        else:
            end = number.end
    if suffix["points"] or suffix["basis"] or suffix["percent"]:
        unit = "%" if suffix["percent"] else "points"
    if suffix["basis"] or suffix["cents"]:
        power = -2
    if number.is_year and suffix["currency"] and not power and suffix["currency"].lower() == "dollars":
        return replace(number, bracketed=False)  # "in 2005 dollars"
    closed = number.bracketed and bool(suffix["close"] or suffix["late_close"])
    return replace(
        number,
        end=end,
        power=number.power + power,
        unit=unit,
        bracketed=closed,
        # Brackets round an aside too, but not with the unit left outside: "(0.6)%".
        minus=number.minus or bool(closed and suffix["close"] and (suffix["percent"] or power)),
        bare=number.bare and not unit and not power,
    )


def _read(text: str, core: re.Match[str], marks: str, language: str) -> Iterator[Number]:
    readings = _readings(core["digits"], marks)
    if core["exponent"]:
        factor = 10.0 ** int(core["exponent"].translate(_SUPERSCRIPTS))
        readings = tuple((value * factor, step * factor) for value, step in readings)
    end = core.end()
    if core[0] == "10" and (raised := _POWER_OF_TEN.match(text, end)):  # or else ten with a footnote
        value, end = 10.0 ** int(raised[0].translate(_SUPERSCRIPTS)), raised.end()
        readings = ((value, value / 10), *readings)
    if not readings:  # a list or a version: "2021,2022", "3.11.4"
        for part in re.compile(r"\d+").finditer(text, *core.span()):
            yield Number(*part.span(), ((float(part[0]), 1.0),), bare=True)
        return
    before = _BEFORE.match(text[max(core.start() - 20, 0) : core.start()][::-1])
    assert before  # every part is optional
    start, signs = core.start() - before.end(), (before["inner"] or "") + (before["outer"] or "")
    if text[start] == "-" and start and _JOINS.match(text, start - 1):
        start, signs = start + 1, ""  # a hyphen: "1997-2007", "COVID-19"
    elif "▲" in signs and not re.search(f"[{HAN}]", text) and re.search("[▼%]", text):
        start, signs = text.index("▲", start) + 1, ""  # outside Japan, an arrow beside a change
    unit = "%" if before["percent"] else known.CURRENCIES.get((before["currency"] or "")[::-1].lower(), "")
    number = with_suffix(
        text,
        Number(
            start,
            end,
            readings,
            unit=unit,
            minus=bool(signs.strip("(")),
            bracketed="(" in signs,
            bare=core[0].isdigit() and not unit,
        ),
        language,
    )
    yield replace(number, start=start + 1) if text[start] == "(" and not number.bracketed else number


def _readings(digits: str, marks: str) -> tuple[tuple[float, float], ...]:
    if digits.isdigit():
        return ((float(digits), 1.0),)
    possible = {decimal: reading for decimal in ".," if (reading := read_digits(digits, decimal))}
    if re.fullmatch(r"[12]\d{3},[12]\d{3}", digits):
        return ()
    return tuple(dict.fromkeys([possible[mark] for mark in marks if mark in possible] or possible.values()))


def _continues(text: str, first: Number, second: Number) -> bool:
    """Whether the two are one amount, as in 1億2,500万."""
    touches = first.end == second.start and text[first.end - 1] in "兆億亿万萬千"
    return touches and second.magnitude < 10**first.power


def _sum(first: Number, second: Number) -> Number:
    value, step = second.readings[0]
    reading = (first.magnitude / 10**second.power + value, step)
    unit = first.unit or second.unit
    return replace(second, start=first.start, readings=(reading,), unit=unit, minus=first.minus, bare=False)


def _as_range(low: Number, high: Number, link: str) -> tuple[Number, Number]:
    """In "$5 to 9 million" and "55-58%", the two ends share a scale and a unit."""
    if low.is_year and high.bare and link == "-" and high.end - high.start == 2:
        year = low.magnitude // 100 * 100 + high.magnitude
        return low, replace(high, readings=((year + 100 * (year < low.magnitude), 1.0),))
    if high.measure and not (low.measure or low.unit or low.is_year):
        low = replace(low, measure=high.measure)
    if low.is_year or low.power or low.is_share or not (high.power or high.unit):
        return low, high
    if high.is_share:
        return (low if low.unit else replace(low, unit=high.unit, power=high.power, bare=False)), high
    # "from $900 to $1.2 million" does not start at 900 million.
    power = high.power if low.readings[0][0] <= high.readings[0][0] * 10 else 0
    return replace(low, power=power, unit=low.unit or high.unit, bare=False), high

"""Numbers written in words: "forty-five percent", "two hundred and six", "a third", "三十五亿"."""

import re
from collections.abc import Iterator

from swissknife.text.number_words import NUMBER_WORDS, ORDINAL_WORDS
from swissknife.text.numbers import Number, with_suffix

_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_TOKEN = re.compile(r"[^\W\d_]+")
_NEXT = re.compile(r"(?:-|\s{1,2})(and\s)?([^\W\d_]+)")
_HAN_DIGITS = {digit: index for index, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_HAN_TENS = {"十": 10, "百": 100, "千": 1000}
_HAN_NUMBER = re.compile(
    r"(?<![\d分])(百分之)?([一二两三四五六七八九十][零一二两三四五六七八九十百千]{0,8})(?:点([零一二三四五六七八九]{1,4}))?"
)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
# Not "a third party", "the first half of 2020", "three quarters in a row" or "half a million".
_FRACTION = re.compile(
    r"\b(?:(?<![\d%] )(?<!illion )(?<!once )(?P<count>an?|one|two|three|four|nine)[ -]"
    r"(?P<part>third|quarter|fourth|fifth|sixth|eighth|tenth)s?"
    r"(?= of (?!\d{4}|a )| (?:were|are|was|is|had|have|said|to|majority)\b|[.,;]|$)"
    r"|(?<!st.)(?<!second.)(?<!2nd.)(?<!the.)(?<!and.a.)(?<!back.)(?:one[ -])?half\b(?!-| an? | time| year)"
    r"|(?P<some>one|two|three|four|nine) (?:in|out of) (?:every )?(?P<all>three|four|five|six|ten)\b)",
    re.IGNORECASE,
)
_LOOSENESS = 0.16  # "a third" is anything from 31% to 36%


def spelled(text: str, *, ordinals: bool = False) -> Iterator[Number]:
    values = NUMBER_WORDS | ORDINAL_WORDS if ordinals else NUMBER_WORDS
    for match in _FRACTION.finditer(text):
        count = NUMBER_WORDS.get((match["count"] or match["some"] or "").lower(), 1)
        whole = NUMBER_WORDS.get((match["all"] or "").lower()) or _PARTS[(match["part"] or "half").lower()]
        share = 100 * count / whole
        yield Number(
            *match.span(), ((share, min(share, 50) * _LOOSENESS),), unit="%", spelled=True, fraction=True
        )
    end = 0
    for token in _TOKEN.finditer(text):
        word = token[0].lower()
        if token.start() >= end and (word in values or word in ("a", "half")):
            number = _read(text, token, values)
            if number:
                end = number.end
                yield number
    for match in _HAN_NUMBER.finditer(text):
        fraction = "".join(str(_HAN_DIGITS[digit]) for digit in match[3] or "")
        reading = (float(f"{_han_value(match[2])}.{fraction}0"), 10.0 ** -len(fraction))
        yield with_suffix(text, Number(*match.span(), (reading,), unit="%" if match[1] else "", spelled=True))


def _read(text: str, first: re.Match[str], values: dict[str, int]) -> Number | None:
    last, end = first[0].lower(), first.end()
    total, group, power = 0.0, float(values.get(last, 0.5 if last == "half" else 1)), 0
    while following := _NEXT.match(text, end):
        word, after_scale = following[2].lower(), last in _POWERS or last == "hundred"
        if following[1] and not (after_scale and word in values):
            break
        if word in _POWERS and group and (not power or _POWERS[word] < power):
            power = _POWERS[word]
            total, group = total + group * 10**power, 0
        elif word in ("hundred", "dozen") and 0 < group < 100:
            group *= 100 if word == "hundred" else 12
        elif word in values and (after_scale or (values.get(last, 0) >= 20 and 0 < values[word] < 10)):
            group += values[word]
        elif (last, word) != ("half", "a"):
            break
        last, end = word, following.end()
    if last in ("a", "half"):
        return None
    power = 0 if group else power
    reading = ((total + group) / 10**power, 0.1 if first[0].lower() == "half" else 1.0)
    return with_suffix(text, Number(first.start(), end, (reading,), power, spelled=True))


def _han_value(characters: str) -> int:
    total = digit = 0
    for character in characters:
        if character in _HAN_TENS:
            total, digit = total + (digit or 1) * _HAN_TENS[character], 0
        else:
            digit = digit * 10 + _HAN_DIGITS[character]
    return total + digit

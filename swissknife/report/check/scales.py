"""Scales that a heading states once for many numbers: "(in millions)", "$bn", "单位：万元"."""

import re
from bisect import bisect_right

from swissknife.report.check import vocabulary as known
from swissknife.report.check.numbers import Number
from swissknife.report.check.text import HAN, LETTER

_SCALE = re.compile(
    rf"(?:(?<!{LETTER})|(?<=in))(?P<word>{known.any_of(known.SCALE_WORDS)})(?:(?<=[{HAN}])|(?!{LETTER}))"
    r"|(?:[$€£]|USD|EUR) ?(?P<letter>mm|[kmb])\b|(?<![\w.,])(?P<prefix>[kmt]) ?(?:[$€£]|USD\b|EUR\b)"
    r"|(?<![\d,.])(?<!\d )(?P<zeros>000)(?!\d)",
    re.IGNORECASE,
)
_HEADING_BEFORE = re.compile(
    r"(?:in|\ben|\bem|[(（|$€£:：]|USD|EUR|^)[ *_']{0,3}\Z|[(（][^()（）]{0,80}\Z|单位.{0,6}\Z", re.I | re.M
)
_OWN_NUMBER = re.compile(r"[\d一二两三四五六七八九十]\)?[\s-]{0,3}\Z")
_SAME_HEADING = 80


def stated_scales(text: str, *, headings_only: bool = False) -> list[tuple[int, int]]:
    """The position and power of ten of each scale that belongs to no single number."""
    found = []
    for match in _SCALE.finditer(text):
        before = text[max(match.start() - 90, 0) : match.start()]
        if _OWN_NUMBER.search(before) and not (match["letter"] or re.search(r"\d{4}\s+\Z", before)):
            continue
        if match["word"] and headings_only and not _HEADING_BEFORE.search(before):
            continue
        letter = (match["letter"] or match["prefix"] or "k").lower().replace("t", "k")
        word = " ".join((match["word"] or "").lower().split())
        found.append((match.start(), known.SCALE_WORDS.get(word) or known.SCALE_LETTERS.get(letter, 3)))
    return found


class PageScales:
    def __init__(self, text: str, numbers: list[Number], *, is_accounts: bool) -> None:
        self._stated = stated_scales(text, headings_only=True)
        self._positions = [position for position, _ in self._stated]
        # Notes to accounts state their unit once, pages before the amounts.
        self.unstated = (
            is_accounts
            and not self._stated
            and not any(number.power > 0 and number.unit for number in numbers)
        )

    def at(self, position: int) -> set[int]:
        """The powers of the nearest heading above, which may give two: "in millions, shares in thousands"."""
        if not self._stated:
            return set()
        index = max(bisect_right(self._positions, position) - 1, 0)
        nearby = self._stated[max(index - 5, 0) : index + 2]
        return {power for at, power in nearby if abs(at - self._positions[index]) <= _SAME_HEADING}

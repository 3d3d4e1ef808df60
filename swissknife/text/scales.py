"""Scales that a heading states once for many numbers: "(in millions)", "$bn", "单位：万元"."""

import re

from swissknife.text.folding import HAN, LETTER
from swissknife.text.number_words import SCALE_LETTERS, SCALE_WORDS, any_of, scale_of

_SCALE = re.compile(
    rf"(?:(?<!{LETTER})|(?<=in))(?P<word>{any_of(SCALE_WORDS)})(?:(?<=[{HAN}])|(?!{LETTER}))"
    r"|(?:[$€£]|USD|EUR) ?(?P<letter>mm|[kmb])\b|(?<![\w.,])(?P<prefix>[kmt]) ?(?:[$€£]|USD\b|EUR\b)"
    r"|(?<![\d,.])(?<!\d )000(?!\d)",
    re.IGNORECASE,
)
_HEADING_BEFORE = re.compile(
    r"(?:in|\ben|\bem|[(（|$€£:：]|USD|EUR|^)[ ']{0,3}\Z|[(（][^()（）]{0,80}\Z|[单単]位.{0,6}\Z", re.I | re.M
)
_OWN_NUMBER = re.compile(r"[\d一二两三四五六七八九十]\)?[\s-]{0,3}\Z")


def stated_scales(text: str, language: str = "", *, in_prose: bool = False) -> frozenset[int]:
    """The power of ten of each scale that belongs to no single number. In prose it must read as a heading."""
    powers = set()
    for match in _SCALE.finditer(text):
        before = text[max(match.start() - 90, 0) : match.start()]
        if _OWN_NUMBER.search(before) and not (match["letter"] or re.search(r"\d{4}\s+\Z", before)):
            continue
        if not match["word"]:
            powers.add(SCALE_LETTERS[(match["letter"] or match["prefix"] or "k").lower().replace("t", "k")])
        elif not in_prose or _HEADING_BEFORE.search(before):
            powers.add(scale_of(match["word"], language))
    return frozenset(powers - {0})

"""Text made comparable, letter by letter."""

import re
import unicodedata

HAN = "\u3040-\u30ff\u3400-\u9fff"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# Chinese has no spaces, so its characters must not count as the letters that extend a word.
LETTER = rf"[^\W\d_{HAN}{RAISED_DIGITS}]"

_SAME_LENGTH: dict[int, str | int] = {
    **{zero + digit: str(digit) for zero in (0x660, 0x6F0, 0x966, 0x9E6, 0xE50) for digit in range(10)},
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F) if chr(wide) not in "，；：。"},
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\t\r"), " "),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2212\u00ad"), "-"),
    **str.maketrans("٫٬٪’μ", ".,%'µ"),
}
_FOOTNOTE_MARK = re.compile(f"[{RAISED_DIGITS}]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_\u0640]+")
# Some fonts lose the first letter of the ligatures ff, fi, fl and Th: "diference", "deined", "he index".
_LIGATURE_START = re.compile(r"f(?=[fil])|t(?=h)")


def fold(text: str) -> str:
    """ASCII digits, spaces and dashes. Every character keeps its position, so spans fit the original."""
    return text.translate(_SAME_LENGTH)


def skeleton(text: str) -> str:
    """What is left of text in the worst text layer: no spaces, punctuation, accents or ligatures."""
    letters = unicodedata.normalize("NFKD", _FOOTNOTE_MARK.sub("", text)).casefold()
    return _LIGATURE_START.sub("", _NOT_ALPHANUMERIC.sub("", letters))


def needle(text: str) -> str:
    """A skeleton fit to look for inside another, where its last letter may have begun a ligature."""
    bare = skeleton(text)
    return bare.rstrip("ft") or bare

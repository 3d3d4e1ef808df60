"""Text made comparable: one spelling for each digit and dash, stems of words, and the language."""

import re
import unicodedata
from collections import Counter

from swissknife.report.check.vocabulary import ACCOUNTING_FORMS, FUNCTION_WORDS

HAN = "\u3040-\u30ff\u3400-\u9fff"
# Chinese has no spaces, so its characters must not count as the letters that extend a word.
LETTER = rf"[^\W\d_{HAN}]"

_SAME_LENGTH = {
    **{zero + digit: str(digit) for zero in (0x660, 0x6F0, 0x966, 0x9E6, 0xE50) for digit in range(10)},
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F) if chr(wide) not in "，；：。"},
    **dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000\t\r"), " "),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2212\u00ad"), "-"),
    **{ord(arabic): latin for arabic, latin in zip("٫٬٪", ".,%", strict=True)},
    ord("’"): "'",
}
_WORD = re.compile(rf"{LETTER}+|[{HAN}]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f\u0640]")
_BROKEN_WORD = re.compile(r"(?<=[a-z])- ?\n(?=[a-z])")
# Some fonts lose the first letter of the ligatures ff, fi, fl and Th: "diference", "deined", "he index".
_LIGATURE_START = re.compile(r"f(?=[fil])|t(?=h)")
_ENDING = re.compile(r"(?<=...)(?:ies|ied|ing|ed|es|ly|(?<!s)s|e|y)$")
_ENGLISH = re.compile(r"\$\d|illions?\b|ed\b|'s\b|\bwas\b")
_SHORT_FORM = re.compile("|".join(rf"\b({short})\b" for short in ACCOUNTING_FORMS), re.IGNORECASE)
_LONG_FORMS = list(ACCOUNTING_FORMS.values())
_STEM_LENGTH = 6
_SAMPLE = 3000
_ANY_FUNCTION_WORD = FUNCTION_WORDS["en"]


def fold(text: str) -> str:
    """ASCII digits, spaces and dashes. Every character keeps its position, so spans fit the original."""
    return text.translate(_SAME_LENGTH)


def plain(text: str) -> str:
    """Lower case, without accents or ligatures."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def skeleton(text: str) -> str:
    """What is left of text in the worst text layer: no spaces, punctuation or ligatures."""
    return _LIGATURE_START.sub("", _NOT_ALPHANUMERIC.sub("", plain(text)))


def needle(part: str) -> str:
    """A skeleton fit to look for inside another, where its last letter may have begun a ligature."""
    return part.rstrip("ft") or part


def words(text: str) -> list[str]:
    """Plain words in order; for Chinese and Japanese, each pair of neighbouring characters."""
    found: list[str] = []
    for word in _WORD.findall(plain(_BROKEN_WORD.sub("", text))):
        if "\u3040" <= word[0] <= "\u9fff":
            found += [word[index : index + 2] for index in range(max(len(word) - 1, 1))]
        else:
            found.append(word)
    return found


def stem(word: str) -> str:
    return _LIGATURE_START.sub("", _ENDING.sub("", word))[:_STEM_LENGTH]


def stems(text: str, ignored: frozenset[str] = _ANY_FUNCTION_WORD) -> frozenset[str]:
    """The stems of the words that carry meaning."""
    return frozenset(stem(word) for word in set(words(text)) if len(word) > 1 and word not in ignored)


def terms(text: str) -> frozenset[str]:
    """Stems for comparing a claim with a table's labels, where "capex" is "purchases of property..."."""
    return stems(_SHORT_FORM.sub(lambda match: _LONG_FORMS[(match.lastindex or 1) - 1], text))


def language(text: str) -> str:
    """A key of FUNCTION_WORDS, the name of another script such as "CJK", or "" when there is no sign."""
    text = text[len(text) // 2 - _SAMPLE // 2 :][:_SAMPLE] if len(text) > _SAMPLE else text  # past any menus
    sample = words(text)
    scripts = Counter(
        "CJK" if "\u3040" <= word[0] <= "\u9fff" else unicodedata.name(word[0], "LATIN").split()[0]
        for word in sample
        if word[0] > "\u036f"
    )
    if scripts.total() * 3 > len(sample):
        return scripts.most_common(1)[0][0]
    counts = Counter(word for word in sample if len(word) > 1 or len(sample) > 9)
    votes = {
        name: sum(counts[word] for word in common & counts.keys()) for name, common in FUNCTION_WORDS.items()
    }
    best = max(votes, key=votes.__getitem__)
    # "in" and "a" are words of several languages.
    is_tied = sum(count == votes[best] for count in votes.values()) > 1
    return "" if is_tied and best == "en" and not _ENGLISH.search(text) else best

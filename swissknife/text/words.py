"""Text to words, the same way for documents and queries, in any script."""

import re
import unicodedata
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found, unused-ignore]

LINE_END = "\x00"

_STOP_WORDS = """
a about all also am among an and any are as at be been being between both but by can could did do does each
for from had has have he her here his how i if in into is it its many me much my no nor not of on only or our
please s shall she should so some such t than that the their them then there these they this those to us was
we were what when where whether which while who whom whose why will with within would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_STEMMED = ("de", "es", "fr", "id", "it", "nl", "pt", "sv", "tr")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: each character is a word, and neighbours count as a phrase.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af]"
)
_ARABIC_ARTICLE = re.compile("^(?:[وف]?[بك]?ال|و?لل)(?=...)")
_LOOKALIKES = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ى": "ي", "ی": "ي", "ک": "ك", "ـ": ""}
)
_TYPESETTING = {"\xa0": " ", "\xad\n": "", "ﬁ ": "fi", "ﬂ ": "fl"}
# Each pattern starts with the character it removes, which lets the regex engine skip ahead to it.
_JOINERS = (
    re.compile(r"-(?<=[a-z]-) ?\n(?=[a-z])"),  # a word broken at the end of a line
    re.compile(r",(?<=\d,)(?=\d{3}(?!\d))"),  # 1,577
    re.compile(r"&(?<=[A-Za-z]&)(?=[A-Za-z])"),  # R&D
)
_DIGIT_AFTER_WORD = re.compile(r"[0-9](?<=[a-z]{2}[0-9])")  # FY2018 and footnote marks, but not Q2
_WORD_BYTES = bytes(
    byte if byte > 127 or byte == ord("\n") or chr(byte).isalnum() else ord(" ") for byte in range(256)
)


@lru_cache(maxsize=16384)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # soft hyphens and direction marks
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category[0] not in "LM" and not "\u2f00" <= character <= "\u2fd5":  # radicals stand in for Han in PDFs
        return " "
    if unicodedata.decomposition(character).startswith("<super>"):  # a footnote's letter
        return " "
    if character in "йЙ":  # a letter of its own, which Russian endings need
        return "й"
    bare = "".join(c for c in unicodedata.normalize("NFKD", character) if not unicodedata.combining(c))
    folded = unicodedata.normalize("NFC", bare).casefold().translate(_LOOKALIKES)
    return f" {folded} " if _UNSPACED.match(folded) else folded


def words_and_line_ends(text: str) -> list[str]:
    """Lower-case words without accents or ligatures, with LINE_END after each line."""
    if not text.isascii():
        for found, meant in _TYPESETTING.items():
            text = text.replace(found, meant)
        text = unicodedata.normalize("NFC", text)
        text = _NOT_ASCII.sub(lambda run: "".join(map(_fold_character, run[0])), text)
    for joiner in _JOINERS:
        text = joiner.sub("", text)
    text = _DIGIT_AFTER_WORD.sub(r" \g<0>", text.lower())
    spaced = f"{text}\n".encode().translate(_WORD_BYTES).decode()
    return spaced.replace("\n", f" {LINE_END} ").split()


def words(text: str) -> list[str]:
    return [word for word in words_and_line_ends(text) if word != LINE_END]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def stems(written: list[str], language: str = "en") -> list[str]:
    """`language` decides for words in Latin script, and other scripts speak for themselves."""
    # A stemmer must not be shared between threads, and costs nothing to make.
    found: list[str] = Stemmer.Stemmer(language if language in _STEMMED else "en", 0).stemWords(written)
    for index, word in enumerate(written):
        if "\u0370" <= word < "\u064b":
            other = "el" if word < "\u0400" else "ru" if word < "\u0621" else "ar"
            found[index] = Stemmer.Stemmer(other, 0).stemWord(_ARABIC_ARTICLE.sub("", word))
    return found

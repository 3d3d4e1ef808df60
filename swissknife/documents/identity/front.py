"""A document's first pages, and what they show about how its words are spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from swissknife.text.dates import dates

_PAGES = 4
_PAGE_CHARACTERS = 8_000
_SMALL_WORD = re.compile("a|an|and|as|at|by|for|from|in|of|on|or|the|to|via|with")
_ACRONYM = re.compile(r"(?!LTD)[B-DF-HJ-NP-TV-XZ]+|US|UK|EU|AI|AG|.*\d.*")
_WORD = re.compile(r"[^\W_]+")
# TeX prints an accent as a character of its own, before its letter.
_LOOSE_ACCENT = re.compile(r"([´¨˜¸])([^\W\d_])")
_MARKUP = re.compile(r"^#+ |\*\*|\\(?=\W)|^[-| :]+$|_{3,}")


def letters(text: str) -> str:
    """Without case, accents, spaces and punctuation, which differ between printings of one name."""
    return "".join(_WORD.findall(unicodedata.normalize("NFKD", text).casefold()))


def iso_dates(text: str) -> list[str]:
    """Where day and month could be either way round, only the year is known."""
    return [date.iso if len(set(date.readings)) == 1 else str(date.year) for date in dates(text) if date.year]


class Front:
    def __init__(self, texts: Iterable[str]) -> None:
        pages = (_lines(text[:_PAGE_CHARACTERS]) for text in islice(texts, _PAGES))
        self.pages = [lines for lines in pages if lines] or [[]]
        self.cover = self.pages[0]
        self.text = "\n".join(line for lines in self.pages for line in lines)

    def prints(self, words: str) -> bool:
        """As whole words, whatever lies between their letters."""
        wanted = r"[\W_]*".join(letters(words))
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", self.text)).casefold()
        return bool(wanted and re.search(rf"(?<![a-z]){wanted}(?![a-z])", text))

    def lines_after(self, title: str) -> list[str] | None:
        """The rest of the page on which `title` fills whole lines. Inside a sentence it is only a mention."""
        wanted = letters(title)
        for lines in self.pages if wanted else ():
            plain = [letters(line) for line in lines]
            for start in (start for start, line in enumerate(plain) if line and wanted.startswith(line)):
                for end in range(start + 1, start + 9):
                    if "".join(plain[start:end]) == wanted:
                        return lines[end:]
        return None

    def is_common(self, word: str) -> bool:
        return word.lower() in self._spellings.get(word.lower(), ())

    def tidy(self, text: str) -> str:
        """One line, without hyphens from line breaks, and not all in capitals."""
        text = " ".join(re.sub(r"(\w+)-\n(\w+)", self._rejoined, text).split()).strip("*∗†‡ ")
        if not text.isupper():
            return text
        text = _WORD.sub(lambda word: self._cased(word[0]), text)
        text = re.sub(r"(?<=\w['’])S\b|(?<=\.)Com\b", lambda end: end[0].lower(), text)
        return re.sub(r"(?:^|[:?] )[a-z]|\b[ao]\.", lambda start: start[0].upper(), text)

    @cached_property
    def _spellings(self) -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = {}
        for line in re.sub(r"-\n(?=[a-z])|(?<!\S)\S*[@/]\S*", "", self.text).splitlines():
            if sum(map(str.islower, line)) > len(line) / 2:
                for word in _WORD.findall(line):
                    found.setdefault(word.lower(), Counter())[word] += 1
        return found

    def _rejoined(self, broken: re.Match[str]) -> str:
        first, second = broken[1].lower(), broken[2].lower()
        is_compound = f"{first}-{second}" in self.text.lower() or {first, second} <= self._spellings.keys()
        is_compound |= broken[2].istitle() or first in ("non", "self")
        return broken[1] + "-" * (is_compound and first + second not in self._spellings) + broken[2]

    def _cased(self, word: str) -> str:
        """An acronym keeps the capitals that the running text gives it."""
        lower, spellings = word.lower(), self._spellings.get(word.lower(), Counter())
        if _SMALL_WORD.fullmatch(lower):
            return lower
        usual = spellings.most_common(1)[0][0] if spellings else word.capitalize()
        if not usual.islower() and not (usual.isupper() and len(word) > 6) and spellings:
            return usual
        return word if _ACRONYM.fullmatch(word) else word.capitalize()


def _lines(text: str) -> list[str]:
    text = _LOOSE_ACCENT.sub(lambda m: m[2] + unicodedata.normalize("NFKD", m[1]).strip(), text)
    lines = (_MARKUP.sub("", line).replace("|", " | ").strip("| ") for line in text.splitlines())
    return [unicodedata.normalize("NFC", " ".join(line.split())) for line in lines if line.strip()]

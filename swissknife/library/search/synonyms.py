"""Other names for one thing: short forms that a document defines, and a few that reports take for granted."""

import re
from collections.abc import Iterable

from swissknife.text import finance
from swissknife.text.words import STOP_WORDS, words

Synonyms = tuple[str, ...]  # a short form is one folded word: R&D is "rd"

STANDARD: tuple[Synonyms, ...] = (
    ("cpi", "consumer price index"),
    ("eu", "European Union"),
    ("gdp", "gross domestic product"),
    ("ghg", "greenhouse gas"),
    ("uk", "United Kingdom"),
    *finance.SYNONYMS,
)

_IN_BRACKETS = re.compile(r"\([\"“]?([A-Z][a-z&]?[A-Z][A-Z&]{0,5})s?[\"”]?\)")
_LOOK_BACK = 100


def defined_in(pages: Iterable[str]) -> list[Synonyms]:
    """Each "Long Form (LF)" whose initials fit."""
    found: dict[str, str] = {}
    for page in pages:
        for match in _IN_BRACKETS.finditer(page):
            short = match[1].replace("&", "").lower()
            before = page[max(match.start() - _LOOK_BACK, 0) : match.start()]
            if short not in found and (long := _spelled_out(short, before)):
                found[short] = long
    return list(found.items())


def _spelled_out(short: str, before: str) -> str:
    written = words(before)
    for candidates in (written, [word for word in written if word not in STOP_WORDS]):
        long = candidates[-len(short) :]
        if "".join(word[0] for word in long) == short:
            return " ".join(long)
    return ""

"""Our own phrases in the report's language. Each file in languages/ translates phrases.py, by name."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from swissknife.report import phrases
from swissknife.report.docx.language import detect
from swissknife.report.draft.citations import name_pages
from swissknife.report.ledger.entries import format_number
from swissknife.report.markdown.nodes import Node, filled

# English counts its nouns, as in "1 claim". A translation takes the bare number, so it needs no plurals.
_COUNTED = ("claims", "sources", "pages")
_PAGE_NAMES = {"p.": phrases.PAGE, "slide": phrases.SLIDE, "part": phrases.PART}


class Wording:
    def __init__(self, text: str = "") -> None:
        """For a report that says `text`. What has no translation stays English."""
        self._translations = translations(detect(text).main.tag)

    def say(self, phrase: str, **values: object) -> str:
        return self._translations.get(phrase, phrase).format(**values)

    def spans(self, phrase: str, **values: object) -> list[Node]:
        """Like `say`, where a value may be a list of spans."""
        return [
            span
            for span in filled(self._translations.get(phrase, phrase), **values)
            if span.text or span.children
        ]

    def retold(self, english: str) -> str:
        """A finished message, such as a flag's reason, with each whole sentence that is known translated."""
        for phrase, translation in self._translations.items():
            if " " in phrase and phrase.endswith((".", "”", ":")):
                english = _pattern(phrase).sub(re.sub(r"\{(\w+)\}", r"\\g<\1>", translation), english)
        return english

    def number(self, value: float, digits: int) -> str:
        return format_number(value, digits).translate(str.maketrans(",.", self.say(phrases.NUMBER_MARKS)))

    def pages(self, numbers: tuple[int, ...], name: str = "p.") -> str:
        english, phrase = name_pages(numbers, name), _PAGE_NAMES.get(name, "")
        return (
            self.say(phrase, numbers=english.partition(" ")[2]) if phrase in self._translations else english
        )


@cache
def translations(tag: str) -> dict[str, str]:
    """By the English phrase."""
    file = files("swissknife.report") / "languages" / f"{tag}.toml"
    named = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    return {getattr(phrases, name): words for name, words in named.items()}


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    def value(name: re.Match[str]) -> str:
        if name[1] in _COUNTED:
            return rf"(?P<{name[1]}>[\d,]+) \w+"
        return rf"(?P<{name[1]}>.+?)" if name.start() else rf"(?P<{name[1]}>\S+)"

    return re.compile(r"(?<!\S)" + re.sub(r"\\\{(\w+)\\\}", value, re.escape(phrase)) + r"(?!\S)")

"""What a bibliography says about a source, and telling people's names from an organisation's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

_PARTICLES = r"(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|ten|ter|bin|al|el)"
_NAME_WORD = re.compile(r"[^\W\d_]+(?:(?:[-'’]|\.-?)[^\W\d_]+)*\.?")
_BETWEEN_NAMES = re.compile(
    r" *(?:[,;·•|&]|\band\b|\bund\b|(?<![^ ,])[a-h](?![^ ,])|[\d¹²³⁰⁴-⁹ᵃ-ᶻ*∗⋆⇑✉†‡§¶♠♣♦♥◇]+) *"
)
_SUFFIX = re.compile(r",? \b(?:Jr|Sr|II|III|Ph\.?D|M\.?D|MPH|MSc|MBA|CFA)\b\.?|\b(?:Dr|Prof)\.? ")
_INVERTED = re.compile(r"([^,;&]+), ((?:[A-Z]\.[ -]?)+)")
_NOT_A_PERSON = re.compile(
    r"\b(?:univ\w*|institu\w*|college|school|faculty|dep(?:ar)?t\w*|lab(?:s|orator\w+)?|cent(?:er|re)|research"
    r"|sciences?|engineering|tech\w*|inc|corp\w*|company|co|ltd|llc|llp|plc|gmbh|ag|group|holdings|partners|bank"
    r"|capital|associat\w+|society|foundation|cooperative|agency|office|bureau|council|commi\w+|ministry|board|fund"
    r"|organi[sz]ation|international|national|global|united|nations|press|news|times|staff|team|authors?|media"
    r"|editors?|services?|systems|solutions|consulting|analytics|academy|hospital"
    r"|ai|google|microsoft|the|of|for|new|los|hong kong|san francisco|mountain view)\b",
    re.I,
)


@dataclass(frozen=True)
class Details:
    """What is not known is empty."""

    title: str = ""
    author: str = ""  # the people or the organisation, as they are credited
    people: tuple[str, ...] = ()  # each as "Surname, Given names"; none where an organisation is the author
    date: str = ""  # of publication: YYYY, YYYY-MM or YYYY-MM-DD
    venue: str = ""  # the journal or the conference
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    doi: str = ""
    arxiv: str = ""
    form: str = ""  # of a filing, such as "10-K"
    period: str = ""  # the last day that a filing covers
    retracted: bool = False
    abstract_only: bool = False
    settled: bool = False  # a registry or a model has been asked, so no model needs to be

    @property
    def year(self) -> str:
        return self.date[:4]

    def over(self, other: Self) -> Self:
        """These details, with their gaps filled from `other`."""
        known = {name: value for name, value in vars(self).items() if value}
        return replace(replace(other, people=()) if self.author else other, **known)


def by_people(names: Iterable[str]) -> Details:
    """Takes each name in either order."""
    people = tuple(dict.fromkeys(_surname_first(name) for name in names if name.strip()))
    return Details(author=", ".join(" ".join(name.split(", ")[::-1]) for name in people), people=people)


def credited_to(author: str) -> Details:
    """As in BibTeX, braces mark an organisation whose name could be a person's."""
    if author.startswith("{") and author.endswith("}"):
        return Details(author=author[1:-1])
    inverted = [
        f"{name.strip().removeprefix('and ')}, {rest.strip()}" for name, rest in _INVERTED.findall(author)
    ]
    if not inverted and re.fullmatch(r"\w+, \w+", author) and not _NOT_A_PERSON.search(author):
        inverted = [author]
    return Details(author=author, people=by_people(inverted or people_in(author)).people)


def people_in(line: str) -> list[str]:
    """The names on a line that holds nothing else but the marks that lead to affiliations."""
    names = [name for name in _BETWEEN_NAMES.split(_SUFFIX.sub("", line).strip()) if len(name) > 1]
    return names if all(map(_is_person, names)) else []


def _is_person(name: str) -> bool:
    words = [word for word in name.split() if not re.fullmatch(_PARTICLES, word)]
    capitalised = all(word[0].isupper() and _NAME_WORD.fullmatch(word) for word in words)
    return (
        2 <= len(words) <= 4
        and capitalised
        and len(words[-1].strip(".")) > 1
        and not _NOT_A_PERSON.search(name)
    )


def _surname_first(name: str) -> str:
    words = [word.title() if word.isupper() and len(word) > 2 else word for word in name.split()]
    name = " ".join(words)
    parts = None if "," in name else re.fullmatch(rf"(.+?) ((?:{_PARTICLES} )*\S+)", _SUFFIX.sub("", name))
    return f"{parts[2]}, {parts[1]}" if parts else name

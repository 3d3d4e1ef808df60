"""What a claim states: its numbers, years, dates and quotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from swissknife.report.check import vocabulary as known
from swissknife.text.dates import Date, dates
from swissknife.text.finance import FISCAL_YEAR
from swissknife.text.folding import LETTER, fold, skeleton
from swissknife.text.language import language
from swissknife.text.numbers import Number, decimal_marks, scan
from swissknife.text.spelled import spelled

Kind = Literal["number", "year", "date", "quotation", "name", "count", "fraction"]


@dataclass(frozen=True)
class Fact:
    """`value` is a signed and scaled number (5.3 for "5.3%"), a year, an ISO date or the quoted words.

    The kinds "name" (the 737 of "737 MAX"), "count" ("two") and "fraction" ("half") need no citation.
    """

    text: str
    kind: Kind
    value: float | str
    start: int = field(default=0, compare=False, repr=False)
    number: Number | None = field(default=None, compare=False, repr=False)
    date: Date | None = field(default=None, compare=False, repr=False)
    hedge: str = field(default="", compare=False, repr=False)  # "about", "over" or "under"

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_NOT_PROSE = re.compile(
    r"https?://[^\s)|]+|\[[@^][^\[\]\n]{1,200}\]|\[\d{1,3}(?:, ?\d{1,3}){0,20}\]|^ *\d\d?[.)] "
)
_QUOTED = re.compile(
    r'(?<!\d)"([^"\n]{2,1000})"|„([^„“”]{2,1000})[“”]|“([^“”]{2,1000})”|«([^«»]{2,1000})»|「([^「」]{2,1000})」'
    r"|‘([^‘]{2,1000}?)’(?!\w)|(?<![^\s(])'(\w[^'\n]{10,1000})'(?!\w)"
)
_HEDGE = re.compile(
    rf"(?<![a-z])(?:(?P<about>{known.ABOUT})|(?P<over>{known.OVER})|(?P<under>{known.UNDER})) ?\Z",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    rf"(?<!{LETTER})(?:{known.REFERENCE_WORDS})\.? ?(?:\d{{1,3}}(?:, ?| ?- ?| and | und | y | et ))*\Z",
    re.IGNORECASE,
)
_CODE_BEFORE = re.compile(rf"(?:{LETTER}|[A-Z]-|_)\Z")
_CODE_AFTER = re.compile(r"-?[A-Z](?![a-z])|\([a-z]\)")
_NAME_BEFORE = re.compile(r"(?:[\w,] [A-Z][\w-]*|No\.|#) ?\Z|[a-z]-\Z")
_NAME_AFTER = re.compile(r"[ -][A-Z]{2,}|st\b|nd\b|rd\b|th\b|[/:.]\d")
_VERSION_PART = re.compile(r"\d\.\Z")
# "the 737 and 787" are names, and "the 300 buses" a number.
_THE = re.compile(r"\b[Tt]he (?:\d+(?:,|,? and|,? or) )*\Z")
_PLURAL = re.compile(r"(?:[ -](?!(?:and|or|to|in|is|was|has)\b)[a-z]+){0,2}[ -](?:[a-z]{3,}s|people)\b")
_AGE = re.compile(r"\b[Aa]ge[sd] (?:\d+(?:-| to ))?\Z")  # "ages 18-29" names a group
_BASE_OF_RATE = re.compile(r"(?:\b(?:per|pro|je|cada|pour)|每) ?\Z")
_SMALL_COUNT = 12


def facts(text: str) -> list[Fact]:
    """The numbers, years, dates and quotations of a text, in order. Identifiers are not among them."""
    return [fact for fact in read_facts(text) if fact.kind not in ("name", "count", "fraction")]


def numbers_in(words: str) -> list[Fact]:
    return [fact for fact in facts(words) if fact.kind == "number"]


def hedge_of(before: str) -> str:
    """How the words before a number qualify it."""
    hedge = _HEDGE.search(" ".join(before[-30:].split()))
    return (hedge and hedge.lastgroup) or ""


def prose(text: str) -> str:
    """Folded text with its addresses, citations and emphasis blanked out."""
    return _NOT_PROSE.sub(lambda match: " " * len(match[0]), fold(text)).replace("*", " ")


def read_facts(text: str, context: str = "") -> list[Fact]:
    folded = prose(text)
    tongue = language(f"{folded} {context}")
    found = list(_quotations(text))
    for date in (all_dates := dates(folded)):
        found.append(Fact(text[date.start : date.end], "date", date.iso, date.start, date=date))
    taken = {position for date in all_dates for position in range(date.start, date.end)}
    for number in [*scan(folded, decimal_marks(folded, tongue, is_claim=True), tongue), *spelled(folded)]:
        if taken.isdisjoint(range(number.start, number.end)) and (
            fact := _fact(text, folded, number, tongue)
        ):
            taken.update(range(number.start, number.end))
            found.append(fact)
    return sorted(found, key=lambda fact: fact.start)


def _quotations(text: str) -> Iterator[Fact]:
    for match in _QUOTED.finditer(text):
        group = match.lastindex or 0
        if skeleton(match[group]):
            yield Fact(match[group], "quotation", match[group].strip(), match.start(group))


def _fact(text: str, folded: str, number: Number, tongue: str) -> Fact | None:
    before = folded[max(number.start - 30, 0) : number.start]
    written = text[number.start : number.end]
    if number.bare and len(written) == 2 and FISCAL_YEAR.search(before):
        number = Number(number.start, number.end, ((2000 + number.magnitude, 1.0),), bare=True)
    kind = _kind(number, before, folded[number.end : number.end + 30], tongue)
    if kind is None:
        return None
    value = -number.magnitude if number.minus else number.magnitude
    return Fact(written, kind, value, number.start, number, hedge=hedge_of(before))


def _kind(number: Number, before: str, after: str, tongue: str) -> Kind | None:
    if _BASE_OF_RATE.search(before) and number.magnitude in (100, 1e3, 1e4, 1e5, 1e6):
        return "name"
    if number.bare and _AGE.search(before):
        return "name"
    if number.fraction:
        return "fraction"
    if number.unit or number.power or (number.measure and not number.spelled and before[-1:] in " ("):
        return "number"
    if number.spelled:
        return "number" if number.magnitude > _SMALL_COUNT else "count" if number.magnitude > 1 else None
    if number.is_year:
        return "name" if after.startswith(" dol") else "year"  # "in 2005 dollars" does not date a value
    if _REFERENCE.search(before) or _CODE_BEFORE.search(before) or (number.bare and _CODE_AFTER.match(after)):
        return None
    # German capitalises every noun, so there a capital does not mark a name.
    if number.bare and (_NAME_AFTER.match(after) or (tongue != "de" and _NAME_BEFORE.search(before))):
        return "name"
    if number.bare and (_VERSION_PART.search(before) or (_THE.search(before) and not _PLURAL.match(after))):
        return "name"
    return "number"

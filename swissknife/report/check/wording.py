"""How much of a claim's wording the evidence has."""

import re
from collections import Counter
from dataclasses import dataclass

from swissknife.report.check import vocabulary as known
from swissknife.report.check.claim import Fact
from swissknife.report.check.direction import MOVE
from swissknife.report.check.matching import Place
from swissknife.report.check.page import Page, Span
from swissknife.report.check.statement import Clause, Statement
from swissknife.report.check.text import stem, stems, words

# A word on the page but outside its two best sentences earns half. The weights count in words.
_NAME_PENALTY = 2
_AMOUNT_CREDIT = 8
_BENEFIT_OF_DOUBT = 3
ENOUGH = 0.65

_NAME = re.compile(r"(?<=[^\s.:!?|] )[\"“(]?[A-Z]\w+|\b[A-Z]{2,}")
_ACRONYM = re.compile(r"\b[A-Z]{2,6}(?=s?\b)")
_CAPITALISED = re.compile(r"\b[A-Z](?=[a-z])")
_IGNORED = known.FUNCTION_WORDS["en"] | known.COMMENTARY | frozenset(known.NUMBER_WORDS)
_WORDS_NAMED = 6


@dataclass(frozen=True)
class Overlap:
    words: int
    together: int
    absent: tuple[str, ...]
    absent_names: int
    amounts: int

    def score(self) -> float:
        if self.words and not self.together and not self.amounts:
            return 0.0
        credit = _BENEFIT_OF_DOUBT + _AMOUNT_CREDIT * self.amounts
        earned = (self.together + self.words - len(self.absent)) / 2 - _NAME_PENALTY * self.absent_names
        return (earned + credit) / (self.words + credit)


def shortfall(statement: Statement, found: dict[Clause, list[Place]], pages: list[Page]) -> str:
    """The reason to give when too little of the wording is there."""
    if statement.is_row or not pages or not all(same_language(statement, page) for page in pages):
        return ""
    measured = overlap(statement, found, pages)
    if measured.score() >= ENOUGH:
        return ""
    if not measured.absent:
        return "The claim's words are scattered over the source; cite a passage that says this."
    absent = ", ".join(measured.absent[:_WORDS_NAMED])
    return f"Little of the wording is in the source (not there: {absent}); keep closer to it or cite another page."


def same_language(statement: Statement, page: Page) -> bool:
    if statement.language:
        return statement.language == (page.language or "en")
    # A whole sentence with no word of a language that we know is in one that we do not.
    return len(words(statement.prose)) < 8 and statement.prose.isascii() or not page.language


def overlap(statement: Statement, found: dict[Clause, list[Place]], pages: list[Page]) -> Overlap:
    text = statement.prose
    for fact in statement.facts:
        if fact.kind != "quotation":
            text = f"{text[: fact.start]}{'0' * len(fact.text)}{text[fact.end :]}"
    ignored = _IGNORED | known.FUNCTION_WORDS.get(statement.language, frozenset())
    written = {
        stem(word): word for word in words(MOVE.sub(" ", text)) if len(word) > 1 and word not in ignored
    }
    spans = {each: {span for page in pages for span in page.spans_with(each)} for each in written}
    for acronym in set(_ACRONYM.findall(text)):
        if not spans.get(key := stem(acronym.lower()), True):
            spans[key] = {
                s for page in pages for s in page.spans if acronym in "".join(_CAPITALISED.findall(s.text))
            }
    # A document rarely names its own subject on every page, and the claim's heading is not on trial.
    for topic in stems(statement.context):
        if not spans.get(topic, True):
            del spans[topic]
    absent = [each for each, where in spans.items() if not where]
    names = stems(" ".join(_NAME.findall(text)))
    related = {span for where in spans.values() for span in where}
    return Overlap(
        len(spans),
        _held_by_two(list(spans.values())),
        tuple(written[each] for each in sorted(absent, key=lambda each: each not in names)),
        len(names.intersection(absent)),
        sum(_is_distinctive(clause.fact, found[clause], related) for clause in statement.clauses),
    )


def _held_by_two(spans_of_words: list[set[Span]]) -> int:
    left = spans_of_words
    for _ in range(2):
        counts = Counter(span for spans in left for span in spans)
        best = max(counts, key=lambda span: (counts[span], -span.index), default=None)
        left = [spans for spans in left if best not in spans]
    return len(spans_of_words) - len(left)


def _is_distinctive(fact: Fact, places: list[Place], related: set[Span]) -> bool:
    """Whether finding the fact is unlikely to be chance."""
    if fact.kind == "quotation":
        return len(fact.text.split()) > 3 and not fact.text.istitle()
    number = fact.number
    if fact.kind != "number" or not number or (number.spelled and not number.unit):
        return False
    # With no place it is a calculation's. A table's terse labels are often put in other words.
    if not places or any(place.column is not None for place in places):
        return not number.bare or number.magnitude >= 100
    return not number.bare and any(place.span in related for place in places)

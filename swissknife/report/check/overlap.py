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
from swissknife.report.check.text import stem, stems, terms, words

# The weights count in words. A word on the page but outside its two best sentences earns half.
_NAME_PENALTY = 2
_AMOUNT_CREDIT = 8
_BENEFIT_OF_DOUBT = 3
_ENOUGH = 0.66

_NAME = re.compile(r"(?<=[^\s.:!?|] )[\"“(]?[A-Z]\w+|\b[A-Z]{2,}")
_ACRONYM = re.compile(r"\b[A-Z]{2,6}(?=s?\b)")
_INITIAL = re.compile(r"\b[A-Z](?=[a-z])|\bo(?=f\b)")
_SELF = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]he Company)\b")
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
    measured = overlap(statement, found, pages)
    if not measured.words and not statement.facts:
        return "Little of the wording can be compared; say what the claim is about."
    # A row's header and label are the writer's own, and the row and column checks have judged them.
    if measured.score() >= _ENOUGH or (
        statement.is_row and any(fact.kind == "number" for fact in statement.facts)
    ):
        return ""
    if not measured.absent:
        return "The claim's words are scattered over the source; cite a passage that says this."
    absent = ", ".join(measured.absent[:_WORDS_NAMED])
    return (
        f"Little of the wording is in the source (not there: {absent}); "
        "keep closer to it or cite another page."
    )


def same_language(statement: Statement, page: Page) -> bool:
    if statement.language:
        return statement.language == (page.language or "en")
    # A whole sentence with no word of a language that we know is in one that we do not.
    said = words(statement.prose)
    return not page.language or (
        len(said) < 8 and all(word.isascii() for word in statement.prose if word.isalpha())
    )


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
    for acronym in _ACRONYM.findall(text):
        if not spans.get(key := stem(acronym.lower()), True):
            spans[key] = {span for page in pages for span in page.spans if _spells(span, acronym)}
    names = stems(" ".join(_NAME.findall(text)))
    absent = [each for each, where in spans.items() if not where]
    # A document rarely names its subject on every page: the claim's heading may, and accounts say "we".
    topics = stems(statement.context).intersection(absent)
    if any(page.is_accounts and _SELF.search(page.folded) for page in pages):
        capitalised = stems(" ".join(re.findall(r"\b[A-Z]\w+", text)))
        topics |= {*[each for each in absent if each in capitalised][:1]}
    absent = sorted((each for each in absent if each not in topics), key=lambda each: each not in names)
    related = spans.keys() | terms(text)
    return Overlap(
        len(spans) - len(topics),
        _held_by_two(list(spans.values())),
        tuple(written[each] for each in absent),
        len(names.intersection(absent)),
        sum(_is_distinctive(clause.fact, found[clause], related) for clause in statement.clauses),
    )


def _spells(span: Span, acronym: str) -> bool:
    initials = "".join(_INITIAL.findall(span.text))
    return acronym in initials.upper() or acronym in initials.replace("o", "")


def _held_by_two(spans_of_words: list[set[Span]]) -> int:
    left = spans_of_words
    for _ in range(2):
        counts = Counter(span for spans in left for span in spans)
        best = max(counts, key=lambda span: (counts[span], -span.index, span.end), default=None)
        left = [spans for spans in left if best not in spans]
    return len(spans_of_words) - len(left)


def _is_distinctive(fact: Fact, places: list[Place], related: set[str]) -> bool:
    """Whether finding the fact is unlikely to be chance."""
    if fact.kind == "quotation":
        return len(fact.text.split()) > 3 and not fact.text.istitle()
    number = fact.number
    if fact.kind != "number" or not number or (number.spelled and not number.unit):
        return False
    # With no place it is a calculation's. A table's terse labels are often put in other words.
    if not places or any(place.column is not None for place in places):
        return not number.bare or number.magnitude >= 100
    return not number.bare and any(place.span.has(each) for place in places for each in related)

"""How much of a claim's wording the evidence has."""

import re
from collections import Counter

from swissknife.report.check.clauses import Assertion, Clause
from swissknife.report.check.direction import MOVE
from swissknife.report.check.facts import Fact, numbers_in
from swissknife.report.check.spans import Place, Reading, Span, meaningful
from swissknife.report.check.verdict import Fault
from swissknife.text.finance import OWN_NAME, QUALIFIERS
from swissknife.text.number_words import MEASURES, NUMBER_WORDS, any_of
from swissknife.text.table import Cell
from swissknife.text.words import words

# The weights count in words. A word on the page but outside its two best sentences earns half.
_NAME_PENALTY = 3
_AMOUNT_CREDIT = 8
_BENEFIT_OF_DOUBT = 3
_ENOUGH = 0.625

_NAME = re.compile(r"(?<=[^\s.:!?|] )[\"“(]?[A-Z]\w+|\b[A-Z]{2,}")
_ACRONYM = re.compile(r"\b[A-Z]{2,6}(?=s?\b)")
_INITIAL = re.compile(r"\b[A-Z](?=[a-z])|\bo(?=f\b)")
_MEASURE = re.compile(rf"(?<=\d)[ -]?(?:{any_of(MEASURES)})s?\b")
_WORDS_NAMED = 6


def own_words(claim: Assertion) -> str:
    """The claim without its figures, dates and directions, which other rules compare."""
    text = claim.words
    for clause in claim.clauses:
        if clause.fact.kind != "quotation" and not claim.cells:
            text = f"{text[: clause.fact.start]}{'0' * len(clause.fact.text)}{text[clause.fact.end :]}"
    return _MEASURE.sub("", MOVE.sub(" ", text))


def shortfall(claim: Assertion, found: dict[Clause, list[Place]], readings: list[Reading]) -> Fault | None:
    text = own_words(claim)
    spans = {
        word: {span for reading in readings for span in reading.spans_with(word)}
        for word in meaningful(text, claim.language)
        if word not in NUMBER_WORDS
    }
    for acronym in _ACRONYM.findall(text):
        if not spans.get(acronym.lower(), True):
            spans[acronym.lower()] = {s for reading in readings for s in reading.spans if _spells(s, acronym)}
    # A document rarely names its subject on every page: its title or the claim's heading may.
    topics = set(words(" ".join([claim.context, *(reading.identity.text for reading in readings)])))
    absent = [word for word, where in spans.items() if not where and word not in topics]
    if any(reading.is_accounts and OWN_NAME.search(reading.text) for reading in readings):
        capitalised = words(" ".join(re.findall(r"\b[A-Z]\w+", text)))
        topics.update([word for word in absent if word in capitalised][:1])
        absent = [word for word in absent if word not in topics]
    present = [where for where in spans.values() if where]
    names = set(words(" ".join(_NAME.findall(text)))).intersection(absent)
    amounts = sum(_is_distinctive(clause.fact, at, text) for clause, at in found.items())
    credit = _BENEFIT_OF_DOUBT + _AMOUNT_CREDIT * amounts
    earned = (_held_by_two(present) + len(present)) / 2 - _NAME_PENALTY * len(names)
    has_footing = present or amounts or (found and not absent)
    if has_footing and earned + credit >= _ENOUGH * (len(present) + len(absent) + credit):
        return None
    if not absent:
        return Fault(
            "Little of the wording stands together in the source; cite a passage that says this.", unsaid=True
        )
    listed = ", ".join(sorted(absent, key=lambda word: word not in names)[:_WORDS_NAMED])
    advice = "keep closer to it or cite another page"
    return Fault(f"Little of the wording is in the source (not there: {listed}); {advice}.", unsaid=True)


def invented_cell(cell: Cell, readings: list[Reading]) -> Fault | None:
    """Whether a cell of words is on no page, or only in the row of something else."""
    said = set(meaningful(MOVE.sub(" ", cell.text)))
    if not cell.column or not said or numbers_in(cell.text):
        return None
    held: set[str] = set()
    for reading in readings:
        labels = {span: reading.terms(span.text) & reading.terms(cell.row_header) for span in reading.spans}
        most = max(map(len, labels.values()), default=0)
        own = {span for span, shared in labels.items() if len(shared) == most or not span.cells}
        held.update(
            word for word in said if reading.spans_with(word) & own or word in words(reading.identity.text)
        )
    if len(held) >= _ENOUGH * len(said):
        return None
    return Fault(f'The source does not give "{cell.text}" for "{cell.row_header}".')


def _spells(span: Span, acronym: str) -> bool:
    initials = "".join(_INITIAL.findall(span.text))
    return acronym in initials.upper() or acronym in initials.replace("o", "")


def _held_by_two(spans_of_words: list[set[Span]]) -> int:
    left = spans_of_words
    for _ in range(2):
        counts = Counter(span for spans in left for span in spans)
        best = max(counts, key=lambda span: (counts[span], span.text), default=None)
        left = [spans for spans in left if best not in spans]
    return len(spans_of_words) - len(left)


def _is_named(place: Place, text: str) -> bool:
    """Whether it is a cell, and the text has a word of its row or column, if those have any."""
    if not (cell := place.cell):
        return False
    terms = place.span.reading.terms
    labels = terms(f"{cell.section} {cell.row_header} {cell.column_header}") - terms(QUALIFIERS)
    worded = {term for term in labels if term.isalpha()}
    return not terms(cell.row_header) & worded or bool(worded & terms(text))


def _is_distinctive(fact: Fact, places: list[Place], text: str) -> bool:
    """Whether finding the fact is unlikely to be chance."""
    if fact.kind == "quotation":
        return len(fact.text.split()) > 3 and not fact.text.istitle()
    number = fact.number
    if fact.kind != "number" or not number or (number.spelled and not number.unit):
        return False
    # With no place it is a calculation's. One word of a table's terse labels is enough.
    if not places or any(_is_named(place, text) for place in places):
        return not number.bare or number.magnitude >= 100
    return not number.bare and any(p.span.reading.terms(text) & p.span.reading.terms(p.text) for p in places)

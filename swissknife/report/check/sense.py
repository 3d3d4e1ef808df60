"""Whether the sentence that a claim follows most closely says otherwise."""

import re
from collections import Counter
from itertools import pairwise

from swissknife.report.check import vocabulary as known
from swissknife.report.check.clauses import Assertion, Clause, year_of
from swissknife.report.check.direction import MOVE, MOVE_NAMES, moves
from swissknife.report.check.overlap import own_words
from swissknife.report.check.spans import Place, Reading, Span, meaningful
from swissknife.report.check.verdict import Fault
from swissknife.text.cutting import shorten
from swissknife.text.dates import years_in
from swissknife.text.language import language
from swissknife.text.numbers import Number
from swissknife.text.words import stems, words

_NOT = re.compile(known.NOT, re.IGNORECASE)
_DENYING = re.compile(known.DENYING, re.IGNORECASE)
_PART = re.compile(r"[;,:.，。]|\b(?:but|while|whereas|offset by|due to|because|although)\b")
_CONTRAST = re.compile(r";|\b(?:but|while|whereas|offset by|due to)\b")


def relevance(text: str, readings: list[Reading]) -> Counter[Span]:
    return sum((reading.relevance(text) for reading in readings), Counter[Span]())


def negation(claim: Assertion, readings: list[Reading]) -> Fault | None:
    """One of the two denies the very word that the other affirms."""
    for part in _CONTRAST.split(claim.words):
        closest = _closest(part, readings, 0.6)
        if closest and all(_denies(part, s.folded, s) or _denies(s.folded, part, s) for s in closest):
            return Fault(f'The source says the opposite: "{shorten(closest[0].text, 200)}"')
    return None


def replaced_word(claim: Assertion, readings: list[Reading]) -> Fault | None:
    """The claim follows a sentence but for one word, which the page lacks: "rejected" for "approved"."""
    said = words(claim.words)
    bearing = meaningful(own_words(claim), claim.language)
    absent = [word for word in bearing if not any(reading.spans_with(word) for reading in readings)]
    if len(absent) != 1 or absent[0] in words(
        " ".join([claim.context, *(r.identity.text for r in readings)])
    ):
        return None
    at = said.index(absent[0]) if absent[0] in said else len(said)
    before, after = said[max(at - 2, 0) : at], said[at + 1 : at + 3]
    slot = " ".join(["" if before[1:] else "^", *before, r"(\w+)", *after, "" if after[1:] else "$"])
    for span in _closest(claim.words, readings, 0.5) if len(before + after) > 1 else ():
        other = re.search(slot, f" {' '.join(words(span.text))} ")
        if other and meaningful(other[1], span.reading.language) and not MOVE.match(other[1]):
            return Fault(f'The source says "{other[1]}" where the claim says "{absent[0]}".')
    return None


def reversed_wording(claim: Assertion, readings: list[Reading]) -> Fault | None:
    """For a claim with no amounts: the sentences that match it best all move the other way."""
    claimed, rest = set(moves(claim.words)), MOVE.sub(" ", claim.words)
    if len(claimed) != 1 or claim.amounts:
        return None
    stated: set[int] = set()
    for span in _closest(rest, readings, 0.66):
        terms = span.reading.terms
        parts = [(len(terms(part) & terms(rest)), moves(part)) for part in _CONTRAST.split(span.folded)]
        stated.update(move for count, found in parts if count == max(parts)[0] for move in found)
    if not stated or claimed & stated:
        return None
    return Fault(f"The source describes {MOVE_NAMES[stated.pop()]} here, not {MOVE_NAMES[claimed.pop()]}.")


def wrong_sentence(claim: Assertion, clause: Clause, found: dict[Clause, list[Place]]) -> Fault | None:
    """Whether the number occurs only away from the sentence that the claim follows, which has another."""
    number, own = clause.fact.number, {place.span for place in found[clause]}
    numbers = [other.fact.number for other in claim.clauses if other.fact.number]
    if not number or clause.fact.kind == "count" or any(span.cells for span in own):
        return None
    # Beside an amount, a year is the writer's label for the period, and may come from anywhere on the page.
    if number.is_year and any(other.unit for other in numbers):
        return None
    others = (
        at for other, at in found.items() if other is not clause and other.fact.kind in ("number", "year")
    )
    if any(place.span in own for at in others for place in at):
        return None
    ranked = relevance(clause.subject, list(dict.fromkeys(place.span.reading for place in found[clause])))
    fit = max(ranked[span] for span in own)
    stated = {n.magnitude for n in numbers} | {c.fact.date.year for c in claim.clauses if c.fact.date}
    for span, count in ranked.most_common(2):
        for rival in span.places if count >= max(fit * 1.5, fit + 2) and not span.cells else ():
            if (
                rival.number
                and _sort_of(rival.number) == _sort_of(number)
                and rival.number.magnitude not in stated
                and (number.is_year or not any(d.start <= rival.number.start < d.end for d in span.dates))
            ):
                elsewhere = f"{clause.fact.text} is only elsewhere in the source"
                return Fault(f"{elsewhere}; the matching sentence has {rival.written}.")
    return None


def stray_year(claim: Assertion, clause: Clause, readings: list[Reading]) -> Fault | None:
    """Whether a year is only far from the sentences that the claim follows, on a page with many years."""
    year, near = year_of(clause.fact), set[int]()
    is_short = len(clause.fact.text) < 4  # the end of "1992-93"
    if is_short or claim.amounts or not any(year in years_in(reading.text) for reading in readings):
        return None
    ranked = relevance(claim.words, readings)
    enough = max(ranked.values(), default=0) / 3
    for reading in readings:
        dated = [
            (span, years) for span in [reading.identity, *reading.spans] if (years := years_in(span.folded))
        ]
        near.update(*(years for _, years in dated[:2]))  # the source's own date
        near.update(*(years for span, years in dated if ranked[span] >= enough or "|" in span.text))
        latest, own = set[int](), dict(dated)
        for span in reading.spans:
            latest = own.get(span, latest)
            near.update(latest if ranked[span] >= 3 * enough else ())
    if year in near:
        return None
    return Fault(f"{year} is only elsewhere in the source, away from what the claim describes.")


def torn_pair(claim: Assertion, found: dict[Clause, list[Place]]) -> Fault | None:
    """The two parts of "10-7" or "24/7" must stand in one sentence."""
    for left, right in pairwise(claim.clauses):
        is_pair = left.sentence[left.fact.end : right.fact.start] in ("-", "/")
        apart = [a.span is not b.span or a is b for a in found[left] for b in found[right]] if is_pair else []
        if apart and all(apart) and left.fact.kind != "year":
            return Fault(f"The source does not have {left.fact.text} and {right.fact.text} together.")
    return None


def _sort_of(number: Number) -> tuple[bool, str, bool, bool] | None:
    is_mere_word = number.spelled and number.magnitude < 3  # "one", "first", "both"
    sort = (number.is_year, number.unit, number.bare or number.spelled, number.magnitude < 1)
    return None if is_mere_word else sort


def _closest(text: str, readings: list[Reading], share: float) -> list[Span]:
    """The spans with most of the text's words, if they have this share of them."""
    ranked = relevance(text, readings)
    most = max(max(ranked.values(), default=0), share * len(set(meaningful(text, language(text)))))
    return [span for span, count in ranked.items() if count >= most]


def _denies(first: str, second: str, span: Span) -> bool:
    tongue = span.reading.language
    if _NOT.search(second) or set(_DENYING.findall(second)) - set(_DENYING.findall(first)):
        return False
    denied, affirmed = set[str](), set[str]()
    for part in _PART.split(first):
        before, *after = (stems(meaningful(piece, tongue), tongue) for piece in _NOT.split(part))
        affirmed.update(before)
        denied.update(stem for piece in after for stem in piece[:2])
    return bool((denied - affirmed) & set(stems(meaningful(second, tongue), tongue)))

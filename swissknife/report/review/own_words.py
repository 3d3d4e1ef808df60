"""What a writer may say with no source: assumptions, advice, thresholds and the question's words."""

import re
from itertools import pairwise

from swissknife.report.check import Fact, facts, holds, numbers_in
from swissknife.report.check.vocabulary import OVER, UNDER
from swissknife.text.cutting import terms

_OWN_VIEW = re.compile(
    r"\b(?:I|we|this (?:report|brief|memo|analysis))(?: ha(?:ve|s))? "
    r"(?:assum|recommend|advis|suggests? \w+ing"
    r"|(?:took|take|read|treat|interpret|define)\w* .{1,60} (?:to mean|as)\b)"
    r"|\b(?:is|are|was) (?:taken|read) to mean\b|^\W*(?:assum(?:ptions?|ing|e)|recommendations?|consider)\b"
    r"|(?<!\bthat )\b(?:you|we|investors) should\b",
    re.IGNORECASE,
)
_GROUNDS = re.compile(
    r";|\b(?:because|since|given|after|which|whose|although|but|note|know|aware|remember|(?<=onsider )that)\b"
    r"|, as\b"
)
_OPENING_WORDS = 5  # as in "For the rest of this, I assume". Any more may state a fact of their own.
_COMPARED = re.compile(rf"\b(?:(?P<over>{OVER})|{UNDER}) (?P<named>(?:the|an?) (?:\w+ ){{0,3}})?\Z", re.I)
_NEW_SUBJECT = re.compile(r";|\b(?:and|while|whereas|with|including)\b")
_YARDSTICK = re.compile(r"\b(?:threshold|benchmark|rule of thumb)\b")
_CUSTOM = re.compile(
    r"\b(?:usual|common|general|typical)ly\b|\b(?:usual|common) (?:bench|thresh)|rule of thumb"
)


def is_own_view(words: str) -> bool:
    """Whether it only assumes, advises or asks, and gives no grounds."""
    view = _OWN_VIEW.search(words)
    opening = words[: view.start()].split() if view else []
    opens = view and len(opening) <= _OPENING_WORDS and not {"so", "and"} & set(opening)
    return words.endswith(("?", "？")) or (bool(opens) and not _GROUNDS.search(words))


def own_facts(words: str) -> list[Fact]:
    """Figures and quotations that are assumed or advised, or that something is measured against."""
    view = _OWN_VIEW.search(words)
    grounds = _GROUNDS.search(words, view.end()) if view else None
    viewed = range(view.start(), grounds.start() if grounds else len(words)) if view else range(0)
    limits = thresholds(words)
    return [f for f in facts(words) if f.start in viewed or f in limits or _is_yardstick(f, words)]


def thresholds(words: str) -> list[Fact]:
    """As the second figure in "0.96, below 1.0": the first one shows that the comparison is true."""
    return [limit for figure, limit in pairwise(numbers_in(words)) if _is_threshold(figure, limit, words)]


def asked_facts(words: str, question: str) -> list[Fact]:
    return [fact for fact in facts(words) if question and holds(question, fact)]


def amounts(words: str) -> list[Fact]:
    """Without the numbers that a heading has of its own, as in "2.1 Top 500 firms ($000, per 1,000)"."""
    return [
        fact
        for fact in numbers_in(words)
        if (number := fact.number) and re.sub(r"\D", "", fact.text).rstrip("0") not in ("", "1")
        if number.unit or number.power or (number.magnitude > 100 and not number.bare)
    ]


def without(words: str, left_out: list[Fact]) -> str:
    for fact in left_out:
        words = f"{words[: fact.start]}{' ' * len(fact.text)}{words[fact.end :]}"
    return words


def _is_threshold(figure: Fact, limit: Fact, words: str) -> bool:
    """Not in "above the $90 of 2023" or "340 people, over 200 of them engineers", which state a fact."""
    compared = _COMPARED.search(words, figure.end, limit.start)
    if not (compared and figure.number and limit.number) or figure.number.unit != limit.number.unit:
        return False
    rest = re.split(r"[,;:(]|\.(?!\d)|\b(?:and|but|so|which)\b", words[limit.end :])[0]
    is_bare = not compared["named"] and terms(rest) <= terms(words[figure.end : compared.start()])
    is_customary = limit.value in (0, 1) or _CUSTOM.search(words)  # which "the covenant threshold" is not
    return (
        (is_bare or bool(is_customary and _is_yardstick(limit, words)))
        and not _NEW_SUBJECT.search(words, figure.end, limit.start)
        and (float(figure.value) > float(limit.value)) == bool(compared["over"])
    )


def _is_yardstick(fact: Fact, words: str) -> bool:
    """As in "a ratio below 1.0" or "above the usual 30% threshold"."""
    if not (fact.kind == "number" and fact.number and _COMPARED.search(words[: fact.start][-40:])):
        return False
    is_ratio = fact.number.is_share or not (fact.number.unit or fact.number.power)
    is_customary = is_ratio and _CUSTOM.search(words)
    return (not fact.number.unit and fact.value in (0, 1)) or bool(is_customary or _YARDSTICK.search(words))

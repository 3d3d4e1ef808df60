"""What a writer may say with no source: assumptions, advice, thresholds and the question's words."""

import re

from swissknife.report.check import Fact, facts, holds
from swissknife.report.check.vocabulary import OVER, UNDER

_OWN_VIEW = re.compile(
    r"\b(?:I|we|this (?:report|brief|memo|analysis))(?: ha(?:ve|s))? "
    r"(?:assum|recommend|advis|suggests? \w+ing"
    r"|(?:took|take|read|treat|interpret|define)\w* .{1,60} (?:to mean|as)\b)"
    r"|\b(?:is|are|was) (?:taken|read) to mean\b|^\W*(?:assum(?:ptions?|ing|e)|recommendations?|consider)\b"
    r"|(?<!\bthat )\b(?:you|we|investors) should\b",
    re.IGNORECASE,
)
_GROUNDS = re.compile(r";|\b(?:because|since|given|after|which|although|but)\b|, as\b")
_COMPARED = re.compile(rf"\b(?:(?P<over>{OVER})|{UNDER}) (?:(?:the|an?) (?:\w+ )?)?\Z", re.IGNORECASE)
_NEW_SUBJECT = re.compile(r";|\b(?:and|while|whereas|with)\b")
_YARDSTICK = re.compile(r"\b(?:threshold|benchmark|rule of thumb|(?:usual|common|general|typical)ly)\b")


def is_own_view(words: str) -> bool:
    """Whether it only assumes, advises or asks, and gives no grounds."""
    return words.endswith(("?", "？")) or (bool(_OWN_VIEW.search(words)) and not _GROUNDS.search(words))


def own_facts(words: str) -> list[Fact]:
    """Figures and quotations that are assumed or advised, or that another figure is measured against."""
    view = _OWN_VIEW.search(words)
    grounds = _GROUNDS.search(words, view.end()) if view else None
    viewed = range(view.start(), grounds.start() if grounds else len(words)) if view else range(0)
    return [fact for fact in facts(words) if fact.start in viewed] + thresholds(words)


def thresholds(words: str) -> list[Fact]:
    found = facts(words)
    return [fact for fact in found if _is_threshold(fact, found, words)]


def asked_facts(words: str, question: str) -> list[Fact]:
    return [fact for fact in facts(words) if question and holds(question, fact)]


def without(words: str, left_out: list[Fact]) -> str:
    for fact in left_out:
        words = f"{words[: fact.start]}{' ' * len(fact.text)}{words[fact.end :]}"
    return words


def _is_threshold(fact: Fact, found: list[Fact], words: str) -> bool:
    """As the second figure in "0.96, below 1.0", where the comparison must also be true."""
    compared = _COMPARED.search(words, max(fact.start - 40, 0), fact.start)
    if not compared or not fact.number or fact.kind != "number":
        return False
    earlier = [other for other in found if other.kind == "number" and other.end <= compared.start()]
    for other in earlier[-1:]:
        is_alike = other.number and other.number.unit == fact.number.unit
        if is_alike and not _NEW_SUBJECT.search(words, other.end, fact.start):
            return (float(other.value) > float(fact.value)) == bool(compared["over"])
    return (not fact.number.unit and fact.value in (0, 1)) or bool(_YARDSTICK.search(words))

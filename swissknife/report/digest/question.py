"""The parts of a question, so that a digest covers each of them."""

import re
from dataclasses import dataclass
from functools import cached_property

from swissknife.text.cutting import terms

MAX_PARTS = 5
_LONGEST = 2000
_ASKS = r"(?:how|what|which|who|when|where|why|is|are|was|were|do|does|did|has|have|can|will|should)\b"
_BREAK = re.compile(
    r"(?<=[?？؟])\s*|[;；。\n]\s*|(?<=\w{4})\.\s+(?=[A-Z])"
    rf"|,? and (?={_ASKS})|, (?!which|who|where|when)(?={_ASKS})"
)
_SETTING = re.compile(r"([^:：?]{1,200})(?::\s|：)")
_HOW_TO_ANSWER = re.compile(
    r"(?:^(?:please )?(?:assume|round|base)|\b(?:answer|response|the question|was asked|explain why)\b)"
    r"[^?]*$",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\b(?:summar|overview|digest|synopsis|tl;?dr|gist\b|take-?aways|résum|resum[aio]|resumen|synth[eè]s"
    r"|zusammen(?:\W*$|fass)|überblick|riass[uo]|samenvat|резюм"
    r"|(?:key|main) (?:point|finding|theme|message)s|what is .{1,30} about)"
    r"|总结|總結|概述|摘要|要約|요약|لخص|تلخيص",
    re.IGNORECASE,
)
_EVERY = re.compile(
    r"\b(?:all|every|each|whole|entire|throughout|read|review|list|alle[nr]?|jede[mnrs]?|tou(?:s|tes)|chaque"
    r"|tod[oa]s|cada|tutt[ie]|ogni|все|кажд\w+)\b|所有|每|全部|すべて|모든",
    re.IGNORECASE,
)
_VISUAL = terms("chart figure graph diagram map plot picture image")
# What is asked of the writer, and so not something to look for.
_REQUEST = _VISUAL | terms(
    "brief compare describe explain give include key list show summarise table tell using write"
)
_NO_TOPIC = terms("annual attached briefly document executive file one page paper report short whole word")


@dataclass(frozen=True)
class Part:
    text: str
    query: str  # with the setting that all parts share, as in "Boeing in 2022: ..."

    @cached_property
    def terms(self) -> set[str]:
        """Its words. Years are on every page of a report, so numbers count only if there is nothing else."""
        every = terms(self.text)
        return {term for term in every - _REQUEST if not term.isdigit() and term != "fy"} or every


def split_question(question: str) -> list[Part]:
    question = question.strip()[:_LONGEST]
    setting = _SETTING.match(question)
    pieces = _BREAK.split(question[setting.end() :] if setting else question)
    pieces = [piece.strip(" -*.,") for piece in pieces if len(terms(piece) - _REQUEST) > 1]
    if len(pieces) < 2:
        return [Part(question, question)]
    pieces = [piece for piece in pieces if not _HOW_TO_ANSWER.search(piece)] or pieces
    pieces[MAX_PARTS - 1 :] = ["; ".join(pieces[MAX_PARTS - 1 :])] if len(pieces) >= MAX_PARTS else []
    shared = " ".join(word for word in setting[1].split() if terms(word) - _REQUEST) if setting else ""
    return [Part(piece, f"{piece} {shared}".strip()) for piece in pieces]


def asks_for_summary(question: str) -> bool:
    return bool(_SUMMARY.search(question))


def asks_for_all(question: str) -> bool:
    """Whether a few good passages may not be enough."""
    return asks_for_summary(question) or bool(_EVERY.search(question))


def has_topic(question: str) -> bool:
    """Whether it names something to search for, which "Summarise this report" does not."""
    return bool(terms(re.sub(rf"(?i)(?:{_SUMMARY.pattern})\w*|\d+", " ", question)) - _REQUEST - _NO_TOPIC)


def asks_for_figures(question: str) -> bool:
    return bool(terms(question) & _VISUAL)

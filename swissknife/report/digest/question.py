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
_VISUAL = terms("chart figure graph diagram map plot picture image")
# What is asked of the writer, and so not something to look for.
_REQUEST = _VISUAL | terms(
    "brief compare describe explain give include key list show summarise table tell using write"
)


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
    pieces[MAX_PARTS - 1 :] = ["; ".join(pieces[MAX_PARTS - 1 :])] if len(pieces) >= MAX_PARTS else []
    shared = " ".join(word for word in setting[1].split() if terms(word) - _REQUEST) if setting else ""
    return [Part(piece, f"{piece} {shared}".strip()) for piece in pieces]


def asks_for_figures(question: str) -> bool:
    return bool(terms(question) & _VISUAL)

"""What stands for an answer when there is no model."""

from collections.abc import Iterable
from dataclasses import replace

from swissknife.library.library import Library
from swissknife.library.matching import blocks_of
from swissknife.report.check import Verdict
from swissknife.report.tabulation.answers import Answer
from swissknife.text.cutting import focus, terms
from swissknife.text.page import Block
from swissknife.text.sentences import split_sentences

_PASSAGES = 3
_LONGEST = 400
_SENTENCE = 80  # characters: what is shorter may be a heading


def best_passage(library: Library, answer: Answer) -> Answer:
    for passage in library.search(answer.question, _PASSAGES, answer.source):
        quote = best_line(blocks_of(library.page(answer.source, passage.page), passage.text), answer.question)
        if terms(quote) & terms(answer.question):
            verdict = Verdict("found", quote.strip("…"), "Found in the source, word for word.")
            quotes = ((passage.page, verdict.quote),)
            return replace(answer, kind="passage", items=(f"“{quote}”",), quotes=quotes, verdict=verdict)
    return replace(answer, kind="no passage matches", cause="")


def best_line(blocks: Iterable[Block], question: str) -> str:
    """The sentence or row that shares most words with the question."""
    wanted, lines = terms(question), []
    for block in blocks:
        lines += [block.text[start:end] for start, end in split_sentences(block.text)]
        lines += [" | ".join(filter(None, row)) for row in block.table.body] if block.table else []
    best = max(lines, key=lambda line: (len(terms(line) & wanted), min(len(line), _SENTENCE)), default="")
    return focus(best, question, _LONGEST)

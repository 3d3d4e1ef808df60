"""What stands for an answer when there is no model."""

from dataclasses import replace

from swissknife.library.library import Library
from swissknife.library.matching import blocks_of
from swissknife.report.check import Verdict
from swissknife.report.tabulation.answers import Answer
from swissknife.text.cutting import focus, terms
from swissknife.text.sentences import split_sentences

_PASSAGES = 3
_LONGEST = 400


def best_passage(library: Library, answer: Answer) -> Answer:
    """The sentence or row of the best passage that shares most words with the question."""
    wanted = terms(answer.question)
    for passage in library.search(answer.question, _PASSAGES, answer.source):
        lines = []
        for block in blocks_of(library.page(answer.source, passage.page), passage.text):
            lines += [block.text[start:end] for start, end in split_sentences(block.text)]
            lines += [" | ".join(filter(None, row)) for row in block.table.body] if block.table else []
        best = max(lines, key=lambda line: (len(terms(line) & wanted), min(len(line), 80)), default="")
        if terms(best) & wanted:
            quote = focus(best, answer.question, _LONGEST)
            verdict = Verdict("found", quote.strip("…"), "Found in the source, word for word.")
            quotes = ((passage.page, verdict.quote),)
            return replace(answer, kind="passage", items=(f"“{quote}”",), quotes=quotes, verdict=verdict)
    return replace(answer, kind="no passage matches", cause="")

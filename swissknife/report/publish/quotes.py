"""A quote, made whole and placed on its page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from swissknife.report.check import Fact, holds, numbers_in
from swissknife.text.language import FUNCTION_WORDS
from swissknife.text.page import Block, Page
from swissknife.text.sentences import split_sentences
from swissknife.text.table import Cell, Rect
from swissknife.text.words import words

_LONGEST = 700  # characters; a longer run is a list or a figure's labels, and no sentence
_SMALL_WORDS = frozenset().union(*FUNCTION_WORDS.values())
_LAYOUT = re.compile(r"\||(?: ?\.){4,}|\*\*")  # a row's bars, and the dots that lead to its numbers


@dataclass(frozen=True)
class Quote:
    text: str
    aside: str = ""  # why the page's face does not show it, such as "Speaker notes"
    boxes: tuple[Rect, ...] = ()  # of its paragraph, or of its row's label and its cells
    cells: tuple[Cell, ...] = ()  # in a table, those that hold the figures it is quoted for


def placed(page: Page, quote: str, quoted_for: str) -> list[Quote]:
    """One for each part of a quote with omissions. `quoted_for` is the claim or the figure."""
    pieces = filter(None, (" ".join(_LAYOUT.sub(" ", piece).split()) for piece in quote.split(" … ")))
    return list(dict.fromkeys(_place(page, piece, quoted_for) for piece in pieces))


def _place(page: Page, quote: str, quoted_for: str) -> Quote:
    wanted = set(words(quote))

    def likeness(part: tuple[Block, str, list[Cell]]) -> tuple[bool, int, bool, int]:
        block, text, _ = part
        return quote in text, len(wanted.intersection(words(text))), not block.aside, -len(text)

    best = max(_parts(page), key=likeness, default=None)
    if not best or len(wanted.intersection(words(best[1]))) < 0.8 * len(wanted):
        return Quote(quote)  # a table's title or header, or words from several paragraphs
    block, text, row = best
    if not row:
        return Quote(_whole(quote, text), block.aside, (block.box,) if block.box else ())
    figures = numbers_in(quoted_for)
    cells = [cell for cell in row if cell.column and any(_shows(cell, figure) for figure in figures)]
    boxes = dict.fromkeys(cell.box for cell in ([row[0], *cells] if cells else row) if cell.box)
    return Quote(quote, block.aside, tuple(boxes), tuple(cells or row))


def _shows(cell: Cell, figure: Fact) -> bool:
    """At any scale, which the check has settled already."""
    return any(holds(f"{cell.text} {scale}", figure) for scale in ("", "thousand", "million", "billion"))


def _parts(page: Page) -> Iterator[tuple[Block, str, list[Cell]]]:
    """Each paragraph, and each row with its cells."""
    for block in page.evidence:
        if not block.table:
            yield block, " ".join(block.text.split()), []
            continue
        for _, run in groupby(block.table.cells(), lambda cell: cell.row):
            row = list(run)
            yield block, " ".join(cell.text for cell in row), row


def _whole(quote: str, paragraph: str) -> str:
    """From the start of its first sentence to the end of its last."""
    if (start := paragraph.find(quote)) < 0:
        return quote
    end = start + len(quote)
    touched = [(a, b) for a, b in split_sentences(paragraph) if a < end and start < b] or [(start, end)]
    first, last = touched[0][0], touched[-1][1]
    if last - first <= _LONGEST:  # one that stops at a small word goes on in the next column or page
        return paragraph[first:last] + "…" * (paragraph[:last].rpartition(" ")[2] in _SMALL_WORDS)
    return "…" * (start > first) + quote + "…" * (end < last)

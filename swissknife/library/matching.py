"""Finding a passage, which is cut from rough text, on the faithful page."""

from dataclasses import replace
from itertools import pairwise

from swissknife.text.page import Block, Page
from swissknife.text.sentences import split_sentences
from swissknife.text.words import words

_SAME = 0.6  # of a sentence's or a row's pairs of words: the two texts may break or order a few differently
_MOST_OF_IT = 0.85
_DISTINCTIVE = 40  # characters: a shorter piece of a paragraph can match by chance


def blocks_of(page: Page, passage: str) -> list[Block]:
    """The whole tables and whole sentences that the passage falls in."""
    held = {*_pairs(passage), *zip(words(passage))}

    def is_held(text: str) -> bool:
        pairs = _pairs(text)
        return bool(pairs) and sum(pair in held for pair in pairs) >= _SAME * len(pairs)

    blocks = []
    for block in page.evidence:
        if block.table:
            # One row is not enough, since a total often stands in two tables.
            rows = [" ".join(dict.fromkeys(row)) for row in block.table.body or block.table.rows]
            blocks += [block] * (sum(map(is_held, rows)) >= min(2, len(rows)))
        elif spans := [span for span in split_sentences(block.text) if is_held(block.text[slice(*span)])]:
            text = block.text[spans[0][0] : spans[-1][1]]
            if len(text) >= min(_DISTINCTIVE, len(block.text.strip())):
                blocks.append(replace(block, text=text))
    return blocks


def says_again(passage: str, earlier: str) -> bool:
    """Whether much of it is in the earlier one, and it has no figure more, a closing page number apart."""
    pairs, held = _pairs(passage), set(_pairs(earlier))
    new_figures = {word for word in words(passage)[:-1] if word.isdigit()}.difference(words(earlier))
    return sum(pair in held for pair in pairs) >= _SAME * len(pairs) and not new_figures


def _pairs(text: str) -> list[tuple[str, ...]]:
    """Each two neighbouring words, or the only word."""
    written = words(text)
    return [*pairwise(written)] or [*zip(written)]


def laid_out(page: Page, passage: str) -> str:
    """The passage with its tables as grids, or as it is if that would lose some of it."""
    blocks = blocks_of(page, passage)
    markdown = Page(tuple(blocks)).markdown()
    written = set(words(passage))
    is_whole = len(written.intersection(words(markdown))) >= _MOST_OF_IT * len(written)
    return markdown if is_whole and any(block.table for block in blocks) else passage

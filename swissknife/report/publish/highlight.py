"""Copying cited pages out of a PDF, with their quotes marked. This runs in the library's workers."""

import unicodedata
from difflib import SequenceMatcher
from itertools import groupby
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pymupdf

_SHORTEST_PIECE = 12  # letters and digits; a shorter match is chance
_LONGEST_QUOTE = 1500


def marked_pages(document: "pymupdf.Document", quotes: dict[int, list[str]]) -> bytes:
    """A PDF of just these pages, unlocked and repaired, without links, scripts or other people's comments."""
    import pymupdf

    if document.is_form_pdf:
        document.bake(annots=False)  # what was typed into a form is part of the evidence
    with pymupdf.open() as copy:
        for number, wanted in quotes.items():
            copy.insert_pdf(
                document,
                from_page=number - 1,
                to_page=number - 1,
                links=False,
                annots=False,
                widgets=False,
                final=False,
            )
            _mark(copy[-1], wanted)
        return bytes(copy.tobytes(garbage=1, deflate=True))


def _mark(page: "pymupdf.Page", quotes: list[str]) -> None:
    import pymupdf

    words = page.get_text("words", flags=pymupdf.TEXTFLAGS_TEXT)
    owners = [index for index, word in enumerate(words) for _ in _letters(word[4])]
    letters = "".join(_letters(word[4]) for word in words)
    marked: set[int] = set()
    unplaced = []
    for quote in quotes:
        runs = _find(_letters(quote)[:_LONGEST_QUOTE], letters)
        found = {index for start, end in runs for index in range(owners[start], owners[end - 1] + 1)}
        if fresh := sorted(found - marked):
            page.add_highlight_annot(_lines(words, fresh))
        marked |= found
        unplaced += [] if found else [quote]
    if unplaced:
        # A scan has no words to highlight, so its quotes go into a note in the corner.
        page.add_text_annot(pymupdf.Point(12, 12), "\n\n".join(f"“{quote}”" for quote in unplaced))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _find(quote: str, page: str) -> list[tuple[int, int]]:
    """Where the quote stands: whole, or in pieces where the file stores its words in another order."""
    if quote and (start := page.find(quote)) >= 0:
        return [(start, start + len(quote))]
    if len(quote) < _SHORTEST_PIECE:
        return []
    piece = SequenceMatcher(None, quote, page, autojunk=False).find_longest_match()
    if piece.size < _SHORTEST_PIECE:
        return []
    around = _find(quote[: piece.a], page) + _find(quote[piece.a + piece.size :], page)
    return [(piece.b, piece.b + piece.size), *around]


def _lines(words: list[Any], chosen: list[int]) -> "list[pymupdf.Rect]":
    """One box for each run of chosen words on a line."""
    import pymupdf

    boxes = []
    for _, run in groupby(enumerate(chosen), lambda pair: (pair[1] - pair[0], words[pair[1]][5:7])):
        lefts, tops, rights, bottoms = zip(*(words[index][:4] for _, index in run), strict=True)
        boxes.append(pymupdf.Rect(min(lefts), min(tops), max(rights), max(bottoms)))
    return boxes

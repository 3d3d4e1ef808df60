"""Copying cited pages out of a PDF, with their quotes marked. This runs in the library's workers."""

import unicodedata
from difflib import SequenceMatcher
from itertools import groupby
from typing import TYPE_CHECKING, Any

from swissknife.documents.pdf.removal import remove_hidden, remove_hidden_text

if TYPE_CHECKING:
    import pymupdf

_SHORTEST_PIECE = 12  # letters and digits; a shorter match is chance
_LONGEST_QUOTE = 1500
_PRIVATE_KEYS = {"Metadata", "PieceInfo", "AF", "OPI", "Alternates", "PTEX.FileName", "PTEX.InfoDict"}


def marked_pages(document: "pymupdf.Document", quotes: dict[int, list[str]]) -> bytes:
    """A PDF of what these pages show, without links, scripts, comments or anything covered."""
    import pymupdf

    # Black boxes and filled-in fields become part of the page. Baking would disarm a redaction mark.
    if annotated := [number for number in quotes if document[number - 1].annot_xrefs()]:
        for number in annotated:
            page = document[number - 1]
            for field in page.widgets() if document.need_appearances() else ():
                if field.field_type == pymupdf.mupdf.PDF_WIDGET_TYPE_TEXT:
                    field.update()  # the file leaves drawing it to the viewer
            remove_hidden_text(page)
            _disarm_unshown_annotations(document[number - 1])
        document.bake()
    for number in quotes:
        remove_hidden(document[number - 1])
    with pymupdf.open() as copy:
        for number, wanted in quotes.items():
            at = number - 1
            copy.insert_pdf(
                document, from_page=at, to_page=at, links=False, annots=False, widgets=False, final=False
            )
            _mark(copy[-1], wanted)
        return bytes(copy.tobytes(garbage=1, deflate=True))


def bound(copies: list[bytes], bookmarks: list[tuple[str, int]], password: str) -> bytes:
    """The copies as one file, without what their pictures and forms say about their makers."""
    import pymupdf

    with pymupdf.open() as book:
        for content in copies:
            with pymupdf.open(stream=content) as copy:
                book.insert_pdf(copy)
        for xref in range(1, book.xref_length()):
            for key in _PRIVATE_KEYS.intersection(book.xref_get_keys(xref)):
                book.xref_set_key(xref, key, "null")
        book.set_toc([[1, title, page] for title, page in bookmarks])
        book.set_pagemode("UseOutlines")
        lock = {"encryption": pymupdf.mupdf.PDF_ENCRYPT_AES_256, "user_pw": password, "owner_pw": password}
        return bytes(book.tobytes(garbage=2, deflate=True, **(lock if password else {})))


def _disarm_unshown_annotations(page: "pymupdf.Page") -> None:
    """Baking would print them."""
    import pymupdf

    document, unshown = page.parent, pymupdf.mupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.mupdf.PDF_ANNOT_IS_NO_VIEW
    off = {f"{xref} 0 R" for xref, layer in document.get_ocgs().items() if not layer["on"]}
    for xref, _, _ in page.annot_xrefs():
        flags, layer, kind = (document.xref_get_key(xref, key)[1] for key in ("F", "OC", "Subtype"))
        if (flags.isdigit() and int(flags) & unshown) or layer in off or kind in ("/Text", "/FileAttachment"):
            document.xref_set_key(xref, "Subtype", "/Link")  # which is neither baked nor copied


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

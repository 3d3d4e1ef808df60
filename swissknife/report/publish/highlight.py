"""Copying cited pages out of a PDF, with their quotes marked. This runs in the library's workers."""

import unicodedata
from difflib import SequenceMatcher
from itertools import groupby
from statistics import mode
from typing import TYPE_CHECKING, Any

from swissknife.documents.boxes import overlaps
from swissknife.report.publish.labels import label_pages
from swissknife.report.publish.quotes import Quote
from swissknife.text.table import Rect

if TYPE_CHECKING:
    import pymupdf

_SHORTEST_PIECE = 12  # letters and digits; a shorter match is chance
_LONGEST_QUOTE = 1500
_YELLOW = (1, 1, 0)
_PRIVATE_KEYS = {"Metadata", "PieceInfo", "AF", "OPI", "Alternates", "PTEX.FileName", "PTEX.InfoDict"}


def marked_pages(document: "pymupdf.Document", quotes: dict[int, list[Quote]]) -> bytes:
    """A PDF of what these pages show, without links, scripts, comments or anything covered."""
    import pymupdf

    from swissknife.documents.pdf.removal import remove_hidden, remove_hidden_text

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


def bound(copies: list[bytes], bookmarks: list[tuple[str, int]], password: str, labels: list[str]) -> bytes:
    """The copies as one file, without what their pictures and forms say about their makers."""
    import pymupdf

    with pymupdf.open() as book:
        for content in copies:
            with pymupdf.open(stream=content) as copy:
                book.insert_pdf(copy)
        for xref in range(1, book.xref_length()):
            for key in _PRIVATE_KEYS.intersection(book.xref_get_keys(xref)):
                book.xref_set_key(xref, key, "null")
        label_pages(book, labels)
        book.set_toc([[1, title, page] for title, page in bookmarks])
        book.set_pagemode("UseOutlines")
        lock = {"encryption": pymupdf.mupdf.PDF_ENCRYPT_AES_256, "user_pw": password, "owner_pw": password}
        return bytes(book.tobytes(garbage=4, deflate=True, **(lock if password else {})))


def _disarm_unshown_annotations(page: "pymupdf.Page") -> None:
    """Baking would print them."""
    import pymupdf

    mupdf: Any = pymupdf.mupdf  # an annotation need not be an object with a number of its own
    unshown = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW
    off = {xref for xref, layer in page.parent.get_ocgs().items() if not layer["on"]}
    listed = mupdf.pdf_dict_gets(mupdf.pdf_page_from_fz_page(page.this).obj(), "Annots")
    for note in (mupdf.pdf_array_get(listed, n) for n in range(mupdf.pdf_array_len(listed))):
        flags, layer, kind = (mupdf.pdf_dict_gets(note, key) for key in ("F", "OC", "Subtype"))
        is_private = mupdf.pdf_to_name(kind) in ("Text", "FileAttachment")
        if mupdf.pdf_to_int(flags) & unshown or mupdf.pdf_to_num(layer) in off or is_private:
            mupdf.pdf_dict_puts(note, "Subtype", mupdf.pdf_new_name("Link"))  # neither baked nor copied


def _mark(page: "pymupdf.Page", quotes: list[Quote]) -> None:
    import pymupdf

    words = _words(page)
    marked: set[int] = set()
    framed: set[Rect] = set()
    unplaced = []
    for quote in quotes:
        found, areas = _locate(quote, page, words)
        if fresh := sorted(found - marked):
            page.add_highlight_annot(_lines(words, fresh))
        marked |= found
        for box in areas.keys() - framed if not found else ():  # a scan has places, but no words
            frame = page.add_rect_annot(areas[box])
            frame.set_border(width=0)
            frame.set_colors(stroke=_YELLOW, fill=_YELLOW)
            frame.update(opacity=0.5, blend_mode=pymupdf.PDF_BM_Multiply)
            framed.add(box)
        unplaced += [] if found or areas else [quote.text]
    if unplaced:
        page.add_text_annot(pymupdf.Point(12, 24), "\n\n".join(f"“{quote}”" for quote in unplaced))


def quote_boxes(page: "pymupdf.Page", quotes: list[Quote]) -> dict[Quote, list[Rect]]:
    """What is highlighted for each, on the page as it is displayed."""
    words, boxes = _words(page), {}
    for quote in quotes:
        lines = _lines(words, sorted(_locate(quote, page, words)[0]))
        boxes[quote] = [tuple(line * page.rotation_matrix) for line in lines] or list(quote.boxes)
    return boxes


def _locate(quote: Quote, page: "pymupdf.Page", words: list[Any]) -> tuple[set[int], dict[Rect, Any]]:
    """Its words, and its boxes on the unturned page."""
    import pymupdf

    areas = {box: pymupdf.Rect(box) * page.derotation_matrix for box in quote.boxes}
    if not areas:
        return _spelling(quote.text, words, [n for n, word in enumerate(words) if word[8]]), areas
    middles = [((x0 + x1) / 2, (y0 + y1) / 2) * 2 for x0, y0, x1, y1, *_ in words]
    inside = sorted({n for n, _ in overlaps(middles, [tuple(area) for area in areas.values()])})
    return set(inside) if quote.cells else _spelling(quote.text, words, inside), areas


def _words(page: "pymupdf.Page") -> list[Any]:
    """PyMuPDF's words, each with whether it runs the way of the page's text. A margin stamp does not."""
    import pymupdf

    text = page.get_textpage(flags=pymupdf.TEXTFLAGS_TEXT)
    directions = {
        (block["number"], number): tuple(round(part, 1) for part in line["dir"])
        for block in text.extractDICT()["blocks"]
        for number, line in enumerate(block["lines"])
    }
    words = [(*word, directions.get(word[5:7])) for word in text.extractWORDS()]
    usual = mode(word[8] for word in words) if words else None
    return [(*word[:8], word[8] == usual) for word in words]


def _spelling(quote: str, words: list[Any], among: list[int]) -> set[int]:
    """Those of these words that spell the quote."""
    owners = [index for index in among for _ in _letters(words[index][4])]
    runs = _find(_letters(quote)[:_LONGEST_QUOTE], "".join(_letters(words[index][4]) for index in among))
    spelled = {index for start, end in runs for index in owners[start:end]}
    return spelled | {
        index for index in among if {index - 1, index + 1} <= spelled and not _letters(words[index][4])
    }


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

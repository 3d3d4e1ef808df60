"""Reading the words that a page shows and its text layer lacks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from swissknife.documents.document import RoughPage
from swissknife.documents.pdf.lines import with_soft_hyphens
from swissknife.documents.pdf.reading_order import lay_out
from swissknife.text.page import Block

if TYPE_CHECKING:
    import pymupdf

_LONG_SIDE = 1984  # pixels: 180 dpi on a letter page, and just under what the engine scales down
_MOST_ZOOM = 4


def recognise(document: pymupdf.Document, index: int) -> RoughPage:
    """`text` is what OCR read. The faithful page comes with it, as only now are the words' places known."""
    import pymupdf

    from swissknife.documents.pdf import engine, layout, paint, removal, scans

    page = document[index]
    removal.remove_hidden_text(page)
    zoom = min(_MOST_ZOOM, _LONG_SIDE / max(page.rect.width, page.rect.height))
    picture = engine.picture(page, zoom)
    trusted = not scans.is_nonsense(paint.Paint(page), page.get_text(flags=pymupdf.TEXT_CLIP))
    for word in page.get_text("words", flags=pymupdf.TEXT_CLIP) if trusted else ():  # known, and exactly
        x0, y0, x1, y1 = (
            max(0, edge) for edge in (pymupdf.Rect(word[:4]) * page.rotation_matrix * zoom).irect
        )
        picture[y0:y1, x0:x1] = 255
    lines, unread = engine.read_lines(picture, zoom) if picture.min() < picture.max() else ([], False)
    whole = layout.with_scan(document, index, lay_out(with_soft_hyphens(lines), []), trusted)
    scanned = lay_out(lines, [], join="\n".join)
    return RoughPage("\n".join(map(_plain, scanned)), unread=unread, faithful=whole)


def _plain(block: Block) -> str:
    if block.table:
        return "\n".join(
            filter(None, [block.table.title, block.table.unit, *map("\t".join, block.table.rows)])
        )
    return block.text

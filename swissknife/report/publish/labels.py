"""Naming the pages of evidence.pdf, with nothing moved or covered. This runs in the workers."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pymupdf

_BAND = 20  # points, on a page as wide as A4
_STYLE = "* {margin: 0; font-family: sans-serif; font-size: 8px; color: #1F3A5F}"
_WASH = (0.91, 0.93, 0.96)


def label_pages(book: "pymupdf.Document", labels: list[str]) -> None:
    """Labels are set in a document of their own, so that only their fonts are cut down to size."""
    import pymupdf

    with pymupdf.open() as strips:
        for label in labels:
            strip = strips.new_page(width=595, height=_BAND)
            strip.draw_rect(strip.rect, color=None, fill=_WASH)
            strip.insert_htmlbox((14, 5, 581, _BAND), f'<p dir="auto">{escape(label)}</p>', css=_STYLE)
        strips.subset_fonts()
        for number in range(len(labels)):
            page = book[number]
            band, turn = _free_band(page), page.rotation
            page.set_rotation(0)
            page.show_pdf_page(band, strips, number, rotate=turn)
            page.set_rotation(turn)


def _free_band(page: "pymupdf.Page") -> "pymupdf.Rect":
    """On the unturned page: its top or bottom margin if that is blank, or else paper added below it."""
    import pymupdf

    width, height = page.rect.width, page.rect.height
    band = _BAND * width / 595
    for top in (0, height - band):
        if page.get_pixmap(clip=(0, top, width, top + band)).color_count() == 1:
            return pymupdf.Rect(0, top, width, top + band) * page.derotation_matrix  # type: ignore[no-any-return]
    crop, media = page.cropbox, page.mediabox  # PyMuPDF measures the first from the top of the second
    edges = [crop.x0, media.y1 - crop.y1, crop.x1, media.y1 - crop.y0]
    side, sign = {0: (1, -1), 90: (2, 1), 180: (3, 1), 270: (0, -1)}[page.rotation]
    edges[side] += sign * band
    page.set_mediabox(pymupdf.Rect(edges))
    return pymupdf.Rect(0, height, width, height + band) * page.derotation_matrix  # type: ignore[no-any-return]

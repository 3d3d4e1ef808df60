"""Drawing small PDFs, and reading them as the library does."""

import pymupdf

from swissknife.documents.pdf import ocr
from swissknife.documents.pdf.opening import faithful_page, read_pages

SEGMENTS = (
    ("Segment", "2022", "2021"),
    *((f"Unit {c}", f"23,0{n}2", f"({n + 1}18)") for n, c in enumerate("ABCDE")),
)


def blank(**size):
    return pymupdf.open().new_page(**size)


def draw_table(page, rows, top=100, ruled=True, width=100, margin=6, **style):
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if ruled:
                page.draw_rect((72 + width * x, top + 20 * y, 72 + width * (x + 1), top + 20 + 20 * y))
            page.insert_text((72 + margin + width * x, top + 14 + 20 * y), cell, **style)


def read(document, index=0):
    """The rough page and the faithful one."""
    content = document.tobytes()
    rough = read_pages(pymupdf.open(stream=content), "a.pdf", range(index, index + 1))[0]
    if rough.needs_ocr:
        rough = ocr.recognise(pymupdf.open(stream=content), index)
    return rough, faithful_page(pymupdf.open(stream=content), index, rough)


def texts(page):
    return [block.text for block in page.evidence if not block.table]

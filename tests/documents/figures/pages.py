"""Pieces from which the tests lay out pages. Each returns the rectangle that it painted."""

import io

import pymupdf
from PIL import Image

from swissknife.documents.figures.find import find_figures
from swissknife.documents.figures.sheet import survey

SENTENCE = "The estimator converges quickly as the sample grows, which earlier work did not show. "


def new_page(width=612, height=792):
    return pymupdf.open().new_page(width=width, height=height)


def figures_on(page, text=""):
    return find_figures(page, survey(page.parent), text)


def overlap(a, b):
    a, b = pymupdf.Rect(a), pymupdf.Rect(b)
    shared = (a & b).get_area()
    return shared / (a.get_area() + b.get_area() - shared)


def prose(page, x, y, width=234, sentences=3):
    spare = page.insert_textbox(
        (x, y, x + width, y + 300), SENTENCE * sentences, fontsize=10, fontname="tiro"
    )
    return pymupdf.Rect(x, y, x + width, y + 300 - spare)


def caption(page, x, y, text):
    page.insert_text((x, y + 9), text, fontsize=9, fontname="helv" if text.isascii() else "china-s")


def chart(page, x, y, width=200, values=(30, 70, 50)):
    """Bars with tick labels on the left and categories underneath."""
    left, base, step = x + 18, y + 96, (width - 18) / len(values)
    page.draw_polyline([(left, y), (left, base), (x + width, base)], width=0.5)
    for tick in (0, 30, 60, 90):
        page.insert_text((x, base - tick + 2), f"{tick:3}", fontsize=7)
    for n, value in enumerate(values):
        start = left + 5 + n * step
        page.draw_rect((start, base - value, start + step / 2, base), color=None, fill=(0.1, 0.3, 0.7))
        page.insert_text((start, base + 11), f"Site {n + 1}", fontsize=7)
    return pymupdf.Rect(x, y, x + width, base + 12)


def table(page, x, y, width=220):
    for row in range(5):
        for start, end in ((0, 0.5), (0.5, 0.7), (0.7, 1)):
            cell = pymupdf.Rect(x + start * width, y + 14 * row, x + end * width, y + 14 * row + 14)
            page.draw_rect(cell, width=0.4, fill=None if row % 2 else (0.8, 0.9, 1))
            page.insert_text((cell.x0 + 3, cell.y1 - 4), f"{row}7.5" if start else "Net revenue", fontsize=9)
    return pymupdf.Rect(x, y, x + width, y + 70)


def two_tone(left="red", right="blue", mode="RGB", format="PNG", size=(200, 100)):
    image = Image.new("RGBA", size, right)
    image.paste(left, (0, 0, size[0] // 2, size[1]))
    data = io.BytesIO()
    image.convert(mode).save(data, format)
    return data.getvalue()

"""Parts of a page as pixels. Drawing the page, not copying images, gets masks, CMYK and turns right."""

import numpy as np
import pymupdf

from swissknife.documents.boxes import Box
from swissknife.documents.figures.marks import image_placements
from swissknife.documents.pdf.paint import Pixels

LONGEST_SIDE = 2048
DRAWING_SCALE = 4.0  # pixels per point
_ENLARGEMENT = 1.15  # of the printed size, when a document embeds the image


def render(page: pymupdf.Page, box: Box) -> bytes:
    """A PNG of `box`, given in the page as it is displayed."""
    scale = DRAWING_SCALE
    for image in image_placements(page):
        placed = Box(*pymupdf.Rect(image["bbox"]) * page.rotation_matrix)
        if placed.cut_to(box).area > 0.8 * box.area:  # more pixels than the image has would add nothing
            a, b, c, d, *_ = image["transform"]
            scale = max(2.0, (image["width"] * image["height"] / max(abs(a * d - b * c), 1)) ** 0.5)
    # A clip that starts between two pixels takes up to one more at each end.
    scale = min(scale, (LONGEST_SIDE - 2) / max(box.width, box.height))
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=box)
    dots_per_inch = round(72 * scale / _ENLARGEMENT)
    pixmap.set_dpi(dots_per_inch, dots_per_inch)
    return bytes(pixmap.tobytes("png"))


def trim(page: pymupdf.Page, box: Box) -> Box | None:
    """`box` without its blank margins, which images often bring along. None if it is all one colour."""
    coarse = Pixels(page, 400 / max(box.width, box.height), box, grey=True)
    ink = coarse.rows[:, :, 0] < 250
    if not ink.any() or np.ptp(coarse.rows) < 8:
        return None
    xs, ys = np.flatnonzero(ink.any(axis=0)).tolist(), np.flatnonzero(ink.any(axis=1)).tolist()
    edges = coarse.x + xs[0], coarse.y + ys[0], coarse.x + xs[-1] + 1, coarse.y + ys[-1] + 1
    return Box(*(edge / coarse.zoom for edge in edges))

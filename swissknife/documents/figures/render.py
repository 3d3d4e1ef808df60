"""Parts of a page as pixels. Drawing the page, not copying images, gets masks, CMYK and turns right."""

import numpy as np
import pymupdf
from numpy.typing import NDArray

from swissknife.documents.boxes import Box
from swissknife.documents.figures.marks import image_placements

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


def grey_pixels(page: pymupdf.Page, box: Box, longest_side: int) -> tuple[NDArray[np.int16], Box]:
    """A coarse rendering, and the part of the page that its pixels cover exactly."""
    scale = longest_side / max(box.width, box.height)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=box, colorspace=pymupdf.csGRAY)
    pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
    return pixels.astype(np.int16), Box(*(edge / scale for edge in pixmap.irect))


def trim(page: pymupdf.Page, box: Box) -> Box | None:
    """`box` without its blank margins, which images often bring along. None if it is all one colour."""
    pixels, covered = grey_pixels(page, box, 400)
    ink = pixels < 250
    if not ink.any() or np.ptp(pixels) < 8:
        return None
    xs, ys = np.flatnonzero(ink.any(axis=0)).tolist(), np.flatnonzero(ink.any(axis=1)).tolist()
    step, x, y = covered.width / pixels.shape[1], covered.x0, covered.y0
    return Box(x + xs[0] * step, y + ys[0] * step, x + (xs[-1] + 1) * step, y + (ys[-1] + 1) * step)

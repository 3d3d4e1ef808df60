"""The figures on a page, with their captions. A page that is one picture is one figure."""

import numpy as np
import pymupdf

from swissknife.documents.boxes import Box, clusters, extent
from swissknife.documents.figures import Found
from swissknife.documents.figures.captioned import captioned_figures
from swissknife.documents.figures.captions import opening_label
from swissknife.documents.figures.marks import Mark
from swissknife.documents.figures.render import trim
from swissknife.documents.figures.sheet import HouseStyle, read_sheet
from swissknife.documents.figures.titles import bracketed_figures
from swissknife.documents.figures.uncaptioned import uncaptioned_figures
from swissknife.documents.pdf.paint import Pixels

PADDING = 1.0  # so that the outermost stroke is whole


def find_figures(page: pymupdf.Page, style: HouseStyle, page_text: str = "") -> list[Found]:
    """From the top of the page down. Boxes are in the page as it is displayed."""
    sheet = read_sheet(page, style)
    regions = captioned_figures(sheet)
    regions += bracketed_figures(sheet, [region.box for region in regions])
    regions += uncaptioned_figures(sheet, [region.box for region in regions])
    found = []
    for region in sorted(regions, key=lambda region: (round(region.box.y0 / 30), region.box.x0)):
        shown = Box(*pymupdf.Rect(region.box) * sheet.to_display).cut_to(Box(*page.rect))
        if shown.area > 0 and (inked := trim(page, shown)):
            box = inked.grown(PADDING).cut_to(Box(*page.rect))
            words = [text.text for text in sheet.labels + sheet.prose if region.box.holds(text.box)]
            found.append(Found(box, region.caption, region.label, "\n".join(words)))
    return _scanned_figure(page, page_text) if sheet.is_picture and not found else found


def _scanned_figure(page: pymupdf.Page, text: str) -> list[Found]:
    """A scan whose recognised `text` has a figure's caption, or a slide that shows more than words."""
    box = Box(*page.rect)
    lines = [line.strip() for line in text.splitlines() if sum(map(str.isalpha, line)) > 3]
    for line in lines:
        if (label := opening_label(line)) and label[1]:
            return [Found(box, line, label[0], text)]
    if box.width > box.height and _has_graphic(page, box):
        return [Found(box, lines[0] if lines else "", "", text)]
    return []


def _has_graphic(page: pymupdf.Page, box: Box) -> bool:
    """Whether some outline is taller than a line of text and is not a band across the slide's template."""
    pixels = Pixels(page, 400 / box.width, grey=True).rows[:, :, 0].astype(np.int16)
    edges = (np.abs(np.diff(pixels, axis=0))[:, 1:] > 20) | (np.abs(np.diff(pixels, axis=1))[1:] > 20)
    height, width = edges.shape
    ys, xs = np.nonzero(np.diff(edges, prepend=False, append=False))
    starts, ends = xs[::2].tolist(), xs[1::2].tolist()
    runs = [
        Mark(Box(x0, y, x1 - 1, y), "rule") for y, x0, x1 in zip(ys[::2].tolist(), starts, ends, strict=True)
    ]
    inside = Box(0, 0, width, height).grown(-3)
    outlines = [(extent(group), len(group)) for group in clusters(runs, 1)]
    tall = [(o, sides) for o, sides in outlines if o.height > 0.2 * height and o.width > 0.04 * width]
    # What runs off the slide is part of the template, unless it is large and has more edges than a border.
    return any(inside.holds(o, 0) or (o.height > height / 2 and sides > 3 * o.height) for o, sides in tall)

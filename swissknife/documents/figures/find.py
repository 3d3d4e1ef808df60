"""The figures on a page, with their captions."""

import pymupdf

from swissknife.documents.boxes import Box
from swissknife.documents.figures import Found
from swissknife.documents.figures.bracketed import bracketed_figures
from swissknife.documents.figures.captioned import captioned_figures
from swissknife.documents.figures.render import trim
from swissknife.documents.figures.scanned import scanned_figure
from swissknife.documents.figures.sheet import HouseStyle, read_sheet
from swissknife.documents.figures.uncaptioned import uncaptioned_figures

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
    return scanned_figure(page, page_text) if sheet.is_picture and not found else found

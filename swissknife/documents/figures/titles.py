"""What a figure with no numbered caption is called."""

from swissknife.documents.boxes import Box
from swissknife.documents.figures.captions import NOTE
from swissknife.documents.figures.sheet import Sheet
from swissknife.documents.figures.text import Paragraph

TITLE_REACH = 120


def title(box: Box, sheet: Sheet) -> str:
    """The line at the top of the figure, or the most prominent one over it with no running text between."""
    over = [t for t in sheet.labels + sheet.prose if t.outline[-1].gap_x(box) < -10 and t.box.y < box.y0]
    titles = []
    for text in sorted(over, key=lambda text: -text.box.y1):
        if text.box.y1 < box.y0 - TITLE_REACH:
            break
        if stands_out(text, sheet) and len(text.text) < 200:
            titles.append(text)
            if text.box.width > 0.45 * box.width and text.size > 0.97 * sheet.body_size:
                break
        elif text in sheet.prose and text.size > 0.95 * sheet.body_size and len(text.lines) > 2:
            break
    inner = inner_title(box, sheet)
    best = max([inner, *titles] if inner else titles, key=lambda text: text.size, default=None)
    return best.text if best else ""


def inner_title(box: Box, sheet: Sheet) -> Paragraph | None:
    top = box._replace(y1=box.y0 + 0.2 * box.height)
    texts = [text for text in sheet.labels if top.holds(text.box) and text.lines[0].level]
    centred = [text for text in texts if abs(text.box.x - box.x) < 0.1 * box.width]
    return next((text for text in centred if sum(map(str.isalpha, text.text)) > 7), None)


def stands_out(text: Paragraph, sheet: Sheet) -> bool:
    prominent = text.size > 1.15 * sheet.body_size or (
        text.lines[0].bold and text.size > 0.9 * sheet.body_size
    )
    return prominent and text.lines[0].level and sum(map(str.isalpha, text.text)) > 3


def line_below(box: Box, sheet: Sheet) -> str:
    """The small print directly under a photograph."""
    for text in sheet.labels + sheet.prose:
        under = -3 < text.box.y0 - box.y1 < 14 and box.x0 - 6 < text.box.x0 < text.box.x1 < box.x1 + 6
        if under and text.size < 0.95 * sheet.body_size and len(text.text) > 8 and not NOTE.match(text.text):
            return text.text
    return ""

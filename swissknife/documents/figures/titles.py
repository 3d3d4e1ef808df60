"""Figures with a title and no number. In most reports, all between a title and a note is one figure."""

from swissknife.documents.boxes import Box, extent, union
from swissknife.documents.figures import Found
from swissknife.documents.figures.captions import NOTE
from swissknife.documents.figures.sheet import Sheet
from swissknife.documents.figures.text import Paragraph

TITLE_REACH = 120
FLUSH = 8  # points between the left edges of a title and its note
REACH = 16  # points from the marks to a label on their right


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
        elif _is_running(text, sheet):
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


def bracketed_figures(sheet: Sheet, taken: list[Box]) -> list[Found]:
    regions: list[Found] = []
    for note in (text for text in sheet.prose if NOTE.match(text.text)):
        title = _title_over(note, sheet)
        box = title and _between(title, note, sheet)
        if title and box and not any(box.gap(other) < 0 for other in taken + [r.box for r in regions]):
            regions.append(Found(box, title.text))
    return regions


def _title_over(note: Paragraph, sheet: Sheet) -> Paragraph | None:
    """The nearest of the largest headings that are flush with the note, with no running text between."""
    titles = []
    for text in sorted(sheet.labels + sheet.prose + sheet.captions, key=lambda text: -text.box.y1):
        if text.box.y1 > note.box.y0 + 2 or abs(text.box.x0 - note.box.x0) > FLUSH:
            continue
        if stands_out(text, sheet) and not text.label and len(text.text) > 15:
            titles.append(text)
            if text.size > 0.97 * sheet.body_size:
                break
        elif text.label or NOTE.match(text.text) or _is_running(text, sheet):
            break
    return max(titles, key=lambda text: text.size, default=None)


def _is_running(text: Paragraph, sheet: Sheet) -> bool:
    return text in sheet.prose and text.size > 0.95 * sheet.body_size and len(text.lines) > 2


def _between(title: Paragraph, note: Paragraph, sheet: Sheet) -> Box | None:
    room = extent([title, note])._replace(y0=title.box.y1 - 2, y1=note.box.y0 + 4)
    # A rule over the title or under the note shows the figure's whole width.
    rules = [m.box for m in sheet.marks if m.kind == "rule" and abs(m.box.x0 - room.x0) < FLUSH]
    room = room._replace(x1=max([room.x1, *(r.x1 for r in rules if 0 < title.box.y0 - r.y < 20)]))

    def inside(box: Box) -> bool:
        return room.y0 < box.y0 and box.y1 < room.y1 and room.gap_x(box) < 0

    marks = [mark for mark in sheet.marks if inside(mark.box)]
    drawn = [mark for mark in marks if mark in sheet.pictorial]
    room = room._replace(x1=max([room.x1, *(mark.box.x1 for mark in marks)]))
    texts = [text for text in sheet.prose if any(room.contains(line.box.centre) for line in text.lines)]
    texts += [
        t
        for t in sheet.labels
        if room.y0 < t.box.y < room.y1 and room.x0 < t.box.x and t.box.x0 < room.x1 + REACH
    ]
    if not drawn or extent(drawn).area < 0.1 * room.area or any(_is_running(t, sheet) for t in texts):
        return None
    box = union([extent(marks), *(text.box for text in texts)])
    level = [mark for mark in sheet.pictorial if mark.box.gap_y(box) < 0 < mark.box.gap_x(box) < 40]
    band = title.box._replace(x1=box.x1).grown(-2)
    titles = [t for t in sheet.labels + sheet.prose if any(line.box.meets(band) for line in t.lines)]
    return box if titles == [title] and not level else None

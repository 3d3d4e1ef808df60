"""Charts and pictures with no numbered caption, as in reports and slides: from the graphics outwards."""

from swissknife.documents.figures.boxes import Box, clusters, extent, union
from swissknife.documents.figures.marks import Mark, bars
from swissknife.documents.figures.sheet import Region, Sheet
from swissknife.documents.figures.text import Paragraph

SMALLEST_SHARE = 0.02  # of the page; logos and icons are smaller
TITLE_REACH = 70


def uncaptioned_figures(sheet: Sheet, taken: list[Box]) -> list[Region]:
    free = [mark for mark in sheet.marks if not any(box.gap(mark.box) < 1 for box in taken)]
    walls = [text.box for text in sheet.prose + sheet.captions] + taken
    marks = [mark for mark in free if not _lies_behind(mark, walls)]
    seeds = _seeds(marks, sheet)
    if not seeds:
        return []
    boxes = []
    for group in clusters(marks, 5):
        box = extent(group)
        own = [mark for mark in group if mark in seeds]
        if own and extent(own).area > 0.15 * box.area and not _crosses(box, walls):
            boxes.append(box)
        elif own:  # the lines around it are a table's or the page's, so only the closest can be its axes
            boxes += [_with_axes(extent(inner), group) for inner in clusters(own, 5)]
    boxes = _joined(boxes, walls, reach=22)
    boxes = [box for box in boxes if min(box.width, box.height) > 20]
    labelled = _joined([_with_labels(box, sheet, marks, walls) for box in boxes], walls, reach=0)
    return [
        Region(box, _title(box, sheet))
        for box in labelled
        if _is_figure(box, sheet, [mark for mark in marks if box.holds(mark.box)], seeds)
    ]


def _lies_behind(mark: Mark, walls: list[Box]) -> bool:
    """A tint, frame or photograph under running text, or an underline or icon within it."""
    return any(wall.holds(mark.box) or mark.box.cut_to(wall).area > 0.5 * wall.area for wall in walls)


def _crosses(box: Box, walls: list[Box]) -> bool:
    return any(box.gap(wall) < -3 for wall in walls)


def _seeds(marks: list[Mark], sheet: Sheet) -> set[Mark]:
    """The marks that no table or text box has."""
    lines = [line.box for text in sheet.labels for line in text.lines]
    blocks = [mark for mark in marks if mark.kind == "block" and mark.filled]
    highlights = {
        mark
        for mark in bars(blocks)
        if any(mark.box.cut_to(line).area > 0.5 * mark.box.area for line in lines)
    }
    pictorial = {m for m in marks if m.kind in ("image", "shape") and min(m.box.width, m.box.height) > 2}
    return pictorial | bars([mark for mark in blocks if mark not in highlights])


def _with_axes(box: Box, marks: list[Mark]) -> Box:
    limit = box.grown(0.5 * max(box.width, box.height))
    return union([box, *(mark.box for mark in marks if limit.holds(mark.box) and box.gap(mark.box) < 3)])


def _joined(boxes: list[Box], walls: list[Box], reach: float) -> list[Box]:
    """Bars and panels that lie within reach of each other, as one."""
    while True:
        merged: list[Box] = []
        for box in sorted(boxes, key=lambda box: -box.area):
            for n, other in enumerate(merged):
                if box.gap(other) < reach and not _crosses(both := union([box, other]), walls):
                    merged[n] = both
                    break
            else:
                merged.append(box)
        if len(merged) == len(boxes):
            return merged
        boxes = merged


def _with_labels(box: Box, sheet: Sheet, marks: list[Mark], walls: list[Box]) -> Box:
    """Take in tick labels, then the axis titles and the legend beyond them."""
    pieces = [(text.box, text.size) for text in sheet.labels if not _is_heading(text, box, sheet)]
    pieces += [(mark.box, 8.0) for mark in marks if max(mark.box.width, mark.box.height) < 30]
    for _ in range(4):
        start = box
        for piece, size in pieces:
            beside = start.gap_x(piece) < 3.5 * size and start.y0 - size < piece.y < start.y1 + size
            over = start.gap_y(piece) < 1.5 * size and start.gap_x(piece) < 0
            fits = piece.width < start.width + 60 if over and not beside else piece.height < start.height + 40
            if (beside or over) and fits and not _crosses(both := union([box, piece]), walls):
                box = both
        if box == start:
            break
    return box


def _is_heading(text: Paragraph, box: Box, sheet: Sheet) -> bool:
    return _stands_out(text, sheet) and text.box.y1 < box.y0 + 2 and text.box.width > 0.45 * box.width


def _stands_out(text: Paragraph, sheet: Sheet) -> bool:
    prominent = text.size > 1.15 * sheet.body_size or (
        text.lines[0].bold and text.size > 0.9 * sheet.body_size
    )
    return prominent and text.lines[0].level and sum(map(str.isalpha, text.text)) > 3


def _is_figure(box: Box, sheet: Sheet, marks: list[Mark], seeds: set[Mark]) -> bool:
    if box.area < SMALLEST_SHARE * sheet.box.area or min(box.width, box.height) < 45:
        return False
    lines = [line for text in sheet.labels for line in text.lines if box.holds(line.box)]
    if sum(line.box.area for line in lines) > 0.4 * box.area:
        return False
    if sum(mark.box.area for mark in marks if mark.kind == "image") > SMALLEST_SHARE * sheet.box.area:
        return True
    own = [mark for mark in marks if mark in seeds]
    if not own or extent(own).area < 0.1 * box.area:
        return False
    # Letters drawn as outlines are many small shapes with no axis or large stroke among them.
    has_structure = any(max(m.box.width / box.width, m.box.height / box.height) > 0.2 for m in marks)
    return has_structure and ((len(marks) >= 3 and len(lines) >= 3) or len(marks) >= 25)


def _title(box: Box, sheet: Sheet) -> str:
    """The prominent line over the figure or at its top."""
    near = [
        text
        for text in sheet.labels + sheet.prose
        if text.box.gap_x(box) < 0 and box.y0 - TITLE_REACH < text.box.y1 < box.y0 + 0.15 * box.height
        if len(text.text) < 200 and text.lines[0].level
    ]
    titles = [text for text in near if _stands_out(text, sheet)]
    outside = [text for text in titles if text.box.y < box.y0]
    if titles:
        return max(outside or titles, key=lambda text: text.box.y1 if outside else text.size).text
    inside = [t for t in near if t.box.y > box.y0 and len(t.text.split()) > 2 and abs(t.box.x - box.x) < 30]
    return inside[0].text if inside else ""

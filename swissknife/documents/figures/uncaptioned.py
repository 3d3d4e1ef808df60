"""Charts and pictures with no numbered caption, as in reports and slides: from the graphics outwards."""

from collections import defaultdict
from itertools import pairwise

from swissknife.documents.boxes import Box, clusters, extent, union
from swissknife.documents.figures import Found
from swissknife.documents.figures.captions import NOTE
from swissknife.documents.figures.marks import Mark
from swissknife.documents.figures.sheet import Sheet
from swissknife.documents.figures.text import Paragraph
from swissknife.documents.figures.titles import inner_title, line_below, stands_out, title

LEGEND_REACH = 50.0
SMALLEST_SHARE = 0.02  # of the page; logos and icons are smaller


def uncaptioned_figures(sheet: Sheet, taken: list[Box]) -> list[Found]:
    free = [mark for mark in sheet.marks if not any(box.gap(mark.box) < 1 for box in taken)]
    walls = [box for text in sheet.prose + sheet.captions for box in text.outline] + taken
    marks = [mark for mark in free if not _lies_behind(mark, walls)]
    seeds = sheet.pictorial.intersection(marks)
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
    boxes = _joined(boxes, walls, reach=36)
    boxes = [box for box in boxes if min(box.width, box.height) > 20]
    images = [mark.box for mark in marks if mark.kind == "image"]
    labelled = [box if _is_raster(box, images) else _with_labels(box, sheet, marks, walls) for box in boxes]
    joined = _joined(_joined(labelled, walls, reach=12), [], reach=-10)
    # What looked like the title over one panel is a label of the whole.
    joined = [
        _with_labels(box, sheet, marks, walls)
        if sum(map(box.holds, labelled)) > 1 and not _is_raster(box, images)
        else box
        for box in joined
    ]
    apart = [
        part
        for box in joined
        for part in _framed_charts(box, sheet, free) or _titled_charts(box, sheet, marks)
    ]
    return [
        Found(box, (_is_raster(box, images) and line_below(box, sheet)) or title(box, sheet))
        for box in apart
        if _is_figure(box, sheet, [mark for mark in marks if box.holds(mark.box)], seeds)
    ]


def _framed_charts(box: Box, sheet: Sheet, marks: list[Mark]) -> list[Box]:
    """Neighbours that each have a frame and a title, as a spreadsheet's charts do, are not panels."""
    frames: list[Box] = []
    for frame in sorted((mark.box for mark in marks if mark.kind == "block"), key=lambda frame: -frame.area):
        fits = box.holds(frame, 10) and 0.1 * box.area < frame.area < 0.6 * box.area
        if fits and not _crosses(frame, frames) and inner_title(frame, sheet):
            frames.append(frame)
    return frames if sum(frame.area for frame in frames) > 0.7 * box.area else []


def _titled_charts(box: Box, sheet: Sheet, marks: list[Mark]) -> list[Box]:
    """Nor are neighbours whose titles stand side by side over the whole."""
    over = [
        t.box
        for t in sheet.labels + sheet.prose
        if stands_out(t, sheet) and -2 < box.y0 - t.box.y1 < 2 * t.size
    ]
    over = sorted(title for title in over if title.gap_x(box) < 0)
    pieces = [
        piece for piece in [*(m.box for m in marks), *(t.box for t in sheet.labels)] if box.holds(piece)
    ]
    cuts = [box.x0 - 3, *((left.x1 + right.x0) / 2 for left, right in pairwise(over)), box.x1 + 3]
    parts = [[piece for piece in pieces if x0 <= piece.x0 and piece.x1 < x1] for x0, x1 in pairwise(cuts)]
    lettered = any(
        sum(map(str.isalpha, t.text)) > 3 for t in sheet.labels if box.holds(t.box)
    )  # may be shared
    is_clean = len(over) > 1 and all(parts) and sum(map(len, parts)) == len(pieces) and not lettered
    return list(map(union, parts)) if is_clean else [box]


def _lies_behind(mark: Mark, walls: list[Box]) -> bool:
    """A tint, frame or photograph under running text, or an underline or icon within it."""
    return any(wall.holds(mark.box) or mark.box.cut_to(wall).area > 0.5 * wall.area for wall in walls)


def _crosses(box: Box, walls: list[Box]) -> bool:
    return any(box.gap(wall) < -3 for wall in walls)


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


def _is_raster(box: Box, images: list[Box]) -> bool:
    """An image brings its own labels, so text beside it is not part of it."""
    return sum(image.cut_to(box).area for image in images) > 0.7 * box.area


def _with_labels(box: Box, sheet: Sheet, marks: list[Mark], walls: list[Box]) -> Box:
    """Take in tick labels, then the axis titles and the legend beyond them."""
    pieces = [(text.box, _reach(text)) for text in sheet.labels if not _is_heading(text, box, sheet)]
    small = [mark.box for mark in marks if max(mark.box.width, mark.box.height) < 45]
    small = [key for key in small if 0 < box.gap(key) < 2 * LEGEND_REACH]
    words = [line.box for text in sheet.labels for line in text.lines if len(line.text) < 40]
    for key in small:
        is_legend = any(word.y0 < key.y < word.y1 and 0 < word.x0 - key.x1 < 18 for word in words)
        pieces.append((key, LEGEND_REACH if is_legend else 16.0))
    for _ in range(4):
        start = box
        for piece, reach in pieces:
            beside = start.gap_x(piece) < 1.7 * reach and start.y0 - 9 < piece.y < start.y1 + 9
            over = start.gap_y(piece) < reach and start.gap_x(piece) < 0
            fits = piece.width < start.width + 60 if over and not beside else piece.height < start.height + 40
            if (beside or over) and fits and not _crosses(both := union([box, piece]), walls):
                box = both
        if box == start:
            break
    return box


def _reach(text: Paragraph) -> float:
    """Numbers and dates, as under a line that floats above its axis, may stand furthest off."""
    is_number = (
        all(any(map(str.isdigit, word)) or len(word) < 4 for word in text.text.split()) and len(text.text) > 1
    )
    return min(text.size, 14) * (4 if is_number else 2 if len(text.text) < 40 else 1.2)


def _is_heading(text: Paragraph, box: Box, sheet: Sheet) -> bool:
    """The figure's own title, or the heading of the section that follows it."""
    over = text.box.y1 < box.y0 + 2 and text.box.width > 0.45 * box.width
    opens = any(
        0 < text.box.gap_y(t.box) < 2 * text.size
        and t.box.y > text.box.y
        and abs(t.box.x0 - text.box.x0) < 3
        and not NOTE.match(t.text)
        for t in sheet.prose
    )
    return stands_out(text, sheet) and (over or (text.box.y0 > box.y1 and opens))


def _image_area(marks: list[Mark]) -> float:
    """The slices of a picture share their edges. Headings saved as images, a line each, do not."""
    slices = defaultdict(list)
    for mark in marks:
        if mark.kind == "image":
            slices[round(mark.box.x0), round(mark.box.x1)].append(mark.box)
    tall = [boxes for boxes in slices.values() if sum(box.height for box in boxes) > 50]
    return sum(box.area for boxes in tall for box in boxes)


def _is_figure(box: Box, sheet: Sheet, marks: list[Mark], seeds: set[Mark]) -> bool:
    if box.area < SMALLEST_SHARE * sheet.box.area or min(box.width, box.height) < 45:
        return False
    lines = [line for text in sheet.labels for line in text.lines if box.holds(line.box)]
    if sum(line.box.area for line in lines) > 0.4 * box.area:
        return False
    if sum(line.box.area for line in lines if line.size > 1.5 * sheet.body_size) > 0.15 * box.area:
        return False  # a banner
    if _image_area(marks) > SMALLEST_SHARE * sheet.box.area:
        return True
    own = [mark for mark in marks if mark in seeds and mark.kind != "image"]
    if not own or extent(own).area < 0.1 * box.area:
        return False
    # Letters drawn as outlines are many small shapes with no axis or large stroke among them.
    has_structure = any(max(m.box.width / box.width, m.box.height / box.height) > 0.2 for m in marks)
    return has_structure and ((len(marks) >= 2 and len(lines) >= 3) or len(marks) >= 25)

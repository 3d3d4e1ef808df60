"""Telling the marks of a chart or picture from those of a table or a text box."""

import re
from collections import defaultdict

from swissknife.documents.boxes import Box, clusters, extent, union
from swissknife.documents.figures.marks import RULE_THICKNESS, Mark
from swissknife.documents.figures.text import NUMBERS, Line

MOST_BLOCKS = 200  # a page with more is a table, or has enough bars to be told by their edges


def pictorial(marks: list[Mark], lines: list[Line]) -> set[Mark]:
    """Images, curves, bars, and whatever stands on a numbered axis."""
    words = [line.box for line in lines]
    blocks = [mark for mark in marks if mark.kind == "block" and mark.fill]
    highlights = {mark for mark in _bars(blocks) if _is_lettered(mark.box, words)}
    highlights |= {
        cell for box, cells in _stripes(blocks) if _is_table_row(box, cells, words) for cell in cells
    }
    found = {mark for mark in marks if mark.kind in ("image", "shape") and not _is_lettered(mark.box, words)}
    blocks = [mark for mark in blocks if mark not in highlights]
    found |= _bars(blocks)
    if numbers := [line for line in lines if NUMBERS.fullmatch(line.text)]:
        found |= _numbered_bars(blocks, numbers) if len(blocks) < MOST_BLOCKS else set()
        for group in clusters(marks, 3):
            if _is_plot_area(extent(group), numbers, words):
                found.update(group)
    return found


def _numbered_bars(blocks: list[Mark], numbers: list[Line]) -> set[Mark]:
    """Rectangles of one thickness, however few, whose lengths are in proportion to their numbers."""
    alike: dict[object, dict[Mark, float]] = defaultdict(dict)
    for mark in blocks:
        alike["row", round(mark.box.height)][mark] = mark.box.width
        alike["column", round(mark.box.width)][mark] = mark.box.height
    found: set[Mark] = set()
    for lengths in (lengths for lengths in alike.values() if len(lengths) > 1):
        rates = [
            (mark, int(re.sub(r"\D", "", line.text)[:9]) / length)
            for mark, length in lengths.items()
            for line in numbers
            if mark.box.gap(line.box) < line.size
        ]
        options = ({mark for mark, own in rates if abs(own - rate) < 0.06 * rate} for _, rate in rates)
        agreeing = [lengths[mark] for mark in max(options, key=len, default=())]
        if len(agreeing) > 0.6 * len(dict(rates)) and max(agreeing) > 1.1 * min(agreeing):
            found.update(lengths)
    return found


def _is_plot_area(box: Box, numbers: list[Line], words: list[Box]) -> bool:
    """Nearly free of text, with numbers spread along its left or lower edge, outside it."""
    if min(box.width, box.height) < 45:
        return False
    left = [n for n in numbers if -2 < box.x0 - n.box.x1 < 14 and box.gap_y(n.box) < 0]
    under = [n for n in numbers if -4 < n.box.y0 - box.y1 < 14 and box.gap_x(n.box) < 0]
    is_numbered = (len(left) >= 3 and extent(left).height > 0.5 * box.height) or (
        sum(len(n.text.split()) for n in under) >= 3 and extent(under).width > 0.5 * box.width
    )
    return is_numbered and sum(box.cut_to(word).area for word in words) < 0.07 * box.area


def _is_table_row(stripe: Box, cells: list[Mark], lines: list[Box]) -> bool:
    """A bar is drawn in one piece, where a row's shading is drawn cell by cell."""
    return len(cells) > 2 and stripe.width > 4 * stripe.height and any(stripe.holds(line) for line in lines)


def _is_lettered(box: Box, lines: list[Box]) -> bool:
    """A highlight, a button or a heading's shadow: more text than picture."""
    return box.area > 400 and sum(box.cut_to(line).area for line in lines) > 0.5 * box.area


def _bars(blocks: list[Mark]) -> set[Mark]:
    """Rectangles of one thickness that stand on one line and differ in length, as table cells do not."""
    rows = defaultdict(list)
    for box, cells in _stripes(blocks):
        for side, edge in enumerate(box):
            length, thickness = (box.height, box.width) if side % 2 else (box.width, box.height)
            rows[side, round(edge), round(thickness / 1.5)].append((round(length / 2), cells))
    kinds = {
        (side % 2, thickness)
        for (side, _, thickness), row in rows.items()
        if len({length for length, _ in row}) >= max(3, 0.4 * len(row))
    }
    # The upper parts of stacked bars share no edge with the others, only their thickness.
    chosen = (row for (side, _, thickness), row in rows.items() if (side % 2, thickness) in kinds)
    return {mark for row in chosen for _, cells in row for mark in cells}


def _stripes(blocks: list[Mark]) -> list[tuple[Box, list[Mark]]]:
    """Neighbours of one colour as a single rectangle, which is how a table's shaded row looks."""
    stripes: list[tuple[Box, list[Mark]]] = []
    for mark in sorted(blocks, key=lambda mark: (round(mark.box.y0), mark.box.x0)):
        if stripes:
            box, cells = stripes[-1]
            level = abs(box.y0 - mark.box.y0) + abs(box.y1 - mark.box.y1) < 2
            if level and cells[0].fill == mark.fill and box.gap_x(mark.box) < RULE_THICKNESS + 0.5:
                cells.append(mark)
                stripes[-1] = union([box, mark.box]), cells
                continue
        stripes.append((mark.box, [mark]))
    return stripes

"""Sharing a page's phrases out among the layout model's regions, and mending the tables that it cut short."""

from collections import defaultdict

from swissknife.documents.boxes import clusters, extent, overlaps
from swissknife.documents.pdf import tables
from swissknife.documents.pdf.headers import is_figure
from swissknife.documents.pdf.lines import Line, rows_of
from swissknife.documents.pdf.regions import Region


def _lacks_labels(lines: list[Line]) -> bool:
    rows = rows_of(lines)
    return sum(is_figure(row[0].text) for row in rows) > len(rows) / 2


def _with_halves_joined(regions: list[Region], lines: list[Line]) -> list[Region]:
    """A table of bare figures beside another table is its right half."""
    whole: list[Region] = []
    for region in sorted(regions):
        left = next((r for r in whole if r.xs and r.box.gap_y(region.box) < -0.7 * r.box.height), None)
        inside = (
            [line for line in lines if region.box.contains(line.box.centre)] if left and region.xs else []
        )
        if left and _lacks_labels(inside):
            whole.remove(left)
            region = left._replace(box=extent([left, region]), xs=(*left.xs, region.box.x0, *region.xs))
        whole.append(region)
    return whole


def share_out(lines: list[Line], regions: list[Region]) -> dict[Region, list[Line]]:
    """Each line goes to the smallest region that it lies in. Lines that the model missed make their own."""
    homes: dict[Line, Region] = {}
    regions = _with_halves_joined(regions, lines)
    largest_first = sorted(regions, key=lambda region: -region.box.area)
    for region, number in sorted(
        overlaps([r.box for r in largest_first], [line.box.centre * 2 for line in lines])
    ):
        homes[lines[number]] = largest_first[region]
    edges = {table: _grow(table, lines, homes) for table in regions if table.xs}
    held: dict[Region, list[Line]] = defaultdict(list)
    for line, home in homes.items():
        held[home].append(line)
    for group in clusters([line for line in lines if line not in homes], 6):
        held[Region(extent(group), "text")] += group
    return {edges.get(region, region): inside for region, inside in held.items()}


def _grow(table: Region, lines: list[Line], homes: dict[Line, Region]) -> Region:
    """The model may cut off a table's labels, or its topmost headings, which hold the years. Adds them."""
    inside = [line for line in lines if homes.get(line) == table]
    free = [line for line in lines if not (line in homes and homes[line].xs)]
    box, xs = table.box, table.xs
    labels = [line for line in free if line.box.x < box.x0 and box.y0 < line.box.y < box.y1]
    firsts = [row[0] for row in rows_of(inside)]
    level = sum(any(abs(label.baseline - first.baseline) < 1.5 for label in labels) for first in firsts)
    if _lacks_labels(inside) and level > 0.6 * len(firsts):
        inside, box, xs = inside + labels, box._replace(x0=extent(labels).x0), (box.x0, *xs)
    rows = rows_of(inside)[:8]
    for row in rows_of([line for line in free if line.box.y < box.y0 and line.box.gap_x(box) < 0])[:-5:-1]:
        if not tables.stands_over(row, rows):
            break
        inside, rows = inside + row, [row, *rows]
    homes.update(dict.fromkeys(inside, table))
    return table._replace(xs=xs, ys=(box.y0, *table.ys))

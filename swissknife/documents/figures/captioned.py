"""Figures that have a numbered caption: from the caption outwards, until running text is met."""

from dataclasses import dataclass, replace
from typing import Literal

from swissknife.documents.boxes import Box, clusters, extent, union
from swissknife.documents.figures import Found
from swissknife.documents.figures.captions import NOTE
from swissknife.documents.figures.marks import Mark
from swissknife.documents.figures.sheet import Sheet
from swissknife.documents.figures.text import Paragraph

SMALLEST = 18  # points, each way
LOOSE_GAP = 11  # body-sized text further than this from a figure's far edge belongs to something else
WIDEST_GAP = 60


@dataclass(frozen=True)
class Part:
    """Marks that touch, or one paragraph of a figure's own text."""

    box: Box
    kind: Literal["picture", "blocks", "ruling", "text"]
    reach: float = 2 * LOOSE_GAP  # how far beyond the graphics it can lie and still belong


@dataclass(frozen=True)
class Proposal:
    caption: Paragraph
    box: Box
    score: float


def captioned_figures(sheet: Sheet) -> list[Found]:
    captions = [text for text in sheet.captions if text.is_figure_caption]
    if not captions:
        return []
    parts, walls = _parts_and_walls(sheet)
    options = {caption: _proposals(caption, parts, walls, sheet) for caption in captions}
    chosen: list[Proposal] = []
    while options := {caption: found for caption, found in options.items() if found}:
        # The caption with the clearest choice goes first, which settles a figure between two captions.
        caption = max(options, key=lambda caption: _lead(options[caption]))
        best = options.pop(caption)[0]
        chosen.append(best)
        parts = [part for part in parts if not best.box.holds(part.box)]
        walls.append(best.box)
        for other, found in options.items():
            if any(proposal.box.gap(best.box) < 0 for proposal in found):
                options[other] = _proposals(other, parts, walls, sheet)
    regions = [Found(p.box, p.caption.text, p.caption.label[0]) for p in chosen if p.caption.label]
    return [region for region in regions if not _is_textual_exhibit(region, sheet)]


def _is_textual_exhibit(region: Found, sheet: Sheet) -> bool:
    """Tables and the attachments of a filing are called exhibits as well."""
    if not region.label.lower().startswith("exhibit"):
        return False
    drawn = [mark for mark in sheet.pictorial if region.box.gap(mark.box) < 0]
    return not drawn or extent(drawn).area < 0.1 * region.box.area


def _lead(proposals: list[Proposal]) -> float:
    return proposals[0].score - sum(proposal.score for proposal in proposals[1:2])


def _parts_and_walls(sheet: Sheet) -> tuple[list[Part], list[Box]]:
    parts = []
    for group in clusters(sheet.marks, 3):
        box = extent(group)
        if any(box.holds(caption.box) for caption in sheet.captions):  # lines that frame a caption too
            group = [mark for mark in group if not _is_edge(mark, box)]
            parts += [_part(inner, sheet) for inner in clusters(group, 3)]
        else:
            parts.append(_part(group, sheet))
    walls = [caption.box for caption in sheet.captions]
    own = [text for text in sheet.prose if _belongs_to_figure(text, parts, sheet)]
    walls += [box for text in sheet.prose if text not in own for box in text.outline]
    parts += [Part(text.box, "text", reach=0) for text in own]
    parts = [part for part in parts if not any(wall.holds(part.box) for wall in walls)]
    for text in sheet.labels:
        parts.append(Part(text.box, "text", LOOSE_GAP * (2 if text.size < 0.88 * sheet.body_size else 1)))
    return parts, walls


def _belongs_to_figure(text: Paragraph, parts: list[Part], sheet: Sheet) -> bool:
    """Sentences inside a drawing, or small print that touches one or leads to a figure's caption."""
    if any(part.box.holds(text.box) for part in parts):
        return True
    if text.size >= 0.93 * sheet.body_size and not NOTE.match(text.text):
        return False
    beside = any(part.box.gap_y(text.box) < -text.size and part.box.gap_x(text.box) < 6 for part in parts)
    return beside or any(
        caption.is_figure_caption and caption.box.gap_x(text.box) < 0 and caption.box.gap_y(text.box) < 16
        for caption in sheet.captions
    )


def _is_edge(mark: Mark, frame: Box) -> bool:
    return mark.kind == "rule" and frame.grown(-4).gap(mark.box) > 0


def _part(marks: list[Mark], sheet: Sheet) -> Part:
    box = extent(marks)
    kinds = {mark.kind for mark in marks}
    if sum(mark.kind == "dot" for mark in marks) > 0.5 * len(marks):
        kinds.add("shape")
    if kinds <= {"rule", "dot"} or max(box.width, box.height) < 4:
        return Part(box, "ruling")
    is_picture = kinds & {"image", "shape"} or not sheet.pictorial.isdisjoint(marks)
    return Part(box, "picture" if is_picture else "blocks")


def _proposals(caption: Paragraph, parts: list[Part], walls: list[Box], sheet: Sheet) -> list[Proposal]:
    """What lies on each side of the caption, the likeliest first."""
    walls = [wall for wall in walls if wall != caption.box]
    tables = [text.box for text in sheet.captions if not text.is_figure_caption]
    above = _above(caption.box, parts, walls, tables, sheet)
    below = _above(
        _flip(caption.box), _flipped(parts), list(map(_flip, walls)), list(map(_flip, tables)), sheet
    )
    sides = [(above, 1.0), (_flipped(below), 0.8), (_beside(caption.box, parts, walls), 0.3)]
    found = []
    for content, prior in sides:
        if content and min((box := extent(content)).width, box.height) >= SMALLEST:
            drawn = [part for part in content if part.kind != "text"]
            pictures = [part for part in drawn if part.kind != "ruling"]
            substance = 1 if pictures and extent(pictures).area > 0.15 * box.area else 0.4 if drawn else 0.1
            if drawn or (content is above and box.gap(caption.box) < 30):
                found.append(Proposal(caption, box, prior * substance / (1 + box.gap(caption.box) / 80)))
    if (listing := _listing(caption.box, parts, sheet)) and all(part.kind != "picture" for part in above):
        found.append(Proposal(caption, listing, 0.41))
    return sorted(found, key=lambda proposal: -proposal.score)


def _flip(box: Box) -> Box:
    return Box(box.x0, -box.y1, box.x1, -box.y0)


def _flipped(parts: list[Part]) -> list[Part]:
    return [replace(part, box=_flip(part.box)) for part in parts]


def _above(caption: Box, parts: list[Part], walls: list[Box], tables: list[Box], sheet: Sheet) -> list[Part]:
    """The figure that stands over a caption. For one under it, the page is passed in upside down."""
    left, right = _column(caption, parts, walls, sheet.box)
    # A short caption in the middle of the page heads both columns, though it overlaps neither.
    over = [w for w in walls if w.y < caption.y0 and (w.gap_x(caption) < -2 or abs(w.x - sheet.box.x) < 15)]
    ceiling = max(over, key=lambda wall: wall.y1, default=None)
    top = ceiling.y1 if ceiling else float("-inf")
    in_column = (part for part in parts if left < part.box.x < right)
    inside = [part for part in in_column if top < part.box.y < caption.y0 and part.box.y1 < caption.y1 + 4]
    inside = [part for part in inside if not _is_screened(part.box, caption, walls)]
    content = _nearest_rows(inside, caption, under_table=ceiling in tables)
    room = Box(float("-inf"), top, float("inf"), caption.y0)
    return [replace(part, box=part.box.cut_to(room)) for part in content]


def _is_screened(box: Box, caption: Box, walls: list[Box]) -> bool:
    """Whether running text or another caption stands between a part and the caption's level."""
    return box.gap_x(caption) > 0 and any(
        wall.gap_x(box) < 0 and box.y < wall.y1 and wall.y0 < caption.y1 for wall in walls
    )


def _column(caption: Box, parts: list[Part], walls: list[Box], page: Box) -> tuple[float, float]:
    """How far left and right a caption's figure may reach."""
    left, right = float("-inf"), float("inf")
    level = caption.grown(12)
    for box in walls + [part.box for part in parts if part.box.y1 > caption.y0 + 4]:
        if box.gap_y(level) < 0 and box.gap_x(caption) > 0:
            if box.x > caption.x:
                right = min(right, _gutter(caption.x1, box.x0, page.x))
            else:
                left = max(left, _gutter(box.x1, caption.x0, page.x))
    # In a page of two columns, a caption that is centred in one or fills it stays in it.
    halves = [wall for wall in walls if wall.width > 0.3 * page.width and not _straddles(wall, page.x)]
    if not _straddles(caption, page.x) and any((wall.x < page.x) != (caption.x < page.x) for wall in halves):
        for column in [caption, *halves]:
            if column.width > 0.3 * page.width and abs(column.x - caption.x) < 8:
                left, right = max(left, column.x0 - 20), min(right, column.x1 + 20)
    return left, right


def _straddles(box: Box, x: float) -> bool:
    return box.x0 < x - 20 and x + 20 < box.x1


def _gutter(start: float, end: float, middle: float) -> float:
    return middle if start < middle < end else (start + end) / 2


def _nearest_rows(parts: list[Part], caption: Box, under_table: bool) -> list[Part]:
    """Rows of parts from the caption upwards, leaving out a heading, formula or table on top."""
    rows: list[list[Part]] = []
    gaps: list[float] = []
    edge = caption.y0
    for part in sorted(parts, key=lambda part: -part.box.y1):
        gap = edge - part.box.y1
        if gap > WIDEST_GAP * (1 if rows else 2):
            break
        if not rows or gap > 3:
            rows.append([])
            gaps.append(gap)
        rows[-1].append(part)
        edge = min(edge, part.box.y0)
    kinds = [{part.kind for part in row} for row in rows]
    pictured = [n for n, row in enumerate(kinds) if "picture" in row]
    if not (pictured and under_table):  # a table's shaded cells are blocks too
        pictured += [n for n, row in enumerate(kinds) if "blocks" in row]
    keep = max(pictured, default=next((n for n, row in enumerate(kinds) if "ruling" in row), 0)) + 1
    if under_table and any(row != {"text"} for row in kinds[keep:]):
        keep = max(range(keep, len(rows)), key=gaps.__getitem__)
    else:
        while keep < len(rows) and gaps[keep] < min(part.reach for part in rows[keep]):
            keep += 1
    return [part for row in rows[:keep] for part in row]


def _beside(caption: Box, parts: list[Part], walls: list[Box]) -> list[Part]:
    near = (part for part in parts if part.box.gap_y(caption) < 0 < part.box.gap_x(caption) < 70)
    pictures = [part for part in near if part.kind in ("picture", "blocks")]
    if not pictures:
        return []
    largest = max(pictures, key=lambda part: part.box.area)
    free = [p for p in parts if p.box.gap_x(caption) > 0 and p.box.gap_y(largest.box) < 40]
    group = next(group for group in clusters(free, 12) if largest in group)
    box = extent(group)
    return [] if box.width < 0.25 * box.height or any(box.gap(wall) < -4 for wall in walls) else group


def _listing(caption: Box, parts: list[Part], sheet: Sheet) -> Box | None:
    """A figure that is all text, such as an algorithm, set between two rules of one length."""
    rules = [p.box for p in parts if p.kind == "ruling" and p.box.y < caption.y0 and p.box.gap_x(caption) < 0]
    rules = [rule for rule in rules if rule.width > 120]
    foot = max(rules, key=lambda rule: rule.y, default=None)
    if foot is None or foot.gap(caption) > 30:
        return None
    top = max(
        (c.box.y for c in sheet.captions if c.box.y < foot.y and c.box.gap_x(foot) < 0), default=sheet.box.y0
    )
    box = union(rule for rule in [foot, *rules] if abs(rule.width - foot.width) < 2 and rule.y > top)
    return box if len(rules) > 1 and any(box.holds(text.box, 6) for text in sheet.prose) else None

"""A page's glyphs as labels. Text extraction would run neighbouring tick labels into one line."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from swissknife.documents.boxes import Box, Move, Point, extent
from swissknife.documents.characters import unshaped
from swissknife.documents.charts.geometry import Colour
from swissknife.documents.charts.numbers import parse_multiplier
from swissknife.text.raised import raised

DIGIT_HEIGHT = 0.72  # of the font size
INVISIBLE = 3  # the text rendering mode of an OCR layer


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    start: Point  # the two ends of the line through the middle of its digits
    end: Point
    box: Box
    size: float
    colour: Colour
    order: int  # among the labels
    layer: int  # among everything that is drawn
    angle: int  # degrees anticlockwise, as printed

    @cached_property
    def upright(self) -> bool:
        return self.angle == 0

    def moved(self, move: Move, turn: int = 0) -> Self:
        angle = (self.angle + turn) % 360
        return replace(
            self, start=move(self.start), end=move(self.end), box=self.box.moved(move), angle=angle
        )


class _Glyph(NamedTuple):
    text: str
    origin: Point
    advance: float
    span: dict[str, Any]


def read_labels(spans: list[dict[str, Any]], region: Box) -> list[Label]:
    """The labels that reach into `region`, from PyMuPDF's text trace."""
    labels: dict[object, Label] = {}
    for order, (text, first, last) in enumerate(_runs(spans)):
        size, (dx, dy) = first.span["size"], first.span["dir"]
        length = _offset(first.origin, last.origin, (dx, dy))[0] + last.advance
        x, y = first.origin
        ends = [(x, y), (x + dx * length, y + dy * length)]
        up = (dy * DIGIT_HEIGHT * size, -dx * DIGIT_HEIGHT * size)
        box = Box.around(ends + [(x + up[0], y + up[1]) for x, y in ends])
        if box.meets(region):
            start, end = ((x + up[0] / 2, y + up[1] / 2) for x, y in ends)
            colour = tuple(round(channel, 2) for channel in first.span["color"])
            angle = round(math.degrees(math.atan2(-dy, dx))) % 360
            # Text that is filled and then stroked comes twice.
            labels[text, round(x), round(y)] = Label(
                unshaped(text), start, end, box, size, colour, order, first.span["seqno"], angle
            )
    return list(labels.values())


def _glyphs(spans: list[dict[str, Any]]) -> Iterator[_Glyph]:
    glyph: _Glyph | None = None
    for span in spans:
        if span["type"] == INVISIBLE or not span["opacity"] or not span["size"]:
            continue
        across, down = map(abs, span["dir"])
        for code, shape, origin, (x0, y0, x1, y1) in span["chars"]:
            if shape < 0 and glyph:  # a further letter of a ligature
                yield glyph._replace(text=chr(code))
                continue
            extent, along, aside = (x1 - x0, across, down) if across >= down else (y1 - y0, down, across)
            glyph = _Glyph(chr(code), origin, max(0.0, (extent - span["size"] * aside) / along), span)
            yield glyph


def _runs(spans: list[dict[str, Any]]) -> Iterator[tuple[str, _Glyph, _Glyph]]:
    run: list[_Glyph] = []
    text, spaced = "", False
    for glyph in _glyphs(spans):
        if glyph.text.isspace():
            spaced = True
            continue
        addition = _continuation(run[0], run[-1], glyph, spaced) if run else None
        if addition is None:
            if run:
                yield text, run[0], run[-1]
            run, text = [], ""
        run.append(glyph)
        text += addition or glyph.text
        spaced = False
    if run:
        yield text, run[0], run[-1]


def _continuation(first: _Glyph, last: _Glyph, glyph: _Glyph, spaced: bool) -> str | None:
    """What the glyph adds to the label so far, or None if it starts another."""
    size, direction = first.span["size"], first.span["dir"]
    if math.dist(direction, glyph.span["dir"]) > 0.02:
        return None
    step = _offset(last.origin, glyph.origin, direction)[0]
    gap = (step - last.advance) / size
    drop = _offset(first.origin, glyph.origin, direction)[1] / size
    smaller = glyph.span["size"] < 0.9 * size
    together = glyph.span["seqno"] == last.span["seqno"]
    digits = last.text.isdigit() and glyph.text.isdigit() and not smaller
    widest = 0.75 if spaced else 0.55 if together and not digits else 0.3 if smaller else 0.1
    if abs(step) < 0.01 and abs(drop) < 0.01 and together:  # a ligature, or an accent
        return glyph.text
    if not (-0.25 if together else -0.1) < gap < widest:
        return None
    if abs(drop) > (0.8 if smaller else 0.2):
        return None
    if smaller and drop < -0.15:
        return glyph.text if glyph.text.isalpha() else raised(glyph.text)
    return " " + glyph.text if spaced or gap > 0.17 else glyph.text


def _offset(origin: Point, point: Point, direction: Point) -> Point:
    """How far the point lies along the text's direction, and how far under its line."""
    x, y = point[0] - origin[0], point[1] - origin[1]
    return x * direction[0] + y * direction[1], y * direction[0] - x * direction[1]


def unwrapped(labels: Sequence[Label], leading: float = 1.6, in_turn: bool = True) -> list[Label]:
    """The labels, with the lines of a wrapped one joined. Most programs draw such lines in turn."""
    blocks: list[list[Label]] = []
    for label in sorted(labels, key=lambda label: label.order):
        earlier = blocks[-1:] if in_turn else [block for block in blocks if block[0].colour == label.colour]
        if block := next((block for block in earlier if _is_next_line(block[-1], label, leading)), None):
            block.append(label)
        else:
            blocks.append([label])
    return list(map(joined, blocks))


def joined(lines: Sequence[Label]) -> Label:
    if len(lines) == 1:
        return lines[0]
    text = "".join(line.text + ("" if line.text.endswith(("-", "/")) else " ") for line in lines)
    return replace(lines[0], text=text.strip(), box=extent(lines))


def _is_next_line(above: Label, label: Label, leading: float) -> bool:
    size, length = above.size, math.dist(above.start, above.end)
    is_alike = label.angle == above.angle and abs(label.size - size) <= 0.1 * size
    if not (is_alike and length) or parse_multiplier(label.text):
        return False
    direction = ((above.end[0] - above.start[0]) / length, (above.end[1] - above.start[1]) / length)
    left, drop = _offset(above.start, label.start, direction)
    right = _offset(above.end, label.end, direction)[0]
    is_aligned = min(abs(left), abs(right), abs(left + right) / 2) < 0.7 * size
    return is_aligned and 0.85 * size < abs(drop) < leading * size

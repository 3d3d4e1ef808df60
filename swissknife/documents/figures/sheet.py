"""One page, turned upright and sorted into text and graphics, without headers, logos and backgrounds."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pymupdf

from swissknife.documents.boxes import Box
from swissknife.documents.figures.captions import opening_label
from swissknife.documents.figures.marks import Mark, drawn_marks, image_placements
from swissknife.documents.figures.pictorial import pictorial
from swissknife.documents.figures.text import (
    NUMBERS,
    Line,
    Paragraph,
    paragraphs,
    raw_lines,
    read_lines,
    upright_turn,
)

SURVEYED_PAGES = 9
MARGIN = 0.1  # the share of the page, at top and bottom, where headers and footers live


@dataclass(frozen=True)
class HouseStyle:
    """What a few pages from all over a document have in common."""

    body_size: float = 10.0
    repeated_images: frozenset[tuple[int, ...]] = frozenset()
    repeated_lines: frozenset[tuple[int, str]] = frozenset()


@dataclass(frozen=True)
class Sheet:
    box: Box
    to_display: pymupdf.Matrix
    body_size: float
    captions: list[Paragraph]  # of figures and of tables
    prose: list[Paragraph]
    labels: list[Paragraph]  # all other text
    marks: list[Mark]
    is_picture: bool  # one image fills the page: a scan, or a slide saved as a picture

    @cached_property
    def pictorial(self) -> set[Mark]:
        return pictorial(self.marks, [line for text in self.labels for line in text.lines])


def survey(document: pymupdf.Document) -> HouseStyle:
    sizes: Counter[float] = Counter()
    images: Counter[tuple[int, ...]] = Counter()
    texts: Counter[tuple[int, str]] = Counter()
    for number in sorted({n * len(document) // SURVEYED_PAGES for n in range(SURVEYED_PAGES)}):
        page = document[number]
        lines = read_lines(raw_lines(page), page.rotation_matrix)
        for line in lines:
            sizes[round(line.size, 1)] += len(line.text) if len(line.text) > 30 else 0
        images.update({_image_key(image) for image in image_placements(page)})
        texts.update({_line_key(line) for line in lines})
    return HouseStyle(
        max(+sizes, key=sizes.__getitem__, default=10.0),
        frozenset(key for key, pages in images.items() if pages >= 3),
        frozenset(key for key, pages in texts.items() if pages >= 2),
    )


def _image_key(image: dict[str, Any]) -> tuple[int, ...]:
    return (*map(round, image["bbox"]), image["size"])


def _line_key(line: Line) -> tuple[int, str]:
    return round(line.box.y), "".join(filter(str.isalpha, line.text))


def read_sheet(page: pymupdf.Page, style: HouseStyle) -> Sheet:
    raw = raw_lines(page)
    turn = pymupdf.Matrix(upright_turn(raw, page.rotation))
    box = Box(*page.rect * page.derotation_matrix * turn)
    inner = Box(box.x0, box.y0 + MARGIN * box.height, box.x1, box.y1 - MARGIN * box.height)
    lines = read_lines(raw, turn)
    body = inner.grown(-0.04 * box.height)
    running = {line for line in lines if body.gap_y(line.box) > 0 and _line_key(line) in style.repeated_lines}
    texts = paragraphs([line for line in lines if line not in running or not _is_running_head(line)])
    captions = [text for text in texts if text.label]
    prose = [text for text in texts if not text.label and text.is_prose(style.body_size)]
    others = {*captions, *prose}

    images = image_placements(page)
    own = (image for image in images if _image_key(image) not in style.repeated_images)
    marks = [Mark(Box(*image["bbox"]), "image") for image in own]
    marks += dict.fromkeys(drawn_marks(page))
    if turn != pymupdf.Identity:
        marks = [replace(mark, box=Box(*pymupdf.Rect(mark.box) * turn)) for mark in marks]
    is_picture = any(mark.kind == "image" and mark.box.area > 0.85 * box.area for mark in marks)
    marks = [mark for mark in marks if not _is_decoration(mark, box, inner, captions)]
    blocks = [mark.box for mark in marks if mark.kind == "block"]
    marks = [m for m in marks if m.kind != "image" or not _is_backdrop(m.box, blocks, lines, style.body_size)]
    labels = [text for text in texts if text not in others and not _is_header(text, marks, inner)]
    marks = [mark for mark in marks if not _is_header_rule(mark, inner)]
    to_display = ~turn * page.rotation_matrix
    return Sheet(box, to_display, style.body_size, captions, prose, labels, marks, is_picture)


def _is_running_head(line: Line) -> bool:
    """Axis titles and captions can repeat from page to page too, but are short or numbered."""
    return sum(map(str.isalpha, line.text)) >= 12 and not opening_label(line.text)


def _is_decoration(mark: Mark, page: Box, inner: Box, captions: list[Paragraph]) -> bool:
    """A background, or a frame or tint around a caption."""
    box = mark.box
    if box.area > 0.85 * page.area:
        return True
    if mark.kind != "rule" and box.width > 0.97 * page.width and inner.gap_y(box) > -0.1 * page.height:
        return True
    return box.height > 6 and mark.kind != "image" and any(box.holds(text.box) for text in captions)


def _is_backdrop(image: Box, blocks: list[Box], lines: list[Line], body_size: float) -> bool:
    """A speck of a pattern, the shadow of a text box, or the ground that headings are set on."""
    if max(image.width, image.height) < 4:
        return True
    over = [line for line in lines if image.contains(line.box.centre)]
    shifts = (min(abs(block.x - image.x), abs(block.y - image.y)) for block in blocks if block.near(image, 6))
    headings = [line for line in over if line.size > 1.15 * body_size and not NUMBERS.fullmatch(line.text)]
    return bool(over) and (any(shift > 1 for shift in shifts) or len(headings) > 3)


def _is_header_rule(mark: Mark, inner: Box) -> bool:
    in_margin = inner.gap_y(mark.box) > 0.025 * inner.height
    return in_margin and mark.kind == "rule" and mark.box.width > 0.6 * inner.width


def _is_header(text: Paragraph, marks: list[Mark], inner: Box) -> bool:
    return text.box.y1 < inner.y0 and any(
        _is_header_rule(mark, inner) and text.box.y < mark.box.y < inner.y0 for mark in marks
    )

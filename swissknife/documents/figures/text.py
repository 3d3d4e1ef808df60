"""A page's words as paragraphs, each of which may be running text, a caption or a figure's label."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pymupdf

from swissknife.documents.boxes import Box, extent
from swissknife.documents.figures.captions import NOTE, is_punctuated, opening_label

NUMBERS = re.compile(r"[-−–+$€£]{0,2}\d[-−–+$€£%\d.,kKM ]*")
_PANEL_LETTER = re.compile(r"\(?[a-z]\) ")


@dataclass(frozen=True)
class Line:
    box: Box
    text: str
    size: float
    bold: bool
    level: bool  # runs from left to right, unlike the title of a vertical axis


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]

    @cached_property
    def box(self) -> Box:
        return extent(self.lines)

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def label(self) -> tuple[str, bool] | None:
        return opening_label(self.text) if self.lines[0].level else None

    @property
    def outline(self) -> list[Box]:
        """The space that the text takes: line by line where it flows around a picture."""
        narrow = sum(line.box.width < 0.8 * self.box.width for line in self.lines)
        return [line.box for line in self.lines] if narrow > 2 else [self.box]

    @property
    def is_figure_caption(self) -> bool:
        return bool(self.label and self.label[1])

    @property
    def size(self) -> float:
        return self.lines[0].size

    def is_prose(self, body_size: float) -> bool:
        """Running text and notes, at which a figure ends."""
        if not self.lines[0].level or _PANEL_LETTER.match(self.text):
            return False
        if NOTE.match(self.text):
            return True
        long = [line for line in self.lines if line.box.width > 11 * line.size and _is_wordy(line.text)]
        widest = max((line.box.width / line.size for line in long), default=0)
        if self.size < 0.93 * body_size:
            return len(long) >= 3 and widest > 22 and self.size > 0.7 * body_size
        return len(long) >= 3 or (len(long) == 2 and widest > 18) or (widest > 20 and self._is_sentence())

    def _is_sentence(self) -> bool:
        wraps = len(self.lines) > 1 and abs(self.lines[1].box.x0 - self.lines[0].box.x0) < 4 * self.size
        return wraps or self.text[0].islower() or self.text[-1] in ".:。"


def _is_wordy(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 0.55 * len(text)


def raw_lines(page: pymupdf.Page) -> list[dict[str, Any]]:
    flags = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_CLIP
    lines = (line for block in page.get_text("dict", flags=flags)["blocks"] for line in block["lines"])
    return [line for line in lines if any(span["text"].strip() for span in line["spans"])]


def upright_turn(lines: list[dict[str, Any]], default: int) -> int:
    """The rotation, in degrees, after which most of the text reads from left to right."""
    turns = {(1, 0): 0, (0, -1): 90, (-1, 0): 180, (0, 1): 270}
    letters = Counter({default: 40})  # an axis title alone does not turn a page
    for line in lines:
        turn = turns.get((round(line["dir"][0]), round(line["dir"][1])), default)
        letters[turn] += sum(len(span["text"]) for span in line["spans"]) * (2 if turn == default else 1)
    return letters.most_common(1)[0][0]


def read_lines(lines: list[dict[str, Any]], turn: pymupdf.Matrix) -> list[Line]:
    """Lines in the turned page. Pieces that a wide space or a formula parted are joined again."""
    joined: list[Line] = []
    for raw in lines:
        line = _line(raw, turn)
        if joined and _same_line(joined[-1], line):
            last = joined.pop()
            main_line = max(last, line, key=lambda piece: len(piece.text))
            line = Line(
                extent([last, line]), f"{last.text} {line.text}", main_line.size, main_line.bold, True
            )
        joined.append(line)
    return [line for line in joined if line.text]


def _line(raw: dict[str, Any], turn: pymupdf.Matrix) -> Line:
    spans = raw["spans"]
    # Typists indent a caption's later lines by repeating its label in white.
    if spans[0]["color"] == 0xFFFFFF != spans[-1]["color"] and opening_label(spans[0]["text"]):
        spans = spans[1:]
    main = max(spans, key=lambda span: len(span["text"].strip()))
    box = Box(*pymupdf.Rect(raw["bbox"]) * turn)
    level = raw["dir"][0] * turn.a + raw["dir"][1] * turn.c > 0.99
    # Bitmap fonts state sizes that have nothing to do with their letters.
    size = box.height if level and not box.height / 4 < main["size"] < box.height * 4 else main["size"]
    text = " ".join("".join(span["text"] for span in spans).split())
    bold = bool(main["flags"] & pymupdf.TEXT_FONT_BOLD) or "demi" in main["font"].lower()
    return Line(box, text, max(size, 1), bold, level)


def _same_line(left: Line, right: Line) -> bool:
    if not (left.level and right.level) or left.box.gap_y(right.box) > -0.5 * min(left.size, right.size):
        return False
    bare_label = len(left.text) < 16 and opening_label(left.text)
    reach = (5 if bare_label else 1.1) * left.size
    return -left.size < right.box.x0 - left.box.x1 < reach and not opening_label(right.text)


def paragraphs(lines: list[Line]) -> list[Paragraph]:
    finished: list[list[Line]] = []
    growing: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        finished += [group for group in growing if line.box.y0 - group[-1].box.y1 > 2 * group[-1].size]
        growing = [group for group in growing if line.box.y0 - group[-1].box.y1 <= 2 * group[-1].size]
        if above := next((group for group in reversed(growing) if _continues(group, line)), None):
            above.append(line)
        else:
            growing.append([line])
    return [Paragraph(group) for group in sorted(finished + growing, key=lambda group: group[0].box.y0)]


def _continues(group: list[Line], line: Line) -> bool:
    last = group[-1]
    if not (last.level and line.level) or last.box.gap_x(line.box) > 0 or line.box.y - last.box.y < 2:
        return False
    gap = (line.box.y0 - last.box.y1) / line.size
    if opening_label(line.text):
        # "... as shown in / Figure 3. The next ..." is the middle of a paragraph.
        mid_sentence = last.box.width > 15 * last.size and last.text[-1] not in ".)" and gap < 0.4
        if not mid_sentence or (
            is_punctuated(line.text) and (line.bold or line.box.width > last.box.width + 25)
        ):
            return False
    if len(group) == 1 and len(last.text) < 16 and opening_label(last.text):
        return gap < 0.8 and len(line.text) > 12 and line.size > 0.8 * last.size
    if bool(NUMBERS.fullmatch(line.text)) != bool(NUMBERS.fullmatch(last.text)) and not opening_label(
        group[0].text
    ):
        return False  # a tick label and the title next to it
    if abs(line.size - last.size) > 0.06 * last.size or NOTE.match(line.text):
        return False
    if opening_label(group[0].text):
        aligned = abs(line.box.x - last.box.x) < 3 or -15 < line.box.x0 - group[0].box.x0 < 8 * line.size
        return gap < 0.6 and aligned
    return gap < (0.9 if min(last.box.width, line.box.width) > 11 * line.size else 0.5) and (
        last.bold == line.bold or last.box.width > 18 * last.size
    )

"""What a page paints, in the order that it paints it. Places are those of the page before it is turned."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pymupdf

from swissknife.documents.boxes import Box, overlaps

Raw = dict[str, Any]  # a line, span or shape, as PyMuPDF describes it

_THUMBNAIL_PIXELS = 240  # so few that a JPEG is barely decoded


class Paint:
    """Lines of text and the shapes among them. `letters` adds each character's place, at a cost."""

    def __init__(self, page: pymupdf.Page, letters: bool = False) -> None:
        # Without the default flags, a glyph of unknown meaning is U+FFFD and not a plausible wrong letter.
        text = page.get_textpage(
            flags=pymupdf.TEXT_CLIP | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_LAZY_VECTORS
        )
        self.page = page
        self.lines: list[Raw] = []
        self.spans: list[Raw] = []
        self.shapes: list[Raw] = []
        for block in (text.extractRAWDICT() if letters else text.extractDICT())["blocks"]:
            if "stroked" in block:
                self.shapes.append(block)
            for line in block.get("lines", ()):
                self.lines.append(line)
                turn = turn_of(line)
                for span in line["spans"]:
                    if letters:
                        span["text"] = "".join(letter["c"] for letter in span["chars"])
                    if span["text"].strip():
                        span["number"], span["turn"] = block["number"], turn
                        self.spans.append(span)
        cores = [core(span["bbox"], span["size"]) for span in self.spans] if self.shapes else []
        shapes = [shape["bbox"] for shape in self.shapes]
        self.crossings = [(self.spans[one], self.shapes[other]) for one, other in overlaps(cores, shapes)]

    @cached_property
    def log(self) -> list[tuple[str, Box]]:
        """The kind and place of everything, pictures and annotations included."""
        return [(kind, Box(*box)) for kind, box in self.page.get_bboxlog()]

    @cached_property
    def pictures(self) -> Any:
        return self.page.get_images()

    @cached_property
    def thumbnail(self) -> "Pixels":
        return Pixels(self.page, _THUMBNAIL_PIXELS / max(self.page.rect))


class Pixels:
    """A page or an `area` of it as displayed, at `zoom` pixels to a point."""

    def __init__(
        self, page: pymupdf.Page, zoom: float, area: Box | None = None, turn: int = 0, grey: bool = False
    ):
        space = pymupdf.csGRAY if grey else pymupdf.csRGB
        drawn = page.get_pixmap(
            matrix=pymupdf.Matrix(zoom, zoom).prerotate(turn), clip=area, colorspace=space
        )
        self.zoom, self.x, self.y = zoom, drawn.x, drawn.y
        self.rows = np.frombuffer(drawn.samples, np.uint8).reshape(drawn.h, drawn.w, drawn.n)

    def within(self, box: Box) -> Any:
        """At least one pixel."""
        height, width, _ = self.rows.shape
        x0, y0, x1, y1 = (
            max(0, round(e * self.zoom) - at) for e, at in zip(box, (self.x, self.y) * 2, strict=True)
        )
        x0, y0 = min(x0, width - 1), min(y0, height - 1)
        return self.rows[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)].astype("int16")

    def sampled(self, boxes: Sequence[Box]) -> Any:
        """For each box, 36 pixels from all over it."""
        x0, y0, x1, y1 = (np.array(boxes).reshape(-1, 4) * self.zoom - (self.x, self.y) * 2).T
        xs = np.linspace(x0, x1, 8)[1:-1].T.astype(int).clip(0, self.rows.shape[1] - 1)
        ys = np.linspace(y0, y1, 8)[1:-1].T.astype(int).clip(0, self.rows.shape[0] - 1)
        return self.rows[ys[:, :, None], xs[:, None, :]].reshape(-1, 36, 3).astype("int16")


def turn_of(line: Raw) -> int:
    """The rotation of the page at which a line reads across."""
    x, y = line["dir"]
    return (0 if x > 0 else 180) if abs(x) > abs(y) - 0.01 else (270 if y > 0 else 90)


def upright(box: Box, turn: int, sheet: Box) -> Box:
    """Where a box is once its page is turned."""
    for _ in range(turn // 90):
        box, sheet = Box(sheet.y1 - box.y1, box.x0, sheet.y1 - box.y0, box.x1), Box(0, 0, sheet.y1, sheet.x1)
    return box


def drawn_rules(page: pymupdf.Page) -> list[Box]:
    """The level and upright lines of the page, with the sides of its outlined boxes."""
    rules = []
    for path in page.get_cdrawings():
        for kind, *where in path["items"]:
            if kind in ("l", "re"):
                box = Box.around(where if kind == "l" else (where[0][:2], where[0][2:]))
                if min(box.width, box.height) < 2.5:
                    rules.append(box)
                elif kind == "re" and "s" in path["type"]:
                    rules += [box._replace(x1=box.x0), box._replace(x0=box.x1)]
                    rules += [box._replace(y1=box.y0), box._replace(y0=box.y1)]
    return [rule for rule in rules if max(rule.width, rule.height) > 2.5]


def core(box: Sequence[float], size: float) -> tuple[float, float, float, float]:
    """The middle of some print, which underlines and the borders of its cell do not reach."""
    x0, y0, x1, y1 = box
    inset = 0.35 * size
    across = inset if x1 - x0 > 2 * inset else (x1 - x0) / 2
    down = inset if y1 - y0 > 2 * inset else (y1 - y0) / 2
    return x0 + across, y0 + down, x1 - across, y1 - down


@contextmanager
def unturned(page: pymupdf.Page) -> Iterator[None]:
    """PyMuPDF renders a page turned, but places its text as if it were not. At 0 the two agree."""
    before = page.rotation
    if before:
        page.set_rotation(0)
    try:
        yield
    finally:
        if before:
            page.set_rotation(before)

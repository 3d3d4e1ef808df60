"""Deciding cheaply whether a PDF page shows words that its text layer lacks."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pymupdf

Box = tuple[float, float, float, float]

_UNKNOWN = re.compile(r"[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f]")
_A_FEW_WORDS = 40  # characters: a page number, a scanner's watermark
_A_STAMP = 300  # characters: a court's header, a confidentiality footer
_A_LINE = 30  # strokes that a row of pixels crosses in a line of print
_PREVIEW_PIXELS = 1000
_INK = bytes(level < 170 for level in range(256))
_SMALL_PICTURE = 200_000  # pixels


def is_garbled(text: str) -> bool:
    """Whether the fonts give no meaning to most glyphs, as with some print drivers."""
    unknown = len(_UNKNOWN.findall(text))
    return unknown > 10 and unknown > sum(map(str.isalnum, text))


def needs_ocr(page: pymupdf.Page, text: str) -> bool:
    sparse = len(text) < _A_STAMP
    if sparse:
        drawn = page.get_bboxlog()
        if any(kind == "ignore-text" for kind, _ in drawn) and len(text) > _A_FEW_WORDS:
            return False  # another program's OCR layer
        pictured = sum(_share(page, box) for kind, box in drawn if kind.startswith("fill-im"))
        if not text:
            return pictured > 0 or len(drawn) > _A_FEW_WORDS or max(_strokes(page, page.rect), default=0) > 4
        if pictured > 0.5 and len(text) < _A_FEW_WORDS:
            return True
        outlined = len(text) < 3 * _A_FEW_WORDS and sum(kind == "fill-path" for kind, _ in drawn) > len(text)
        if outlined and _is_print(page, page.rect, sparse=False):
            return True
    if all(width * height < _SMALL_PICTURE for _, _, width, height, *_ in page.get_images()):
        return False
    return any(
        _is_print(page, _shown(page, box), sparse)
        for box in {image["bbox"] for image in page.get_image_info()}
        if _share(page, box) > 0.1 and len(page.get_text(clip=box)) < _A_STAMP
    )


def _shown(page: pymupdf.Page, box: Box) -> pymupdf.Rect:
    import pymupdf

    return (pymupdf.Rect(box) * page.rotation_matrix) & page.rect  # type: ignore[no-any-return]


def _share(page: pymupdf.Page, box: Box) -> float:
    return float(abs(_shown(page, box)) / abs(page.rect))


def _is_print(page: pymupdf.Page, area: pymupdf.Rect, sparse: bool) -> bool:
    """Whether a picture looks like lines of print. Beside real text it takes more, or charts would count."""
    rows = _strokes(page, area)
    if sparse:
        return sum(strokes >= _A_LINE / 2 for strokes in rows) > 5
    return sum(strokes >= _A_LINE for strokes in rows) > max(10, len(rows) / 4)


def _strokes(page: pymupdf.Page, area: pymupdf.Rect) -> list[int]:
    """For each row of pixels with ink in it, how many strokes it crosses. A dark area is not paper."""
    import pymupdf

    zoom = _PREVIEW_PIXELS / max(page.rect.width, page.rect.height)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=area, colorspace=pymupdf.csGRAY)
    ink = pixels.samples.translate(_INK)
    if ink.count(1) > 0.35 * len(ink):
        return []
    rows = (ink.count(b"\0\1", start, start + pixels.w) for start in range(0, len(ink), pixels.w or 1))
    return list(filter(None, rows))

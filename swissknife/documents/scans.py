"""Deciding cheaply whether a PDF page shows words that its text layer lacks."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pymupdf

_UNKNOWN = re.compile(r"[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f]")
_A_FEW_WORDS = 40  # characters: a page number, a scanner's watermark
_A_STAMP = 300  # characters: a court's header, a confidentiality footer
_OUTLINED_LETTERS = 150  # filled shapes
_SMALL_PICTURE = 200_000  # pixels


def is_garbled(text: str) -> bool:
    """Whether the fonts give no meaning to most glyphs, as with some print drivers."""
    unknown = len(_UNKNOWN.findall(text))
    return unknown > 10 and unknown > sum(map(str.isalnum, text))


def needs_ocr(page: pymupdf.Page, text: str) -> bool:
    if len(text) < _A_STAMP:
        drawn = page.get_bboxlog()
        if not text:
            return any(kind.startswith(("fill-im", "fill-path", "stroke-path")) for kind, _ in drawn)
        if any(kind == "ignore-text" for kind, _ in drawn) and len(text) > _A_FEW_WORDS:
            return False
        if sum(kind == "fill-path" and _is_letter_sized(box) for kind, box in drawn) > _OUTLINED_LETTERS:
            return True
        pictured = sum(_share(page, box) for kind, box in drawn if kind.startswith("fill-im"))
        if pictured > 0.5 and len(text) < _A_FEW_WORDS:
            return True
    if all(width * height < _SMALL_PICTURE for _, _, width, height, *_ in page.get_images()):
        return False
    return any(_is_scanned_paper(page, image["bbox"]) for image in page.get_image_info())


def _is_letter_sized(box: tuple[float, float, float, float]) -> bool:
    return 2 < box[3] - box[1] < 30


def _share(page: pymupdf.Page, box: tuple[float, float, float, float]) -> float:
    return float(abs(page.rect & (page.rect.__class__(box) * page.rotation_matrix)) / abs(page.rect))


def _is_scanned_paper(page: pymupdf.Page, box: tuple[float, float, float, float]) -> bool:
    """A large, light, colourless picture with no text over it. Photographs and backdrops are left alone."""
    if _share(page, box) < 0.15 or len(page.get_text(clip=box)) > _A_STAMP:
        return False
    import pymupdf
    from PIL import Image

    clip = pymupdf.Rect(box) * page.rotation_matrix & page.rect
    zoom = 200 / max(clip.width, clip.height)
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip)
    _, saturation, brightness = (
        Image.frombytes("RGB", (pixels.w, pixels.h), pixels.samples).convert("HSV").split()
    )
    area = pixels.w * pixels.h
    coloured = sum(saturation.histogram()[70:]) / area
    light = sum(brightness.histogram()[170:]) / area
    darkest, lightest = brightness.getextrema()
    return bool(coloured < 0.03 and light > 0.7 and lightest - darkest > 40)  # type: ignore[operator]

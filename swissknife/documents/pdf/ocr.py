"""Reading the words of a scanned page with RapidOCR, whichever way the sheet lay on the glass."""

from __future__ import annotations

import cmath
import math
from functools import cache
from statistics import median
from typing import TYPE_CHECKING, Any

from swissknife.documents.document import RoughPage
from swissknife.documents.pdf.reading_order import Line, arrange
from swissknife.documents.pdf.scans import is_garbled

if TYPE_CHECKING:
    import pymupdf

_LONG_SIDE = 1984  # pixels: 180 dpi on a letter page, and just under what the engine scales down
_MOST_ZOOM = 4
_SURE = 0.6
_UPRIGHT_RATIO = 1.5  # the engine turns a cut-out that is this much taller than wide


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Pages are read side by side in several processes, which is faster than threads within one page.
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            # Finding lines takes most of the memory and needs less detail than reading them.
            "Det.limit_type": "max",
            "Det.limit_side_len": 1088,
            "Rec.rec_batch_num": 1,
        }
    )


def recognise(document: pymupdf.Document, index: int) -> RoughPage:
    """The words that the page shows and its text layer lacks."""
    picture = _picture(document[index])
    if picture.min() == picture.max():
        return RoughPage("")
    lines, found = _read_lines(picture)
    if all(len(line.text) == 1 for line in lines):  # shapes in a picture that resemble a letter
        lines = []
    # Rows of print that come out as noise are in a script or a state that the model cannot read.
    return RoughPage(arrange(lines), unread=found >= 3 and len(lines) < found / 2)


def _picture(page: pymupdf.RoughPage) -> Any:
    import numpy as np
    import pymupdf

    zoom = min(_MOST_ZOOM, _LONG_SIDE / max(page.rect.width, page.rect.height))
    matrix = pymupdf.Matrix(zoom, zoom)
    pixels = page.get_pixmap(matrix=matrix)
    words = page.get_text("words", flags=pymupdf.TEXT_MEDIABOX_CLIP)
    if not is_garbled("".join(word[4] for word in words)):
        for word in words:  # already known, and exactly
            pixels.set_rect((pymupdf.Rect(word[:4]) * page.rotation_matrix * matrix).irect, (255, 255, 255))
    return np.frombuffer(pixels.samples, np.uint8).reshape(pixels.h, pixels.w, 3)[:, :, ::-1].copy()


def _read_lines(picture: Any) -> tuple[list[Line], int]:
    """The lines read with confidence, placed as on an upright page, and how many were found in all."""
    import numpy as np
    from rapidocr.main import RapidOCRError

    engine = _engine()
    try:
        cutouts, detected = engine.detect_and_crop(*engine.preprocess_img(picture))
    except RapidOCRError:  # its way of saying that there is no text
        return [], 0
    corners = [[complex(x, y) for x, y in box] for box in detected.boxes]
    across = [box[1] - box[0] for box in corners]
    down = [box[3] - box[0] for box in corners]
    sideways = sum(map(abs, down)) > sum(map(abs, across))
    if sideways:
        cutouts = [
            cutout if abs(height) >= _UPRIGHT_RATIO * abs(width) else np.rot90(cutout)
            for cutout, width, height in zip(cutouts, across, down, strict=True)
        ]
    angle = median(cmath.phase(edge) for edge in (down if sideways else across))
    if _is_upside_down(cutouts):
        cutouts = [np.rot90(cutout, 2) for cutout in cutouts]
        angle += math.pi
    result = engine.recognize_txt(cutouts)
    lines = []
    for box, text, score in zip(corners, result.txts, result.scores, strict=True):
        if score >= _SURE and text.strip():
            turned = [corner * cmath.rect(1, -angle) for corner in box]
            xs, ys = [corner.real for corner in turned], [corner.imag for corner in turned]
            lines.append(Line(min(xs), min(ys), max(xs), max(ys), text.strip()))
    return lines, len(corners)


def _is_upside_down(cutouts: list[Any]) -> bool:
    """Decided for the whole page: line by line, the engine's classifier turns good lines over."""
    import numpy as np

    longest = sorted(cutouts, key=lambda cutout: cutout.shape[0] / cutout.shape[1])[:5]
    starts = [cutout[:, : 8 * cutout.shape[0]] for cutout in longest]
    scores = _engine().recognize_txt(starts + [np.rot90(start, 2) for start in starts]).scores
    return bool(sum(scores[len(starts) :]) > sum(scores[: len(starts)]) + 0.05 * len(starts))

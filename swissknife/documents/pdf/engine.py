"""Reading print in a picture, whichever way the sheet lay on the glass. The only place that uses RapidOCR."""

import cmath
import math
import re
from functools import cache
from statistics import median
from typing import Any

import numpy as np
import pymupdf

from swissknife.documents.boxes import Box
from swissknife.documents.pdf.lines import UNSPACED, Line
from swissknife.documents.pdf.paint import Pixels

_GREEK_WORD = re.compile("[Α-ω]{2}.*[Α-ω]")
_GAP = re.compile(r"^ | $|  | [.,]|^$")
_BETWEEN_FIGURES = re.compile(r"(?<=[\d)%]) +(?=[$€£(-]* ?\d+[.,]\d|\$)")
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


def picture(page: pymupdf.Page, zoom: float, area: Box | None = None, turn: int = 0) -> Any:
    """Rows of pixels, in the engine's order of colours."""
    return Pixels(page, zoom, area, turn).rows[:, :, ::-1].copy()


def read_line(page: pymupdf.Page, box: Box, turn: int) -> str:
    """What a few words in a known place look like. The page must not be turned."""
    height = box.width if turn % 180 else box.height
    cutout = picture(page, 48 / max(height, 1), box.grown(0.05 * height), turn)
    return str(_engine().recognize_txt([cutout]).txts[0]) if cutout.size else ""


def read_lines(picture: Any, zoom: float) -> tuple[list[Line], bool]:
    """The lines read with confidence, placed as on an upright page, and whether much else was not read."""
    from rapidocr.main import RapidOCRError

    engine = _engine()
    try:
        cutouts, detected = engine.detect_and_crop(*engine.preprocess_img(picture))
    except RapidOCRError:  # its way of saying that there is no text
        return [], False
    corners = [[complex(x, y) / zoom for x, y in box] for box in detected.boxes]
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
    lines, lost, whole = [], 0.0, 0.0
    for box, text, score in zip(corners, result.txts, result.scores, strict=True):
        level = Box.around((c.real, c.imag) for c in (corner * cmath.rect(1, -angle) for corner in box))
        whole += level.width
        if _is_other_script(text, level):
            lost += level.width
        elif score >= _SURE and text.strip():
            lines += _cells(text.strip(), level, Box.around((corner.real, corner.imag) for corner in box))
    if any("$" in line.text for line in lines):  # standing alone, the sign is often read as a letter
        lines = [line._replace(text="$") if line.text == "S" else line for line in lines]
    if lost > 0.2 * whole:  # its figures are not to be trusted either, and have lost their labels
        return [line for line in lines if re.search("[a-z]{3,} [a-z]{3}", line.text)], True
    if all(len(line.text) == 1 for line in lines):  # shapes in a picture that resemble a letter
        lines = []
    return lines, len(corners) >= 3 and len(lines) < len(corners) / 2


def _is_other_script(text: str, box: Box) -> bool:
    """The model skips letters that it does not know, with confidence, and leaves their spaces and digits."""
    read = len(text.replace(" ", "")) + len(UNSPACED.findall(text))
    return bool(
        _GREEK_WORD.search(text) or (max(read, 2) < 1.1 * box.width / box.height and _GAP.search(text))
    )


def _cells(text: str, box: Box, place: Box) -> list[Line]:
    """The engine pads each line, and runs figures together that stand close."""
    box, step = box.grown(-0.12 * min(box.height, box.width)), box.width / len(text)
    parts = [text] if any(map(str.isalpha, text)) else _BETWEEN_FIGURES.split(text)
    if len(parts) == 1:
        return [Line(box, text, place, spaced=True)]
    lines, x = [], box.x0
    for part in parts:
        lines.append(Line(box._replace(x0=x, x1=x + step * len(part)), part, place, spaced=True))
        x += step * (len(part) + 1)
    return lines


def _is_upside_down(cutouts: list[Any]) -> bool:
    """Decided for the whole page: line by line, the engine's classifier turns good lines over."""

    longest = sorted(cutouts, key=lambda cutout: cutout.shape[0] / cutout.shape[1])[:5]
    starts = [cutout[:, : 8 * cutout.shape[0]] for cutout in longest]
    scores = _engine().recognize_txt(starts + [np.rot90(start, 2) for start in starts]).scores
    return bool(sum(scores[len(starts) :]) > sum(scores[: len(starts)]) + 0.05 * len(starts))

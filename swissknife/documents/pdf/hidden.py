"""Finding the text that a page does not show. Cheap tests name suspects, and the page's pixels decide."""

import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pymupdf

from swissknife.documents.boxes import Box, extent, overlaps
from swissknife.documents.pdf.paint import Paint, Pixels, Raw, core

COVERED, INVISIBLE = "text under a box or picture", "invisible text"

_SAME = 16  # levels of 255 within which two colours look alike
_WHITE = 0xFFFFFF
_THICK = 3  # points: a thinner shape hides no letter
_STROKED, _UNPAINTED = 1, 3  # ways to draw text
_MOST_PIXELS = 2400


class Glyph(NamedTuple):
    letter: str
    origin: tuple[float, float]
    box: Box
    span: Raw

    @property
    def is_unpainted(self) -> bool:
        tiny = max(self.box.width, self.box.height) < 1
        return bool(self.span["type"] == _UNPAINTED or self.span["opacity"] < 0.03 or tiny)


def suspects(paint: Paint) -> list[Box]:
    """Where text may be hidden, judged from a thumbnail at most. On most pages that is nowhere."""
    grounds, found, covered = {}, [], False
    for span, shape in paint.crossings:
        x0, y0, x1, y1 = shape["bbox"]
        if x1 - x0 < _THICK or y1 - y0 < _THICK:
            continue
        colour, ground = span["color"], shape["color"]
        if not shape["stroked"] and colour != _WHITE and _alike(ground, colour):
            found.append(Box(x0, y0, x1, y1).cut_to(Box(*span["bbox"])))
        matters = _alike(colour, _WHITE) or _alike(ground, colour) or id(span) in grounds
        if shape["number"] > span["number"]:
            covered = True
        elif (
            matters
            and not shape["stroked"]
            and Box(x0, y0, x1, y1).holds(Box(*core(span["bbox"], span["size"])))
        ):
            grounds[id(span)] = ground
    for span in paint.spans:
        blends = _alike(span["color"], grounds.get(id(span), _WHITE))
        if span["alpha"] < 8 or span["size"] < 1 or (blends and not _stands_out(span, paint.thumbnail)):
            found.append(Box(*span["bbox"]))
    if covered or paint.pictures:
        texts = [(order, box) for order, (kind, box) in enumerate(paint.log) if kind.endswith("text")]
        covers = _covers(paint.page, paint.log)
        pairs = overlaps([box for _, box in texts], [box.grown(-1) for _, box in covers])
        found += {covers[c][1].cut_to(texts[t][1]) for t, c in pairs if covers[c][0] > texts[t][0]}
    return found


@lru_cache(1024)
def _alike(one: int, other: int) -> bool:
    return all(abs((one >> shift & 255) - (other >> shift & 255)) <= _SAME for shift in (0, 8, 16))


def _stands_out(span: Raw, thumbnail: Pixels) -> bool:
    """Whether all along it the page is clearly of another colour, as under white words on a photograph."""

    contrast = abs(thumbnail.within(Box(*span["bbox"])) - list(span["color"].to_bytes(3))).max(axis=2)
    along, letter = contrast.mean(axis=np.argmin(contrast.shape)), min(contrast.shape)
    return bool(np.convolve(along, np.ones(letter) / letter, "valid").min() > 5 * _SAME)


def _covers(page: pymupdf.Page, log: list[Any]) -> list[tuple[int, Box]]:
    """Whatever could hide a letter, with its place in the order of painting. Annotations count too."""
    stroked = any(kind == "stroke-path" for kind, _ in log)
    markers = {
        path["seqno"] for path in (page.get_cdrawings() if stroked else ()) if path.get("width", 0) >= _THICK
    }
    return [
        (order, Box(*box))
        for order, (kind, box) in enumerate(log)
        if order in markers or (kind.startswith("fill") and kind != "fill-text")
        if min(box[2] - box[0], box[3] - box[1]) >= _THICK
    ]


def read_glyphs(page: pymupdf.Page) -> list[Glyph]:
    """Each glyph once, in the order of painting."""
    glyphs: list[Glyph] = []
    filled: dict[tuple[float, float], Raw] = {}
    for span in page.get_texttrace():
        for code, number, origin, box in span["chars"]:
            if span["type"] == _STROKED and origin in filled:
                filled[origin]["outlined"] = True
            elif number >= 0:  # not the later letters of a ligature
                glyphs.append(Glyph(chr(code), origin, Box(*box), span))
                filled[origin] = span
    return glyphs


def find_hidden(
    page: pymupdf.Page,
    glyphs: list[Glyph],
    areas: list[Box],
    without: Callable[[Collection[int]], Any],
) -> dict[int, str]:
    """Why each hidden glyph in `areas` is hidden, by its position in `glyphs`. The page is not turned.

    `without(positions)` is a context in which the page lacks those glyphs. It yields those that it removed.
    """
    cores = [core(glyph.box, glyph.span["size"]) for glyph in glyphs]
    tested = {position for position, _ in overlaps(cores, areas) if not glyphs[position].letter.isspace()}
    log, sheet = page.get_bboxlog(), Box(*page.rect)
    tested = {position for position in tested if sheet.meets(glyphs[position].box)}
    if not tested:
        return {}
    area = extent(glyphs[position] for position in tested).grown(2)
    zoom = min(2, _MOST_PIXELS / max(page.rect))
    picture, covers = Pixels(page, zoom, area), _covers(page, log)
    covered: dict[int, Box] = {}
    behind_scan: dict[int, Box] = {}
    for position, cover in overlaps(cores, [box for _, box in covers]):
        order, box = covers[cover]
        glyph = glyphs[position]
        if position in tested and order > glyph.span["seqno"] and box.contains(glyph.box.centre):
            is_scan = log[order][0].startswith("fill-im") and box.area > 0.7 * sheet.area
            (behind_scan if is_scan else covered)[position] = box
    unseen = behind_scan.keys() | {position for position in tested if glyphs[position].is_unpainted}
    hidden = unseen - _ocr_layer(glyphs, unseen, log, picture)
    faint = _faint(glyphs, sorted(tested - unseen), picture)
    hidden |= {position for position in faint if _leaves_no_mark(glyphs[position], picture)}
    for position in covered.keys() & unseen:  # an OCR layer is as covered as the print beneath it
        around = glyphs[position].box.grown(2).cut_to(covered[position].grown(-1))
        if _is_flat(picture.within(around)):
            hidden.add(position)
    # A highlight, a transparent shape and a picture with holes all lie over text that still shows.
    if doubtful := covered.keys() - hidden - unseen:
        with without(doubtful) as removed:
            bare = Pixels(page, zoom, area)
        for position in removed:
            box = glyphs[position].box
            box = box.grown(-min(1, 0.12 * box.width, 0.12 * box.height))  # clear of its neighbours
            if abs(picture.within(box) - bare.within(box)).max() < _SAME / 2 and box.area:
                hidden.add(position)
    return {position: COVERED if position in covered else INVISIBLE for position in hidden}


def _is_flat(pixels: Any) -> bool:
    return bool(abs(pixels - pixels[0, 0]).max() < _SAME / 2)


def _faint(glyphs: list[Glyph], positions: list[int], picture: Pixels) -> list[int]:
    """All but those that plainly show: some contrast, and mostly another colour. It tests all at once."""
    pixels = picture.sampled([glyphs[position].box for position in positions])
    inks = 255 * np.array([glyphs[position].span["color"] for position in positions]).reshape(-1, 1, 3)
    inked = (abs(pixels - inks).max(axis=2) <= _SAME).mean(axis=1)
    shows = (np.ptp(pixels, axis=1).max(axis=1) > 4 * _SAME) & (inked < 0.5)
    return list(compress(positions, ~shows))


def _leaves_no_mark(glyph: Glyph, picture: Pixels) -> bool:
    """Whether its place is blank, or all of its own colour: white on white, or black on a black highlight."""
    if not glyph.box.area or unicodedata.category(glyph.letter) in ("So", "Co"):  # a block is all ink
        return False
    pixels = picture.within(glyph.box)
    if glyph.letter.isalnum() and _is_flat(pixels):
        return True
    if glyph.span.get("outlined") or glyph.span["type"] == _STROKED:
        return False
    colour = [round(255 * level) for level in glyph.span["color"]]
    return bool((abs(pixels - colour).max(axis=2) <= _SAME).mean() > 0.8)


def _ocr_layer(glyphs: list[Glyph], unseen: set[int], log: list[Any], picture: Pixels) -> set[int]:
    """The unseen words that stand for print in a scan, or for text drawn as outlines."""
    if not unseen:
        return set()
    words: list[list[int]] = []
    for position in sorted(unseen):
        glyph = glyphs[position]
        if position - 1 not in unseen or glyph.box.gap(glyphs[position - 1].box) > glyph.span["size"] / 6:
            words.append([])
        words[-1].append(position)
    boxes = [extent(glyphs[position] for position in word) for word in words]
    seen = [core(g.box, g.span["size"]) for n, g in enumerate(glyphs) if n not in unseen and g.letter.strip()]
    grounds = [box for kind, box in log if kind.startswith("fill-im") or (kind == "fill-path" and not seen)]
    placed = {word for word, _ in overlaps(boxes, grounds)} - {word for word, _ in overlaps(boxes, seen)}
    return {
        position
        for number, word in enumerate(words)
        if number in placed and _is_print(picture.within(boxes[number]).mean(axis=2))
        for position in word
    }


def _is_print(levels: Any) -> bool:
    """Neither blank nor blacked out."""
    return bool(levels.max() - levels.min() > 2 * _SAME and (levels < 50).mean() < 0.8)

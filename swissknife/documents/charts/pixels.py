"""A scene from a picture of a chart: labels by OCR, and shapes from its patches of even colour."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from swissknife.documents.boxes import Box
from swissknife.documents.charts.labels import DIGIT_HEIGHT, Label
from swissknife.documents.charts.numbers import is_number
from swissknife.documents.charts.scene import Scene
from swissknife.documents.charts.shapes import Shape

SIDE = 400  # the picture's longer side in the scene, about as a chart's is in points
ZOOM = 4  # pixels to each
MOST_COLOURS = 14
TOLERANCE = 14  # of 255, for what compression does to an even colour


def picture_scene(image: Path | BinaryIO) -> Scene:
    import cv2
    from PIL import Image, ImageOps

    with Image.open(image) as opened:
        pixels = np.asarray(ImageOps.contain(opened.convert("RGB"), (SIDE * ZOOM, SIDE * ZOOM)))
    labels = list(_labels(pixels))
    shapes = [
        shape
        for colour in _colours(pixels)
        for shape in _shapes(cv2.inRange(pixels, colour - TOLERANCE, colour + TOLERANCE), colour)
        if not any(label.box.holds(shape.box, label.size / 3) for label in labels)
    ]
    return Scene(Box(0, 0, pixels.shape[1] / ZOOM, pixels.shape[0] / ZOOM), shapes, labels, [])


def _labels(pixels: Any) -> Iterator[Label]:
    """Numbers that stand close together are read as one line, and parted again here."""
    from swissknife.documents.pdf.engine import read_lines

    for order, line in enumerate(read_lines(pixels[:, :, ::-1].copy(), ZOOM)[0]):
        x, y, size, letter = line.box.x0, line.box.y, line.box.height, line.box.width / len(line.text)
        several = not is_number(line.text) and all(map(is_number, line.text.split()))
        for n, part in enumerate(re.finditer(r"\S+" if several else ".+", line.text)):
            start, end = (x + part.start() * letter, y), (x + part.end() * letter, y)
            box = Box(start[0], y - DIGIT_HEIGHT * size / 2, end[0], y + DIGIT_HEIGHT * size / 2)
            yield Label(part[0], start, end, box, size, (0, 0, 0), 100 * order + n, 0, 0)


def _colours(pixels: Any) -> list[Any]:
    """The commonest colours of even patches, less the background's."""

    sample = pixels[::2, ::2].astype(int)
    even = sample[1:, 1:][np.abs(sample[1:, 1:] - sample[:-1, :-1]).max(axis=2) < 4]
    colours: list[Any] = []
    while len(even) > 60 and len(colours) < MOST_COLOURS:
        cells = even // 8 @ (1024, 32, 1)
        colours.append(np.median(even[cells == np.bincount(cells).argmax()], axis=0))
        even = even[np.abs(even - colours[-1]).max(axis=1) > TOLERANCE]
    return colours[1:]


def _shapes(mask: Any, colour: Any) -> Iterator[Shape]:
    import cv2

    paint = tuple(round(channel / 255, 2) for channel in colour.tolist())
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))  # drops blended edges
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))  # bridges grid lines
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        rim, area = (contour.reshape(-1, 2) + 0.5) / ZOOM, cv2.contourArea(contour) / ZOOM**2
        x0, y0, x1, y1 = box = Box.around(rim.tolist()).grown(0.75 / ZOOM)
        if box.area < 12:
            continue
        if area > 0.8 * box.area - (box.width + box.height) / 2:
            yield Shape(((x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)), fill=paint)
        elif area < 3 * len(rim) / ZOOM:  # thin: a line, traced along its middle
            columns = (rim[abs(rim[:, 0] - x) < 0.3] for x in np.arange(x0 + 1, x1, 2))
            yield Shape(tuple(tuple(column.mean(axis=0).tolist()) for column in columns), stroke=paint)
        else:
            outline = tuple(map(tuple, rim[::ZOOM].tolist()))
            yield Shape(outline, fill=paint, curved=True, outline=outline)

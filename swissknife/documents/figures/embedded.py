"""The pictures inside a Word or PowerPoint file, as figures."""

import io
import zipfile
from collections import Counter, defaultdict

import pymupdf

from swissknife.documents.boxes import Box
from swissknife.documents.figures import Found
from swissknife.documents.figures.captions import opening_label
from swissknife.documents.figures.render import render
from swissknife.documents.office.package import Package, attributes
from swissknife.documents.pageless import read_pictures
from swissknife.documents.pdf.images import image_to_pdf
from swissknife.errors import SourceError

SMALLEST = 100  # pixels each way; icons and bullets are smaller
WHOLE = Box(0, 0, 1, 1)


def embedded_figures(name: str, content: bytes) -> dict[int, list[tuple[Found, bytes]]]:
    """By page. A picture that comes three times or more is a logo, and EMF, WMF and SVG cannot be drawn."""
    pictures = read_pictures(name, content)
    uses, crops = Counter(picture.content for picture in pictures), _crops(name, content)
    figures = defaultdict(list)
    for picture in (picture for picture in pictures if uses[picture.content] < 3):
        try:
            page = pymupdf.open(stream=image_to_pdf(name, picture.content))[0]
        except SourceError:
            continue
        x0, y0, x1, y1 = crops.get(picture.content, WHOLE)
        _, _, width, height, *_ = page.get_images()[0]
        if min((x1 - x0) * width, (y1 - y0) * height) >= SMALLEST:
            box = Box(x0 * page.rect.x1, y0 * page.rect.y1, x1 * page.rect.x1, y1 * page.rect.y1)
            label, _ = opening_label(picture.caption) or ("", False)
            figures[picture.page].append((Found(box, picture.caption, label), render(page, box)))
    return figures


def _crops(name: str, content: bytes) -> dict[bytes, Box]:
    """The share of each cropped picture that shows. The file keeps the rest, which its author cut away."""
    crops: dict[bytes, Box] = {}
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return crops
    package = Package(name, content)
    for part in (
        part for part in package.names if part.endswith(".xml") and b"srcRect" in package.read(part)
    ):
        images = package.related(part)
        for crop in package.xml(part).iter("{*}srcRect"):
            image = package.read(
                images.get(attributes(crop.getparent().find("{*}blip")).get("embed", ""), "")
            )
            cuts = (crop.get(side, "0") for side in "ltrb")
            left, top, right, bottom = (float(c[:-1]) / 100 if "%" in c else float(c) / 1e5 for c in cuts)
            crops[image] = Box(left, top, 1 - right, 1 - bottom).cut_to(crops.get(image, WHOLE))
    return crops

"""What a report may link to and which pictures it may hold."""

import re
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

_WEB = re.compile(r"https?://[^/\s]|mailto:\S", re.IGNORECASE)
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
_ORIENTATION = 0x0112
# Okabe and Ito's palette, which colour-blind readers can tell apart.
SERIES_COLOURS = ("0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "555555", "C9B800")


@dataclass(frozen=True)
class Chart:
    """A plot as it is drawn. Categories stand evenly apart, and an empty one only takes up time."""

    kind: str  # "bar" or "line"
    title: str
    unit: str
    categories: tuple[str, ...]
    series: tuple[tuple[str, tuple[float | None, ...]], ...]
    has_gaps: bool  # whether a line breaks at an absent value
    sideways: bool
    prints_values: bool
    decimals: int


@dataclass(frozen=True)
class Picture:
    data: bytes
    format: str  # "png" or "jpeg", which Word and every browser show
    width: float  # in inches
    height: float
    chart: Chart | None = None  # what it shows, for a format that has charts of its own


def may_link(href: str, folder: Path) -> bool:
    return bool(_WEB.match(href) or href.startswith("#") or own_file(href, folder))


def own_file(href: str, folder: Path) -> Path | None:
    """The file that a relative address names, if it really lies inside the folder."""
    name = unquote(re.split("[#?]", href)[0])
    # Checked on the text first: on Windows, merely resolving a network path contacts its host.
    if name.startswith("/") or re.search(r"[:\\\x00]", name):
        return None
    try:
        path = (folder / name).resolve()
        return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    except (OSError, RuntimeError, ValueError):  # a name that is too long, or a loop of links
        return None


def own_picture(href: str, folder: Path) -> Picture | None:
    path = own_file(href, folder)
    if path is None:
        return None
    from PIL import Image, ImageOps

    try:
        with Image.open(path, formats=_FORMATS) as image:
            image.load()
            dots_per_inch = max(96.0, float(image.info.get("dpi", (0,))[0]))
            upright = image.getexif().get(_ORIENTATION, 1) == 1
            if image.format in ("PNG", "JPEG") and upright and image.mode != "CMYK":
                data, kind, (width, height) = path.read_bytes(), image.format.lower(), image.size
            else:
                turned = ImageOps.exif_transpose(image).convert("RGBA")
                turned.save(buffer := BytesIO(), "PNG")
                data, kind, (width, height) = buffer.getvalue(), "png", turned.size
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return Picture(data, kind, width / dots_per_inch, height / dots_per_inch)

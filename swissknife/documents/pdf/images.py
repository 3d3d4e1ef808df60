"""Pictures become PDFs, so that OCR, figures and page images need only one kind of input."""

import io

from swissknife.documents.document import MAX_MEGAPIXELS, MAX_PAGES
from swissknife.errors import SourceError

_PAGE_SIDE = 842  # points: A4's long side
_KEPT_PIXELS = 4000


def image_to_pdf(name: str, content: bytes) -> bytes:
    """One page for a picture, upright and on white, or one for each sheet of a TIFF."""
    import pymupdf
    from PIL import Image, ImageOps

    too_large = SourceError(f"{name} has more than {MAX_MEGAPIXELS} megapixels. Scale it down.")
    try:
        with Image.open(io.BytesIO(content)) as image, pymupdf.open() as document:
            sheets = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            if sheets > MAX_PAGES:
                raise SourceError(f"{name} has {sheets:,} pages, and the limit is {MAX_PAGES:,}. Split it.")
            for sheet in range(sheets):
                image.seek(sheet)
                if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                    raise too_large
                upright = ImageOps.exif_transpose(image)
                if upright.mode.startswith("I;16"):
                    upright = upright.convert("I").point(lambda level: level * (1 / 256))
                upright = upright.convert("RGBA")
                upright.thumbnail((_KEPT_PIXELS, _KEPT_PIXELS))
                flat = Image.new("RGB", upright.size, "white")
                flat.paste(upright, mask=upright)
                encoded = io.BytesIO()
                flat.save(encoded, "JPEG", quality=92, subsampling=0)
                scale = _PAGE_SIDE / max(flat.size)
                page = document.new_page(width=flat.width * scale, height=flat.height * scale)
                page.insert_image(page.rect, stream=encoded.getvalue())
            return bytes(document.tobytes())
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError:
        raise SourceError(f"{name} is a damaged or truncated picture. Save it again.") from None

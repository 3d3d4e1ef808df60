"""Pictures of the cited pages. They are drawn from evidence.pdf, so they show no more than it does."""

from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from swissknife.errors import SourceError
from swissknife.library import workers
from swissknife.report.ledger.records import PageRef
from swissknife.report.markdown.targets import Picture
from swissknife.report.publish.document import CheckedReport
from swissknife.report.publish.highlight import quote_boxes
from swissknife.report.publish.quotes import Quote
from swissknife.report.publish.viewer.cards import Card
from swissknife.text.table import Rect
from swissknife.threads import in_parallel

if TYPE_CHECKING:
    import pymupdf
    from PIL.Image import Image

_AT_ONCE = 4
_LARGE_FIGURE = 150_000  # bytes
_MOST_PAGES = 200  # flagged claims have theirs first, and the rest are shown as passages
_PAGES_THAT_FIT = 50  # with more, the file grows rather than the pictures blur
_STEPS = ((1700, 60), (1500, 40), (1300, 25), (1000, 20), (700, 15))  # longest side, and quality


@dataclass(frozen=True)
class PagePicture:
    address: str  # a data URL
    size: tuple[float, float]  # in points, as the boxes are
    boxes: dict[Quote, list[Rect]]


def page_pictures(
    report: CheckedReport, cards: list[Card], folder: Path, room: int
) -> dict[PageRef, PagePicture]:
    """Fifty take at most `room` characters. A locked source has none."""
    library, quotes = report.records.library, dict[PageRef, set[Quote]]()
    for card in sorted(cards, key=lambda card: not (card.note.claim and card.note.claim.warning)):
        for exhibit in (*card.exhibits, *(shown for one in card.workings for *_, shown in one.inputs)):
            if exhibit and exhibit.page in report.evidence:
                quotes.setdefault(exhibit.page, set()).update(passage.quote for passage in exhibit.passages)
    passwords = {page: library.password(library.source(page.source)) for page in report.evidence}
    shown = [page for page in quotes if not passwords[page]][:_MOST_PAGES]
    if not shown:
        return {}
    # Open sources share one file, which a locked source in it locks.
    file = report.evidence[shown[0]].file
    password = max(passwords[page] for page, copy in report.evidence.items() if copy.file == file)
    limit = room // min(len(shown), _PAGES_THAT_FIT)

    def draw(page: PageRef) -> PagePicture | None:
        number = report.evidence[page].number
        with suppress(SourceError):  # its passages stand in for it
            return workers.run(file, _draw, folder / file, password, number, [*quotes[page]], limit)
        return None

    with in_parallel(draw, shown, _AT_ONCE) as pictures:
        return {page: picture for page, picture in zip(shown, pictures, strict=True) if picture}


def figure_address(picture: Picture) -> str:
    """A photograph stored as a PNG could take the room of twenty pages."""
    from PIL import Image

    if len(picture.data) > _LARGE_FIGURE:
        (image := Image.open(BytesIO(picture.data))).thumbnail((1600, 1600))
        return _webp(image, quality=75)
    return f"data:image/{picture.format};base64,{b64encode(picture.data).decode()}"


def _draw(file: Path, password: str, number: int, quotes: list[Quote], limit: int) -> PagePicture:
    import pymupdf

    with pymupdf.open(file) as book:
        book.authenticate(password)
        page = book[number - 1]
        return PagePicture(
            _picture(page, limit), (page.rect.width, page.rect.height), quote_boxes(page, quotes)
        )


def _picture(page: "pymupdf.Page", limit: int) -> str:
    """Without highlights, since each claim lays its own over it."""
    for side, quality in _STEPS:
        scale = side / max(page.rect.width, page.rect.height)
        image = page.get_pixmap(matrix=(scale, 0, 0, scale, 0, 0), annots=False).pil_image()
        if len(address := _webp(image, quality)) <= limit:
            break
    return address


def _webp(image: "Image", quality: int) -> str:
    image.save(content := BytesIO(), "WEBP", quality=quality, method=2)
    return f"data:image/webp;base64,{b64encode(content.getvalue()).decode()}"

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
from swissknife.report.publish.document import CheckedReport
from swissknife.report.publish.highlight import quote_boxes
from swissknife.report.publish.quotes import Quote
from swissknife.report.publish.viewer.cards import Card
from swissknife.text.table import Rect

if TYPE_CHECKING:
    import pymupdf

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
    limit, pictures = room // min(len(shown), _PAGES_THAT_FIT), {}
    for page in shown:
        with suppress(SourceError):  # its passages stand in for it
            number = report.evidence[page].number
            pictures[page] = workers.run(file, _draw, folder / file, password, number, [*quotes[page]], limit)
    return pictures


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
        image.save(content := BytesIO(), "WEBP", quality=quality, method=2)
        if len(address := f"data:image/webp;base64,{b64encode(content.getvalue()).decode()}") <= limit:
            break
    return address

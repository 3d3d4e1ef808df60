"""The labels of charts that are pictures or outlines, for search. OCR is too slow to read them on adding."""

import threading

from swissknife.documents.charts.tables import RECOGNISED, mute_chart_pages
from swissknife.documents.figures.captions import SOURCE_LINE
from swissknife.errors import SourceError
from swissknife.events import Event, Listener
from swissknife.library import workers
from swissknife.library.entry import Entry
from swissknife.text.page import Page
from swissknife.threads import in_parallel

MOST_EXAMINED = 100  # pages that name a source
MOST_READ = 24


def chart_labels(entry: Entry, on_event: Listener, stop: threading.Event | None) -> dict[int, str]:
    """By page. They come from the faithful pages, which are cached."""
    name, pages = entry.original.name, enumerate(entry.document.pages, 1)
    sourced = [n for n, page in pages if not page.needs_ocr and SOURCE_LINE.search(page.text)]
    if entry.original.format != "pdf" or not sourced:
        return {}
    try:
        numbers = entry.recall("mute-charts", list)
        if numbers is None:
            numbers = entry.run(mute_chart_pages, sourced[:MOST_EXAMINED], stop=stop)[:MOST_READ]
            entry.remember("mute-charts", numbers)
            if numbers:
                on_event(Event("notice", f"Reading the charts on {len(numbers)} pages of {name} by OCR."))
        with in_parallel(lambda number: entry.page(number, stop), numbers, workers.COUNT) as made:
            charts = [Page(tuple(b for b in page.blocks if b.aside == RECOGNISED)) for page in made]
    except SourceError as error:
        on_event(Event("notice", f"Labels inside the charts of {name} are not searched. {error}"))
        return {}
    return {n: chart.markdown() for n, chart in zip(numbers, charts, strict=True) if chart.blocks}

"""What one library holds: its sources by id, their search index, and what it had to leave out."""

import re
import threading
from dataclasses import replace
from datetime import date
from operator import index as whole_number
from urllib.parse import unquote, urlsplit

from swissknife.documents.document import RoughPage
from swissknife.documents.identity import identify
from swissknife.errors import SourceError
from swissknife.events import Event, Listener
from swissknife.library import ids
from swissknife.library.chart_labels import chart_labels
from swissknife.library.entry import Entry
from swissknife.library.saved import Record
from swissknife.library.search import Index
from swissknife.library.source import Failure, Heading, Source
from swissknife.settings import Settings
from swissknife.text.cutting import shorten
from swissknife.text.details import Details

_PRINTED_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>\"|\]]+")
_MOST_LISTED = 30


class Shelf:
    def __init__(self, settings: Settings, on_event: Listener) -> None:
        self.index = Index(settings, on_event)
        self._on_event = on_event
        self._lock = threading.RLock()
        self._held: dict[str, tuple[Source, Entry]] = {}
        self._by_hash: dict[str, Source] = {}
        self._failures: dict[str, Failure] = {}  # by path or address
        # Saved sources that are not back yet, by hash. Earlier citations use their ids, so no other gets one.
        self._absent: dict[str, Record] = {}
        self._links: dict[str, set[str]] = {}
        self._charted: set[str] = set()
        self._charting = threading.Lock()

    def sources(self) -> list[Source]:
        return [source for source, _ in self._held.copy().values()]

    def failures(self) -> list[Failure]:
        return list(self._failures.copy().values())

    def absent(self) -> list[Record]:
        return list(self._absent.copy().values())

    def get(self, source: str | Source) -> tuple[Source, Entry]:
        id = source.id if isinstance(source, Source) else str(source)
        if id not in self._held:
            known = list(self._held.copy())
            listed = ", ".join(known[:_MOST_LISTED]) + (", ..." if len(known) > _MOST_LISTED else "")
            advice = f"The sources are: {listed}." if known else "The library is empty: add a source first."
            raise SourceError(f"There is no source {id[:100]!r}. {advice}")
        return self._held[id]

    def page(self, id: str, number: int) -> RoughPage:
        source, entry = self.get(id)
        if not hasattr(number, "__index__") or not 1 <= whole_number(number) <= source.page_count:
            raise SourceError(f"{source.id} has no page {number!r}. Its pages are 1 to {source.page_count}.")
        return entry.document.pages[number - 1]

    def put(self, entry: Entry) -> Source:
        """Give the entry an id and index it, unless its content is already here."""
        original = entry.original
        with self._lock:
            for key in (original.name, str(original.path)):
                self._failures.pop(key, None)
            if original.sha256 in self._by_hash:
                return self._again(self._by_hash[original.sha256], entry)
            if record := self._absent.pop(original.sha256, None):
                source = _describe(entry, record.id, record.read_on, record.details)
            else:
                taken = self._held.keys() | {record.id for record in self._absent.values()}
                source = _describe(entry, ids.new_id(original.name, original.url, taken), str(date.today()))
            self._hold(source, entry)
        self._announce_gaps(source, entry.document.pages)
        return source

    def describe(self, id: str, details: Details) -> Source:
        """Each detail that is given replaces the source's own."""
        with self._lock:
            source, entry = self.get(id)
            source = replace(
                source, title=details.title or source.title, details=details.over(source.details)
            )
            self._hold(source, entry)
        return source

    def transcribe(self, id: str, number: int, markdown: str) -> None:
        self.page(id, number)
        with self._lock:
            source, entry = self.get(id)
            entry.transcribe(number, markdown)
            unread = tuple(page for page in source.unread_pages if page != number)
            self._hold(replace(source, unread_pages=unread), entry)

    def index_charts(self, id: str, stop: threading.Event | None) -> bool:
        """Once for each source, adds the labels that OCR reads in its charts. Says whether there were any."""
        entry = self.get(id)[1]
        with self._charting:
            if id in self._charted:
                return False
            labels = chart_labels(entry, self._on_event, stop)
            self._charted.add(id)
            for number, text in labels.items():
                entry.document.pages[number - 1].text += f"\n\n{text}"
            if labels:
                with self._lock:
                    self._hold(*self.get(id))
        return bool(labels)

    def _hold(self, source: Source, entry: Entry) -> None:
        self._held[source.id] = source, entry
        self._by_hash[source.sha256] = source
        self.index.add(source, [page.text for page in entry.document.pages])

    def _announce_gaps(self, source: Source, pages: list[RoughPage]) -> None:
        if left_out := dict.fromkeys(what for page in pages for what in page.left_out):
            where = shorten(", ".join(str(n) for n, page in enumerate(pages, 1) if page.left_out), 100)
            self._on_event(Event("notice", f"Left out of {source.name} (p. {where}): {'; '.join(left_out)}."))
        if source.unread_pages:
            numbers = shorten(", ".join(map(str, source.unread_pages)), 100)
            self._on_event(Event("notice", f"{source.name} has pages that could not be read: {numbers}."))
        elif not any(page.text for page in pages):
            self._on_event(
                Event("notice", f"No text was found in {source.name}: it is blank or only pictures.")
            )

    def _again(self, source: Source, entry: Entry) -> Source:
        """The source that has this content, pointed at the new copy if its own is gone or changed."""
        try:
            self._held[source.id][1].original.verify()
        except SourceError:
            source = replace(source, path=entry.original.path)
            self._hold(source, entry)
        is_registered = entry.details.settled and not source.details.settled
        return self.describe(source.id, entry.details) if is_registered else source

    def reserve(self, records: list[Record]) -> None:
        with self._lock:
            for record in records:
                held = self._held.get(record.id)
                if held and held[0].sha256 != record.sha256:
                    raise SourceError(f"The id {record.id} is taken. Restore first, then add other sources.")
            self._absent |= {
                record.sha256: record for record in records if record.sha256 not in self._by_hash
            }

    def fail(self, place: str, failure: Failure, announce: bool = True) -> None:
        with self._lock:
            if self._failures.get(failure.name) == failure:  # restored from an earlier run, and still true
                del self._failures[failure.name]
            self._failures[place] = failure
        if announce:
            self._on_event(Event("notice", failure.cause))

    def links(self) -> set[str]:
        for id, (_, entry) in self._held.copy().items():
            if id not in self._links:
                self._links[id] = {link for page in entry.document.pages for link in _links(page)}
        return set().union(*self._links.copy().values())


def _links(page: RoughPage) -> list[str]:
    links = [link for link in page.links if link.lower().startswith(("http://", "https://"))]
    for printed in _PRINTED_ADDRESS.findall(page.text):
        address = printed.replace("\\", "").rstrip(".,;:!?'’”*。，")
        if address.count(")") > address.count("("):
            address = address[: address.rindex(")")]
        links.append(f"https://{address}" if address.startswith("www.") else address)
    return links


def _describe(entry: Entry, id: str, read_on: str, details: Details | None = None) -> Source:
    original, document = entry.original, entry.document
    file_name = unquote(urlsplit(original.url).path) if original.url else original.name
    is_paged = original.format in ("pdf", "image")
    details = details or (entry.details if entry.details.settled else identify(document, is_paged))
    return Source(
        id=id,
        title=details.title or " ".join(ids.stem(file_name).replace("_", " ").split()) or original.name,
        page_count=document.page_count,
        kind="pdf" if original.format == "pdf" else "image" if original.format == "image" else "text",
        name=original.name,
        sha256=original.sha256,
        path=original.path,
        url=original.url,
        details=details,
        read_on=read_on,
        outline=tuple(Heading(*heading) for heading in document.outline),
        unread_pages=tuple(number for number, page in enumerate(document.pages, 1) if page.unread),
        page_name=document.page_name,
        is_web_page=bool(original.url) and original.format == "html",
    )

"""Getting the text of every page: from the cache, else from workers, with OCR where it is needed."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from swissknife.documents.document import MAX_PAGES, Document, RoughPage
from swissknife.documents.old_parts import read_old_parts
from swissknife.documents.pageless import read_pageless
from swissknife.documents.pdf import captions, metadata, ocr, opening
from swissknife.errors import SourceError
from swissknife.events import Event, Listener
from swissknife.library import workers
from swissknife.library.cache import entry_folder, passing_cache
from swissknife.library.cluster import JOBS_IN_FLIGHT, Cluster
from swissknife.library.entry import Entry
from swissknife.library.original import Original
from swissknife.threads import in_parallel

T = TypeVar("T")

_FIRST_PAGES = 16  # read by the job that counts the pages, so that a short PDF needs no other
_CHUNK_PAGES = 40
_MOST_CHUNKS = 32  # each opens the file again, at a cost that grows with its length
_LONG_PDF_BYTES = 300_000


class Extraction:
    """One batch of files. Setting `stop` abandons it."""

    def __init__(
        self, cache: Path, on_event: Listener, executor: Executor | None, stop: threading.Event
    ) -> None:
        self.stop = stop
        self.threads = JOBS_IN_FLIGHT if executor else workers.COUNT
        self._cache = cache
        self._on_event = on_event
        self._cluster = Cluster(executor, on_event, self.stop) if executor else None

    def load(self, original: Original, password: str | None) -> Entry:
        key = [original.sha256, original.format, *["old parts"] * original.old_parts]
        if original.format == "html":
            key += [original.url or "", original.charset or ""]
        entry = Entry(original, entry_folder(self._cache, *key))
        if stored := entry.recall("document", Document):
            entry.document = stored
        else:
            entry.document = self._extract(replace(entry, password=password))
            if entry.document.locked:
                entry = replace(entry, folder=entry_folder(passing_cache(), *key), password=password)
            entry.remember("document", entry.document)
        self._recognise(entry)
        return entry

    def _extract(self, entry: Entry) -> Document:
        original = entry.original
        name = original.name
        if original.format not in ("pdf", "image"):
            job = (name, original.content(), original.format, original.url, original.charset)
            return self._run(name, read_old_parts if original.old_parts else read_pageless, *job)
        document = self._read_on_cluster(entry) if self._cluster else self._read_here(entry)
        printed = metadata.printed_numbers([page.text for page in document.pages])
        for number, (page, footer) in enumerate(zip(document.pages, printed, strict=True), 1):
            page.label = next((label for label in (page.label, footer) if label not in ("", str(number))), "")
        return document

    def _run(self, name: str, function: Callable[..., T], *args: Any) -> T:
        if self._cluster:
            return self._cluster.run(name, function, *args)
        return workers.run(name, function, *args, stop=self.stop)

    def _read_on_cluster(self, entry: Entry) -> Document:
        original = entry.original
        opened = entry.pdf(self.stop)
        if original.format == "image":
            return entry.run(opening.survey, original.name, MAX_PAGES, stop=self.stop)
        sent = replace(opened, content=original.content())
        document: Document = self._run(
            original.name, opening.with_pdf, sent, opening.survey, original.name, MAX_PAGES
        )
        return document

    def _read_here(self, entry: Entry) -> Document:
        name = entry.original.name
        if entry.original.stamp[0] > _LONG_PDF_BYTES:
            workers.warm_up(opening.load_library)
        document = entry.run(opening.survey, name, _FIRST_PAGES, stop=self.stop, quick=True)
        rest = range(len(document.pages), document.page_count)
        size = max(_CHUNK_PAGES, len(rest) // _MOST_CHUNKS)
        chunks = [rest[start : start + size] for start in range(0, len(rest), size)]
        if chunks:
            progress = {"name": name, "done": rest.start, "total": rest.stop, "page_count": rest.stop}
            self._on_event(Event("reading", f"Reading the pages of {name}", progress))

        def read(chunk: range) -> list[RoughPage]:
            return entry.run(opening.read_pages, name, chunk, stop=self.stop, quick=True)

        with in_parallel(read, chunks, self.threads, self.stop) as results:
            document.pages += [page for pages in results for page in pages]
        return document

    def _recognise(self, entry: Entry) -> None:
        """Add what OCR reads. Each page is cached as it is done, so a stopped job resumes."""
        pages = entry.document.pages
        waiting = []
        for index in [index for index, page in enumerate(pages) if page.needs_ocr]:
            if scanned := entry.recall(f"ocr-{index + 1}", RoughPage):
                _merge(pages[index], scanned)
            else:
                waiting.append(index)
        name = entry.original.name

        def announce(done: int) -> None:
            message = f"Reading {name} by OCR ({done} of {len(waiting)} pages)"
            self._on_event(Event("reading", message, {"name": name, "done": done, "total": len(waiting)}))

        if waiting:
            announce(0)
        with in_parallel(lambda index: self._scan(entry, index), waiting, self.threads, self.stop) as read:
            for done, (index, scanned) in enumerate(zip(waiting, read, strict=True), 1):
                _merge(pages[index], scanned)
                announce(done)
        for before, page in pairwise(pages):  # scans are read apart, though a table may run over them
            if page.scanned and page.faithful and before.faithful:
                page.faithful = captions.continued(before.faithful, page.faithful)

    def _scan(self, entry: Entry, index: int) -> RoughPage:
        name = entry.original.name
        page: RoughPage
        try:
            if self._cluster:
                single = opening.Pdf(name, entry.run(opening.single_page, index, stop=self.stop))
                page = self._cluster.run(name, opening.with_pdf, single, ocr.recognise, 0)
            else:
                page = entry.run(ocr.recognise, index, stop=self.stop)
        except SourceError as error:  # not cached, so that the next run tries again
            self._on_event(Event("notice", f"OCR failed on page {index + 1}: {error}"))
            return RoughPage("", unread=True)
        entry.remember(f"ocr-{index + 1}", page)
        return page


def _merge(page: RoughPage, scanned: RoughPage) -> None:
    page.scanned = scanned.text
    page.text = "\n\n".join(filter(None, [page.text, scanned.text]))
    page.unread, page.faithful = scanned.unread, scanned.faithful

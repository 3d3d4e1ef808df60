"""From a path or an address to an Entry, doing each piece of work once however many threads ask."""

import hashlib
import threading
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from swissknife.documents.formats import HEAD_BYTES, detect
from swissknife.errors import SourceError, WebError
from swissknife.library.cache import store
from swissknife.library.entry import Entry
from swissknife.library.extraction import Extraction
from swissknife.library.inputs import is_url
from swissknife.library.original import Original
from swissknife.settings import Settings
from swissknife.web.urls import canonical, paper_id

if TYPE_CHECKING:
    from swissknife.web.download import Downloader
    from swissknife.web.services import Services

_MOST_COPIES = 3


class Loader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._by_content: dict[tuple[str, str], Entry] = {}
        self._by_address: dict[str, Entry] = {}
        self._with_old_parts: set[str] = set()

    @cached_property
    def _downloader(self) -> "Downloader":
        from swissknife.web.download import Downloader

        return Downloader(self._settings)

    @cached_property
    def _services(self) -> "Services":
        from swissknife.web.services import Services

        return Services(self._settings)

    def trust(self, url: str) -> None:
        with self._lock:
            self._downloader.trust(url)

    def load(self, place: str | Path | Original, extraction: Extraction, password: str | None) -> Entry:
        if isinstance(place, str) and (id := paper_id(place)):
            with self._turn(id):
                if id not in self._by_address:
                    self.note_addresses(self._paper(id, extraction), [id])
                return self._by_address[id]
        if isinstance(place, str):
            return self._fetch(place, extraction, password)
        original = Original.of_file(place) if isinstance(place, Path) else place
        if original.old_parts:  # noted even if the file is gone, since it may be added again from elsewhere
            self._with_old_parts.add(original.sha256)
        original.old_parts = original.sha256 in self._with_old_parts
        original.verify()
        with self._turn(original.sha256):
            content = original.sha256, original.format
            if content not in self._by_content:
                self._by_content[content] = extraction.load(original, password)
            # The same content may have come under two names; which one counts is not for a race to decide.
            return replace(self._by_content[content], original=original)

    def addresses(self) -> dict[str, list[str]]:
        """The addresses that have led to each content hash."""
        found = defaultdict(list)
        for address, entry in self._by_address.copy().items():
            found[entry.original.sha256].append(address)
        return found

    def note_addresses(self, entry: Entry, addresses: list[str]) -> None:
        for address in addresses:
            self._by_address.setdefault(address, entry)

    def _turn(self, key: str) -> threading.Lock:
        with self._lock:
            return self._turns[key]

    def _fetch(self, url: str, extraction: Extraction, password: str | None) -> Entry:
        if not is_url(url):
            raise WebError(f"{url} is not a web address. Give one that starts with http:// or https://.")
        address = canonical(url)
        with self._turn(address):
            if address not in self._by_address:
                original = self._download(url)
                final = canonical(original.name)
                entry = self._by_address.get(final) or self.load(original, extraction, password)
                self.note_addresses(entry, [address, final])
            return self._by_address[address]

    def _paper(self, id: str, extraction: Extraction) -> Entry:
        """Its open PDF, or else its abstract, under the registry's record."""
        from swissknife.web.papers import look_up

        with self._lock:
            services = self._services
        paper, cause = look_up(services, id), "It has no open copy."
        details = replace(paper.details, settled=True)
        for url in paper.copies[:_MOST_COPIES]:
            try:
                original = self._download(url)
                if original.format == "pdf":
                    return replace(self.load(original, extraction, None), details=details)
                cause = f"{url} gave a web page, not the PDF."
            except SourceError as error:
                cause = str(error)
        if not paper.abstract:
            raise WebError(
                f"{id} ({details.title}) has no abstract to read. {cause} Add its PDF if you have it."
            )
        content = f"{details.title}\n\n{paper.abstract}".encode()
        sha256 = hashlib.sha256(content).hexdigest()
        path = store(self._settings.cache, sha256, "text", content)
        entry = self.load(Original(id, path, sha256, "text", paper.home), extraction, None)
        return replace(entry, details=replace(details, abstract_only=True))

    def _download(self, url: str) -> Original:
        with self._lock:
            downloader = self._downloader
        got = downloader.get(url)
        media_type = got.content_type.partition(";")[0].strip().lower() or "application/octet-stream"
        format = detect(got.url, got.content[:HEAD_BYTES], PurePosixPath(got.filename).suffix, media_type)
        sha256 = hashlib.sha256(got.content).hexdigest()
        path = store(self._settings.cache, sha256, format, got.content)
        return Original(got.url, path, sha256, format, got.url, got.charset)

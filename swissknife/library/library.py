"""The sources of one piece of research: add them, search them, read their pages."""

import datetime
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from swissknife.documents.pdf import regions
from swissknife.errors import SourceError, StoppedError, UsageError
from swissknife.events import Event, Listener, ignore
from swissknife.library import inputs, saved, sql, workers
from swissknife.library.cache import make
from swissknife.library.entry import Entry
from swissknife.library.extraction import Extraction
from swissknife.library.inputs import Item
from swissknife.library.loading import Loader
from swissknife.library.names import correction
from swissknife.library.original import Original
from swissknife.library.shelf import Shelf
from swissknife.library.source import Failure, Figure, Passage, Source
from swissknife.library.unpacking import is_archive, unpack, unpack_again
from swissknife.settings import Settings, load_settings
from swissknife.text.details import Details
from swissknife.text.page import Block, Page
from swissknife.threads import Stop, in_parallel
from swissknife.web.urls import without_login

if TYPE_CHECKING:
    from swissknife.documents.charts import Series
    from swissknife.documents.charts.scene import Scene
    from swissknife.library.gallery import Gallery

T = TypeVar("T")
Place = str | Path | Original

_DOWNLOAD_THREADS = 20
_FEW_SOURCES = 3  # of more, only those that a search finds have their charts read by OCR


class Library:
    """Starts with no sources, whatever its cache holds. Safe to use from several threads."""

    def __init__(
        self,
        cache: Item | None = None,
        *,
        password: str | None = None,
        on_event: Listener = ignore,
        settings: Settings | None = None,
    ) -> None:
        settings = settings or load_settings()
        self.settings = settings.model_copy(update={"cache": Path(cache)}) if cache else settings
        self.opened: set[tuple[str, int]] = set()  # the pages shown to a model, whole or in part
        self.skipped: list[str] = []  # notices of files that are neither sources nor failures
        self._password = password
        self._on_event = on_event
        self._loader = Loader(self.settings)
        self._shelf = Shelf(self.settings, on_event)
        self._saving = threading.Lock()
        self._stop: threading.Event | None = None

    @property
    def sources(self) -> list[Source]:
        return self._shelf.sources()

    @property
    def failures(self) -> list[Failure]:
        return self._shelf.failures()

    def source(self, id: str) -> Source:
        return self._shelf.get(id)[0]

    @contextmanager
    def until(self, stop: threading.Event | None) -> Iterator[None]:
        """In this block, setting `stop` abandons the reading of files and pages, with a StoppedError."""
        self._stop = stop
        try:
            yield
        except CancelledError:
            raise StoppedError("It was stopped.") from None
        finally:
            self._stop = None

    def add(
        self,
        path_or_url: Item,
        password: str | None = None,
        *,
        title: str | None = None,
        author: str | Sequence[str] | None = None,
        date: str | int | datetime.date | None = None,
        venue: str | None = None,
        publisher: str | None = None,
        doi: str | None = None,
    ) -> Source:
        """Read one file, address or paper, or raise an error that says why not.

        An archive gives its first file. The keywords correct how it is cited, also if it was added before.
        """
        given = correction(author, date, title=title, venue=venue, publisher=publisher, doi=doi)
        place = inputs.locate(path_or_url)
        if isinstance(place, Path) and place.is_dir():
            raise UsageError(f"{path_or_url} is a folder. Add it with add_all.")
        if is_archive(place):
            results = self._add([place], None, password)
        else:
            results = self._load([place], None, password, trusted=True)
        first = next((result for result in results if isinstance(result, Source)), results[0])
        if isinstance(first, SourceError):
            raise first
        return first if given == Details() else self.describe(first.id, given)

    def describe(self, id: str, details: Details) -> Source:
        """Each detail that is given replaces the source's own."""
        return self._shelf.describe(id, details)

    def add_all(
        self, items: Item | Iterable[Item], executor: Executor | None = None, password: str | None = None
    ) -> list[Source]:
        """Read files, folders and addresses in parallel. Those that cannot be read go to `failures`."""
        results = self._add([items] if isinstance(items, str | PathLike) else items, executor, password)
        return list({result.id: result for result in results if isinstance(result, Source)}.values())

    def fetch(self, urls: list[str]) -> list[Source | Failure]:
        """Add addresses that a model chose: no local file, and no private host unless the user named it."""
        urls = [str(url).strip() for url in urls]
        results = self._load(urls)
        self._note_failures(urls, results)
        return [
            result if isinstance(result, Source) else Failure(_name(url), str(result))
            for url, result in zip(urls, results, strict=True)
        ]

    def trust(self, urls: Iterable[str]) -> None:
        """Lets `fetch` reach these addresses' hosts even if they are private, as the user named them."""
        for url in urls:
            self._loader.trust(url)

    def links(self) -> set[str]:
        """The addresses that any source links to or prints."""
        return self._shelf.links()

    def search(self, query: str, k: int = 8, source: str | None = None) -> list[Passage]:
        scope = None if source is None else self.source(source).id
        found = self._shelf.index.search(query, k, scope)
        few = self.sources if len(self.sources) <= _FEW_SOURCES else []
        ids = [scope] if scope else [*(passage.source for passage in found), *(source.id for source in few)]
        grown = [id for id in dict.fromkeys(ids) if self._shelf.index_charts(id, self._stop)]
        return self._shelf.index.search(query, k, scope) if grown else found

    def text(self, id: str, page: int) -> str:
        """A page's plain text, at once."""
        return self._shelf.page(id, page).text

    def label(self, id: str, page: int) -> str:
        """The number printed on a page, or "" if it has none or it is the physical one."""
        return self._shelf.page(id, page).label

    def page(self, id: str, page: int) -> Page:
        """The faithful page, made when first needed, under our notices about it."""
        return self._page(id, page, self._stop)

    def pages(self, id: str, numbers: Iterable[int]) -> list[Page]:
        """Several faithful pages, made side by side."""
        stop = Stop(self._stop)
        with in_parallel(lambda n: self._page(id, n, stop), list(numbers), workers.COUNT, stop) as made:
            return list(made)

    def read(self, id: str, page: int) -> str:
        """A page as Markdown, with its tables."""
        return self.page(id, page).markdown()

    def read_many(self, id: str, pages: Iterable[int]) -> list[str]:
        return [page.markdown() for page in self.pages(id, pages)]

    def transcribe(self, id: str, page: int, markdown: str) -> None:
        """Put a model's reading in the place of a page that could not be read."""
        self._shelf.transcribe(id, page, markdown)

    def prepare_to_read(self) -> None:
        """Has the workers load the layout model in the background, if any source will need it."""
        if any(source.kind == "pdf" for source in self.sources):
            workers.warm_up(regions.load_model)

    def run_on_pdf(self, source: Source, function: Callable[..., T], *args: Any) -> T:
        """Call the module-level `function(document, *args)` in a worker, on a fresh PyMuPDF document."""
        return self._shelf.get(source)[1].run(function, *args)

    def password(self, source: Source) -> str:
        """What opens a locked PDF, and so must lock any copy of its pages. Empty for other sources."""
        entry = self._shelf.get(source)[1]
        return (entry.password or "") if entry.document.locked else ""

    def original(self, source: Source) -> Original:
        return self._shelf.get(source)[1].original

    def folder_for(self, source: Source) -> Path:
        """The folder in the cache for what is derived from this source's content."""
        return make(self._shelf.get(source)[1].folder)

    def figures(self, id: str, page: int | None = None) -> list[Figure]:
        return self._gallery.figures(id, page)

    def figure(self, figure_id: str) -> Figure:
        return self._gallery.figure(figure_id)

    def page_image(self, id: str, page: int) -> Path:
        return self._gallery.page_image(id, page)

    def chart_data(self, figure_id: str) -> "list[Series]":
        return self._gallery.chart_data(figure_id)

    def chart_scene(self, figure_id: str) -> "Scene":
        return self._gallery.scene(figure_id)

    def tables(self) -> dict[str, sql.Named]:
        """The tables of the spreadsheets, by their names in a query."""
        return sql.name_tables((source.id, self._shelf.get(source)[1].document) for source in self.sources)

    def save(self, folder: Item) -> None:
        """Write what `restore` needs once the cache is gone. Passwords are never written."""
        with self._saving:
            addresses = self._loader.addresses()
            records = [
                saved.record(Path(folder), source, self._shelf.get(source)[1], addresses[source.sha256])
                for source in self.sources
            ]
            saved.write(Path(folder), records + self._shelf.absent(), self.failures, self.opened.copy())

    def restore(self, folder: Item) -> None:
        """Bring back saved sources under their ids. A file that is gone or changed goes to `failures`."""
        records, failures, opened = saved.read(Path(folder))
        self.opened |= opened
        self._shelf.reserve(records)
        for failure in failures:
            self._shelf.fail(failure.name, failure, announce=False)

        def recall(number: int, entry: Entry) -> None:
            self._loader.note_addresses(entry, records[number].addresses)
            for page, markdown in records[number].transcripts.items():
                entry.transcribe(int(page), markdown)

        originals = unpack_again([record.original(Path(folder)) for record in records], self.settings.cache)
        self._note_failures(originals, self._load(originals, prepare=recall))

    @cached_property
    def _gallery(self) -> "Gallery":
        from swissknife.library.gallery import Gallery

        return Gallery(self)

    def _page(self, id: str, number: int, stop: threading.Event | None) -> Page:
        rough = self._shelf.page(id, number)
        try:
            page = self._shelf.get(id)[1].page(number, stop)
        except SourceError as error:
            self._on_event(Event("notice", f"Page {number} is shown as plain text. {error}"))
            page = rough.faithful = Page(tuple(Block("paragraph", t) for t in rough.text.split("\n\n") if t))
        notices = [f"Printed page {rough.label}"] if rough.label else []
        notices += [f"Left out: {what}." for what in rough.left_out]
        if rough.unread:
            notices.append("This page could not be read in full.")
        elif not page.blocks:
            notices.append("This page has no text: it is blank or a picture.")
        return Page((*(Block("notice", notice) for notice in notices), *page.blocks))

    def _add(
        self, items: Iterable[Item], executor: Executor | None, password: str | None
    ) -> list[Source | SourceError]:
        given, passed_over = inputs.expand(items)
        wanted: list[Place | Failure] = []
        for place in given:
            wanted += unpack(place, self.settings.cache, passed_over) if is_archive(place) else [place]
        if passed_over:
            names = ", ".join(passed_over[:5])
            self._skip(f"Files of other kinds were skipped ({len(passed_over)}): {names}")
        places = [place for place in wanted if not isinstance(place, Failure)]
        results = self._load(places, executor, password, trusted=True)
        self._note_failures(places, results)
        for name, result in zip(map(_name, places), results, strict=True):
            if isinstance(result, Source) and not result.url and result.name != name:
                self._skip(f"{name} is a copy of {result.name}, so it was read once.")
        failures = [failure for failure in wanted if isinstance(failure, Failure)]
        for failure in failures:  # last, or reading an email would clear the failure of its attachments
            self._shelf.fail(failure.name, failure)
        return results + [SourceError(failure.cause) for failure in failures]

    def _skip(self, notice: str) -> None:
        self.skipped.append(notice)
        self._on_event(Event("notice", notice))

    def _load(
        self,
        places: Sequence[Place],
        executor: Executor | None = None,
        password: str | None = None,
        trusted: bool = False,
        prepare: Callable[[int, Entry], None] | None = None,
    ) -> list[Source | SourceError]:
        """Load in parallel but keep in order, so that ids do not depend on which file was quickest."""
        extraction = Extraction(self.settings.cache, self._on_event, executor, Stop(self._stop))

        def load(place: Place) -> Entry | SourceError:
            try:
                if trusted and isinstance(place, str) and inputs.is_url(place):
                    self._loader.trust(place)
                return self._loader.load(place, extraction, password or self._password)
            except SourceError as error:
                return error

        results: list[Source | SourceError] = []
        threads = max(extraction.threads, _DOWNLOAD_THREADS)
        pages = 0
        with in_parallel(load, places, threads, extraction.stop) as loaded:
            for number, name in enumerate(map(_name, places)):
                progress = {"name": name, "done": number, "total": len(places), "pages": pages}
                self._on_event(Event("reading", f"Reading {name}", progress))
                if extraction.stop.is_set():  # a file that is ready would otherwise still be indexed
                    raise CancelledError
                self._shelf.index.warm_up()
                entry = next(loaded)
                if prepare and isinstance(entry, Entry):
                    prepare(number, entry)
                results.append(self._shelf.put(entry) if isinstance(entry, Entry) else entry)
                pages += entry.document.page_count if isinstance(entry, Entry) else 0
        if places:
            self._on_event(Event("reading", f"Read {name}", progress | {"done": len(places), "pages": pages}))
        return results

    def _note_failures(self, places: Sequence[Place], results: list[Source | SourceError]) -> None:
        for place, result in zip(places, results, strict=True):
            if isinstance(result, SourceError):
                self._shelf.fail(_where(place), Failure(_name(place), str(result)))


def _where(place: Place) -> str:
    if isinstance(place, Original):
        return place.name if place.archive else str(place.path)
    return str(place)


def _name(place: Place) -> str:
    return without_login(place) if isinstance(place, str) else place.name

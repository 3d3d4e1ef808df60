"""One content as the library holds it: its original, its pages and its folder in the cache."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from threading import Event, Lock
from typing import Any, TypeVar

from pydantic import TypeAdapter

from swissknife.documents.document import Document, RoughPage
from swissknife.documents.pdf.images import image_to_pdf
from swissknife.documents.pdf.opening import Pdf, faithful_page, with_pdf
from swissknife.errors import SourceError
from swissknife.files import write_atomically
from swissknife.library import workers
from swissknife.library.cache import make
from swissknife.library.original import Original
from swissknife.text.details import Details
from swissknife.text.markup import read_markdown
from swissknife.text.page import Page

T = TypeVar("T")

TRANSCRIBED = "Transcribed by a model"


@dataclass
class Entry:
    original: Original
    folder: Path
    password: str | None = field(default=None, repr=False)
    document: Document = field(default_factory=lambda: Document(0, []), repr=False)
    transcripts: dict[str, str] = field(default_factory=dict, repr=False)  # Markdown, by page number
    details: Details = field(default_factory=Details, repr=False)  # from a registry, not from its pages
    _turns: dict[int, Lock] = field(default_factory=dict, repr=False)

    def recall(self, name: str, kind: type[T]) -> T | None:
        """A cached value, or None if it is absent or damaged."""
        try:
            value: T = _codec(kind).validate_json((self.folder / f"{name}.json").read_bytes())
        except (OSError, ValueError):
            return None
        return value

    def remember(self, name: str, value: object) -> None:
        if self.document.locked:  # its text stays in memory
            return
        with suppress(OSError, ValueError):  # a full disk costs the next run time, not this run its work
            stored = _codec(type(value)).dump_json(value, exclude_defaults=True)
            write_atomically(make(self.folder) / f"{name}.json", stored)

    def pdf(self, stop: Event | None = None) -> Pdf:
        original = self.original
        if original.format == "pdf":
            return Pdf(original.name, original.path, self.password)
        if original.format != "image":
            raise SourceError(
                f"{original.name} is text, so it has no page images or figures. Read it instead."
            )
        path = make(self.folder) / "image.pdf"
        if not path.exists():
            converted = workers.run(original.name, image_to_pdf, original.name, original.content(), stop=stop)
            write_atomically(path, converted)
        return Pdf(original.name, path)

    def run(
        self, function: Callable[..., T], *args: Any, stop: Event | None = None, quick: bool = False
    ) -> T:
        """Call `function(document, *args)` in a worker."""
        self.original.verify()
        result: T = workers.run(
            self.original.name, with_pdf, self.pdf(stop), function, *args, stop=stop, quick=quick
        )
        self.original.verify()
        return result

    def page(self, number: int, stop: Event | None = None) -> Page:
        """The faithful page, made once however many threads ask."""
        rough = self.document.pages[number - 1]
        with self._turns.setdefault(number, Lock()):
            rough.faithful = rough.faithful or self.recall(f"page-{number}", Page)
            if rough.faithful is None:
                rough.faithful = self.run(faithful_page, number - 1, rough, stop=stop, quick=True)
                self.remember(f"page-{number}", rough.faithful)
            return rough.faithful

    def transcribe(self, number: int, markdown: str) -> None:
        """Not cached: it is one model's reading, which belongs to the run that asked for it."""
        blocks = (replace(block, aside=TRANSCRIBED) for block in read_markdown(markdown).blocks)
        read, pages = RoughPage.of(Page(tuple(blocks))), self.document.pages
        pages[number - 1] = replace(pages[number - 1], text=read.text, faithful=read.faithful, unread=False)
        self.transcripts[str(number)] = markdown


_codec: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)

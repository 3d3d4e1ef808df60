"""One content as the library holds it: its original, its pages and its folder in the cache."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from swissknife.documents.document import Document
from swissknife.documents.pdf.images import image_to_pdf
from swissknife.documents.pdf.layout import page_markdown, scan_markdown
from swissknife.documents.pdf.opening import Pdf, with_pdf
from swissknife.errors import SourceError
from swissknife.files import write_atomically
from swissknife.library import workers
from swissknife.library.cache import make
from swissknife.library.original import Original

T = TypeVar("T")


@dataclass
class Entry:
    original: Original
    folder: Path
    password: str | None = field(default=None, repr=False)
    document: Document = field(default_factory=lambda: Document(0, []), repr=False)

    def recall(self, name: str) -> Any:
        """A cached value, or None if it is absent or damaged."""
        try:
            return json.loads((self.folder / f"{name}.json").read_bytes())
        except (OSError, ValueError):
            return None

    def remember(self, name: str, value: object) -> None:
        with suppress(OSError):  # a full disk costs the next run time, not this run its work
            write_atomically(make(self.folder) / f"{name}.json", json.dumps(value, default=vars))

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

    def markdown(self, number: int, stop: Event | None = None) -> str:
        """The page laid out, followed by what OCR read on it. Pageless text is Markdown already."""
        page = self.document.pages[number - 1]
        if self.original.format not in ("pdf", "image"):
            return page.text
        layout = self.recall(f"markdown-{number}") if page.text != page.scanned else ""
        if not isinstance(layout, str):
            layout = self.run(page_markdown, number - 1, stop=stop, quick=True)
            self.remember(f"markdown-{number}", layout)
        return "\n\n".join(filter(None, [layout, scan_markdown(page.scanned)]))

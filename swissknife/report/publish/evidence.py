"""evidence.pdf: the cited PDF pages, bookmarked by footnote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from swissknife.folders import RunFolder
from swissknife.report import phrases
from swissknife.report.ledger.records import PageRef
from swissknife.report.publish.highlight import marked_pages
from swissknife.text.cutting import shorten

if TYPE_CHECKING:
    from swissknife.library.library import Library

FILE = "evidence.pdf"


@dataclass(frozen=True)
class EvidenceFile:
    positions: dict[PageRef, int] = field(default_factory=dict)  # each source page's number in the file
    faults: list[str] = field(default_factory=list)
    address: str = FILE


def write_evidence(
    folder: Path, library: "Library", notes: Sequence[Sequence[PageRef]], quotes: Mapping[PageRef, list[str]]
) -> EvidenceFile:
    """`notes` holds the pages of each footnote. Never raises: the report matters more than its annex."""
    cited = sorted({page for pages in notes for page in pages})
    copies, faults = {}, []
    for source in library.sources:
        wanted = {page.number: quotes.get(page, []) for page in cited if page.source == source.id}
        if wanted and source.kind == "pdf":
            try:
                copies[source.id] = library.run_on_pdf(source, marked_pages, wanted)
            except Exception as error:
                faults.append(phrases.NOT_IN_EVIDENCE_FILE.format(name=source.name, cause=error))
    pages = [page for source_id in copies for page in cited if page.source == source_id]
    positions = {page: position for position, page in enumerate(pages, 1)}
    try:
        RunFolder(folder).remove(FILE)
        if not pages:
            return EvidenceFile({}, faults)
        address = RunFolder(folder).write(FILE, _assemble(library, list(copies.values()), notes, positions))
    except Exception as error:
        return EvidenceFile({}, [*faults, phrases.NO_EVIDENCE_FILE.format(cause=error)])
    return EvidenceFile(positions, faults, address)


def _assemble(
    library: "Library", copies: list[bytes], notes: Sequence[Sequence[PageRef]], positions: dict[PageRef, int]
) -> bytes:
    from pypdf import PdfWriter

    writer = PdfWriter()
    for copy in copies:
        writer.append(BytesIO(copy), import_outline=False)
    for number, pages in enumerate(notes, 1):
        for page in (page for page in pages if page in positions):
            title = shorten(library.source(page.source).title, 60)
            name = phrases.BOOKMARK.format(number=number, title=title, page=page.number)
            writer.add_outline_item(title=name, page_number=positions[page] - 1)
    writer.page_mode = "/UseOutlines"
    writer.write(content := BytesIO())
    return content.getvalue()

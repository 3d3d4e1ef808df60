"""evidence.pdf: the cited PDF pages, each with a line that names it and a bookmark for each note."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from swissknife.folders import RunFolder
from swissknife.library import workers
from swissknife.library.source import Source
from swissknife.report import phrases
from swissknife.report.ledger.records import PageRef
from swissknife.report.publish.document import EvidencePage, Note
from swissknife.report.publish.highlight import bound, marked_pages
from swissknife.report.publish.quotes import Quote
from swissknife.report.wording import Wording
from swissknife.threads import in_parallel

if TYPE_CHECKING:
    from swissknife.library.library import Library

_FILE = "evidence.pdf"


@dataclass(frozen=True)
class Annex:
    pages: dict[PageRef, EvidencePage] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def expected_pages(notes: Sequence[Note], library: "Library") -> dict[PageRef, EvidencePage]:
    pages = (page for page in _by_page(notes) if library.source(page.source).kind == "pdf")
    return {page: EvidencePage(_FILE, number) for number, page in enumerate(pages, 1)}


def write_evidence(
    own: RunFolder,
    library: "Library",
    notes: Sequence[Note],
    name_page: Callable[[PageRef], str],
    wording: Wording,
) -> Annex:
    """Never raises: the report matters more than its annex."""
    annex, cited = Annex(), _by_page(notes)
    wanted: dict[str, dict[int, list[Quote]]] = {}
    for page, users in cited.items():
        quotes = dict.fromkeys(quote for note in users for quote in note.quotes.get(page, []))
        wanted.setdefault(page.source, {})[page.number] = list(quotes)

    def copy(source: Source) -> bytes | Exception:
        try:
            return library.run_on_pdf(source, marked_pages, wanted[source.id])
        except Exception as error:
            return error

    copies: dict[Source, bytes] = {}
    pdfs = [source for source in library.sources if source.id in wanted and source.kind == "pdf"]
    with in_parallel(copy, pdfs, workers.COUNT) as made:
        for source, result in zip(pdfs, made, strict=True):
            if isinstance(result, bytes):
                copies[source] = result
            else:
                annex.remarks.append(phrases.NOT_IN_EVIDENCE_FILE.format(name=source.name, cause=result))
    # One password must not open another file's pages, so each further one gets a file of its own.
    passwords = list(dict.fromkeys(filter(None, map(library.password, copies)))) or [""]
    try:
        for name in (name for name in own.addresses() if name.startswith("evidence")):
            own.remove(name)
        for number, password in enumerate(passwords if copies else (), 1):
            sources = [source for source in copies if (library.password(source) or passwords[0]) == password]
            pages = [page for source in sources for page in cited if page.source == source.id]
            name = _FILE if number == 1 else f"evidence-locked-{number}.pdf"
            places = {page: name_page(page) for page in pages}
            labels = [
                " · ".join([f"{name}, {wording.pages((n,))}", places[page], *_users(cited[page], wording)])
                for n, page in enumerate(pages, 1)
            ]
            bookmarks = _bookmarks(notes, places, wording)
            content = workers.run(name, bound, [copies[s] for s in sources], bookmarks, password, labels)
            file = own.write(name, content)
            annex.pages.update({page: EvidencePage(file, n) for n, page in enumerate(pages, 1)})
            if locked := next(filter(library.password, sources), None):
                annex.remarks.append(phrases.LOCKED_EVIDENCE.format(file=file, name=locked.name))
    except Exception as error:
        annex.remarks.append(phrases.NO_EVIDENCE_FILE.format(cause=error))
    return annex


def _by_page(notes: Sequence[Note]) -> dict[PageRef, list[Note]]:
    users: dict[PageRef, list[Note]] = {}
    for note in notes:
        for page in note.pages:
            users.setdefault(page, []).append(note)
    return dict(sorted(users.items()))


def _users(notes: Sequence[Note], wording: Wording) -> list[str]:
    """As in "Notes 1, 4" and "Table 2"."""
    numbers, tables = (
        sorted({note.number for note in notes} - {0}),
        sorted({note.table for note in notes} - {0}),
    )
    listed = ", ".join(map(str, numbers))
    named = (
        f"{wording.say(phrases.NOTES)} {listed}" if numbers[1:] else wording.say(phrases.NOTE, number=listed)
    )
    return [named] * bool(numbers) + [wording.say(phrases.TABLE, number=table) for table in tables]


def _bookmarks(notes: Sequence[Note], places: dict[PageRef, str], wording: Wording) -> list[tuple[str, int]]:
    positions = {page: position for position, page in enumerate(places, 1)}
    marks = (
        (f"{_users([note], wording)[0]}: {places[page]}", positions[page])
        for note in notes
        for page in note.pages
        if page in places
    )
    return list(dict.fromkeys(marks))

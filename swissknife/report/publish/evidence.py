"""evidence.pdf: the cited PDF pages, bookmarked by footnote."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote as percent_encode

from swissknife.folders import RunFolder
from swissknife.library import workers
from swissknife.library.source import Source
from swissknife.report import phrases
from swissknife.report.ledger.entries import Calculation
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.publish.document import Note
from swissknife.report.publish.highlight import bound, marked_pages
from swissknife.report.review.claims import Claim
from swissknife.text.cutting import shorten


@dataclass(frozen=True)
class Annex:
    addresses: dict[PageRef, str] = field(default_factory=dict)  # such as "evidence.pdf#page=2"
    remarks: list[str] = field(default_factory=list)


def write_evidence(own: RunFolder, records: Records, notes: Sequence[Note], claims: Sequence[Claim]) -> Annex:
    """Never raises: the report matters more than its annex."""
    library, annex = records.library, Annex()
    cited, quotes = sorted({page for note in notes for page in note.pages}), _quotes(claims, notes, records)
    copies: dict[Source, bytes] = {}
    for source in library.sources:
        wanted = {page.number: quotes.get(page, []) for page in cited if page.source == source.id}
        if wanted and source.kind == "pdf":
            try:
                copies[source] = library.run_on_pdf(source, marked_pages, wanted)
            except Exception as error:
                annex.remarks.append(phrases.NOT_IN_EVIDENCE_FILE.format(name=source.name, cause=error))
    # One password must not open another file's pages, so each further one gets a file of its own.
    passwords = list(dict.fromkeys(filter(None, map(library.password, copies)))) or [""]
    try:
        for name in (name for name in own.addresses() if name.startswith("evidence")):
            own.remove(name)
        for number, password in enumerate(passwords if copies else (), 1):
            sources = [source for source in copies if (library.password(source) or passwords[0]) == password]
            pages = [page for source in sources for page in cited if page.source == source.id]
            name = "evidence.pdf" if number == 1 else f"evidence-locked-{number}.pdf"
            bookmarks = _bookmarks(notes, pages, records)
            address = own.write(
                name, workers.run(name, bound, [copies[s] for s in sources], bookmarks, password)
            )
            annex.addresses.update({p: f"{percent_encode(address)}#page={n}" for n, p in enumerate(pages, 1)})
            if locked := next(filter(library.password, sources), None):
                annex.remarks.append(phrases.LOCKED_EVIDENCE.format(file=address, name=locked.name))
    except Exception as error:
        annex.remarks.append(phrases.NO_EVIDENCE_FILE.format(cause=error))
    return annex


def _quotes(claims: Sequence[Claim], notes: Sequence[Note], records: Records) -> dict[PageRef, list[str]]:
    """What to highlight on each page: the quotes of claims that cite it, and the inputs of calculations."""
    found: list[tuple[PageRef, str]] = []
    for claim in claims:
        named = {citation.source for citation in claim.citations}
        if claim.verdict.status != "missing":
            found += [(page, quote) for page, quote in claim.quotes if page.source in named]
    for citation in records.follow(citation for note in notes for citation in note.citations):
        if isinstance(entry := records.entries.get(citation.source), Calculation):
            found += [
                (PageRef(i.citation.source, i.citation.pages[0]), i.quote) for i in entry.inputs if i.quote
            ]
    quotes: dict[PageRef, list[str]] = {}
    for page, quote in dict.fromkeys(found):
        quotes.setdefault(page, []).append(quote)
    return quotes


def _bookmarks(notes: Sequence[Note], pages: list[PageRef], records: Records) -> list[tuple[str, int]]:
    positions = {page: position for position, page in enumerate(pages, 1)}
    titles = {source.id: shorten(source.title, 60) for source in records.library.sources}
    return [
        (phrases.BOOKMARK.format(number=number, title=titles[page.source], page=page.number), positions[page])
        for number, note in enumerate(notes, 1)
        for page in note.pages
        if page in positions
    ]

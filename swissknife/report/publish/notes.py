"""What notes say: source, page, quote, formula and the page of evidence.pdf."""

from collections.abc import Iterator, Mapping, Sequence

from swissknife.report import phrases
from swissknife.report.check import check_against, numbers_in
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import Calculation, ChartReading, Estimate, Plot, Query
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown.nodes import Node, joined, plain, text
from swissknife.report.publish.document import EvidencePage, Note
from swissknife.report.publish.formulas import Formulas
from swissknife.report.publish.places import Places, stopped
from swissknife.report.publish.quotes import Quote
from swissknife.report.wording import Wording

_QUOTED_PAGES = 2  # of one citation


class Notes:
    def __init__(self, records: Records, places: Places, wording: Wording) -> None:
        self._records, self._places, self._wording = records, places, wording
        self._formulas = Formulas(records, places, wording)

    def gather(self, notes: Sequence[Note]) -> None:
        """Gives each note its pages, quotes and calculations."""
        for note in notes:
            note.citations = self._of_cell(note) if note.table else note.citations
            cited = self._records.follow(note.citations)
            entries = [self._records.entries.get(citation.source) for citation in cited]
            note.calculations = [entry for entry in entries if isinstance(entry, Calculation)]
            # A query reads its table whole, so no one part of it is the evidence.
            queried = {Citation(rows.source) for e in entries if isinstance(e, Query) for rows in e.covered}
            cited = [citation for citation in cited if citation in note.citations or citation not in queried]
            note.pages = list(dict.fromkeys(page for c in cited for page in self._shown(c, note)))
            quoted = [(page, self._claimed(page, note)) for page in self._quoted_pages(note)]
            for given in (given for entry in note.calculations for given in entry.inputs):
                quoted += [
                    (page, self._formulas.quotes(given)) for page in self._records.pages(given.citation)
                ]
            for page, quotes in quoted:
                note.quotes[page] = list(dict.fromkeys(note.quotes.get(page, []) + quotes))

    def write(self, notes: Sequence[Note], evidence: Mapping[PageRef, EvidencePage]) -> None:
        self._places.evidence = evidence
        worked = {
            entry.id for note in notes if note.statement.kind != "figure" for entry in note.calculations
        }
        for note in notes:
            parts = [part for citation in note.citations for part in self._describe(citation, note)]
            if note.statement.kind == "figure" and note.calculations:  # a plot's are often a table's too
                known = [
                    plain(self._formulas.working(entry)) for entry in note.calculations if entry.id in worked
                ]
                parts = [part for part in parts if plain(part) not in known]
                parts = [parts[0] + self._places.copies(note.pages)] if len(parts) == 1 else parts
            parts += [self._wording.spans(phrases.TYPED_NOTE, note=note.typed)] if note.typed else []
            note.spans = joined({plain(part): part for part in parts}.values(), " ")
            addresses = (self._places.address(page, note.quotes.get(page, ())) for page in note.pages)
            note.address = next(filter(None, addresses), "")
            note.brief = self._brief(note)
            if len(note.pages) == 1 and self._is_plain(note) and note.statement.kind != "figure":
                (page,), note.gist = note.pages, self._gist(note)
                note.place = self._places.origin(
                    Citation(page.source, (page.number,)), note.quotes.get(page, ())
                )

    def _of_cell(self, note: Note) -> tuple[Citation, ...]:
        """A row's citations cover all of its cells, but a calculation stands behind only its own result."""
        cell, entries = note.statement.words, self._records.entries
        worked = {c: entry for c in note.citations if isinstance(entry := entries.get(c.source), Calculation)}
        if not worked or not note.claim or note.claim.is_flagged:
            return note.citations
        known = {c: [entry.value, entry.value * 100] for c, entry in worked.items()}
        own = tuple(
            c for c in worked if numbers_in(cell) and not check_against(cell, [""], known=known[c])[0].missing
        )
        pages = tuple(citation for citation in note.citations if citation not in worked)
        is_quoted = bool(self._quoted_pages(note)) or not numbers_in(cell)
        return own or (pages if pages and is_quoted else note.citations)

    def _shown(self, citation: Citation, note: Note) -> list[PageRef]:
        """Of several pages cited at once, those that hold a quote."""
        pages, quoted = self._records.pages(citation), dict(note.claim.quotes) if note.claim else {}
        return [page for page in pages if page in quoted] or pages

    def _quoted_pages(self, note: Note) -> list[PageRef]:
        """Where the rules miss a figure there is nothing to quote, unless they found what stands instead."""
        verdict = note.claim.verdict if note.claim else None
        if not note.claim or not verdict:
            return []
        if verdict.status == "missing" and verdict.checked_by == "rules" and not verdict.corrections:
            return []
        quoted, said = dict(note.claim.quotes), note.statement.words
        if said.isdecimal() and not numbers_in(said):  # a year by itself is in a header, which no quote shows
            return []
        return [page for c in note.citations for page in self._records.pages(c) if page in quoted]

    def _claimed(self, page: PageRef, note: Note) -> list[Quote]:
        assert note.claim
        return self._places.quotes(page, dict(note.claim.quotes)[page], note.statement.words)

    def _brief(self, note: Note) -> list[Node]:
        if not self._is_plain(note):
            return note.spans
        if isinstance(
            self._records.entries.get(note.citations[0].source), Plot
        ):  # its caption names the sources
            return self._wording.spans(phrases.PLOTTED) + self._places.copies(note.pages)
        numbers = self._places.by_source([Citation(page.source, (page.number,)) for page in note.pages])
        quotes = {id: note.quotes.get(PageRef(id, pages[0]), []) for id, pages in numbers.items()}
        places = joined(
            (self._places.origin(Citation(id, pages), quotes[id]) for id, pages in numbers.items()), "; "
        )
        if note.calculations:
            return self._wording.spans(phrases.CALCULATED_FROM, places=places)
        return [*places, text(".")]

    def _is_plain(self, note: Note) -> bool:
        """Whether it rests on pages alone. An estimate or a doubt is never shortened to a plain citation."""
        entries = (self._records.entries.get(c.source) for c in self._records.follow(note.citations))
        is_read_off = any(isinstance(entry, Estimate | ChartReading | Query) for entry in entries)
        is_lost = any(map(self._records.problem, note.citations))
        return bool(note.pages) and not (note.typed or is_read_off or is_lost)

    def _gist(self, note: Note) -> list[Node]:
        """For a note on one page, all that it says but the page's name."""
        say, status = self._wording.say, note.claim.verdict.status if note.claim else "found"
        parts = [self._formulas.formula(entry) for entry in note.calculations]
        # A formula names the rows that it takes figures from.
        quotes = [quote for quote in note.quotes.get(note.pages[0], ()) if not (parts and quote.cells)]
        parts += [[text(say(phrases.QUOTED, quote=quote.text))] for quote in quotes]
        if (status == "missing" and note.table) or (status != "found" and quotes):
            parts.append([text(f"({say(phrases.CLOSEST if quotes else phrases.NOT_THERE)})")])
        return joined(parts, " ")

    def _describe(self, citation: Citation, note: Note) -> Iterator[list[Node]]:
        entry = self._records.entries.get(citation.source)
        if isinstance(entry, Calculation):
            steps = (self._records.entries.get(c.source) for c in self._records.follow([citation]))
            yield from (self._formulas.working(step) for step in steps if isinstance(step, Calculation))
        elif isinstance(entry, Plot):
            yield self._wording.spans(phrases.PLOTTED)
            yield from (part for behind in entry.citations for part in self._describe(behind, note))
        elif entry:
            first, *rest = self._places.origin(citation)
            yield [text(first.text[:1].upper() + first.text[1:]), *rest, text(".")]
        elif pages := self._shown(citation, note):
            yield from self._quote(citation, pages, note)
        elif citation.source in self._records.ids and not citation.pages:
            yield [*self._places.place(citation.source, ()), text(".")]
        else:
            yield self._wording.spans(phrases.NOT_FOLLOWED, citation=citation)

    def _quote(self, citation: Citation, pages: list[PageRef], note: Note) -> Iterator[list[Node]]:
        say, status = self._wording.say, note.claim.verdict.status if note.claim else "found"
        quoted = [page for page in self._quoted_pages(note) if page in pages]
        if not quoted:
            place = self._places.origin(
                Citation(citation.source, citation.pages or tuple(p.number for p in pages))
            )
            yield [*place, text(f": {say(phrases.NOT_THERE)}." if status == "missing" else ".")]
        for page in quoted[:_QUOTED_PAGES]:
            quotes = self._claimed(page, note)
            place = self._places.origin(Citation(page.source, (page.number,)), quotes)
            closest = f" ({say(phrases.CLOSEST)})" if status != "found" else ""
            yield stopped([*place, text(f"{closest}{self._places.quoted(quotes)}")])

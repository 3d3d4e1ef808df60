"""What notes say: source, page, quote, formula and the page of evidence.pdf."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from swissknife.errors import SourceError
from swissknife.library.names import cited_names
from swissknife.library.source import Source
from swissknife.report import phrases
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import Calculation, ChartReading, Estimate, Input, Plot, format_number
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown.nodes import Node, joined, link, plain, text
from swissknife.report.publish.document import EvidencePage, Note
from swissknife.report.publish.quotes import Quote, placed
from swissknife.report.publish.sources import Bibliography, quote_link, warnings
from swissknife.report.wording import Wording
from swissknife.text.cutting import shorten
from swissknife.text.words import words

_QUOTED_PAGES = 2  # of one citation
_SIGNS = {"**": "^", "^": "^", "*": " × ", "/": " ÷ ", "+": " + ", "-": " − "}
_TOKEN = re.compile(r"(?<![\w.])[^\W\d]\w*|\s*(?:\*\*|[*/^]|(?<![(,])(?<!\de)(?!^)[+-])\s*")


class Notes:
    def __init__(self, records: Records, wording: Wording) -> None:
        self._records, self._wording = records, wording
        self._names = cited_names(records.library.sources)
        self._evidence: Mapping[PageRef, EvidencePage] = {}
        self._placed = cache(self._place_quote)

    def gather(self, notes: Sequence[Note]) -> None:
        """Gives each note its pages, quotes and calculations."""
        for note in notes:
            cited = self._records.follow(note.citations)
            entries = (self._records.entries.get(citation.source) for citation in cited)
            note.calculations = [entry for entry in entries if isinstance(entry, Calculation)]
            note.pages = list(dict.fromkeys(page for c in cited for page in self._shown(c, note)))
            quoted = [(page, self._claimed(page, note)) for page in self._quoted_pages(note)]
            for given in (given for entry in note.calculations for given in entry.inputs):
                quoted += [(page, self._given(given)) for page in self._records.pages(given.citation)]
            for page, quotes in quoted:
                note.quotes[page] = list(dict.fromkeys(note.quotes.get(page, []) + quotes))

    def write(self, notes: Sequence[Note], evidence: Mapping[PageRef, EvidencePage]) -> None:
        self._evidence = evidence
        worked = {
            entry.id for note in notes if note.statement.kind != "figure" for entry in note.calculations
        }
        for note in notes:
            parts = [part for citation in note.citations for part in self._describe(citation, note)]
            if note.statement.kind == "figure" and note.calculations:  # a plot's are often a table's too
                known = [plain(self._working(entry)) for entry in note.calculations if entry.id in worked]
                parts = [part for part in parts if plain(part) not in known]
            parts += [self._wording.spans(phrases.TYPED_NOTE, note=note.typed)] if note.typed else []
            note.spans = joined({plain(part): part for part in parts}.values(), " ")
            addresses = (self._address(page, note.quotes.get(page, ())) for page in note.pages)
            note.address = next(filter(None, addresses), "")
            note.brief = self._brief(note)

    def name(self, page: PageRef) -> str:
        return plain(self._place(page.source, (page.number,)))

    def mark(self, notes: Sequence[Note], bibliography: Bibliography) -> None:
        """For the styles that cite in the text. Where pages are not all the evidence, it names the note."""
        for note in notes:
            places = []
            shown = [Citation(page.source, (page.number,)) for page in note.pages]
            whole = [citation for citation in self._records.follow(note.citations) if not citation.pages]
            for id, numbers in self._by_source(shown + whole).items():
                first, source = PageRef(id, numbers[0] if numbers else 1), self._records.library.source(id)
                places.append(
                    (source, self._pages(source, numbers), self._address(first, note.quotes.get(first, ())))
                )
            is_plain = all(
                c.source in self._records.ids and not self._records.problem(c) for c in note.citations
            )
            note.marker = bibliography.marker(places, 0 if is_plain and not note.typed else note.number)

    def _title(self, source: Source) -> str:
        told = warnings(source, self._wording)
        return self._names[source.id] + f" ({', '.join(told)})" * bool(told)

    def _pages(self, source: Source, numbers: tuple[int, ...]) -> str:
        """A web page's parts are our own cuts, which a reader who follows the link would not find."""
        is_whole = source.kind != "pdf" and source.page_count == 1
        if not numbers or is_whole or (source.is_web_page and source.page_name == "part"):
            return ""
        return self._wording.pages(numbers, source.page_name)

    def credit(self, citations: Sequence[Citation], in_cell: bool = False) -> str:
        """The sources and pages behind citations, in a few words and with no link."""
        numbers, sources = self._by_source(self._records.follow(citations)), self._records.library.sources
        if in_cell and len(sources) == 1 and sources[0].page_name == "p." and numbers.get(sources[0].id):
            return self._wording.pages(numbers[sources[0].id])  # the title would fill every row
        return "; ".join(plain(self._place(id, pages)) for id, pages in numbers.items())

    def _by_source(self, citations: Sequence[Citation]) -> dict[str, tuple[int, ...]]:
        numbers: dict[str, set[int]] = {}
        for citation in citations:
            numbers.setdefault(citation.source, set()).update(citation.pages)
        ids = self._records.ids
        return {id: tuple(sorted(pages)) for id, pages in numbers.items() if id in ids}

    def _address(self, page: PageRef, quotes: Sequence[Quote] = ()) -> str:
        if page in self._evidence:
            return self._evidence[page].address
        source = self._records.library.source(page.source)
        if source.url and source.is_web_page and quotes:
            cells = quotes[0].cells
            return quote_link(source.url, cells[0].row_header if cells else quotes[0].text)
        return source.url or ""

    def _shown(self, citation: Citation, note: Note) -> list[PageRef]:
        """Of several pages cited at once, those that hold a quote."""
        pages, quoted = self._records.pages(citation), dict(note.claim.quotes) if note.claim else {}
        return [page for page in pages if page in quoted] or pages

    def _quoted_pages(self, note: Note) -> list[PageRef]:
        """Where the rules miss a figure there is nothing to quote, but a judge has words that contradict."""
        verdict = note.claim.verdict if note.claim else None
        if not note.claim or not verdict or (verdict.status == "missing" and verdict.checked_by == "rules"):
            return []
        quoted = dict(note.claim.quotes)
        return [page for c in note.citations for page in self._records.pages(c) if page in quoted]

    def _claimed(self, page: PageRef, note: Note) -> list[Quote]:
        assert note.claim
        return self._placed(page, dict(note.claim.quotes)[page], note.statement.words)

    def _given(self, given: Input) -> list[Quote]:
        pages = self._records.pages(given.citation) if given.quote else []
        return self._placed(pages[0], given.quote, format_number(abs(given.value))) if pages else []

    def _place_quote(self, page: PageRef, quote: str, quoted_for: str) -> list[Quote]:
        try:
            return placed(self._records.library.page(*page), quote, quoted_for)
        except SourceError:  # the file has gone, which must not cost the report
            return [Quote(quote)]

    def _brief(self, note: Note) -> list[Node]:
        """An estimate or a doubt is never shortened to a plain citation."""
        entries = [self._records.entries.get(c.source) for c in self._records.follow(note.citations)]
        is_plain = not any(isinstance(entry, Estimate | ChartReading) for entry in entries)
        if not note.pages or note.typed or not is_plain or any(map(self._records.problem, note.citations)):
            return note.spans
        if entries and isinstance(entries[0], Plot):  # its caption names the sources
            return self._wording.spans(phrases.PLOTTED)
        numbers = self._by_source([Citation(page.source, (page.number,)) for page in note.pages])
        quotes = {id: note.quotes.get(PageRef(id, pages[0]), []) for id, pages in numbers.items()}
        places = joined(
            (self._origin(Citation(id, pages), quotes[id]) for id, pages in numbers.items()), "; "
        )
        if note.calculations:
            return self._wording.spans(phrases.CALCULATED_FROM, places=places)
        return [*places, text(".")]

    def _describe(self, citation: Citation, note: Note) -> Iterator[list[Node]]:
        entry = self._records.entries.get(citation.source)
        if isinstance(entry, Calculation):
            steps = (self._records.entries.get(c.source) for c in self._records.follow([citation]))
            yield from (self._working(step) for step in steps if isinstance(step, Calculation))
        elif isinstance(entry, Plot):
            yield self._wording.spans(phrases.PLOTTED)
            yield from (part for behind in entry.citations for part in self._describe(behind, note))
        elif entry:
            first, *rest = self._origin(citation)
            yield [text(first.text[:1].upper() + first.text[1:]), *rest, text(".")]
        elif pages := self._shown(citation, note):
            yield from self._quote(citation, pages, note)
        elif citation.source in self._records.ids and not citation.pages:
            yield [*self._place(citation.source, ()), text(".")]
        else:
            yield self._wording.spans(phrases.NOT_FOLLOWED, citation=citation)

    def _quote(self, citation: Citation, pages: list[PageRef], note: Note) -> Iterator[list[Node]]:
        say, status = self._wording.say, note.claim.verdict.status if note.claim else "found"
        quoted = [page for page in self._quoted_pages(note) if page in pages]
        if not quoted:
            place = self._origin(Citation(citation.source, citation.pages or tuple(p.number for p in pages)))
            yield [*place, text(f": {say(phrases.NOT_THERE)}." if status == "missing" else ".")]
        for page in quoted[:_QUOTED_PAGES]:
            quotes = self._claimed(page, note)
            place = self._origin(Citation(page.source, (page.number,)), quotes)
            closest = f" ({say(phrases.CLOSEST)})" if status != "found" else ""
            yield _stopped([*place, text(f"{closest}{self._quoted(quotes)}")])

    def _quoted(self, quotes: Sequence[Quote]) -> str:
        words = " … ".join(quote.text for quote in quotes)
        return f": {self._wording.say(phrases.QUOTED, quote=words)}" if quotes else ""

    def _working(self, entry: Calculation) -> list[Node]:
        """The formula in the sources' own words, and where each figure stands."""
        wording, terms = self._wording, {given.name: self._term(given) for given in entry.inputs}
        formula = _TOKEN.sub(lambda m: terms.get(m[0]) or _SIGNS.get(m[0].strip(), m[0]), entry.formula)
        by_origin: dict[str, tuple[list[str], list[Node]]] = {}
        for given in entry.inputs:
            if not isinstance(self._records.entries.get(given.citation.source), Calculation):
                quotes = self._given(given)
                prose = [quote for quote in quotes if not quote.cells]
                origin = [*self._origin(given.citation, quotes), text(self._quoted(prose))]
                by_origin.setdefault(plain(origin), ([], origin))[0].append(wording.number(given.value, 8))
        origins = [
            wording.spans(phrases.TAKEN_FROM, figures=", ".join(figures), place=origin)
            if len(by_origin) > 1
            else origin
            for figures, origin in by_origin.values()
        ]
        name = f" ({shorten(entry.label, 80)})" if entry.label else ""
        spans = wording.spans(
            phrases.CALCULATED, name=name, formula=formula, value=wording.number(entry.value, 5)
        )
        source = _stopped([text(f" {wording.say(phrases.SOURCE)}: "), *joined(origins, "; ")])
        return spans + source * bool(origins)

    def _term(self, given: Input) -> str:
        """An input's name is the model's shorthand, so it is shown only where the source has its words."""
        entry, quotes = self._records.entries.get(given.citation.source), self._given(given)
        cells = [cell for quote in quotes for cell in quote.cells]
        name = given.name.replace("_", " ")
        if isinstance(entry, Calculation):
            name = entry.label
        elif len({cell.row_header for cell in cells}) == 1 and cells[0].row_header:
            column = cells[0].column_header if len({cell.column_header for cell in cells}) == 1 else ""
            name = ", ".join(shorten(part, 90) for part in (cells[0].row_header, column) if part)
        elif len(name) < 3 or not set(words(name)) <= set(words(given.quote)):
            name = ""
        value = self._wording.number(given.value, 8)
        return f"{name} ({value})" if name else f"({value})" if given.value < 0 else value

    def _origin(self, citation: Citation, quotes: Sequence[Quote] = ()) -> list[Node]:
        entry, wording = self._records.entries.get(citation.source), self._wording
        if isinstance(entry, ChartReading | Estimate):
            place = self._origin(Citation(entry.source, (entry.page,)))
            if isinstance(entry, Estimate):
                return wording.spans(phrases.ESTIMATED, place=place)
            how = phrases.READ_OFF if entry.printed else phrases.MEASURED
            return wording.spans(how, figure=entry.label or wording.say(phrases.A_CHART), place=place)
        place, pages = self._place(citation.source, citation.pages, quotes), self._records.pages(citation)
        if len(pages) == 1:
            label = self._records.library.label(*pages[0])
            place += [text(f", {wording.say(phrases.PRINTED, label=label)}")] if label else []
            # With no quote, the page as a whole may be hidden.
            asides = dict.fromkeys(quote.aside for quote in quotes or self._placed(pages[0], "?", ""))
            place += [text(f" ({aside})") for aside in asides if aside]
        if copies := [self._evidence[page] for page in pages if page in self._evidence]:
            numbers = wording.pages(tuple(sorted(copy.number for copy in copies)))
            place += [text(f" ({copies[0].file}, {numbers})")]
        return place

    def _place(self, id: str, numbers: tuple[int, ...], quotes: Sequence[Quote] = ()) -> list[Node]:
        if id not in self._records.ids:
            return [text(str(Citation(id, numbers)))]
        source = self._records.library.source(id)
        title, pages = self._title(source), self._pages(source, numbers)
        address = self._address(PageRef(id, numbers[0] if numbers else 1), quotes)
        return [text(f"{title}, "), link(pages, address)] if pages else [link(title, address)]


def _stopped(spans: list[Node]) -> list[Node]:
    """With a full stop, unless a quotation ends with its own."""
    return spans if re.search(r"[.…。?!]\s?[”“»」]$", plain(spans)) else [*spans, text(".")]

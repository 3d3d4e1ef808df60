"""The text of footnotes: source, page, quote and link."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from swissknife.errors import SourceError
from swissknife.report import phrases
from swissknife.report.draft.citations import Citation, name_pages
from swissknife.report.ledger.entries import Calculation, ChartReading, Estimate, Plot, format_number
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown.nodes import Node, filled, joined, link, plain, text
from swissknife.report.publish.document import Note
from swissknife.text.cutting import focus, shorten
from swissknife.text.words import words

_TITLE = 60
_QUOTE = 150
_QUOTES_A_CITATION = 2


class Notes:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._titles = Counter(shorten(source.title, _TITLE) for source in records.library.sources)
        self._addresses: Mapping[PageRef, str] = {}
        self._explained: dict[str, int] = {}  # the note that first names each entry of the ledger

    def find_pages(self, notes: Sequence[Note]) -> None:
        for note in notes:
            cited = self._records.follow(note.citations)
            note.pages = list(dict.fromkeys(page for c in cited for page in self._shown(c, note)))

    def write(self, notes: Sequence[Note], addresses: Mapping[PageRef, str]) -> None:
        """`addresses` lead into evidence.pdf. A calculation is spelled out once, and then referred to."""
        self._addresses = addresses
        for number, note in enumerate(notes, 1):
            parts = [part for citation in note.citations for part in self._describe(citation, note)]
            parts += [filled(phrases.TYPED_NOTE, note=note.typed)] if note.typed else []
            note.spans = joined({plain(part): part for part in parts}.values(), " ")
            note.address = next(filter(None, map(self._address, note.pages)), "")
            for citation in self._records.follow(note.citations):
                self._explained.setdefault(citation.source, number)

    def credit(self, citations: tuple[Citation, ...], in_cell: bool = False) -> str:
        """The sources and pages behind citations, in a few words and with no link."""
        records = self._records
        numbers: dict[str, set[int]] = {}
        for citation in records.follow(citations):
            if citation.source in records.ids:
                numbers.setdefault(citation.source, set()).update(citation.pages)
        sources = records.library.sources
        if in_cell and len(sources) == 1 and sources[0].page_name == "p." and numbers.get(sources[0].id):
            return name_pages(tuple(sorted(numbers[sources[0].id])))  # the title would fill every row
        return "; ".join(plain(self._place(id, tuple(sorted(pages)))) for id, pages in numbers.items())

    def _address(self, page: PageRef) -> str:
        return self._addresses.get(page) or self._records.library.source(page.source).url or ""

    def _shown(self, citation: Citation, note: Note) -> list[PageRef]:
        """Of several pages cited at once, those that hold a quote."""
        pages = self._records.pages(citation)
        return [page for page in pages if page in note.quotes] or pages

    def _describe(self, citation: Citation, note: Note) -> Iterator[list[Node]]:
        entry = self._records.entries.get(citation.source)
        if isinstance(entry, Calculation):
            steps = [self._records.entries.get(c.source) for c in self._records.follow([citation])]
            if entry.id in self._explained:
                estimated = any(isinstance(step, Estimate) for step in steps)
                sentence = phrases.ESTIMATED_EARLIER if estimated else phrases.CALCULATED_EARLIER
                yield filled(sentence, number=self._explained[entry.id])
            else:
                calculations = (step for step in steps if isinstance(step, Calculation))
                yield from (self._working(step) for step in calculations if step.id not in self._explained)
        elif isinstance(entry, Plot):
            yield filled(phrases.PLOTTED)
            yield from (part for behind in entry.citations for part in self._describe(behind, Note(())))
        elif entry:
            first, *rest = self._origin(citation)
            yield [text(first.text[:1].upper() + first.text[1:]), *rest, text(".")]
        elif pages := self._shown(citation, note):
            yield from self._quote(citation, pages, note)
        elif citation.source in self._records.ids and not citation.pages:
            yield [*self._place(citation.source, ()), text(".")]
        else:
            yield filled(phrases.NOT_FOLLOWED, citation=citation)

    def _quote(self, citation: Citation, pages: list[PageRef], note: Note) -> Iterator[list[Node]]:
        status = note.claim.verdict.status if note.claim else "found"
        quoted = [page for page in pages if page in note.quotes and status != "missing"]
        if not note.claim or not quoted:
            place = self._origin(Citation(citation.source, citation.pages or tuple(p.number for p in pages)))
            yield [*place, text(f": {phrases.NOT_THERE}." if status == "missing" else ".")]
            return
        closest = f" ({phrases.CLOSEST})" if status == "weak" else ""
        for page in quoted[:_QUOTES_A_CITATION]:
            # A row's bars and the dots that lead to its numbers are layout, not words.
            quote = re.sub(r"\||(?: ?\.){4,}|\*\*", " ", note.quotes[page])
            quote = " ".join(focus(quote, note.claim.statement.words, _QUOTE).split())
            stop = "" if quote.endswith((".", "…", "。")) else "."
            place = self._origin(Citation(page.source, (page.number,)), note.quotes[page])
            yield [*place, text(f"{closest}: “{quote}”{stop}")]

    def _working(self, entry: Calculation) -> list[Node]:
        by_origin: dict[str, tuple[list[str], list[Node]]] = {}
        for given in entry.inputs:
            origin = self._origin(given.citation, given.quote)
            named, _ = by_origin.setdefault(plain(origin), ([], origin))
            named.append(f"{given.name} = {format_number(given.value, 8)}")
        inputs = ([text(f"{', '.join(named)} ("), *origin, text(")")] for named, origin in by_origin.values())
        return filled(
            phrases.CALCULATED,
            name=f" ({shorten(entry.label, 80)})" if entry.label else "",
            formula=entry.formula.replace("**", "^").replace("*", "×"),
            value=format_number(entry.value, 5),
            inputs=joined(inputs, "; "),
        )

    def _origin(self, citation: Citation, quote: str = "") -> list[Node]:
        entry = self._records.entries.get(citation.source)
        if isinstance(entry, ChartReading):
            place = self._origin(Citation(entry.source, (entry.page,)))
            how = phrases.PRINTED if entry.printed else phrases.MEASURED
            return filled(how, figure=entry.label or phrases.A_CHART, place=place)
        if isinstance(entry, Estimate):
            return filled(phrases.ESTIMATED, place=self._origin(Citation(entry.source, (entry.page,))))
        if entry:
            number = self._explained.get(entry.id)
            return filled(phrases.FROM_NOTE if number else phrases.CALCULATED_HERE, number=number)
        place = self._place(citation.source, citation.pages)
        if len(pages := self._records.pages(citation)) == 1:
            label, aside = self._records.library.label(*pages[0]), self._aside(pages[0], quote)
            place += filled(f", {phrases.PRINTED}", label=label) if label else []
            place += [text(f" ({aside})")] if aside else []
        return place

    def _aside(self, page: PageRef, quote: str) -> str:
        """Why the page's face does not show a quote, such as "Speaker notes". With no quote, the page."""
        try:
            blocks, wanted = self._records.library.page(*page).evidence, set(words(quote))
        except SourceError:  # the file has gone, which must not cost the report
            return ""
        best = max(blocks, key=lambda b: (len(wanted & set(words(b.markdown()))), not b.aside), default=None)
        return best.aside if best else ""

    def _place(self, id: str, numbers: tuple[int, ...]) -> list[Node]:
        if id not in self._records.ids:
            return [text(str(Citation(id, numbers)))]
        source = self._records.library.source(id)
        title = shorten(source.title, _TITLE)
        title = title if self._titles[title] == 1 else f"{title} ({shorten(source.name, _TITLE)})"
        address = self._address(PageRef(id, numbers[0] if numbers else 1))
        if not numbers or (source.kind != "pdf" and source.page_count == 1):
            return [link(title, address)]
        return [text(f"{title}, "), link(name_pages(numbers, source.page_name), address)]

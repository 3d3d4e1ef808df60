"""A calculation, told in the words of its sources."""

import re

from swissknife.report import phrases
from swissknife.report.ledger.entries import Calculation, Input, format_number
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.nodes import Node, joined, plain, text
from swissknife.report.publish.places import Places, stopped
from swissknife.report.publish.quotes import Quote
from swissknife.report.wording import Wording
from swissknife.text.cutting import shorten
from swissknife.text.words import words

_SIGNS = {"**": "^", "^": "^", "*": " × ", "/": " ÷ ", "+": " + ", "-": " − "}
_TOKEN = re.compile(r"(?<![\w.])[^\W\d]\w*|\s*(?:\*\*|[*/^]|(?<![(,])(?<!\de)(?!^)[+-])\s*")


class Formulas:
    def __init__(self, records: Records, places: Places, wording: Wording) -> None:
        self._records, self._places, self._wording = records, places, wording

    def quotes(self, given: Input) -> list[Quote]:
        pages = self._records.pages(given.citation) if given.quote else []
        return self._places.quotes(pages[0], given.quote, format_number(abs(given.value))) if pages else []

    def formula(self, entry: Calculation) -> list[Node]:
        terms = {given.name: self.term(given) for given in entry.inputs}
        formula = _TOKEN.sub(lambda m: terms.get(m[0]) or _SIGNS.get(m[0].strip(), m[0]), entry.formula)
        name, value = (
            f" ({shorten(entry.label, 80)})" * bool(entry.label),
            self._wording.number(entry.value, 5),
        )
        return self._wording.spans(phrases.CALCULATED, name=name, formula=formula, value=value)

    def working(self, entry: Calculation) -> list[Node]:
        """The formula, and where each figure stands."""
        wording = self._wording
        by_origin: dict[str, tuple[list[str], list[Node]]] = {}
        for given in entry.inputs:
            if not isinstance(self._records.entries.get(given.citation.source), Calculation):
                quotes = self.quotes(given)
                prose = [quote for quote in quotes if not quote.cells]
                origin = [*self._places.origin(given.citation, quotes), text(self._places.quoted(prose))]
                by_origin.setdefault(plain(origin), ([], origin))[0].append(wording.number(given.value, 8))
        origins = [
            wording.spans(phrases.TAKEN_FROM, figures=", ".join(figures), place=origin)
            if len(by_origin) > 1
            else origin
            for figures, origin in by_origin.values()
        ]
        source = stopped([text(f" {wording.say(phrases.SOURCE)}: "), *joined(origins, "; ")])
        return self.formula(entry) + source * bool(origins)

    def term(self, given: Input) -> str:
        """An input's name is the model's shorthand, so it is shown only where the source has its words."""
        entry, quotes = self._records.entries.get(given.citation.source), self.quotes(given)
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

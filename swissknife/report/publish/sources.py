"""How a report names its sources: in notes, in the text, and in the list at its end."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from swissknife.library.names import short_author
from swissknife.library.source import Source
from swissknife.report import phrases
from swissknife.report.markdown.nodes import Node, joined, link, plain, styled, text, walk
from swissknife.report.publish.document import section
from swissknife.report.wording import Wording
from swissknife.settings import Style
from swissknife.text.cutting import shorten

_MOST_AUTHORS = 20  # as APA has it
_FRAGMENT_WORDS = 4


class Bibliography:
    def __init__(self, cited: Iterable[Source], style: Style, wording: Wording) -> None:
        """`cited` is in the order in which the report first cites them."""
        self.sources, self._style, self._wording = list(cited), style, wording
        if style == "apa":
            self.sources.sort(key=_alphabetical)
        self._titles = Counter(source.title for source in self.sources)
        self._years = self._lettered_years()

    def marker(self, places: Iterable[tuple[Source, str, str]], note: int = 0) -> list[Node]:
        """As "[3, p. 4]" or "(Doe, 2025a, p. 4)". A place is a source, its pages and their address."""
        parts = []
        for source, pages, address in places:
            is_apa, number = self._style == "apa", self.sources.index(source) + 1
            key = [_apa_name(source), self._years[source.id]] if is_apa else [str(number)]
            parts.append(
                [link(", ".join(filter(None, [*key, pages, *warnings(source, self._wording)])), address)]
            )
        parts += [[link(self._wording.say(phrases.NOTE, number=note), f"#note.{note}")]] if note else []
        opening, closing = "()" if self._style == "apa" else "[]"
        return [text(f" {opening}"), *joined(parts, "; "), text(closing)]

    def names(self, plain_names: Mapping[str, str]) -> dict[str, str]:
        """By id, for source lines and the appendix, so that they lead to the list as the text does."""
        if self._style == "apa":
            return {source.id: f"{_apa_name(source)} ({self._years[source.id]})" for source in self.sources}
        return {source.id: f"[{n}] {plain_names[source.id]}" for n, source in enumerate(self.sources, 1)}

    def blocks(self) -> list[Node]:
        entries = [self._entry(source) for source in self.sources]
        heading = self._wording.say(phrases.SOURCES if self._style == "footnotes" else phrases.REFERENCES)
        listed = section(heading, entries, "ordered_list" if self._style == "numbered" else "bullet_list")
        return (
            listed[:1] + [Node("paragraph", children=e) for e in entries] if self._style == "apa" else listed
        )

    def _lettered_years(self) -> dict[str, str]:
        """Works that the text would name alike become 2025a and 2025b, in the order of the list."""
        alike = defaultdict(list)
        for source in self.sources:
            alike[_apa_name(source).casefold(), source.details.year].append(source.id)
        no_date = self._wording.say(phrases.NO_DATE)
        return {
            id: (year or no_date) + ("-" * (not year) + _letters(number)) * (len(ids) > 1)
            for (_, year), ids in alike.items()
            for number, id in enumerate(ids)
        }

    def _entry(self, source: Source) -> list[Node]:
        details, words = source.details, shorten(source.title, 250)
        volume = details.volume + f"({details.issue})" * bool(details.issue)
        publisher = f"arXiv:{details.arxiv}" if details.arxiv else details.publisher
        author = _apa_authors(source) if self._style == "apa" else shorten(source.author, 300)
        title, place = [styled("em", words)], [text(publisher * (publisher != author))]
        if details.venue:
            title = [text(words)]
            place = [
                styled("em", details.venue),
                *(text(f", {part}") for part in (volume, details.pages) if part),
            ]
        if self._style == "apa":
            year = [text(f"({self._years[source.id]})")]
            parts = [[text(author)], year, title, place] if author else [title, year, place]
        else:
            parts = [[text(author)], title] if self._style == "numbered" else [title, [text(author)]]
            parts += [place, [text(details.date * (details.date not in details.venue))]]
        parts += [
            [styled("strong", warning[0].upper() + warning[1:])]
            for warning in warnings(source, self._wording)
        ]
        address = f"https://doi.org/{quote(details.doi, safe='/:();')}" if details.doi else source.url or ""
        # A file's name means nothing to a reader who can tell the work without it.
        is_findable = author and details.title and self._titles[source.title] == 1
        where = [link(address, address)] if address else [] if is_findable else [text(source.name)]
        read = [text(f" {self._wording.say(phrases.READ_ON, date=source.read_on)}")] * source.is_web_page
        return [*(span for part in parts for span in _sentence(part)), *where, *read]


def warnings(source: Source, wording: Wording) -> list[str]:
    """What a reader must be told wherever the source is cited."""
    holds = {phrases.RETRACTED: source.details.retracted, phrases.ABSTRACT_ONLY: source.details.abstract_only}
    return [wording.say(phrase) for phrase in holds if holds[phrase]]


def quote_link(url: str, words: str) -> str:
    """An address at which a browser scrolls to the quote. It cannot match across a cell or a mark."""
    run = max(re.split(r"[|\n…⁰¹²³⁴-⁹]|\[\d+\]", re.sub(r"\*\*|\\(?=\W)", "", words)), key=len).split()
    ends = [run[:_FRAGMENT_WORDS], run[-_FRAGMENT_WORDS:]] if len(run) > 3 * _FRAGMENT_WORDS else [run]
    fragment = ",".join(quote(" ".join(end), safe="", errors="ignore").replace("-", "%2D") for end in ends)
    return f"{url.partition('#')[0]}#:~:text={fragment}" if fragment else url


def put_markers_before_stops(blocks: list[Node]) -> None:
    """A footnote's number follows the full stop, but "(Doe, 2025)" is inside the sentence."""
    for parent in [node for node in walk(blocks) if node.kind != "cell"]:
        spans = parent.children
        spans[:] = [span for span in spans if span.kind != "text" or span.text]
        for at in reversed(range(1, len(spans))):
            before = spans[at - 1]
            if spans[at].kind == "note" and before.kind == "text" and before.text[-1] in ".,;:!?。，":
                spans[at - 1 : at + 1] = [text(before.text[:-1]), spans[at], text(before.text[-1])]


def _sentence(spans: list[Node]) -> list[Node]:
    words = plain(spans)
    return [*spans, text(" " if words.endswith((".", "?", "!", "…")) else ". ")] if words else []


def _apa_name(source: Source) -> str:
    return short_author(source, "&") or shorten(source.title, 50)


def _alphabetical(source: Source) -> tuple[str, ...]:
    keys = (_apa_authors(source) or source.title, source.details.year, source.title)
    return tuple(re.sub(r"^(the|an?) ", "", unicodedata.normalize("NFKD", key).casefold()) for key in keys)


def _apa_authors(source: Source) -> str:
    names = []
    for surname, _, given in (name.partition(", ") for name in source.details.people):
        initials = re.sub(r"([^\W\d_])[^\W\d_]*\.?", r"\1.", given)
        names.append(f"{surname}, {initials}".removesuffix(", "))
    if len(names) < 2:
        return "".join(names) or short_author(source)
    last = "…" if len(names) > _MOST_AUTHORS else "&"
    return f"{', '.join(names[:-1][: _MOST_AUTHORS - 1])}, {last} {names[-1]}"


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)

"""The statements of a draft, each with the citations that a reader would take to cover it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from swissknife.report.check import numbers_in
from swissknife.report.draft.blocks import Block, Draft, Group, Image, cell_spans, links, plain
from swissknife.report.draft.citations import Citation, Marker
from swissknife.report.phrases import BIBLIOGRAPHY_HEADINGS
from swissknife.text.sentences import CITED, split_sentences

# A "label" introduces or credits something, as a heading, a table's header or "Source: ..." does.
Kind = Literal["sentence", "label", "heading", "row", "quote", "figure", "reference"]

_CREDIT = re.compile(r"\W*(?:\w+ ){0,2}\w+\W{0,3}[:：]|\W{0,2}[—–―-]")
_CALLOUT = re.compile(r"\*\*|__|\[!|\w+ ?[:：]")
_LABEL_WORDS = 20


@dataclass(frozen=True)
class Statement:
    kind: Kind
    start: int
    end: int
    words: str  # plain text; for a row, a Markdown table of the header and the row
    prose: str  # its own words, without code, equations and the table's header
    markers: tuple[Marker, ...] = ()
    covered_by: tuple[Citation, ...] = ()
    context: str = ""
    links: tuple[str, ...] = ()
    figure: str = ""
    in_table: bool = False
    clauses: tuple[tuple[str, tuple[Citation, ...]], ...] = ()  # the words just before each of its markers

    @property
    def own(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(citation for marker in self.markers for citation in marker.citations))

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(self.own + self.covered_by))


def read_statements(draft: Draft) -> list[Statement]:
    kinds = [group.blocks[0].kind for group in draft.groups]
    groups = [[s for block in group.blocks for s in _split(draft, group, block)] for group in draft.groups]
    credited = {
        index
        for index, (kind, following) in enumerate(pairwise(kinds))
        if kind in ("header", "item", "quote") and following == "paragraph" and _is_credit(groups[index + 1])
    }
    statements: list[Statement] = []
    heading: list[Statement] = []
    for index, (kind, group) in enumerate(zip(kinds, groups, strict=True)):
        follows_prose = index and kinds[index - 1] == "paragraph" and index - 2 not in credited
        lead_in = groups[index - 1][-1:] if follows_prose else []
        credit = groups[index + 1] if index in credited else []
        if kind == "heading":
            heading = group[-1:]
        elif kind == "header":
            around = lead_in + credit + heading + [s for s in group if s.kind == "heading"]
            group = [_covered(s, around, always=True) if s.kind == "row" else s for s in group]
        elif kind == "paragraph":
            group = [_covered(_as_label(s) if index - 1 in credited else s, heading) for s in group]
        elif kind == "item" and heading and _is_bibliography(heading[0]) and not _cites_pages(group):
            blocks = draft.groups[index].blocks
            group = [_statement(draft, block, "reference", block.start, block.end) for block in blocks]
            group += [s for s in groups[index] if s.kind == "figure"]
        else:
            group = _cover_list(group, [s for s in lead_in if s.kind == "label"] + credit + heading)
        statements += group
    return statements


def _as_label(statement: Statement) -> Statement:
    return replace(statement, kind="label") if statement.kind == "sentence" else statement


def _cites_pages(group: list[Statement]) -> bool:
    """Findings under a heading such as "Sources" (of pollution, of revenue) are not a bibliography."""
    has_amount = any(numbers_in(s.prose) for s in group if s.citations)
    return has_amount or all(
        s.citations and all(c.pages for c in s.citations) and len(s.prose.split()) > 8 for s in group
    )


def _is_bibliography(heading: Statement) -> bool:
    return heading.words.casefold().strip("0123456789.:： ") in BIBLIOGRAPHY_HEADINGS


def _is_credit(paragraph: list[Statement]) -> bool:
    """As in "Source: ...", "— the chairman", or a citation by itself."""
    if not paragraph or paragraph[0].kind == "figure":
        return False
    words = paragraph[0].prose
    introduces = words.endswith((":", "：")) and not paragraph[0].markers
    is_labelled = len(words.split()) <= _LABEL_WORDS and bool(_CREDIT.match(words)) and not introduces
    return is_labelled or not re.search(r"\w", words)


def _cover_list(group: list[Statement], around: list[Statement]) -> list[Statement]:
    """An item that ends in a colon covers those after it, and a quotation's last citation all of it."""
    if len(group) > 1 and group[0].kind == "quote" and _is_credit(group[-1:]):
        group = [*group[:-1], replace(group[-1], kind="label")]
    if group and group[0].kind == "quote":
        around = [*around, replace(group[-1], words="")]
    covered: list[Statement] = []
    opener: list[Statement] = []
    for statement in group:
        covered.append(_covered(statement, around + opener))
        if statement.kind == "label":
            opener = [statement]
    return covered


def _covered(statement: Statement, around: list[Statement], *, always: bool = False) -> Statement:
    cited = tuple(c for other in around for c in other.own) if always or not statement.own else ()
    context = " ".join(other.words for other in around if other.kind != "figure")
    return replace(statement, covered_by=statement.covered_by + cited, context=context)


def _split(draft: Draft, group: Group, block: Block) -> Iterator[Statement]:
    markers, images = draft.markers[block], draft.images[block]
    for image in images:
        inside = tuple(m for m in markers if image.start <= m.start < image.end)
        words = plain(image.caption)
        yield Statement("figure", image.start, image.end, words, words, inside, figure=image.target)
    if block.kind == "row":
        yield _row(draft, group.blocks[0], block)
    elif block.kind in ("heading", "header"):
        yield _statement(draft, block, "heading", block.start, block.end)
    elif block.kind == "quote" and not _CALLOUT.match(draft.inline, block.start):
        yield from _quotation(draft, block)
    else:
        yield from _sentences(draft, block)


def _statement(draft: Draft, block: Block, kind: Kind, start: int, end: int) -> Statement:
    images = draft.images[block]
    markers = tuple(
        m
        for m in draft.markers[block]
        if start <= m.start < end and not any(image.start <= m.start < image.end for image in images)
    )
    markdown = draft.without(start, end, [*markers, *images])
    words = plain(markdown)
    if kind == "sentence" and (words.endswith((":", "：")) or not re.search(r"\w", words)):
        kind = "label"
    prose, in_table = plain(markdown, code=False), block.kind in ("header", "row")
    clauses = tuple(
        (plain(draft.inline[after : marker.start].rpartition("|")[2]), marker.citations)
        for after, marker in zip([start, *(m.end for m in markers)], markers, strict=False)
    )
    addresses = tuple(links(markdown))
    return Statement(
        kind, start, end, words, prose, markers, links=addresses, in_table=in_table, clauses=clauses
    )


def _quotation(draft: Draft, block: Block) -> Iterator[Statement]:
    attribution = re.compile(r"\n[ >]*(?=[—–―]|-- )").search(draft.text, block.start, block.end)
    yield _statement(draft, block, "quote", block.start, attribution.start() if attribution else block.end)
    if attribution:
        yield _statement(draft, block, "label", attribution.end(), block.end)


def _sentences(draft: Draft, block: Block) -> list[Statement]:
    text = list(draft.masked[block.start : block.end])
    hidden: list[Marker | Image] = [*draft.markers[block], *draft.images[block]]
    for span in hidden:
        filler = CITED if isinstance(span, Marker) else " "
        text[span.start - block.start : span.end - block.start] = filler * (span.end - span.start)
    sentences: list[Statement] = []
    following: tuple[Citation, ...] = ()
    for start, end in reversed(split_sentences("".join(text))):
        sentence = _statement(draft, block, "sentence", block.start + start, block.start + end)
        sentences.append(sentence if sentence.own else replace(sentence, covered_by=following))
        following = sentence.own or following
    return sentences[::-1]


def _row(draft: Draft, header: Block, block: Block) -> Statement:
    names, cells = (
        [
            _statement(draft, row, "row", row.start + start, row.start + end).words
            for start, end in cell_spans(draft.inline[row.start : row.end])
        ]
        for row in (header, block)
    )
    row = _statement(draft, block, "row", block.start, block.end)
    return replace(row, words=table([names, (cells + [""] * len(names))[: len(names)]]))


def table(rows: list[list[str]]) -> str:
    """A Markdown table of plain words, for the checker."""
    lines = ["| " + " | ".join(cell.replace("|", "/") for cell in row) + " |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])

"""What a draft states: a sentence, a quotation, a figure, a table's row or one of its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal
from urllib.parse import unquote

from swissknife.folders import FIGURE_FILE
from swissknife.report.check import numbers_in
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.parsing import Cited
from swissknife.report.markdown.nodes import Node, walk
from swissknife.text.raised import raised
from swissknife.text.table import Cell, Table

# A "label" introduces or credits something, as a heading, a table's header or "Source: ..." does.
Kind = Literal["sentence", "label", "heading", "row", "cell", "quote", "figure", "reference"]

_SAVED_FIGURE = re.compile(rf"^(?:figures/)?{FIGURE_FILE}$")
_CALLOUT = re.compile(r"\w+ ?[:：]")
_REFERS_BACK = re.compile(
    r"^(?:\S+ ){0,4}(?:its?|they|their|this|that|these|those|he|she|his|her|both|such|the company)\b",
    re.IGNORECASE,
)
_BLANK = re.compile(
    r"\W*|n[./]?a\.?|not (?:stated|given|available|applicable|asked)|could not be read|budget ran out",
    re.IGNORECASE,
)
_DASHES = ("—", "–", "―", "-- ")


@dataclass(frozen=True, eq=False)
class Statement:
    kind: Kind
    block: Node  # the paragraph, heading, figure, row or cell that it stands in
    nodes: Sequence[Node]  # all of its spans, nested ones too, in reading order
    start: int  # the offset of `text` in the draft
    text: str  # as it is written there
    words: str  # plain text
    covered_by: tuple[Citation, ...] = ()
    context: str = ""
    row: Table | None = None  # a plot's category, as a row under its header
    cells: tuple["Statement", ...] = ()  # of a row or a header, by column
    cell: Cell | None = None  # a filled cell, with its headers and its place in the whole table
    follows: str = ""  # the sentence before it in its paragraph

    @property
    def parts(self) -> list["Statement"]:
        """What is checked by itself. A row's label is read with each cell, unless it states a figure."""
        if self.kind != "row":
            return [self]
        filled = [cell for cell in self.cells if not _BLANK.fullmatch(cell.words)]
        values = [c for c in filled if c is not self.cells[0] or numbers_in(c.prose) or c.links]
        return values or filled

    @property
    def subject(self) -> str | Table | Cell:
        """What the rules compare with a page."""
        return self.cell or self.row or self.words

    @property
    def setting(self) -> str:
        """What a judge needs to understand it alone."""
        return f"{self.context} {self.follows if _REFERS_BACK.match(self.words) else ''}".strip()

    @property
    def prose(self) -> str:
        """Its own words, without code, equations and the table's header."""
        return " | ".join(_words(part.nodes, code=False) for part in self.cells or [self])

    @property
    def markers(self) -> list[Cited]:
        return [node for node in self.nodes if isinstance(node, Cited)]

    @property
    def own(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(citation for marker in self.markers for citation in marker.citations))

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(self.own + self.covered_by))

    @property
    def links(self) -> list[str]:
        return [node.target for node in self.nodes if node.kind == "link"]

    @property
    def figure(self) -> str:
        """The id of the figure or plot that it embeds, if it is one."""
        return _SAVED_FIGURE.sub(r"\1", unquote(self.block.target).removeprefix("@"))

    def clauses(self) -> Iterator[tuple[str, Cited]]:
        """Each marker, with the words between it and the marker before it or the start of its cell."""
        for part in self.cells or [self]:
            start = 0
            for index, node in enumerate(part.nodes):
                if isinstance(node, Cited):
                    yield _words(part.nodes[start:index]), node
                    start = index + 1


def whole(kind: Kind, block: Node, draft: str, nodes: Sequence[Node] | None = None) -> Statement:
    """A block as one statement, or just these of its nodes."""
    nodes = list(walk(block.children)) if nodes is None else nodes
    spans = [node.span for node in (block, *nodes) if node.span] or [(0, 0)]
    start, end = min(spans)[0], max(end for _, end in spans)
    words = _words(nodes)
    if kind == "sentence" and (words.endswith((":", "：")) or not re.search(r"\w", words)):
        kind = "label"
    return Statement(kind, block, nodes, start, draft[start:end], words)


def sentences(block: Node, draft: str) -> list[Statement]:
    """A citation also covers the uncited sentences before it."""
    placed = (node for node in walk(block.children) if node.span)
    runs = [list(run) for _, run in groupby(placed, lambda node: node.span)]
    found: list[Statement] = []
    following: tuple[Citation, ...] = ()
    for run in reversed(runs):
        sentence = whole("sentence", block, draft, run)
        found.append(sentence if sentence.own else replace(sentence, covered_by=following))
        following = sentence.own or following
    found.reverse()
    return found[:1] + [replace(after, follows=before.words) for before, after in pairwise(found)]


def quotation(block: Node, draft: str) -> list[Statement]:
    """With its attribution apart. One that opens with a label, such as **Note**, is the writer's own."""
    nodes = list(walk(block.children))
    if not nodes or nodes[0].kind == "strong" or _CALLOUT.match(nodes[0].text):
        return sentences(block, draft)
    for at in range(1, len(nodes)):
        if nodes[at - 1].kind == "break" and nodes[at].text.startswith(_DASHES):
            return [whole("quote", block, draft, nodes[: at - 1]), whole("label", block, draft, nodes[at:])]
    return [whole("quote", block, draft)]


def rows(block: Node, draft: str) -> list[Statement]:
    """A table's header, and then each row."""
    grid = [[whole("cell", cell, draft) for cell in row.children] for row in block.children]
    table = Table.of([cell.words for cell in row] for row in grid)
    for cell in table.cells():
        placed = replace(cell, unit=table.rows[0][0])  # the corner may give the whole table's unit
        grid[cell.row][cell.column] = replace(grid[cell.row][cell.column], cell=placed)
    header = whole("heading", block.children[0], draft)
    found = [replace(header, words=" | ".join(table.rows[0]), cells=tuple(grid[0]))]
    for node, cells, texts in zip(block.children[1:], grid[1:], table.body, strict=True):
        found.append(replace(whole("row", node, draft), words=" | ".join(texts), cells=tuple(cells)))
    return found


def _words(nodes: Sequence[Node], *, code: bool = True) -> str:
    lifted = {inner for node in nodes if node.kind == "sup" for inner in walk(node.children)}
    kept = (node for node in nodes if code or node.kind not in ("code", "math"))
    return " ".join("".join(raised(node.text) if node in lifted else node.text for node in kept).split())

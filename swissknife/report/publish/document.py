"""The checked report: the one value from which every output is written."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple
from urllib.parse import quote as percent_encode

from swissknife.report import phrases
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.entries import Calculation
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown.nodes import (
    QUIET,
    REPEATED,
    SMALL,
    Node,
    Tree,
    joined,
    link,
    name_headings,
    plain,
    rewrite,
    slug,
    text,
)
from swissknife.report.markdown.sanitize import to_markdown
from swissknife.report.publish.appendix import cell_entries, note_entries
from swissknife.report.publish.quotes import Quote
from swissknife.report.review.claims import Claim
from swissknife.report.wording import Wording
from swissknife.text.cutting import shorten

# What a footnote holds: the whole note, or only its sources and pages. Else there are no footnotes.
Footnotes = Literal["whole", "brief", "none"]


class EvidencePage(NamedTuple):
    file: str  # such as "evidence.pdf"
    number: int

    @property
    def address(self) -> str:
        return f"{percent_encode(self.file)}#page={self.number}"


@dataclass(eq=False)
class Note:
    """The evidence for one citation or one cell. The body makes it, and `Notes` fills in the rest."""

    citations: tuple[Citation, ...]
    statement: Statement  # the sentence, figure or cell that it stands in
    claim: Claim | None = None  # the verdict on that, if it was checked
    typed: str = ""  # a footnote that the model wrote itself
    table: int = 0  # for a cell, its table's number
    row: Statement | None = None  # and its row
    pages: list[PageRef] = field(default_factory=list)  # all that it rests on, through calculations too
    quotes: dict[PageRef, list[Quote]] = field(default_factory=dict)  # the claim's, and those of inputs
    calculations: list[Calculation] = field(default_factory=list)  # those cited, then those behind them
    address: str = ""  # of its first page, in evidence.pdf or on the web
    spans: list[Node] = field(default_factory=list)  # all that it says
    brief: list[Node] = field(default_factory=list)  # its sources and pages alone
    place: list[Node] = field(default_factory=list)  # if it rests on just one page, that page's name
    gist: list[Node] = field(default_factory=list)  # and then what else it says
    number: int = 0  # as printed. Notes that say the same share one, and a cell has none
    marker: list[Node] = field(default_factory=list)  # what a citation style prints in place of the number


@dataclass(frozen=True, repr=False)
class CheckedReport:
    """In `body`, the text of a "note" node is a position in `notes`, from 1; a cited cell ends with one.
    Comment nodes enclose each flagged claim, and their `number` is its index in `claims`."""

    body: list[Node]
    notes: list[Note]
    claims: list[Claim] | None  # None if the check was off
    tables: list[str]  # the heading that each table stands under, in order
    sources: list[Node]
    closing: list[Node]
    footnotes: Footnotes
    evidence: dict[PageRef, EvidencePage]
    records: Records
    wording: Wording

    def note(self, node: Node) -> Note:
        return self.notes[int(node.text) - 1]

    def tree(self) -> Tree:
        """As it is printed: with footnotes, cells that are links, and the appendix."""
        footnotes: dict[str, list[Node]] = {}

        def marked(note: Note) -> Node:
            label = str(note.number)
            if self.footnotes == "none":
                return Node("sup", children=[_linked([text(f"[{label}]")], anchors[note], note)])
            if label in footnotes:
                return Node("note", label, detail=REPEATED)
            spans = note.spans if self.footnotes == "whole" else note.brief
            footnotes[label] = [Node("paragraph", children=spans)]
            return Node("note", label)

        appendix, anchors = self.appendix(with_notes=self.footnotes != "whole")
        body = self._printed(
            marked, lambda spans, note: _linked(spans, _target(note, anchors.get(note, "")), note)
        )
        name_headings(blocks := body + self.sources + appendix + self.closing)
        return Tree(blocks, footnotes)

    def markdown(self) -> str:
        """Jupyter has no footnotes, so here a note is a link in the text and an item in a list."""
        heading, (tables, _) = self.wording.say(phrases.NOTES), self.appendix(with_notes=False)
        appendix = f"#{slug(self.wording.say(phrases.APPENDIX))}"  # Markdown's paragraphs have no anchors
        body = self._printed(
            lambda note: link(f"[{note.number}]", note.address or f"#{slug(heading)}"),
            lambda spans, note: _linked(spans, _target(note, appendix)),
        )
        headings = {"#table": appendix, "#note": f"#{slug(heading)}"}
        body = rewrite(
            body,
            lambda n: [replace(n, target=to)] if (to := headings.get(n.target.partition(".")[0])) else None,
        )
        shared = (
            {plain(n.spans): n.spans for n in entry.notes} for entry in note_entries(self.notes, self.wording)
        )
        items = [joined(texts.values(), " ") for texts in shared]
        listed = section(heading, items, "ordered_list")
        return to_markdown(Tree(body + listed + self.sources + tables + self.closing, {}))

    def _printed(
        self, marked: Callable[[Note], Node], linked: Callable[[list[Node], Note], Node]
    ) -> list[Node]:
        def change(node: Node) -> list[Node] | None:
            if node.kind == "note":
                return self.note(node).marker or [marked(self.note(node))]
            if node.kind == "cell" and node.children and node.children[-1].kind == "note":
                note = self.note(node.children[-1])
                spans = rewrite(node.children[:-1], lambda span: as_link(span, note))
                return [replace(node, children=spans)]
            return None

        def as_link(span: Node, note: Note) -> list[Node] | None:
            if span.kind in ("text", "code") and span.text.strip():
                return [linked([span], note)]
            return [span] if span.kind == "link" else None

        return rewrite(self.body, change)

    def appendix(self, with_notes: bool) -> tuple[list[Node], dict[Note, str]]:
        """Its blocks, and the address of each note's entry."""
        say, entries = self.wording.say, list(note_entries(self.notes, self.wording)) if with_notes else []
        blocks = [small(entry.spans, entry.anchor) for entry in entries]
        for number, name in enumerate(self.tables, 1):
            if rows := list(cell_entries(self.notes, number, self.wording)):
                title = ": ".join(filter(None, [say(phrases.TABLE, number=number), name]))
                blocks += [_heading(title, 3), *(small(row.spans, row.anchor) for row in rows)]
                entries += rows
        addresses = {note: f"#{entry.anchor}" for entry in entries for note in entry.notes}
        return [_heading(say(phrases.APPENDIX), 2), *blocks] if blocks else [], addresses


def _target(note: Note, entry: str) -> str:
    """A page shows a quoted figure, but only the appendix shows how one was worked out."""
    return (entry or note.address) if note.calculations else (note.address or entry)


def _linked(spans: list[Node], address: str, tip: Note | None = None) -> Node:
    detail = shorten(plain(tip.spans), 255) if tip else ""
    return (
        replace(link(plain(spans), address), children=spans, detail=detail, number=QUIET)
        if address
        else spans[0]
    )


def _heading(words: str, level: int) -> Node:
    return Node("heading", children=[text(words)], number=level)


def small(spans: list[Node], anchor: str = "") -> Node:
    return Node("paragraph", children=spans, target=anchor, detail=SMALL)


def section(heading: str, items: list[list[Node]], kind: str = "bullet_list") -> list[Node]:
    """A list under a heading, or nothing if it would be empty."""
    entries = [Node("list_item", children=[Node("paragraph", children=spans)]) for spans in items]
    blocks = [_heading(heading, 2), Node(kind, children=entries, number=1)]
    return blocks if items else []

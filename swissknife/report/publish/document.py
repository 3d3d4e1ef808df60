"""The checked report: the one value from which every output is written."""

from dataclasses import dataclass, field

from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.records import PageRef
from swissknife.report.markdown.nodes import Node, Tree, link, rewrite, text
from swissknife.report.markdown.sanitize import to_markdown
from swissknife.report.phrases import Headings
from swissknife.report.review.claims import Claim


@dataclass(eq=False)
class Note:
    """A footnote with its evidence. The body makes it, and `Notes` fills in the rest."""

    citations: tuple[Citation, ...]
    claim: Claim | None = None  # the one that it stands in, if that was checked
    typed: str = ""  # a footnote that the model wrote itself
    pages: list[PageRef] = field(default_factory=list)  # every page that it names
    address: str = ""  # of the first of them, in evidence.pdf or on the web
    spans: list[Node] = field(default_factory=list)  # what it says

    @property
    def quotes(self) -> dict[PageRef, str]:
        return dict(self.claim.quotes) if self.claim else {}


@dataclass(frozen=True, repr=False)
class CheckedReport:
    """In `body`, a "note" node holds a note's number, and comment nodes enclose each flagged claim."""

    body: list[Node]
    notes: list[Note]
    claims: list[Claim] | None  # None if the check was off
    sources: list[Node]
    closing: list[Node]
    headings: Headings

    def tree(self) -> Tree:
        """With real footnotes, for Word and HTML."""
        notes = {str(n): [Node("paragraph", children=note.spans)] for n, note in enumerate(self.notes, 1)}
        return Tree(self.body + self.sources + self.closing, notes)

    def markdown(self) -> str:
        """Jupyter has no footnotes, so here a note is a link in the text and an item in a list."""

        def linked(node: Node) -> list[Node] | None:
            if node.kind != "note":
                return None
            address = self.notes[int(node.text) - 1].address or f"#{self.headings.notes.lower()}"
            return [link(f"[{node.text}]", address)]

        notes = section(self.headings.notes, [note.spans for note in self.notes], "ordered_list")
        return to_markdown(Tree(rewrite(self.body, linked) + notes + self.sources + self.closing, {}))


def section(heading: str, items: list[list[Node]], kind: str = "bullet_list") -> list[Node]:
    """A list under a heading, or nothing if it would be empty."""
    entries = [Node("list_item", children=[Node("paragraph", children=spans)]) for spans in items]
    blocks = [Node("heading", children=[text(heading)], number=2), Node(kind, children=entries, number=1)]
    return blocks if items else []

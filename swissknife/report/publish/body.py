"""A report's body: the draft's tree, with notes, flags and figures put in their places."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from swissknife.report import phrases
from swissknife.report.draft import Draft
from swissknife.report.draft.parsing import Cited
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.nodes import Node, plain, rewrite, text
from swissknife.report.markdown.spans import trimmed
from swissknife.report.markdown.targets import may_link, own_picture
from swissknife.report.publish.document import Note
from swissknife.report.publish.notes import Notes
from swissknife.report.publish.pictures import save_pictures
from swissknife.report.review.claims import Claim, merged
from swissknife.report.review.typed import repeats_source_list
from swissknife.text.cutting import shorten


class Body:
    def __init__(self, draft: Draft, claims: Sequence[Claim], records: Records, folder: Path) -> None:
        self.notes: list[Note] = []
        self.headings = phrases.headings_for(" ".join(s.prose for s in draft.statements))
        self._folder, self._credit = folder, Notes(records).credit
        self._saved = save_pictures(
            (s.figure for s in draft.statements if s.kind == "figure"), records, folder
        )
        self._replaced: dict[Node, list[Node]] = {}
        verdicts = {claim.statement: claim for claim in claims}
        for statement in draft.statements:
            own = [verdicts[part] for part in statement.parts if part in verdicts]
            if repeats_source_list(statement, records):
                self._replaced[statement.block] = []
            elif statement.kind == "figure":
                self._replaced[statement.block] = [self._figure(statement, verdicts.get(statement))]
            else:
                self._cite(statement, own)
                for claim in own:
                    self._flag(claim)
        self.blocks = self._without_emptied_sections(draft.blocks)

    def _published(self, node: Node) -> list[Node] | None:
        if node.kind == "link" and not may_link(node.target, self._folder):
            return rewrite(node.children, self._published)
        return self._replaced.get(node)

    def _without_emptied_sections(self, blocks: list[Node]) -> list[Node]:
        """A typed bibliography that gave way to the real list of sources takes its heading with it."""
        parts = [rewrite([block], self._published) for block in blocks]
        for at in (at for at, block in enumerate(blocks) if block.kind == "heading"):
            under = list(takewhile(lambda n: blocks[n].kind != "heading", range(at + 1, len(blocks))))
            if under and not any(parts[n] for n in under):
                parts[at] = []
        return [block for part in parts for block in part]

    def _note(self, note: Note) -> list[Node]:
        if not note.citations and not note.typed:
            return []
        self.notes.append(note)
        return [Node("note", str(len(self.notes)))]

    def _cite(self, statement: Statement, claims: Sequence[Claim]) -> None:
        markers = statement.markers
        for index, (before, marker) in enumerate(statement.clauses()):
            later = {citation for other in markers[index + 1 :] for citation in other.citations}
            fresh = tuple(citation for citation in marker.citations if citation not in later)
            words = marker.text
            if _stands_alone(statement, marker, before):
                words = " " * bool(before) + self._credit(marker.citations, bool(statement.cells)) + words
            served = [claim for claim in claims if set(claim.citations) & set(marker.citations)] or claims
            claim = merged(served) if served else None
            self._replaced[marker] = [text(words), *self._note(Note(fresh, claim, marker.typed_note))]

    def _flag(self, claim: Claim) -> None:
        leaves = [node for node in claim.statement.nodes if claim.warning and not node.children]
        for node in leaves[:1]:
            self._replaced[node] = [Node("comment_start"), *self._replaced.get(node, [node])]
        for node in leaves[-1:]:
            self._replaced[node] = [*self._replaced.get(node, [node]), Node("comment_end", claim.warning)]

    def _figure(self, statement: Statement, claim: Claim | None) -> Node:
        figure, citations = statement.block, statement.own
        self._replaced |= {marker: [] for marker in statement.markers}
        caption = trimmed(rewrite(figure.children, self._published))
        if saved := self._saved.get(statement.figure):
            figure = replace(figure, target=saved.address)
            citations = tuple(dict.fromkeys((saved.citation, *citations)))
            caption = caption or [text(shorten(saved.caption, 300))]
            stop = "" if plain(caption)[-1:] in ".。!?" else "."
            caption.append(text(f"{stop} {self.headings.source}: {self._credit((saved.citation,))}."))
        picture = own_picture(figure.target, self._folder)  # one that was not saved may be the user's
        if not picture:
            figure = Node("paragraph")
            caption.insert(0, text(f"[{phrases.NO_FIGURE}: {shorten(statement.figure, 100)}] "))
        if claim and claim.warning:
            caption = [Node("comment_start"), *caption, Node("comment_end", claim.warning)]
        return replace(figure, children=caption + self._note(Note(citations)), picture=picture)


def _stands_alone(statement: Statement, marker: Cited, before: str) -> bool:
    """As in "Source: [@a, p. 1]" or in a cell of its own, where a bare note number would say nothing."""
    if statement.cells:
        return any(marker in cell.nodes and not cell.words for cell in statement.cells)
    is_credit = before.endswith((":", "：")) and len(before.split()) <= 2 and statement.kind == "label"
    return marker is statement.markers[0] and (is_credit or not before.strip("—–- "))

"""A report's body: the draft's tree, with notes, flags and figures put in their places."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile
from pathlib import Path

from swissknife.report import phrases
from swissknife.report.draft import Draft
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.parsing import Cited
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.nodes import QUIET, Node, link, plain, rewrite, styled, text, walk
from swissknife.report.markdown.spans import trimmed
from swissknife.report.markdown.targets import may_link, own_picture
from swissknife.report.publish.document import Note, small
from swissknife.report.publish.pictures import save_pictures
from swissknife.report.review.claims import Claim
from swissknife.report.review.typed import repeats_source_list
from swissknife.report.wording import Wording
from swissknife.text.cutting import shorten

# What code, and not the model, adds to a draft.
_OWN_WORDS = [
    *(phrases.CONFLICTS, phrases.LOW_CONFIDENCE, phrases.DIGEST_TITLE, phrases.DIGEST_OPENING),
    *(phrases.DIGEST_NO_MATCH, phrases.DIGEST_NEAR_MISS, phrases.DIGEST_SEE_ABOVE),
    *(phrases.DIGEST_MORE_SOURCES, phrases.DIGEST_OTHERS, phrases.DIGEST_FIGURES),
]


class Body:
    def __init__(
        self,
        draft: Draft,
        claims: Sequence[Claim] | None,
        records: Records,
        folder: Path,
        credit: Callable[[Sequence[Citation], bool], str],
        wording: Wording,
    ) -> None:
        self.notes: list[Note] = []
        self.tables: list[str] = []
        self._folder, self._credit, self._wording = folder, credit, wording
        self._credited: dict[frozenset[str], int] = {}  # by its sources and pages, a table's number
        self._is_checked = claims is not None
        self._claims = {claim.statement: claim for claim in claims or ()}
        self._positions = {statement: index for index, statement in enumerate(self._claims)}
        self._saved = save_pictures(
            (s.figure for s in draft.statements if s.kind == "figure"), records, folder
        )
        self._replaced: dict[Node, list[Node]] = {}
        self._typed_lines = _source_lines(draft, self._claims, wording)
        in_source_line = set(self._typed_lines.values())
        tables = {row: node for node in walk(draft.blocks) if node.kind == "table" for row in node.children}
        heading = ""
        for table, statements in groupby(draft.statements, lambda statement: tables.get(statement.block)):
            if table:
                self.tables.append(heading)
                self._table(table, list(statements), draft)
                continue
            for statement in statements:
                heading = statement.words if statement.kind == "heading" else heading
                if statement.block in in_source_line:
                    continue
                if repeats_source_list(statement, records):
                    self._replaced[statement.block] = []
                elif statement.kind == "figure":
                    self._replaced[statement.block] = [self._figure(statement)]
                else:
                    self._cite(statement)
                    self._flag(statement)
        self.blocks = [_translated(block, wording) for block in self._without_emptied_sections(draft.blocks)]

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

    def _cite(self, statement: Statement) -> None:
        markers, claim = statement.markers, self._claims.get(statement)
        for index, (before, marker) in enumerate(statement.clauses()):
            later = {citation for other in markers[index + 1 :] for citation in other.citations}
            fresh = tuple(citation for citation in marker.citations if citation not in later)
            words = marker.text
            if _stands_alone(statement, marker, before):
                words = " " * bool(before) + self._credit(marker.citations, False) + words
            note = Note(fresh, statement, claim, marker.typed_note)
            self._replaced[marker] = [text(words), *self._note(note)]

    def _table(self, table: Node, rows: list[Statement], draft: Draft) -> None:
        """No marker stands against a figure: a cell ends with its note, which makes the cell a link."""
        first = len(self.notes)
        for row in rows:
            self._replaced |= {marker: [text(marker.text)] for marker in row.markers}
            for cell in filter(_is_only_citation, row.cells):
                self._replaced[cell.markers[0]] = [text(self._credit(cell.own, True))]
            self._flag(row)
            for cell in row.cells:
                self._cell(cell, row)
        typed = [s for s in draft.statements if s.block is self._typed_lines.get(table)]
        cited = [c for note in self.notes[first:] for c in note.citations]
        cited += [citation for statement in rows + typed for citation in statement.own]
        credit = self._credit(cited, False)
        self._credited[frozenset(credit.split("; "))] = len(self.tables)
        line = self._source_line(typed, credit, bool(self.notes[first:]))
        self._replaced[table] = rewrite([table], self._published) + line

    def _cell(self, cell: Statement, row: Statement) -> None:
        claim, citations = (
            self._claims.get(cell),
            cell.citations if not self._is_checked and cell in row.parts else (),
        )
        citations = cell.own if _is_only_citation(cell) else citations
        typed = " ".join(filter(None, (marker.typed_note for marker in cell.markers)))
        self._flag(cell)
        note = self._note(
            Note(claim.citations if claim else citations, cell, claim, typed, len(self.tables), row)
        )
        spans = rewrite(cell.block.children, self._published)
        self._replaced[cell.block] = [replace(cell.block, children=spans + note)]

    def _source_line(self, typed: list[Statement], credit: str, has_notes: bool) -> list[Node]:
        """One that the writer typed under the table is continued."""
        say, spans = self._wording.say, []
        for statement in typed:
            self._replaced |= {marker: [text(marker.text)] for marker in statement.markers}
            self._flag(statement)
        if typed:
            spans = trimmed(rewrite(typed[0].block.children, self._published))
            self._replaced[typed[0].block] = []
        if not _says_more_than_source(plain(spans)) and not any(s in self._claims for s in typed):
            spans = [text(f"{say(phrases.SOURCES if ';' in credit else phrases.SOURCE)}:")] * bool(credit)
        if credit:
            spans.append(text(f"{'' if plain(spans).endswith(tuple(':：.。')) else '.'} {credit}."))
        if has_notes:
            pointer = link(say(phrases.IN_APPENDIX, number=len(self.tables)), f"#table.{len(self.tables)}.0")
            spans += [text(" "), replace(pointer, number=QUIET), text(".")]
        return [small(trimmed(spans))] if spans else []

    def _flag(self, statement: Statement) -> None:
        leaves = [node for node in statement.nodes if not node.children]
        if leaves and (marks := self._comment(statement)):
            first, last = leaves[0], leaves[-1]
            self._replaced[first] = [marks[0], *self._replaced.get(first, [first])]
            self._replaced[last] = [*self._replaced.get(last, [last]), marks[1]]

    def _comment(self, statement: Statement) -> list[Node]:
        """The start and end of its flag, if it has one."""
        if not (claim := self._claims.get(statement)) or not claim.warning:
            return []
        index, warning = self._positions[statement], self._wording.retold(claim.warning)
        return [Node("comment_start", number=index), Node("comment_end", warning, number=index)]

    def _figure(self, statement: Statement) -> Node:
        figure, citations, say = statement.block, statement.own, self._wording.say
        self._replaced |= {marker: [] for marker in statement.markers}
        caption = trimmed(rewrite(figure.children, self._published))
        if saved := self._saved.get(statement.figure):
            figure = replace(figure, target=saved.address)
            citations = tuple(dict.fromkeys((saved.citation, *citations)))
            caption = caption or [text(shorten(saved.caption, 300))]
            stop = "" if plain(caption)[-1:] in ".。!?" else "."
            credit = self._credit((saved.citation,), False)
            if saved.chart and ";" in credit and (table := self._credited.get(frozenset(credit.split("; ")))):
                credit = say(phrases.TABLE, number=table)
            caption.append(text(f"{stop} {say(phrases.SOURCE)}: {credit}."))
        picture = own_picture(figure.target, self._folder)  # one that was not saved may be the user's
        if not picture:
            figure = Node("paragraph")
            caption.insert(0, text(f"[{say(phrases.NO_FIGURE)}: {shorten(statement.figure, 100)}] "))
        elif saved:
            picture = replace(picture, chart=saved.chart)
        marks = self._comment(statement)
        note = self._note(Note(citations, statement, self._claims.get(statement)))
        return replace(figure, children=[*marks[:1], *caption, *marks[1:], *note], picture=picture)


def _translated(block: Node, wording: Wording) -> Node:
    """A heading or remark that code put in the draft, in the report's language."""
    words = plain([block]) if block.kind in ("heading", "paragraph") else ""
    for phrase in _OWN_WORDS:
        rest = words.removeprefix(phrase.replace("**", ""))
        if rest != words and (not rest or phrase == phrases.DIGEST_OPENING) and wording.say(phrase) != phrase:
            parts = enumerate(f"{wording.say(phrase)}{rest}".split("**"))
            return replace(block, children=[styled("strong", p) if n % 2 else text(p) for n, p in parts])
    return block


def _source_lines(draft: Draft, checked: Collection[Statement], wording: Wording) -> dict[Node, Node]:
    """By table, the paragraph under it that says "Source: ..." or holds only citations. One that
    needs a note of its own stays prose."""
    names = {wording.say(phrases.SOURCE), wording.say(phrases.SOURCES), phrases.SOURCE, phrases.SOURCES}
    with_notes = {
        s.block for s in draft.statements for marker in s.markers if marker.typed_note or s in checked
    }
    return {
        table: below
        for table, below in pairwise(draft.blocks)
        if (table.kind, below.kind) == ("table", "paragraph") and below not in with_notes
        if re.split("[:：]", plain([below]))[0].strip(" .") in {"", *names}
    }


def _is_only_citation(cell: Statement) -> bool:
    """As in a column of sources."""
    return bool(cell.markers) and not cell.words


def _says_more_than_source(line: str) -> bool:
    return bool(re.search(r"[:：]\W*\w", line))


def _stands_alone(statement: Statement, marker: Cited, before: str) -> bool:
    """As in "Source: [@a, p. 1]", where a bare note number would say nothing."""
    is_credit = before.endswith((":", "：")) and len(before.split()) <= 2 and statement.kind == "label"
    return marker is statement.markers[0] and (is_credit or not before.strip("—–- "))

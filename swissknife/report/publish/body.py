"""A draft as a run of pieces: its own text, with notes, marks and figures put in their places."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from swissknife.report.draft.blocks import Draft, Group, Image, cell_spans, closing_fence
from swissknife.report.draft.citations import Citation, Marker
from swissknife.report.draft.statements import Statement, read_statements
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.text import COMMENT_END, COMMENT_START
from swissknife.report.publish.notes import Note, Notes
from swissknife.report.review.claims import Claim
from swissknife.report.review.typed import repeats_source_list

_PUNCTUATION = re.compile(r"[.,;。，；、،]?(?!\w)|[。，；、]")
_LOOK_BACK = 200


@dataclass(frozen=True)
class Flag:
    """The start of a flagged claim, or with `claim`, its end."""

    claim: Claim | None = None


@dataclass(frozen=True)
class Picture:
    id: str
    caption: str  # Markdown
    citations: tuple[Citation, ...]
    flagged: Claim | None


Piece = str | Note | Flag | Picture
Edit = tuple[int, int, Sequence[Piece]]


def read_body(text: str, claims: Sequence[Claim] | None, records: Records, notes: Notes) -> list[Piece]:
    """`claims` is None when the draft was not checked."""
    draft = Draft(text, records.ids)
    statements = read_statements(draft)
    checked = {(claim.start, claim.start + len(claim.text)): claim for claim in claims or ()}
    images = {
        image.start: (image, g) for g in draft.groups for block in g.blocks for image in draft.images[block]
    }
    edits: list[Edit] = [(start, end, ()) for start, end in draft.used_definitions]
    dropped = [s for s in statements if repeats_source_list(s, records)]
    edits += _without_bibliography(draft, dropped)
    for statement in statements:
        claim = checked.get((statement.start, statement.end))
        flagged = claim if claim and claim.verdict.status != "found" else None
        if statement.kind == "figure":
            edits += _figure(draft, *images[statement.start], statement, flagged)
        elif statement not in dropped:
            edits += _citations(draft, statement, claim, notes)
            if flagged:
                start, end = _marked_span(draft, statement, flagged)
                edits += [(start, start, [Flag()]), (end, end, [Flag(flagged)])]

    pieces: list[Piece] = []
    position = 0
    for start, end, inserted in sorted(edits, key=_order):
        pieces += [re.sub(f"[{COMMENT_START}-{COMMENT_END}]", "", text[position:start]), *inserted]
        position = max(position, end)
    return [*pieces, re.sub(f"[{COMMENT_START}-{COMMENT_END}]", "", text[position:]), closing_fence(text)]


def _order(edit: Edit) -> tuple[int, int, bool]:
    """Where edits meet, a claim ends before the next begins, and a figure comes after both."""
    start, end, pieces = edit
    return start, end, not any(isinstance(piece, Flag) and piece.claim for piece in pieces)


def _citations(draft: Draft, statement: Statement, claim: Claim | None, notes: Notes) -> Iterator[Edit]:
    status, quotes = (claim.verdict.status, dict(claim.quotes)) if claim else ("found", {})
    for index, marker in enumerate(statement.markers):
        before = draft.inline[max(statement.start, marker.start - _LOOK_BACK) : marker.start]
        later = {citation for other in statement.markers[index + 1 :] for citation in other.citations}
        fresh = tuple(citation for citation in marker.citations if citation not in later)
        note = Note(fresh, statement.words, status, quotes, marker.typed_note)
        stop = _PUNCTUATION.match(draft.inline, marker.end, statement.end)
        pieces: list[Piece] = [stop[0] if stop else "", *([note] if fresh or note.typed else [])]
        end = stop.end() if stop else marker.end
        if _stands_alone(draft, statement, marker, before):
            yield (
                marker.start,
                end,
                [notes.credit(marker.citations, in_cell=statement.kind == "row"), *pieces],
            )
        else:
            repeated = bool(stop and stop[0] and before.rstrip().endswith(stop[0]))  # "rose. [@a, p. 1]."
            yield marker.start - len(before) + len(before.rstrip()), end, pieces[repeated:]


def _stands_alone(draft: Draft, statement: Statement, marker: Marker, before: str) -> bool:
    """As in "Source: [@a, p. 1]" or in a cell of its own, where a bare note number would say nothing."""
    before = before.rstrip(" *_")
    if statement.kind == "row":
        return before.endswith("|") and draft.inline[marker.end : statement.end].lstrip(" *_")[:1] in "|"
    is_credit = before.endswith((":", "：")) and len(before.split()) <= 2 and statement.kind == "label"
    return not before.strip("—–- ") or is_credit


def _marked_span(draft: Draft, statement: Statement, claim: Claim) -> tuple[int, int]:
    """A comment cannot run across cells, so in a row it goes on the cell at fault."""
    row = draft.inline[statement.start : statement.end]
    if not statement.in_table:
        return statement.start, statement.end
    cells = [(start, end) for start, end in cell_spans(row) if start < end] or [(0, len(row))]
    at_fault = (span for span in cells if any(text in row[slice(*span)] for text in claim.verdict.missing))
    start, end = next(at_fault, cells[0])
    return statement.start + start, statement.start + end


def _figure(
    draft: Draft, image: Image, group: Group, statement: Statement, flagged: Claim | None
) -> list[Edit]:
    """A figure is a paragraph of its own, so one inside a list, a table or a heading moves after it."""
    pieces: list[Piece] = ["\n\n", Picture(image.target, image.caption, statement.own, flagged), "\n\n"]
    if group.blocks[0].kind == "paragraph":
        rest = draft.text[statement.end : group.end]
        return [(statement.start, group.end - len(rest.lstrip()), pieces)]
    return [(statement.start, statement.end, ()), (group.end, group.end, pieces)]


def _without_bibliography(draft: Draft, dropped: list[Statement]) -> Iterator[Edit]:
    """Removes entries that the real list of sources repeats, and their heading if nothing is left."""
    starts = {statement.start for statement in dropped}
    heading: Group | None = None
    for group, following in zip(draft.groups, [*draft.groups[1:], None], strict=False):
        gone = [block for block in group.blocks if block.start in starts]
        yield from ((draft.text.rfind("\n", 0, block.start) + 1, block.end + 1, ()) for block in gone)
        if group.blocks[0].kind == "heading":
            heading = group
        elif len(gone) < len(group.blocks):
            heading = None
        elif heading and (following is None or following.blocks[0].kind == "heading"):
            yield heading.start, heading.end, ()

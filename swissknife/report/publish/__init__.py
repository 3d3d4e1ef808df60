"""From a draft to a folder: report.md, report.docx, evidence.pdf and figures/."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from swissknife.folders import RunFolder
from swissknife.report import phrases
from swissknife.report.docx import commented, docx_content
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.entries import Calculation
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown import escape, sanitize
from swissknife.report.markdown.targets import own_picture
from swissknife.report.publish.body import Flag, Picture, Piece, read_body
from swissknife.report.publish.closing import About as About
from swissknife.report.publish.closing import closing_section, shareable, source_list
from swissknife.report.publish.evidence import write_evidence
from swissknife.report.publish.notes import Note, Notes, link
from swissknife.report.publish.pictures import Saved, save_pictures
from swissknife.report.review import Review, Reviewer
from swissknife.report.review.claims import Claim
from swissknife.text.cutting import shorten

if TYPE_CHECKING:
    from swissknife.library.library import Library

_TITLE = re.compile(r"\A\s*(?:# .*|.+\n=+[ \t\r]*$)?", re.M)


@dataclass(frozen=True)
class _Figure:
    """A picture that was saved, with its caption and credit."""

    address: str
    caption: str
    note: Note
    flagged: Claim | None


_Placed = str | Note | Flag | _Figure


def publish(
    draft: str,
    review: Review | None,
    library: "Library",
    ledger: Ledger,
    folder: Path,
    about: About,
    template: str | Path | None = None,
) -> None:
    """Without a review nothing is checked, but citations still become footnotes."""
    own = RunFolder(folder)
    folder = own.path
    if review and review.draft != draft:
        review = Reviewer(library, ledger).review(draft)
    claims = review.claims if review else None
    records = Records(library, ledger.entries)
    notes = Notes(records)
    pieces = read_body(draft, claims, records, notes)
    headings = phrases.headings_for("".join(piece for piece in pieces if isinstance(piece, str)))
    saved = save_pictures((piece.id for piece in pieces if isinstance(piece, Picture)), records, folder)
    body = [part for piece in pieces for part in _place(piece, saved, notes, headings, folder)]

    cited = [p.note if isinstance(p, _Figure) else p for p in body if isinstance(p, Note | _Figure)]
    pages = [notes.pages(note) for note in cited]
    evidence = write_evidence(folder, library, pages, _quotes(claims or (), cited, records))
    notes.evidence = evidence
    texts = notes.texts(cited)

    ids = {citation.source for note in cited for citation in records.follow(note.citations)}
    about = replace(about, notes=(*about.notes, *evidence.faults))
    ending = [source_list(library, ids, headings), closing_section(library, ids, claims, about, headings)]

    # Jupyter has no footnotes, so here a note is a link in the text and an item in a list.
    addresses = [
        next(filter(None, map(notes.address, named)), f"#{headings.notes.lower()}") for named in pages
    ]
    markdown = _join(body, about, lambda number: link(rf"\[{number}\]", addresses[number - 1]), None)
    listed = "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
    markdown = "\n\n".join([markdown, listed and f"## {headings.notes}\n\n{listed}", *ending])
    own.write("report.md", sanitize(markdown, folder))

    word = _join(body, about, lambda number: f"[^n{number}]", commented)
    definitions = [f"[^n{number}]: {text}" for number, text in enumerate(texts, 1)]
    word = "\n\n".join([word, *ending, *definitions])
    own.write("report.docx", docx_content(word, folder / "report.docx", template))


def _place(
    piece: Piece, saved: dict[str, Saved], notes: Notes, headings: phrases.Headings, folder: Path
) -> Iterator[_Placed]:
    if not isinstance(piece, Picture):
        yield piece
    elif picture := saved.get(piece.id):
        citations = tuple(dict.fromkeys((picture.citation, *piece.citations)))
        caption = piece.caption or escape(shorten(picture.caption, 300))
        stop = "" if caption.rstrip("*_")[-1:] in ".。!?" else "."
        caption = f"{caption}{stop} {headings.source}: {notes.credit((picture.citation,))}.".strip()
        yield _Figure(picture.address, caption, Note(citations), piece.flagged)
    else:
        words = escape(f"[{phrases.NO_FIGURE}: {shorten(piece.id, 100)}]") + f" {piece.caption}".rstrip()
        if own_picture(piece.id, folder):  # the user put it there
            words = f"![{piece.caption}]({piece.id})"
        marked: list[_Placed] = [Flag(), words, Flag(piece.flagged)]
        yield from marked if piece.flagged else [words]
        yield from [Note(piece.citations)] if piece.citations else []


def _quotes(claims: Sequence[Claim], notes: list[Note], records: Records) -> dict[PageRef, list[str]]:
    """What to highlight on each page: the quotes of claims that cite it, and the inputs of calculations."""
    found: list[tuple[PageRef, str]] = []
    for claim in claims:
        named = {citation.source for citation in claim.citations}
        if claim.verdict.status != "missing":
            found += [(page, quote) for page, quote in claim.quotes if page.source in named]
    for citation in records.follow(citation for note in notes for citation in note.citations):
        if isinstance(entry := records.entries.get(citation.source), Calculation):
            found += [
                (PageRef(i.citation.source, i.citation.pages[0]), i.quote) for i in entry.inputs if i.quote
            ]
    quotes: dict[PageRef, list[str]] = {}
    for page, quote in dict.fromkeys(found):
        quotes.setdefault(page, []).append(quote)
    return quotes


def _join(
    body: list[_Placed], about: About, refer: Callable[[int], str], comment: Callable[[str, str], str] | None
) -> str:
    """Without `comment`, a flagged claim is followed by a mark in the text."""
    parts: list[str] = []
    opened: list[int] = []
    number = 0
    for piece in body:
        number += isinstance(piece, Note | _Figure)
        if isinstance(piece, str):
            # Next to a note, these would be read as part of a link or a definition.
            parts.append(re.sub(r"\A[(:]|(?<!\\)[!^]\Z", r"\\\g<0>", piece) if parts else piece)
        elif isinstance(piece, Note):
            parts.append(refer(number))
        elif isinstance(piece, _Figure) and comment:
            image = f"![{piece.caption}]({piece.address})"
            parts.append(
                (comment(image, _warning(piece.flagged)) if piece.flagged else image) + refer(number)
            )
        elif isinstance(piece, _Figure):
            parts.append(rf"![{piece.caption} \[{number}\]{_mark(piece.flagged)}]({piece.address})")
        elif piece.claim is None:
            opened.append(len(parts))
        else:
            start = opened.pop()
            span = "".join(parts[start:])
            parts[start:] = [comment(span, _warning(piece.claim)) if comment else span + _mark(piece.claim)]
    if not about.cut_short:
        return "".join(parts)
    notice = f"\n\n> **{phrases.CUT_SHORT}** {shareable(about.cut_short)}\n\n"
    return _TITLE.sub(lambda title: title[0] + notice, "".join(parts), count=1)


def _warning(claim: Claim) -> str:
    reason = claim.verdict.reason
    return f"{phrases.WEAK} {reason}" if claim.verdict.status == "weak" else reason


def _mark(claim: Claim | None) -> str:
    return f" (**⚠ {escape(shorten(_warning(claim), 250))}**)" if claim else ""

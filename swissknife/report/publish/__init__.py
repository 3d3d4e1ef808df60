"""From a draft to a folder: report.md, report.docx, evidence.pdf and figures/."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from swissknife.folders import RunFolder
from swissknife.report.docx import docx_content
from swissknife.report.draft import Draft
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.nodes import name_headings
from swissknife.report.markdown.text import printable
from swissknife.report.publish.body import Body
from swissknife.report.publish.closing import About as About
from swissknife.report.publish.closing import closing_section, source_list, with_notice
from swissknife.report.publish.document import CheckedReport
from swissknife.report.publish.evidence import write_evidence
from swissknife.report.publish.notes import Notes
from swissknife.report.review import Review, Reviewer

if TYPE_CHECKING:
    from swissknife.library.library import Library


def publish(
    draft: str,
    review: Review | None,
    library: "Library",
    ledger: Ledger,
    folder: Path,
    about: About,
    template: str | Path | None = None,
) -> CheckedReport:
    """Without a review nothing is checked, but citations still become footnotes."""
    own, records = RunFolder(folder), Records(library, ledger.entries)
    if review and review.draft.text != printable(draft):
        review = Reviewer(library, ledger).review(draft)
    claims = review.claims if review else None
    body = Body(review.draft if review else Draft.read(draft, records.ids), claims or (), records, own.path)

    notes = Notes(records)
    notes.find_pages(body.notes)
    evidence = write_evidence(own, records, body.notes, claims or ())
    notes.write(body.notes, evidence.addresses)

    cited = {citation.source for note in body.notes for citation in records.follow(note.citations)}
    about = replace(about, notes=(*about.notes, *evidence.remarks))
    sources = source_list(library, cited, body.headings)
    closing = closing_section(library, cited, claims, about, body.headings)
    report = CheckedReport(
        with_notice(body.blocks, about), body.notes, claims, sources, closing, body.headings
    )
    name_headings(report.tree().blocks)
    own.write("report.md", report.markdown())
    own.write("report.docx", docx_content(report.tree(), own.path / "report.docx", template))
    return report

"""From a draft to a folder: the report as Word, Markdown and HTML, its tables, evidence and sources."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from swissknife.folders import RunFolder
from swissknife.report.docx import docx_content
from swissknife.report.draft import Draft
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.records import Records
from swissknife.report.markdown.text import printable
from swissknife.report.publish.bibtex import bibtex
from swissknife.report.publish.body import Body
from swissknife.report.publish.closing import About as About
from swissknife.report.publish.closing import closing_section, with_notice
from swissknife.report.publish.document import CheckedReport
from swissknife.report.publish.evidence import expected_pages, write_evidence
from swissknife.report.publish.fitting import number_notes
from swissknife.report.publish.notes import Notes
from swissknife.report.publish.places import Places
from swissknife.report.publish.sources import Bibliography, put_markers_before_stops
from swissknife.report.publish.viewer import report_html
from swissknife.report.publish.workbook import tables_xlsx
from swissknife.report.review import Review, Reviewer
from swissknife.report.wording import Wording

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
    report, own = checked_report(draft, review, library, ledger, folder, about, template), RunFolder(folder)
    own.write("report.md", report.markdown())
    own.write("report.docx", docx_content(report.tree(), own.path / "report.docx", template))
    return report


def checked_report(
    draft: str,
    review: Review | None,
    library: "Library",
    ledger: Ledger,
    folder: Path,
    about: About,
    template: str | Path | None = None,
) -> CheckedReport:
    """Writes all but report.md and report.docx."""
    own, records = RunFolder(folder), Records(library, ledger.entries)
    if review and review.draft.text != printable(draft):
        review = Reviewer(library, ledger).review(draft)
    claims = review.claims if review else None
    parsed = review.draft if review else Draft.read(draft, records.ids)
    wording = Wording(" ".join(statement.prose for statement in parsed.statements))
    places = Places(records, wording)
    notes = Notes(records, places, wording)
    body = Body(parsed, claims, records, own.path, places.credit, wording)
    cited = dict.fromkeys(
        citation.source for note in body.notes for citation in records.follow(note.citations)
    )
    bibliography = Bibliography(
        (library.source(id) for id in cited if id in records.ids), about.style, wording
    )
    if (
        about.style != "footnotes"
    ):  # its source lines need the numbers and letters that the whole body decides
        places.name_as_in(bibliography)
        body = Body(parsed, claims, records, own.path, places.credit, wording)

    # Notes and evidence.pdf name each other's numbers, so the notes are drafted first and finished last.
    notes.gather(body.notes)
    marked = [note for note in body.notes if not note.table and about.style != "footnotes"]
    notes.write(body.notes, expected_pages(body.notes, library))
    places.mark(marked, bibliography)
    footnotes = number_notes(body.blocks, body.notes, template is not None)
    evidence = write_evidence(own, library, body.notes, places.name, wording)
    notes.write(body.notes, evidence.pages)
    places.mark(marked, bibliography)
    if marked:
        put_markers_before_stops(body.blocks)
    own.write("references.bib", bibtex(bibliography.sources))

    about = replace(about, notes=(*about.notes, *evidence.remarks))
    report = CheckedReport(
        with_notice(body.blocks, about, wording),
        body.notes,
        claims,
        body.tables,
        bibliography.blocks(),
        closing_section(library, cited, claims, about, wording),
        footnotes,
        evidence.pages,
        records,
        wording,
    )
    own.write("report.html", report_html(report, own.path))
    if report.tables:
        own.write("tables.xlsx", tables_xlsx(report))
    else:
        own.remove("tables.xlsx")
    return report

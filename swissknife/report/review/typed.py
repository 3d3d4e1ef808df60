"""Links, footnotes and bibliographies that the model typed itself. None of them is a checked citation."""

import re
from urllib.parse import unquote

from swissknife.library.source import Source
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import Records
from swissknife.text.cutting import shorten

_NUMBERED = re.compile(r"\[[1-9]\d{0,2}\]")


def typed_source(statement: Statement, records: Records) -> str:
    """Why a statement leans on something that was not read or cannot be checked, or ""."""
    if statement.kind == "reference":
        return "This entry is not among the sources that were read."
    if not statement.citations and (
        any(marker.typed_note for marker in statement.markers)
        or (statement.kind != "heading" and _NUMBERED.search(statement.prose))
    ):
        return "A typed footnote is not a citation, so this was not checked against any source."
    cited = [evidence.text for evidence in records.evidence(statement.citations)] if statement.links else []
    for link in statement.links:
        if not link.startswith(("http://", "https://")) or any(_bare(link) in text for text in cited):
            continue
        held = next((source for source in records.library.sources if _is_at(source, link)), None)
        if held and not statement.citations:
            return f"A link is not a citation, so this was not checked against {held.id}."
        if not held and not (statement.citations and _bare(link) in map(_bare, records.library.links())):
            return f"{shorten(link, 100)} was not read, so it is not a source."
    return ""


def repeats_source_list(statement: Statement, records: Records) -> bool:
    """Whether this is a bibliography entry that the library's own list of sources replaces."""
    if statement.kind != "reference" or any(c.source not in records.ids for c in statement.own):
        return False
    words = statement.words.casefold()
    if statement.links:
        return all(
            any(_is_at(source, link) for source in records.library.sources) for link in statement.links
        )
    return bool(statement.own) or any(
        name and name.casefold() in words for s in records.library.sources for name in (s.title, s.name)
    )


def _is_at(source: Source, link: str) -> bool:
    return _bare(link) in (_bare(source.url or ""), _bare(source.name))


def _bare(link: str) -> str:
    return unquote(link).split("://")[-1].removeprefix("www.").partition("#")[0].rstrip("/")

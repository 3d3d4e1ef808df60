"""Links, footnotes and bibliographies that the model typed itself. None of them is a checked citation."""

import re
from urllib.parse import unquote

from swissknife.documents.identity.front import letters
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
        held = next((source for source in records.library.sources if is_at(source, link)), None)
        if held and not statement.citations:
            return f"A link is not a citation, so this was not checked against {held.id}."
        if not held and not (statement.citations and _bare(link) in map(_bare, records.library.links())):
            return f"{shorten(link, 100)} was not read, so it is not a source."
    return ""


def repeats_source_list(statement: Statement, records: Records) -> bool:
    """Whether this is a bibliography entry that the library's own list of sources replaces."""
    if statement.kind != "reference" or any(c.source not in records.ids for c in statement.own):
        return False
    sources = records.library.sources
    if statement.links:
        return all(any(is_at(source, link) for source in sources) for link in statement.links)
    return bool(statement.own) or any(_is_named(source, statement.words) for source in sources)


def _is_named(source: Source, entry: str) -> bool:
    """By its title or file name, or for a filing, which has no title of its own, by company and form."""
    details = source.details
    names = [[source.title], [source.name], [details.author.removeprefix("The ").split(" ")[0], details.form]]
    return any(all(letters(part) and letters(part) in letters(entry) for part in name) for name in names)


def is_at(source: Source, link: str) -> bool:
    details = source.details
    homes = (source.url or "", source.name, f"doi.org/{details.doi}", f"arxiv.org/abs/{details.arxiv}")
    return _bare(link).lower() in (_bare(home).lower() for home in homes)


def _bare(link: str) -> str:
    return unquote(link).split("://")[-1].removeprefix("www.").partition("#")[0].rstrip("/")

"""The names by which a report cites its sources, and the user's corrections to them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from swissknife.documents.identity.front import iso_dates
from swissknife.errors import UsageError
from swissknife.library.source import Source
from swissknife.text.cutting import shorten
from swissknife.text.details import Details, by_people, credited_to
from swissknife.text.words import words

_TITLE = 70
_AUTHOR = 40


def correction(author: str | Sequence[str] | None, date: object, **texts: str | None) -> Details:
    credit = credited_to(" ".join(author.split())) if isinstance(author, str) else by_people(author or ())
    written = str(date or "").strip()
    days = [written] if re.fullmatch(r"(\d{4}(-(0[1-9]|1[0-2]))?)?", written) else iso_dates(written)
    if not days:
        raise UsageError(f"{written[:100]!r} is not a date. Write it as 2025, 2025-03 or 2025-03-31.")
    given: dict[str, Any] = {name: " ".join(str(value).split()) for name, value in texts.items() if value}
    return replace(credit, date=days[0], **given)


def cited_names(sources: Sequence[Source]) -> dict[str, str]:
    """By id. Names that are the same gain the first of date, file name and id that tells them all apart."""
    names = {source.id: _name(source) for source in sources}
    for mark in (lambda s: s.date, lambda s: shorten(s.name, _TITLE), lambda s: s.id):
        uses = Counter(name.casefold() for name in names.values())
        alike = [source for source in sources if uses[names[source.id].casefold()] > 1]
        marked = {s.id: f"{names[s.id]} ({mark(s)})" if mark(s) else names[s.id] for s in alike}
        marked_uses = Counter(name.casefold() for name in marked.values())
        names |= {id: name for id, name in marked.items() if marked_uses[name.casefold()] == 1}
    return names


def short_author(source: Source, conjunction: str = "and") -> str:
    """Surnames, the organisation, or a web page's publisher."""
    surnames = [name.partition(",")[0] for name in source.details.people]
    if len(surnames) > 2:
        return f"{surnames[0]} et al."
    return f" {conjunction} ".join(surnames) or source.author or source.details.publisher


def _name(source: Source) -> str:
    details = source.details
    if details.form:  # its end tells it from the company's other filings
        return source.title
    author = (details.publisher if source.is_web_page else "") or short_author(source)
    title = shorten(source.title, _TITLE)
    # "Acme Annual Report" needs no "Acme Ltd" before it.
    known_as = author if details.people or source.is_web_page else author.removeprefix("The ").split(" ")[0]
    return title if set(words(known_as)) <= set(words(title)) else f"{shorten(author, _AUTHOR)}, {title}"

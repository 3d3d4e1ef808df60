"""references.bib: the cited sources, for LaTeX and reference managers."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from swissknife.library.source import Source

# BibTeX counts a brace even after a backslash, so braces are spelled out.
_ESCAPES = {ord(sign): f"\\{sign}" for sign in "&%$#_"} | {
    ord(sign): f"\\text{name}{{}}"
    for sign, name in zip(
        "\\{}~^<>",
        ("backslash", "braceleft", "braceright", "asciitilde", "asciicircum", "less", "greater"),
        strict=True,
    )
}


def bibtex(sources: Iterable[Source]) -> str:
    entries: dict[str, str] = {}
    for source in sources:
        key = re.sub(r"[^a-z\d]+", "-", source.id).strip("-") or "source"
        while key in entries:
            key += f"-{len(entries)}"
        entries[key] = _entry(key, source)
    return "\n".join(entries.values())


def _entry(key: str, source: Source) -> str:
    details = source.details
    is_talk = re.search(r"proceedings|conference|workshop|symposium|\b\d{4}$", details.venue, re.I)
    kind, venue = ("inproceedings", "booktitle") if is_talk else ("article", "journal")
    people = [
        f"{{{_text(name)}}}" if " and " in name or name.count(",") > 1 else _text(name)
        for name in details.people
    ]
    notes = {"Retracted": details.retracted, "Only the abstract was read": details.abstract_only}
    fields = {
        "author": " and ".join(people) or (source.author and f"{{{_text(source.author)}}}"),
        "title": f"{{{_text(source.title)}}}",  # the second pair of braces keeps its capitals
        venue: _text(details.venue),
        "year": _text(details.year),
        "date": _text(details.date) if details.date != details.year else "",
        "volume": _text(details.volume),
        "number": _text(details.issue),
        "pages": _text(details.pages).replace("–", "--"),
        "publisher": _text(details.publisher),
        "doi": _verbatim(details.doi),
        "eprint": _verbatim(details.arxiv),
        "archiveprefix": "arXiv" * bool(details.arxiv),
        "url": _verbatim(source.url or ""),
        "urldate": source.read_on if source.url else "",
        "note": ". ".join(note for note, holds in notes.items() if holds),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind if details.venue else 'misc'}{{{key},\n{lines}}}\n"


def _text(value: str) -> str:
    return "".join(filter(str.isprintable, " ".join(value.split()))).translate(_ESCAPES)


def _verbatim(address: str) -> str:
    return quote(address, safe="%/:?#[]@!$&'()*+,;=")

"""The records of OpenAlex, Crossref and arXiv, as one kind of value."""

import html
import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element

from swissknife.text.details import Details, by_people

Json = dict[str, Any]

_ATOM = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}
_TAG = re.compile(
    r"<jats:title>.*?</jats:title>|</?(?:[a-z]+:[\w-]+|i|b|em|p|su[bp]|scp|span)(?: [^<>]*)?/?>"
)


@dataclass(frozen=True)
class Paper:
    details: Details
    abstract: str = ""
    copies: tuple[str, ...] = ()  # the addresses of open PDFs, best first

    @property
    def address(self) -> str:
        """What a library takes to add it, or "" if there is nothing."""
        details = self.details
        ids = [f"arxiv:{details.arxiv}" * bool(details.arxiv), f"doi:{details.doi}" * bool(details.doi)]
        return next(filter(None, [*ids, *self.copies]), "")

    @property
    def home(self) -> str:
        details = self.details
        return (
            f"https://doi.org/{quote(details.doi)}"
            if details.doi
            else f"https://arxiv.org/abs/{details.arxiv}"
        )


def from_openalex(work: Json) -> Paper:
    source, biblio = (work.get("primary_location") or {}).get("source") or {}, work.get("biblio") or {}
    credits = work.get("authorships") or ()
    details = replace(
        by_people(
            (c.get("author") or {}).get("display_name") or c.get("raw_author_name") or "" for c in credits
        ),
        title=_plain(work["title"]),
        # The first of January stands for a year with no day.
        date=(work.get("publication_date") or str(work.get("publication_year") or "")).removesuffix("-01-01"),
        venue=_plain(source.get("display_name")),
        volume=_plain(biblio.get("volume")),
        issue=_plain(biblio.get("issue")),
        pages="–".join(dict.fromkeys(filter(None, [biblio.get("first_page"), biblio.get("last_page")]))),
        publisher=_plain(source.get("host_organization_name")),
        doi=(work.get("doi") or "").partition("doi.org/")[2].lower(),
        retracted=bool(work.get("is_retracted")),
    )
    words = {
        at: word for word, places in (work.get("abstract_inverted_index") or {}).items() for at in places
    }
    places = [work.get("best_oa_location") or {}, *(p for p in work.get("locations") or () if p.get("is_oa"))]
    copies = tuple(dict.fromkeys(place["pdf_url"] for place in places if place.get("pdf_url")))
    return Paper(details, _plain(" ".join(words[at] for at in sorted(words))), copies)


def from_crossref(work: Json) -> Paper:
    authors = work.get("author") or ()
    people = by_people(", ".join(filter(None, [a.get("family"), a.get("given")])) for a in authors)
    day = ((work.get("issued") or {}).get("date-parts") or [[]])[0]
    details = replace(
        people,
        author=people.author or ", ".join(_plain(author.get("name")) for author in authors),
        title=_plain(": ".join((work.get("title") or [])[:1] + (work.get("subtitle") or [])[:1])),
        date="-".join(f"{part:02}" for part in day if part),
        venue=_plain("".join((work.get("container-title") or [])[:1])),
        volume=_plain(work.get("volume")),
        issue=_plain(work.get("issue")),
        pages=_plain(work.get("page")).replace("-", "–"),
        publisher=_plain(work.get("publisher")),
        doi=work["DOI"].lower(),
        retracted=any(u.get("type") in ("retraction", "withdrawal") for u in work.get("updated-by") or ()),
    )
    is_open = any("creativecommons.org" in licence.get("URL", "") for licence in work.get("license") or ())
    links = [link["URL"] for link in work.get("link") or () if link.get("content-type") == "application/pdf"]
    return Paper(details, _plain(work.get("abstract")), tuple(dict.fromkeys(links)) if is_open else ())


def from_arxiv(feed: Element) -> list[Paper]:
    if not feed.tag.endswith("}feed"):
        raise ValueError
    entries = feed.findall("entry", _ATOM)
    return [_preprint(entry) for entry in entries if "/abs/" in entry.findtext("id", "", _ATOM)]


def _preprint(entry: Element) -> Paper:
    def field(name: str) -> str:
        return " ".join(entry.findtext(name, "", _ATOM).split())

    details = replace(
        by_people(name.text or "" for name in entry.findall("author/name", _ATOM)),
        title=field("title"),
        date=field("published")[:10],
        arxiv=re.sub(r"v\d+$", "", field("id").partition("/abs/")[2]),
        retracted=bool(
            re.search(r"^withdrawn|(been|is) (withdrawn|retracted)", field("arxiv:comment"), re.I)
        ),
    )
    links = entry.findall("link[@type='application/pdf']", _ATOM)
    return Paper(details, field("summary"), tuple(link.attrib["href"] for link in links))


def _plain(text: str | None) -> str:
    """Titles and abstracts come with their publishers' markup."""
    spaced = re.sub(r"</(?:jats:)?p>", " ", text or "").replace("<sup>", "^").replace("<jats:sup>", "^")
    return " ".join(html.unescape(_TAG.sub("", spaced)).split())

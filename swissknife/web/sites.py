"""What sites ask of programs: a pace, and someone to contact."""

import re

from swissknife.web.pacing import Pace
from swissknife.web.urls import within

# One for the whole process, since a site counts the requests of a machine. The narrowest domain comes first.
_PACES = {
    "sec.gov": Pace(8, 0.125),
    "export.arxiv.org": Pace(1, 3),
    "arxiv.org": Pace(2, 1),
    "api.crossref.org": Pace(1, 1),
    "api.openalex.org": Pace(5, 0.125),
    **dict.fromkeys(("wikipedia.org", "wikimedia.org", "wikidata.org"), Pace(3, 0.2)),
}
_WANT_A_CONTACT = ("sec.gov", "api.crossref.org", "wikipedia.org", "wikimedia.org", "wikidata.org")
_ASKS_WHO = re.compile(
    rb"undeclared automated|(declare|set|updat|identif|provide)[^.<]{0,60}user.agent", re.I
)


def published_pace(host: str) -> Pace | None:
    return next((pace for domain, pace in _PACES.items() if within(host, domain)), None)


def wants_contact(host: str, refusal: bytes = b"") -> bool:
    """Whether the site is known to require a contact, or asks for one in its refusal."""
    return any(within(host, domain) for domain in _WANT_A_CONTACT) or bool(_ASKS_WHO.search(refusal))

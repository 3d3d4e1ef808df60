"""Who wrote a document, what it is called and when it came out, by rules on its first pages."""

import re
from dataclasses import replace

from swissknife.documents.document import Document
from swissknife.documents.identity.credits import author_of, date_of, publication_of
from swissknife.documents.identity.filings import filing
from swissknife.documents.identity.front import Front
from swissknife.documents.identity.titles import title_of
from swissknife.text.details import Details, by_people, people_in


def identify(document: Document, is_paged: bool) -> Details:
    """A PDF's properties are often its converter's, so they count only where its pages print the same.

    Those of a web page or an email are what its reader is shown, and come first.
    """
    front = Front(page.text for page in document.pages)
    if filed := filing(front):
        return filed
    title = title_of(document, front) if is_paged else document.title
    details = publication_of(front).over(author_of(front, title, document.author))
    details = replace(details, title=title, date=details.date or date_of(front, document.date))
    if not title and details.author and "for immediate release" in front.text[:300].lower():
        details = replace(details, title=f"{details.author} press release, {details.date}".rstrip(", "))
    if not is_paged:
        stated = replace(
            _stated_author(document), title=title, date=document.date, publisher=document.publisher
        )
        # What an article prints about dates and owners is as often about its neighbours on the site.
        details = stated if document.publisher else stated.over(details)
    return replace(details, retracted=bool(re.match(r"(?i:retracted( article)?:)|RETRACTED\b", title)))


def _stated_author(document: Document) -> Details:
    """Sites list job titles and their own name among the authors."""
    credits = [credit.strip() for credit in document.author.split(";")]
    others = (credit for credit in credits if credit.casefold() not in document.publisher.casefold())
    people = by_people(name for credit in others for name in people_in(credit))
    return people if people.author else Details(author=credits[0])

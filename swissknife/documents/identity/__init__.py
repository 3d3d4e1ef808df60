"""Who wrote a document, what it is called and when it came out, by rules on its first pages."""

import re
from dataclasses import replace

from swissknife.documents.document import Document
from swissknife.documents.identity.credits import author_of, date_of, publication_of
from swissknife.documents.identity.filings import filing
from swissknife.documents.identity.front import Front
from swissknife.documents.identity.titles import title_of
from swissknife.text.details import Details, credited_to


def identify(document: Document, is_paged: bool) -> Details:
    """A PDF's properties are often its converter's, so they count only where its pages print the same.

    Those of a web page or an email are what its reader is shown, and come first.
    """
    front = Front(document)
    if filed := filing(front):
        return filed
    title = title_of(document, front) if is_paged else document.title
    details = publication_of(front).over(author_of(front, title, document.author))
    details = replace(details, title=title, date=details.date or date_of(front, document.date))
    if not title and details.author and "for immediate release" in front.text[:300].lower():
        details = replace(details, title=f"{details.author} press release, {details.date}".rstrip(", "))
    if not is_paged:
        is_site = document.author.casefold() == document.publisher.casefold()
        author = Details(author=document.author) if is_site else credited_to(document.author)
        stated = replace(author, title=title, date=document.date, publisher=document.publisher)
        # What an article prints about dates and owners is as often about its neighbours on the site.
        details = stated if document.publisher else stated.over(details)
    return replace(details, retracted=bool(re.match(r"(?i:retracted( article)?:)|RETRACTED\b", title)))

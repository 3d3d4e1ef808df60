"""The authors, date and place of publication that a document's first pages print."""

import re
from dataclasses import replace

from swissknife.documents.identity.front import Front, iso_dates
from swissknife.text.details import Details, by_people, credited_to, people_in

_ABSTRACT = re.compile(r"a ?b ?s ?t ?r ?a ?c ?t\b|keywords\b|received \d|(1\.? )?introduction$", re.I)
_BYLINE = re.compile(r"(?:(?:written|prepared) by:?|by|authors?:) (.+)", re.I)
_ORGANISATION = r"(?:[A-Z\d][\w.&'’-]*,? (?:(?:&|and|of|for|the) )*){0,6}[A-Z][\w.&'’-]*"
_YEARS = r"(?:\d{4} ?[-–] ?)?((?:19|20)\d\d)"
_COPYRIGHT = re.compile(
    rf"(?:©|Copyright(?: ©| \(c\))?) ?(?:{_YEARS},? (?:by )?({_ORGANISATION})|({_ORGANISATION}),? {_YEARS})"
)
_AUTHORS_COPYRIGHT = re.compile(rf"(?:©|Copyright) ?{_YEARS},?\sby the authors?\b")
_LISTED_COMPANY = re.compile(rf"(?<!\S)({_ORGANISATION}) \((?:NYSE|N(?:ASDAQ|asdaq)|LSE|TSX)\b")
_DOI = re.compile(r"(?:doi:? ?|doi\.org/)(10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)\]])", re.I)
_ARXIV_STAMP = re.compile(r"arXiv:(\d{4}\.\d{4,5}|[a-z-]+/\d{7})v\d+ +\[[\w.-]+\] +(.+)")
_CONFERENCE = re.compile(
    r"^(?:Published as a \w+ paper at|Published in|Accepted (?:at|to)|To appear in) ([A-Z][^,.\n]+)"
    r"|^(Proceedings of (?:the )?[^,.]{10,150})[,.]|^(\d+\w\w Conference on [^,.\n]+)",
    re.M,
)
_JOURNAL = re.compile(
    r"^(?P<venue>[A-Z][A-Za-z&.: ]{4,80}?),? (?:(?P<before>\d{1,4}) )?\((?P<year>(?:19|20)\d\d)\),?\s"
    r"(?:(?P<after>\d{1,4})[,:] ?)?(?P<pages>\d+(?:[-–]\d+)?)\b",
    re.M,
)
_DATED = re.compile(
    r"(?:(?:^|[/;|] )(?:published(?: online)?|publication date|available online|for release"
    r"|released?|issued|dated?)"
    r"|\b(?:agreement|contract|deed|lease)[\s\S]{0,120}?\b(?:dated|made|entered into|as of))"
    r"(?: on)?(?: this| the)?:?\s(?=((?:\d|[a-z]+\.? \d).{3,30}))",
    re.I | re.M,
)
_ONLY_A_DATE = re.compile(r"(\d\d?\w{0,2} )?\w+\.?( \d\d?,)? \d{4}|[\d./-]{8,10}")
_DATELINE = re.compile(r"^[A-Z][^\n]{3,40}?[,(] ?([A-Z][a-z]+\.? \d\d?, \d{4})\)? ?(?:[-–—/]|\()", re.M)


def author_of(front: Front, title: str, stated: str) -> Details:
    owner = _owner(front)
    if people := _paper_authors(front, title) or _byline(front.cover):
        return replace(by_people(people), publisher=owner)
    cover = "\n".join(front.cover)
    # A press release opens with its issuer. Elsewhere a ticker marks only a company that is discussed.
    if (dateline := _DATELINE.search(cover)) and (
        company := _LISTED_COMPANY.search(cover, 0, dateline.end() + 120)
    ):
        return Details(author=front.tidy(company[1]))
    if front.lines_after(stated) is not None:
        # A document names its organisation again and again, but not its writer.
        is_subject = (
            stated in title or front.text.count(stated) > 2 or any(map(front.is_common, stated.split()[-1:]))
        )
        return Details(author=stated) if is_subject else credited_to(stated)
    return Details(author=owner)


def _owner(front: Front) -> str:
    notice = _COPYRIGHT.search(front.text)
    name = re.split(r"(?<=\w{5})\.(?: |$)| All [Rr]ights| All$", notice[2] or notice[3])[0] if notice else ""
    return "" if re.match(r"The Author|All\b|Copyright|Production|Published", name) else front.tidy(name)


def _paper_authors(front: Front, title: str) -> list[str]:
    """The names between a paper's title and its abstract."""
    lines = front.lines_after(title) or []
    end = next((number for number, line in enumerate(lines[:80]) if _ABSTRACT.match(line)), None)
    if end is None:  # with no abstract, only a list of names straight under the title is safe
        end = next((n for n, line in enumerate(lines[:6]) if len(people_in(line)) < 2 or "," not in line), 0)
    people: list[str] = []
    is_list = False
    for line in lines[:end]:
        found = people_in(re.sub(r"\S+@\S+", "", line)) if line[0].isalpha() or line[0] in ",&" else []
        found = [name for name in found if not all(map(front.is_common, name.split()))]
        if is_list and not found and len(line) > 3:
            break  # what follows a list of names is affiliations
        people += found
        is_list |= len(found) > 1 and "," in line
    return people


def _byline(lines: list[str]) -> list[str]:
    for line, following in zip(lines[:40], [*lines[1:], ""], strict=False):
        if credit := _BYLINE.fullmatch(line):
            goes_on = line.endswith((",", " and")) or following.startswith("and ")
            return people_in(f"{credit[1]} {following * goes_on}")
    return []


def publication_of(front: Front) -> Details:
    page = re.split(r"\n(?:References|Bibliography)\n", "\n".join(front.cover))[0]
    dois, stamp = {doi.lower() for doi in _DOI.findall(page)}, _ARXIV_STAMP.search(page)
    details = Details(doi=dois.pop() if len(dois) == 1 else "", arxiv=stamp[1] if stamp else "")
    if journal := _JOURNAL.search("\n".join(front.cover[:4] + front.cover[-6:])):
        volume = journal["before"] or journal["after"] or ""
        return replace(
            details, venue=journal["venue"], volume=volume, pages=journal["pages"], date=journal["year"]
        )
    if conference := _CONFERENCE.search(page):
        year = re.search(r"\b(?:19|20)\d\d\b", page[conference.start() : conference.end() + 80])
        venue = re.sub(r"(?<=\d) (?=(st|nd|rd|th)\b)", "", "".join(conference.groups("")))
        return replace(details, venue=front.tidy(venue), date=year[0] if year else "")
    return replace(details, date="".join(iso_dates(stamp[2])) if stamp else "")


def date_of(front: Front, stated: str) -> str:
    """A date that is called one, or stands alone. Others are as likely to be of what the text describes."""
    top = re.split("WHEREAS|RECITALS", "\n".join(front.cover[:60]))[0]
    labelled = [re.sub(r"(?<=\d\w\w) day of", "", text) for text in _DATED.findall(top)]
    alone = [line for line in front.cover[:25] if _ONLY_A_DATE.fullmatch(line)]
    # A letter mentions other days, but among other months a bare one is a chart's label.
    is_only = len(alone) == 1 and (len(iso_dates(top)) == 1 or len("".join(iso_dates(alone[0]))) > 7)
    for text in (*_DATELINE.findall(top), *labelled, *alone * is_only):
        if days := iso_dates(text):
            return days[0]
    if stated and stated in iso_dates(top):
        return stated
    if notice := _COPYRIGHT.search(front.text):
        return notice[1] or notice[4]
    notice = _AUTHORS_COPYRIGHT.search(front.text)
    return notice[1] if notice else ""

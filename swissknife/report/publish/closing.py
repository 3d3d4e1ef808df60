"""What a report says about how it was made."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from swissknife.report import phrases
from swissknife.report.draft.citations import name_pages
from swissknife.report.markdown.nodes import Node, styled, text
from swissknife.report.phrases import count
from swissknife.report.publish.document import section, small
from swissknife.report.review.claims import Claim, what_was_checked
from swissknife.report.wording import Wording
from swissknife.settings import Style
from swissknife.text.cutting import shorten

if TYPE_CHECKING:
    from swissknife.library.library import Library

_MOST_NAMED = 15
# A report is sent to other people, and folder names are none of their business.
_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:|~|\\)?[/\\](?:(?:[^\s/\\:.]+ ){0,3}[^\s/\\:]+[/\\]+)+")


@dataclass(frozen=True)
class About:
    question: str = ""
    model: str | None = None
    cut_short: str | None = None
    notes: tuple[str, ...] = ()
    shown: bool = True  # whether the report ends with "About this report"
    style: Style = "footnotes"


def with_notice(body: list[Node], about: About, wording: Wording) -> list[Node]:
    """A report that was cut short says so under its title."""
    if not about.cut_short:
        return body
    spans = [styled("strong", wording.say(phrases.CUT_SHORT)), text(f" {_shareable(about.cut_short)}")]
    at = sum(block.kind == "heading" and block.number == 1 for block in body[:1])
    return [*body[:at], Node("blockquote", children=[Node("paragraph", children=spans)]), *body[at:]]


def _shareable(message: str) -> str:
    return _FOLDERS.sub("", " ".join(message.split()))


def closing_section(
    library: "Library",
    cited: Collection[str],
    claims: Sequence[Claim] | None,
    about: About,
    wording: Wording,
) -> list[Node]:
    check = wording.say(phrases.CHECK_OFF) if claims is None else wording.retold(_counts(claims))
    if not about.shown:
        # That something went unchecked is a flag too, and this is its only place.
        is_told = claims is not None and all(c.warning or c.verdict.status == "found" for c in claims)
        return [] if is_told else [small([text(f"{wording.say(phrases.CHECK)}: {check}")])]
    sources = library.sources
    read = {(c.source, page) for claim in claims or () for c in claim.citations for page in c.pages}
    last = {source.id: source.page_count for source in sources}
    read = {(id, page) for id, page in read | library.opened if page <= last.get(id, 0)}
    unread = [failure.cause for failure in library.failures]
    unread += [f"{s.name}, {shorten(name_pages(s.unread_pages), 100)}." for s in sources if s.unread_pages]
    lines = {
        phrases.QUESTION: shorten(about.question, 1000),
        phrases.MODEL: about.model,
        phrases.SEARCHED: _extent(len(sources), sum(last.values()), wording),
        phrases.READ: _extent(len({id for id, _ in read}), len(read), wording),
        phrases.UNCITED_SOURCES: _some(
            [shorten(s.title if s.url else s.name, 100) for s in sources if s.id not in cited], "; ", wording
        ),
        phrases.UNREAD: _some([_shareable(shorten(cause, 300)) for cause in unread], " ", wording),
        phrases.CHECK: check,
    }
    items = [
        [styled("strong", f"{wording.say(name)}:"), text(f" {words}")]
        for name, words in lines.items()
        if words
    ]
    items += [[text(wording.retold(_shareable(note)))] for note in dict.fromkeys(about.notes) if note]
    return section(wording.say(phrases.ABOUT), items)


def _extent(sources: int, pages: int, wording: Wording) -> str:
    return wording.retold(
        phrases.READ_COUNTS.format(sources=count(sources, "source"), pages=count(pages, "page"))
    )


def _some(items: list[str], separator: str, wording: Wording) -> str:
    more = [wording.say(phrases.MORE, count=len(items) - _MOST_NAMED)] if len(items) > _MOST_NAMED else []
    return separator.join(items[:_MOST_NAMED] + more)


def _counts(claims: Sequence[Claim]) -> str:
    statuses = Counter(claim.verdict.status for claim in claims)
    sentences = [
        phrases.CHECK_COUNTS.format(
            claims=count(len(claims) - statuses["unchecked"], "claim"),
            **{s: statuses[s] for s in ("found", "weak", "missing")},
        ),
        _shareable(what_was_checked(claims)),
        phrases.CHECK_MARKED if any(claim.is_flagged for claim in claims) else "",
        phrases.CHECK_MEANING,
    ]
    return " ".join(filter(None, sentences))

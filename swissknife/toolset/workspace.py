"""What one run's tools work on."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from swissknife.errors import UsageError
from swissknife.library.inputs import is_url
from swissknife.library.library import Library
from swissknife.library.source import Failure, Source
from swissknife.models.client import Client
from swissknife.models.vision import Vision
from swissknife.report.draft.edits import edited
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.records import Records
from swissknife.report.naming import name_sources
from swissknife.report.review import Review, Reviewer
from swissknife.report.review.cases import Judge
from swissknife.report.tabulation import Survey
from swissknife.web.search import WebSearch
from swissknife.web.urls import canonical

_URL = re.compile(r"(?:https?://|\b(?i:doi|arxiv): ?(?=\d|[a-z-]+/\d))[^\s<>\"]+")


@dataclass
class Addresses:
    """Where the agent may go. An address that it made up could carry private text out."""

    given: dict[str, str] = field(default_factory=dict)  # by canonical form
    found: dict[str, str] = field(default_factory=dict)

    def give(self, text: str) -> None:
        """Allows each address in the user's own words."""
        for url in _URL.findall(text):
            url = url.rstrip(".,;:!?'。，")
            if url.count(")") > url.count("("):
                url = url.rstrip(")")
            self.given[canonical(url)] = url

    def find(self, urls: Iterable[str]) -> None:
        self.found.update({canonical(url): url for url in urls})


class Workspace:
    def __init__(
        self,
        library: Library,
        small: Client | None,
        judge: Judge | None,
        search: WebSearch | None,
        addresses: Addresses | None = None,
        folder: Path | None = None,
        question: str = "",
    ) -> None:
        """`addresses` limits what may be fetched. `folder` is where a resumed run will look for state."""
        self.library = library
        self.ledger = Ledger(library)
        self.judge = judge
        self.reviewer = Reviewer(library, self.ledger, self.judge, question)
        self.survey = Survey(library, small, self.judge)
        self.vision = Vision(small) if small else None
        self.search = search
        self.addresses = addresses
        self.small = small
        self.earlier_draft = ""  # which a follow-up may edit
        self._draft = ""
        self._folder = folder

    def save(self, folder: Path | None = None) -> None:
        if folder := folder or self._folder:
            self.library.save(folder)
            self.ledger.save(folder)
            self.survey.save(folder)
            if self.judge:
                self.judge.save(folder)

    @property
    def draft(self) -> str:
        """The report's Markdown, which only `write_draft` changes."""
        return self._draft

    def write_draft(self, text: str) -> None:
        self._draft = text

    def edit_draft(self, edits: Mapping[str, str]) -> list[str]:
        """Replaces each old text by its new one, and says why any edit was refused."""
        if not (self.draft or self.earlier_draft):
            raise UsageError("There is no draft to edit. Call write_report(markdown) first.")
        text, refusals = edited(self.draft or self.earlier_draft, edits)
        self.write_draft(text)
        return refusals

    def review(self) -> Review:
        return self.reviewer.review(self.draft)

    def name_sources(self, review: Review | None) -> None:
        """Has the small model fill in the details of cited sources, where they lack any."""
        if self.small and review:
            citations = [
                citation for statement in review.draft.statements for citation in statement.citations
            ]
            cited = Records(self.library, self.ledger.entries).follow(citations)
            name_sources(self.library, {citation.source for citation in cited}, self.small)

    def fetch(self, urls: list[str]) -> list[Source | Failure]:
        """One result for each address, in order."""
        if self.addresses is None:
            return self.library.fetch(urls)
        held = {source.url for source in self.library.sources if source.url}
        known = {canonical(url): url for url in sorted(self.library.links() | held)} | self.addresses.found
        known |= self.addresses.given
        # The address as it was first seen is fetched, since the agent could hide text in what
        # the canonical form leaves out.
        allowed = {url: known[canonical(url)] for url in urls if canonical(url) in known}
        given = self.addresses.given.values()
        self.library.trust(url for url in allowed.values() if url in given and is_url(url))
        fetched = dict(zip(allowed, self.library.fetch(list(allowed.values())), strict=True))
        self.save()
        refusal = "was not fetched: use an address from the user, from a search, or linked in a source."
        return [fetched.get(url) or Failure(url, f"{url[:200]} {refusal}") for url in urls]

"""Tying out a draft that we did not write: find each claim's evidence, and then check it as any other."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from swissknife.library.source import Source
from swissknife.report.check import Verdict
from swissknife.report.check.clauses import take_apart
from swissknife.report.draft import Draft
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.parsing import Cited
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown.nodes import walk
from swissknife.report.publish.places import Places
from swissknife.report.review import Review
from swissknife.report.review.cases import Case, Judge
from swissknife.report.review.findings import Finding
from swissknife.report.tieout.figures import Figure, Search
from swissknife.report.tieout.finder import Finder
from swissknife.report.tieout.items import Item, read_items
from swissknife.report.tieout.manuscript import Manuscript
from swissknife.report.tieout.repeats import contradictions
from swissknife.report.tieout.verdicts import Verdicts
from swissknife.report.wording import Wording
from swissknife.text.cutting import shorten

_STOPPED = Verdict("unchecked", "", "The check was stopped before it got here.")
_PAGES_BY_MEANING = 2


class TieOut:
    def __init__(
        self, manuscript: Manuscript, records: Records, sources: Sequence[Source], judge: Judge | None
    ) -> None:
        self._records, self._sources, self._judge = records, sources, judge
        self.manuscript = manuscript
        self._draft = Draft.read(manuscript.markdown, records.ids)
        self._items = list(read_items(self._draft, records.library, sources))
        self._findings = {item: Finding.settled(item.statement, _STOPPED) for item in self._items}
        self._name = Places(records, Wording()).name

    def check(self, may_go_on: Callable[[], None]) -> None:
        """If `may_go_on` raises, the claims stay unchecked."""
        search = Search(self._records, Finder(self._records.library, self._sources))
        verdicts = Verdicts(self._records, search, self._name, self._by_meaning)
        for item in self._items:
            claim = take_apart(item.subject, item.heading)
            item.figures = search.figures(claim, item.before, item.years)
        likely = (search.likely_pages(f, i.figures, i.scope)[:1] for i in self._items for f in i.figures)
        for id, pages in groupby(sorted({page for best in likely for page in best}), lambda p: p.source):
            self._records.library.pages(id, [page.number for page in pages])  # side by side
        recent: list[PageRef] = []
        for item in self._items:
            may_go_on()
            search.tie(item.figures, item.scope, recent)
            recent = [*dict.fromkeys([f.support.page for f in item.figures if f.support] + recent)][:2]
        found = {item: self._finding(at, verdicts) for at, item in enumerate(self._items)}
        cases = [finding.case for finding in found.values()]
        cases = self._judge.read(cases) if self._judge else cases
        self._findings = {
            item: _concluded(item, finding, case)
            for (item, finding), case in zip(found.items(), cases, strict=True)
            if case.needs_source or item.figures
        }
        self._findings |= dict(contradictions(self._findings))

    def review(self) -> Review:
        """Of the draft with the citations that were found put into it."""
        draft = Draft.read(self._draft.text, self._records.ids)
        twins = {(part.kind, part.start, part.text): part for s in draft.statements for part in s.parts}
        cited, claims, inserts = {}, [], {}
        for item, finding in self._findings.items():
            claim, old = finding.claim(item.row), item.statement
            statement = twins.get((old.kind, old.start, old.text), old)
            if statement is not old and claim.citations and not statement.own:
                inserts[old.start + len(old.text)] = f" [@{'; @'.join(map(str, claim.citations))}]"
            if statement is not old and claim.citations and not statement.cells and not statement.cell:
                marker, spans = Cited("citation"), statement.block.children
                marker.citations = claim.citations
                last = next(n for n, span in enumerate(spans) if statement.nodes[-1] in walk([span]))
                spans.insert(last + 1, marker)
                cited[statement] = replace(statement, nodes=[*statement.nodes, marker])
            claims.append(replace(claim, statement=cited.get(statement, statement)))
        edges = [0, *sorted(inserts), len(draft.text)]
        text = "".join(draft.text[a:b] + inserts.pop(b, "") for a, b in pairwise(edges))
        statements = [cited.get(statement, statement) for statement in draft.statements]
        return Review(Draft(text, draft.blocks, statements), claims, self._records)

    def _finding(self, at: int, verdicts: Verdicts) -> Finding:
        item = self._items[at]

        def within(scope: Collection[PageRef]) -> Finding:
            return (
                verdicts.on_figures(item, self._groups(at))
                if item.figures
                else verdicts.on_words(item, scope)
            )

        if any(fact.kind == "number" for fact in item.own) and not item.figures:
            reason = f"This is the writer's own: {'; '.join(fact.text for fact in item.own)}."
            return Finding.settled(item.statement, Verdict("unchecked", "", reason))
        cited = within(item.scope)
        if not item.scope or cited.verdict.status == "found":
            return cited
        verdicts.search.tie(item.figures, (), ())
        other = within(())
        if other.verdict.status != "found":
            return other if other.verdict.corrections and not cited.verdict.corrections else cited
        elsewhere = [page for page in other.pages if page and page not in item.scope]
        if not elsewhere:
            return other
        written = shorten("; ".join(reference.text for reference in item.references), 120)
        reason = f"The draft cites {written}, but the support is really in {self._name(elsewhere[0])}."
        return other.with_verdict(Verdict("weak", other.verdict.quote, reason))

    def _groups(self, at: int) -> list[list[Figure]]:
        """The figures that one may follow from: its row and column, or its sentence and those before."""
        item, near = self._items[at], self._items[max(at - 200, 0) : at + 200]
        if not (cell := item.statement.cell):
            return [
                item.figures,
                [f for other in self._items[max(at - 2, 0) : at + 1] for f in other.figures],
            ]
        table = [(other, c) for other in near if (c := other.statement.cell) and other.table == item.table]
        row = [f for other, c in table if c.row == cell.row for f in other.figures]
        above = [
            f for other, c in table if c.column == cell.column and c.row < cell.row for f in other.figures
        ]
        totals = [f for other, c in table if c.row == table[-1][1].row for f in other.figures]
        return [row, above, row + totals]

    def _by_meaning(self, item: Item) -> list[PageRef]:
        library, ids = self._records.library, {source.id for source in self._sources}
        if not library.settings.rerank:
            return []
        found = (PageRef(p.source, p.page) for p in library.search((item.row or item.statement).words))
        return [p for p in found if p.source in ids and (p in item.scope or not item.scope)][
            :_PAGES_BY_MEANING
        ]


def _concluded(item: Item, ruled: Finding, judged: Case) -> Finding:
    """Only pages with a quote are cited, and a source that the draft cites but we lack is named."""
    verdict, quotes = judged.verdict, judged.quotes
    if verdict.status == ruled.verdict.status == "found" or verdict.corrections:
        # The rules' words name the page, the right value and any working.
        verdict, quotes = (
            replace(verdict, reason=ruled.verdict.reason, quote=ruled.verdict.quote),
            ruled.case.quotes,
        )
    if item.own and item.figures:
        own = "; ".join(fact.text for fact in item.own)
        verdict = replace(verdict, reason=f"{verdict.reason} Taken as the writer's own: {own}.")
    if unread := shorten("; ".join(r.text for r in item.references if not r.pages), 120):
        is_open = verdict.status in ("weak", "missing") and not verdict.quote and not verdict.corrections
        reason = f"{verdict.reason} What it cites is not among the sources: {unread}."
        verdict = replace(verdict, status="unchecked" if is_open else verdict.status, reason=reason)
    pages = [
        page for page, quote in zip(ruled.pages, quotes, strict=False) if page and quote and verdict.quote
    ]
    citations = tuple(Citation(page.source, (page.number,)) for page in pages)
    return replace(
        ruled, case=replace(judged, verdict=verdict, quotes=quotes if pages else ()), citations=citations
    )

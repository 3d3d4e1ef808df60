"""From the places that were found for a statement to the rules' verdict on it, in words for its writer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from swissknife.report.check import Calculated, Cited, Verdict, check_against
from swissknife.report.check.rules import as_given
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.review.cases import Case
from swissknife.report.review.findings import Finding
from swissknife.report.tieout.derived import Working, recompute
from swissknife.report.tieout.figures import SURE, Entry, Figure, Search
from swissknife.report.tieout.finder import naming
from swissknife.report.tieout.items import Item
from swissknife.text.cutting import shorten, terms
from swissknife.text.plain import read_text

_NOT_SAID = "No passage was found that says this."
_RESEMBLES = "A passage resembles it, but only a model can tell whether it means the same."
_SAME_WORDS, _SIMILAR_WORDS = 0.8, 0.5


@dataclass
class _Tally:
    """What the figures of one statement come to."""

    quotes: dict[PageRef, list[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # figures that no judge may clear
    corrections: list[tuple[str, str]] = field(default_factory=list)
    known: list[Calculated] = field(default_factory=list)
    workings: list[str] = field(default_factory=list)
    is_unsourced: bool = False
    quote: str = ""  # that shows the first problem

    def show(self, entry: Entry | None, is_problem: bool = False) -> None:
        if entry:
            quote = shorten(entry.place.span.text, 600).rstrip("…")
            self.quotes.setdefault(entry.page, []).append(quote)
            self.quote = self.quote or quote * is_problem


@dataclass(frozen=True)
class Verdicts:
    records: Records
    search: Search
    name: Callable[[PageRef], str]
    more_pages: Callable[[Item], list[PageRef]]  # for a judge to read, where the rules find nothing

    def on_figures(self, item: Item, groups: Sequence[Sequence[Figure]]) -> Finding:
        tally = _Tally()
        for figure in item.figures:
            is_printed = figure.support and (
                figure.fit >= SURE or figure.precision > 2 or not figure.is_change
            )
            self._count(figure, None if is_printed else recompute(figure, groups, self.search), tally)
        doubted = self.more_pages(item) if tally.problems and not tally.missing else []
        finding = self._by_rules(item, [*tally.quotes, *doubted], tally)
        verdict, recomputed = finding.verdict, [f"Recomputed: {working}." for working in tally.workings]
        if tally.problems:
            verdict = Verdict(
                "missing" if tally.missing else "weak",
                tally.quote,
                " ".join(tally.problems),
                tuple(tally.missing),
                may_clear=not tally.missing,
                corrections=tuple(tally.corrections),
            )
        elif tally.is_unsourced:
            reason = " ".join([*recomputed, "Those figures are the draft's own, and were not found."])
            verdict = Verdict("unchecked", "", reason)
        elif verdict.status == "found":
            verdict = replace(verdict, reason=" ".join([verdict.reason, *recomputed]))
        return finding.with_verdict(verdict)

    def on_words(self, item: Item, scope: Collection[PageRef]) -> Finding:
        """Some page will share a short sentence's words by chance, so one passage must have them."""
        finder = self.search.finder
        weights = {term: finder.weight(term) for term in naming(item.words)}

        def shared(finding: Finding) -> float:
            held = naming(f"{finding.verdict.quote} {finding.case.evidence[0].identity}")
            return sum(weights[term] for term in weights.keys() & held) / sum(weights.values())

        pages = finder.pages(dict.fromkeys(weights, 1), (), scope)[:2]
        tried = [self._by_rules(item, [page], _Tally()) for page in pages[:1]]
        if tried and not (tried[0].verdict.status == "found" and shared(tried[0]) >= _SAME_WORDS):
            tried += [self._by_rules(item, [page], _Tally()) for page in pages[1:]]
        best = max(tried, key=lambda f: (shared(f), f.verdict.status == "found"), default=None)
        share = shared(best) if best else 0
        if best and share >= _SAME_WORDS and not best.verdict.unsaid:
            return best
        finding = self._by_rules(item, [*pages, *self.more_pages(item)], _Tally())
        if finding.verdict.missing:
            return finding
        if best and share >= _SIMILAR_WORDS:
            return finding.with_verdict(Verdict("unchecked", best.verdict.quote, _RESEMBLES, may_clear=True))
        return finding.with_verdict(Verdict("weak", "", _NOT_SAID, may_clear=True, unsaid=True))

    def _count(self, figure: Figure, working: Working | None, tally: _Tally) -> None:
        text, rival, seen = figure.clause.fact.text, figure.rival, figure.seen
        is_stated = bool(working and working.states(figure))
        if working and is_stated and not working.is_reversed(figure):
            for term in working.terms:
                tally.show(term.entry)
            tally.known.append(Calculated(figure.size, figure.is_share))
            tally.workings.append(f"{working.formula} = {working.result(figure)}")
            tally.is_unsourced |= not all(term.entry for term in working.terms)
            return
        if figure.support and not (working and all(term.entry for term in working.terms)):
            tally.show(figure.support)
            return
        if working and (
            is_stated or not rival or not figure.is_named or self.search.fit(figure, rival) < SURE
        ):
            for term in working.terms:
                tally.show(term.entry, is_problem=True)
            places = "; ".join(dict.fromkeys(self.name(t.entry.page) for t in working.terms if t.entry))
            move = f"a {'rise' if working.value > 0 else 'fall'} of " * figure.is_change
            tally.corrections.append((text, move + working.result(figure)))
            problem = f"{text} differs. Recomputed, {working.formula} gives {tally.corrections[-1][1]}"
            tally.problems.append(f"{problem}: {places or 'the figures in the draft'}.")
        elif rival:
            tally.show(rival, is_problem=True)
            tally.corrections.append((text, as_given(rival.place)))
            why = (
                figure.fault.reason
                if figure.fault and seen and seen.page == rival.page
                else f"{text} differs."
            )
            tally.problems.append(f"{why} The source gives {as_given(rival.place)}: {self.name(rival.page)}.")
        elif seen and figure.fault:
            tally.show(seen, is_problem=True)
            tally.problems.append(f"{figure.fault.reason} See {self.name(seen.page)}.")
        else:
            elsewhere = f" It stands in {self.name(seen.page)}, but in other words." if seen else ""
            tally.problems.append(f"{text} was not found for this.{elsewhere}")
        if seen and not (figure.fault and figure.fault.firm) and not (working and is_stated):
            tally.show(seen, is_problem=not (rival or working))
        else:
            tally.missing.append(text)

    def _by_rules(self, item: Item, pages: Sequence[PageRef], tally: _Tally) -> Finding:
        pages = list(dict.fromkeys(pages))
        citations = tuple(Citation(page.source, (page.number,)) for page in pages)
        evidence = [Cited(each.content, each.identity) for each in self.records.evidence(citations)]
        # To the rules "headcount" is not on a page that says "workforce", unless it is the claim's topic.
        held = {
            term for page in tally.quotes for entry in self.search.entries(page)[:1] for term in entry.far
        }
        reworded = (
            word for word in item.words.split() if naming(word) - terms(word) and naming(word) <= held
        )
        context = " ".join([item.heading, *reworded])
        verdict, quotes = check_against(item.subject, evidence, context=context, known=tally.known)
        quotes = [
            " … ".join(dict.fromkeys(tally.quotes.get(p, [q]))) for p, q in zip(pages, quotes, strict=True)
        ]
        if tally.quotes and verdict.status == "found":
            verdict = replace(verdict, quote=quotes[0])
        worked = [Cited(read_text(working), "a calculation by code") for working in tally.workings]
        setting = f"{item.heading} {item.statement.follows}".strip()
        case = Case(item.subject, (*evidence, *worked), verdict, (*quotes, *[""] * len(worked)), setting)
        return Finding(item.statement, case, citations, (*pages, *[None] * len(worked)))

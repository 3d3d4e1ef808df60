"""What a checked draft comes back with: comments for its copy, and a summary with the problems first."""

from collections.abc import Iterator

from swissknife.report.draft import Draft
from swissknife.report.markdown.nodes import Node, Tree, joined, link, styled, text
from swissknife.report.markdown.sanitize import to_markdown
from swissknife.report.phrases import count
from swissknife.report.publish.document import CheckedReport, section
from swissknife.report.publish.places import Places
from swissknife.report.review.claims import Claim
from swissknife.text.cutting import shorten

_OUTCOMES = ("Differs", "Not found", "Could not be checked", "Found")


def outcome(claim: Claim) -> str:
    verdict = claim.verdict
    is_opposed = verdict.corrections or (
        verdict.quote and not verdict.unsaid and "not found" not in verdict.reason.lower()
    )
    return _OUTCOMES[{"found": 3, "unchecked": 2}.get(verdict.status, 0 if is_opposed else 1)]


def counts(claims: list[Claim]) -> str:
    outcomes = list(map(outcome, claims))
    differ, absent, unchecked, found = map(outcomes.count, _OUTCOMES)
    failed = f"{differ} differ{'s' * (differ == 1)}, {absent} not found"
    return f"{count(len(claims), 'claim')}: {found} found, {failed}, {unchecked} could not be checked."


def comments(draft: Draft, report: CheckedReport) -> Iterator[tuple[str, str]]:
    """Each passage of the draft in order, with its comment or "". Claims in its footnotes come last."""
    claims, name = (
        {claim.statement: claim for claim in report.claims or ()},
        Places(report.records, report.wording).name,
    )
    passages = [part for s in draft.statements for part in ([s] if s in claims else s.cells or [s])]
    for passage in dict.fromkeys([*passages, *claims]):
        claim, lines = claims.get(passage), []
        if claim and claim.verdict.status != "found":
            quote, places = claim.verdict.quote, [name(page) for page, _ in claim.quotes[:1]]
            places = [] if any(name(page) in claim.verdict.reason for page, _ in claim.quotes) else places
            lines = [f"{outcome(claim)}. {claim.verdict.reason}"]
            lines += [" ".join([f"“{shorten(quote, 400)}”", *(f"({place})" for place in places)])] * bool(
                quote
            )
        if passage.words:
            yield passage.words, "\n".join(lines)


def summary(name: str, report: CheckedReport, cut_short: str | None) -> str:
    claims, places = report.claims or [], Places(report.records, report.wording)

    def entry(claim: Claim) -> list[Node]:
        cell, verdict = claim.statement.cell, claim.verdict
        place = f"{cell.row_header}, {cell.column_header}: " if cell and cell.column else ""
        parts = [[styled("strong", f"{outcome(claim)}:")], [styled("em", place + claim.statement.words)]]
        parts.append([text(verdict.reason)])
        for page, quote in claim.quotes if claim.citations else ():
            shown = report.evidence.get(page)
            address = shown.address if shown else report.records.library.source(page.source).url or ""
            parts.append([link(places.name(page), address), text(f": “{shorten(quote, 400)}”")])
        return joined(parts, " ")

    problems = sorted((c for c in claims if outcome(c) != "Found"), key=lambda c: _OUTCOMES.index(outcome(c)))
    opening = " ".join(filter(None, [counts(claims), cut_short and f"The check was cut short. {cut_short}"]))
    blocks = [
        Node("heading", children=[text(f"Check of {name}")], number=1),
        Node("paragraph", children=[styled("strong", opening)]),
        *section("Problems", list(map(entry, problems)), "ordered_list"),
        *section("Every claim", list(map(entry, claims)), "ordered_list"),
    ]
    return to_markdown(Tree(blocks + report.sources + report.closing, {}))

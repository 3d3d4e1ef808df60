"""Telling the agent what failed the check, and how to mend it."""

from collections.abc import Sequence

from swissknife.report.check import Fact, facts
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.hints import list_ids
from swissknife.report.ledger.records import Records
from swissknife.report.review.claims import Claim
from swissknife.text.cutting import shorten, terms

MAX_CHARACTERS = 5000
_MAX_CLAIM = 500
_FACTS_LOCATED = 3


def feedback(claims: Sequence[Claim], records: Records) -> str:
    flagged = [claim for claim in claims if claim.is_flagged]
    if not flagged:
        return ""
    lines = [
        f"{len(flagged)} of {len(claims)} claims failed the check. Correct or remove each one with an edit; "
        "what is left is marked in the report."
    ]
    if any(
        c.source not in records.ids | records.entries.keys() for claim in flagged for c in claim.citations
    ):
        lines.append(list_ids(records))
    if not all(claim.citations for claim in flagged):
        lines.append(
            "Only [@id, p. 5] cites. Type no links, footnotes or source list: those are added for you."
        )
    for number, claim in enumerate(sorted(flagged, key=lambda claim: claim.verdict.status == "weak"), 1):
        item = f"{number}. {_describe(claim, records)}"
        if sum(map(len, lines)) + len(item) > MAX_CHARACTERS:
            lines.append(f"{len(flagged) - number + 1} more will be listed once these are mended.")
            break
        lines.append(item)
    return "\n".join(lines)


def _describe(claim: Claim, records: Records) -> str:
    part = " (its start)" if len(claim.text) > _MAX_CLAIM else ""
    part += f' (column "{shorten(claim.column, 60)}")' if claim.column else ""
    absent = [fact for text in claim.verdict.missing for fact in facts(text)[:1]]
    advice = [shorten(claim.explanation, 500), *(_where(f, claim, records) for f in absent[:_FACTS_LOCATED])]
    return f"{claim.verdict.status}{part}: {claim.text[:_MAX_CLAIM]}\n   {' '.join(advice)}"


def _where(fact: Fact, claim: Claim, records: Records) -> str:
    written = shorten(fact.text, 60)
    places = [p for p in records.locate(fact, claim.text, claim.citations) if _bears_out(p, claim, records)]
    if places:
        return f"{written} occurs in {', '.join(f'[@{place}]' for place in places)}."
    derived = ": if it is derived, get it from calculate and cite that" if fact.kind == "number" else ""
    return f"No other page was found that says this of {written}{derived}."


def _bears_out(place: Citation, claim: Claim, records: Records) -> bool:
    """Whether the claim would pass with this citation, by more than the chance of its digits."""
    statement = claim.statement
    said = {term for term in terms(f"{claim.text} {claim.column or ''}") if term.isalpha()}
    for citations in dict.fromkeys([(place,), (place, *claim.citations)]):
        verdict, quotes = records.check(statement.subject, citations, statement.context)
        about = all(said & terms(quotes.get(page, "")) for page in records.pages(place))
        if verdict.status == "found" and about:
            return True
    return False

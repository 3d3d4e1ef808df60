"""Telling the agent what failed the check, and how to mend it."""

from collections.abc import Sequence

from swissknife.report.check import facts
from swissknife.report.ledger.hints import list_ids, where
from swissknife.report.ledger.records import Records
from swissknife.report.review.claims import Claim
from swissknife.text.cutting import shorten

MAX_CHARACTERS = 5000
_MAX_CLAIM = 500
_FACTS_LOCATED = 3


def feedback(claims: Sequence[Claim], records: Records) -> str:
    flagged = [claim for claim in claims if claim.verdict.status != "found"]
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
    verdict = claim.verdict
    start_only = " (its start)" if len(claim.text) > _MAX_CLAIM else ""
    advice = [shorten(verdict.reason, 300)]
    if verdict.status == "weak" and verdict.quote:
        advice.append(f'The source has: "{shorten(verdict.quote, 200)}"')
    absent = [fact for text in verdict.missing for fact in facts(text)[:1]]
    advice += [where(records, fact, claim.text, claim.citations) for fact in absent[:_FACTS_LOCATED]]
    return f"{verdict.status}{start_only}: {claim.text[:_MAX_CLAIM]}\n   {' '.join(advice)}"

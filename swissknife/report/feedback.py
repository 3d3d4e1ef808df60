"""Telling the agent what failed the check, and how to mend it."""

from collections.abc import Sequence

from swissknife.report.check import Fact, facts
from swissknife.report.citations import Citation
from swissknife.report.claims import Claim
from swissknife.report.entries import format_number
from swissknife.report.support import Records
from swissknife.report.words import shorten

MAX_CHARACTERS = 5000
_MAX_CLAIM = 500
_MAX_IDS = 20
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


def where(records: Records, fact: Fact | float, words: str, cited: Sequence[Citation] = ()) -> str:
    """A sentence on where a fact does occur."""
    written = shorten(fact.text, 60) if isinstance(fact, Fact) else format_number(fact)
    if places := records.locate(fact, words, cited):
        return f"{written} occurs in {', '.join(f'[@{place}]' for place in places)}."
    if isinstance(fact, Fact) and fact.kind != "number":
        return f"{written} was not found elsewhere either."
    return f"{written} was not found elsewhere either: if it is derived, get it from calculate and cite that."


def list_ids(records: Records) -> str:
    ids = [source.id for source in records.library.sources]
    named = ids[:_MAX_IDS] + ["…"] * (len(ids) > _MAX_IDS) + list(records.entries)[-_MAX_IDS:]
    return f"The ids are: {', '.join(named)}." if named else "No source has been read yet."

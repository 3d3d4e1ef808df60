"""Telling the agent where a fact does occur, and what it can cite."""

from collections.abc import Sequence

from swissknife.report.check import Fact
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import format_number
from swissknife.report.ledger.records import Records
from swissknife.text.cutting import shorten

_MAX_IDS = 20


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

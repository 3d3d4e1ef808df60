"""The judge that runs on this machine: an English entailment model, from the extra `local`."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

from swissknife.report.check import Verdict, holds, numbers_in
from swissknife.report.check.spans import Span, read
from swissknife.report.review.cases import CALCULATION, Case, Judge
from swissknife.text.cutting import terms
from swissknife.text.language import language

REPOSITORY = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_PREMISE_CHARACTERS = 700
_CONTRADICTED = 0.5
_ENTAILED = 0.8
_MOST_WORDS = 0.7
_one_at_a_time = threading.Lock()


def is_installed() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


class LocalJudge(Judge):
    """It reads English sentences. Cells and other languages keep the rules' verdict, and say so."""

    name = REPOSITORY.partition("/")[2]

    def __init__(self) -> None:
        self._failure = ""

    def read(self, cases: Sequence[Case]) -> list[Case]:
        return [self._decided(case) if case.is_open and _is_readable(case) else case for case in cases]

    def _decided(self, case: Case) -> Case:
        spans = _premise(case)
        premise = " ".join(map(_as_prose, spans))
        if not spans or not _is_enough(premise, case):
            return case
        try:
            with _one_at_a_time:
                chances = {} if self._failure else _chances(premise, case.words)
        except (OSError, ImportError, RuntimeError, ValueError) as error:
            self._failure = f"{self.name} could not be loaded or run ({type(error).__name__})."
        if self._failure:
            return case.unread(self._failure)
        return replace(case, verdict=replace(_verdict(case, spans, chances), checked_by=self.name))


def _verdict(case: Case, spans: list[Span], chances: dict[str, float]) -> Verdict:
    said = terms(case.words)
    quote = case.verdict.quote or max((span.text for span in spans), key=lambda text: len(terms(text) & said))
    if chances["contradiction"] > _CONTRADICTED:
        return Verdict("weak", quote, "The source seems to say otherwise.")
    if any(span.cells for span in spans):
        return case.verdict  # the rules place a table's figures better
    if chances["entailment"] > _ENTAILED:
        return Verdict("found", quote, "Found in the source.")
    # Its doubt counts only where it had all that it needs: most of the claim's words.
    shown = said & terms(" ".join(span.text for span in spans))
    if len(shown) >= _MOST_WORDS * len(said):
        return Verdict("weak", quote, "The source has these words, but does not seem to say this.")
    return case.verdict


def _is_readable(case: Case) -> bool:
    languages = {language(case.words), *(read(page).language for page in case.evidence)}
    return isinstance(case.claim, str) and case.needs_source and languages <= {"", "en"}


def _is_enough(premise: str, case: Case) -> bool:
    """The model takes a figure that it is not shown, from a table or a calculation, for a wrong one."""
    is_prose = not any(page.page.tables or page.identity == CALCULATION for page in case.evidence)
    return is_prose or all(holds(premise, fact) for fact in numbers_in(case.words))


def _as_prose(span: Span) -> str:
    values = [f"{cell.text} in {cell.column_header}" for cell in span.cells if cell.column]
    return f"{span.cells[0].text}: {', '.join(values)}." if values else span.text


def _premise(case: Case) -> list[Span]:
    """The few sentences that between them have most of the claim's words, in the order of the page."""
    wanted = left = terms(case.words)
    figures = numbers_in(case.words)
    shared = {
        span: terms(span.text) & wanted
        for page in case.evidence
        for span in read(page).spans
        if page.identity != CALCULATION and (not span.cells or any(holds(span.text, f) for f in figures))
    }
    chosen: list[Span] = []
    room = _PREMISE_CHARACTERS
    while fitting := [
        span
        for span, own in shared.items()
        if span not in chosen and len(span.text) <= room and own & (left if chosen[1:] else wanted)
    ]:
        best = max(fitting, key=lambda span: 2 * len(shared[span] & left) + len(shared[span]))
        chosen.append(best)
        left, room = left - shared[best], room - len(best.text)
    return [span for span in shared if span in chosen]


@lru_cache(4096)
def _chances(premise: str, claim: str) -> dict[str, float]:
    tokenizer, model = _load()
    pair = (text.encode(errors="replace").decode() for text in (premise, claim))  # no lone surrogates
    logits = model(**tokenizer(*pair, truncation=True, max_length=512, return_tensors="pt")).logits
    return {
        model.config.id2label[n]: chance for n, chance in enumerate(logits[0].float().softmax(0).tolist())
    }


@cache
def _load() -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    # Half precision is three times as fast where the processor has it, and far slower elsewhere.
    abilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    dtype = torch.bfloat16 if abilities.get("avx512_bf16") else torch.float32
    model = AutoModelForSequenceClassification.from_pretrained(REPOSITORY, dtype=dtype)
    return AutoTokenizer.from_pretrained(REPOSITORY), model.requires_grad_(False)

"""Asking the same questions of every source, each in its own context."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from swissknife.errors import BudgetError, ContextOverflowError, ModelError, ModelSetupError, SourceError
from swissknife.events import Event, Listener
from swissknife.folders import RunFolder
from swissknife.library.library import Library
from swissknife.library.source import Source
from swissknife.models.client import Client
from swissknife.models.faults import NoAnswerError
from swissknife.report.draft.citations import MAX_PAGES, name_pages
from swissknife.report.ledger.records import Records
from swissknife.report.phrases import count
from swissknife.report.review.cases import Judge
from swissknife.report.tabulation import asking
from swissknife.report.tabulation.answers import Answer, Gap, checked, located
from swissknife.report.tabulation.quoting import best_passage
from swissknife.threads import in_parallel

FILE = "answers.json"
THREADS = 20
MOST_QUESTIONS = 40
SHORT_BYTES = 50_000
_STORED = TypeAdapter(list[Answer])
_LOOKS = 2
_LEAST_BYTES = 4_000
_QUESTIONS_A_CALL = {"short": 20, "long": 3}
_TOKENS_AN_ANSWER = (1_000, 200)  # in and out, for checking it and for second looks
_LARGE_JOB_TOKENS = 50_000


class Survey:
    """Keeps each answer, so that no question is paid for twice."""

    def __init__(self, library: Library, client: Client | None, judge: Judge | None) -> None:
        self._library = library
        self._records = Records(library, {})
        self._client = client
        self._judge = judge
        self._room = min(SHORT_BYTES, 2 * library.settings.context_tokens)
        self._answers: dict[tuple[str, str], Answer] = {}

    def answers(self, questions: Sequence[str], source: Source) -> list[Answer]:
        """As they stand, without asking."""
        return [self._answers.get((source.id, q)) or Answer(source.id, q) for q in questions]

    def unopened(self, questions: Sequence[str]) -> list[list[Answer]]:
        """A row for each file that is no source, under its name."""
        failures = self._library.failures
        return [[Answer(f.name, q, "could not be read", cause=f.cause) for q in questions] for f in failures]

    def ask(self, questions: Sequence[str], sources: Sequence[Source], emit: Listener) -> str | None:
        """Returns why some are still to be asked, if they are."""
        questions = list(dict.fromkeys(questions))
        if estimate := self._estimate(questions, sources):
            emit(Event("notice", estimate))
        cut_short = None
        with in_parallel(lambda source: self._fill(questions, source), sources, THREADS) as filled:
            for done, source in enumerate(sources, 1):
                cut_short = next(filled) or cut_short
                progress = {"name": source.name, "done": done, "total": len(sources)}
                emit(Event("reading", f"Asked {source.name}", progress))
        return cut_short

    def save(self, folder: Path) -> None:
        if self._answers:
            RunFolder(folder).write(FILE, _STORED.dump_json(list(self._answers.copy().values())))

    def restore(self, folder: Path) -> None:
        with suppress(OSError, ValueError):  # without the file, the questions are simply asked again
            self._keep(_STORED.validate_json(RunFolder(folder).file(FILE).read_bytes()))

    def _keep(self, answers: Sequence[Answer]) -> None:
        self._answers.update({(answer.source, answer.question): answer for answer in answers})

    def _open(self, questions: Sequence[str], source: Source, looks: int = _LOOKS) -> list[Answer]:
        """Those that a model has not answered, and has had fewer `looks` at."""
        return [a for a in self.answers(questions, source) if a.looks < looks and not (a.looks and a.items)]

    def _fill(self, questions: Sequence[str], source: Source) -> str | None:
        gap: Gap = "could not be read"
        cause, cut_short = "The model gave no usable answer.", None
        if not asking.size(self._library, source) and not (self._client and source.unread_pages):
            cause = "It has no text."
        elif not self._client:
            self._keep([best_passage(self._library, a) for a in self._open(questions, source, 1)])
            return None
        else:
            try:
                self._look(questions, source, self._client)
            except ModelSetupError:
                raise
            except (NoAnswerError, SourceError) as error:
                cause = str(error)
            except (BudgetError, ModelError) as error:
                gap = "budget ran out" if isinstance(error, BudgetError) else gap
                cause = cut_short = str(error)
        left = self._open(questions, source)
        self._keep([replace(a, kind=gap, items=(), quotes=(), verdict=None, cause=cause) for a in left])
        given = [answer for answer in self.answers(questions, source) if answer.items]
        unsettled = [a for a in given if not a.verdict or a.verdict.checked_by == "rules"]
        self._keep(checked(unsettled, self._records, self._judge))
        return cut_short

    def _look(self, questions: Sequence[str], source: Source, client: Client) -> None:
        for looks in range(_LOOKS):
            wanted = [answer for answer in self._open(questions, source) if answer.looks == looks]
            if wanted and (looks or self._is_short(source)):
                source = asking.transcribe_unread(self._library, source, client)
            for group in self._groups(wanted, source):
                self._ask(group, source, client, self._room)

    def _is_short(self, source: Source) -> bool:
        return asking.size(self._library, source) <= self._room

    def _groups(self, wanted: list[Answer], source: Source) -> list[list[Answer]]:
        most = _QUESTIONS_A_CALL["short" if self._is_short(source) else "long"]
        return [wanted[at : at + most] for at in range(0, len(wanted), most)]

    def _ask(self, wanted: list[Answer], source: Source, client: Client, room: int) -> None:
        client.budget.check_running(last=False)  # laying out pages takes time too
        pages = asking.pages_for(self._library, source, wanted, room)
        try:
            replies = asking.ask(client, asking.show(self._library, source, pages), wanted)
        except ContextOverflowError:
            if room < 2 * _LEAST_BYTES:
                raise
            self._ask(wanted, source, client, room // 2)
            return
        pairs = zip(wanted, replies, strict=True)
        self._keep([self._read(answer, reply, source, pages) for answer, reply in pairs if reply])

    def _read(self, before: Answer, reply: asking.Reply, source: Source, pages: list[int]) -> Answer:
        answer = Answer(source.id, before.question, looks=before.looks + 1)
        items = tuple(dict.fromkeys(filter(None, (" ".join(value.split()) for value in reply.values))))
        if reply.kind != "not stated" and items:
            quotes = located([(q.page, q.text) for q in reply.quotes], self._records, source.id, pages)
            return replace(answer, kind="list" if len(items) > 1 else reply.kind, items=items, quotes=quotes)
        if answer.looks < _LOOKS:
            return replace(answer, search=reply.search, seen=tuple(pages))
        if source.unread_pages:
            cause = f"The answer may be on {name_pages(source.unread_pages[:MAX_PAGES])}, which was not read."
            return replace(answer, kind="could not be read", cause=cause)
        return replace(answer, kind="not stated")

    def _estimate(self, questions: Sequence[str], sources: Sequence[Source]) -> str:
        """What a large job will cost, or ""."""
        sent = cells = 0
        for source in sources:
            wanted, size = self._open(questions, source), asking.size(self._library, source)
            cells += len(wanted)
            sent += len(self._groups(wanted, source)) * min(size, self._room) // 4
        sent, received = sent + cells * _TOKENS_AN_ANSWER[0], cells * _TOKENS_AN_ANSWER[1]
        tokens, settings = round(sent + received, -3), self._library.settings
        if not self._client or tokens < _LARGE_JOB_TOKENS:
            return ""
        dollars = self._client.backend.dollars(sent, received)
        price = "price unknown" if dollars is None else f"${dollars:,.2f}"
        is_over = tokens > settings.max_tokens or (dollars or 0) > (settings.max_cost or math.inf)
        advice = " That is over the budget: raise max_tokens or max_cost to fill them all." if is_over else ""
        return f"Estimated cost of {count(cells, 'cell')}: {tokens:,} tokens, {price}.{advice}"

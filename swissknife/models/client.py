"""The one way to call a model: within the budget, retried, announced, and never paid for twice."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from typing import Any

from swissknife.errors import ContextOverflowError, ModelError
from swissknife.events import Event, Listener
from swissknife.models.budget import Budget, Usage
from swissknife.models.faults import NoAnswerError, PassingError, StallError
from swissknife.models.messages import (
    LONG_REPLY_TOKENS,
    REASONING_TOKENS,
    Backend,
    Message,
    Reply,
    Schema,
    estimate_tokens,
    without_thoughts,
)
from swissknife.models.truncation import PromptCounts
from swissknife.threads import start, with_retries
from swissknife.trace import Recorded

CHECK = "check"  # the role for which part of the budget is kept
_RETRY_SECONDS = (0.5, 2, 6)
_LONGEST_RETRY_SECONDS = 120
_POLL_SECONDS = 0.1
_SHORT_REPLY_TOKENS = 4_000


class CutPromptError(ContextOverflowError):
    """The server answered, but had read only `tokens` of the prompt."""

    def __init__(self, model: str, tokens: int) -> None:
        super().__init__(
            f"The server of {model} read only {tokens:,} tokens of a longer prompt. "
            "Give it a larger context; for Ollama, set OLLAMA_CONTEXT_LENGTH=32768."
        )
        self.tokens = tokens


@dataclass(frozen=True)
class Client:
    """Threads may share one."""

    backend: Backend
    budget: Budget
    emit: Listener
    recorded: Recorded
    _counts: PromptCounts = field(default_factory=PromptCounts)

    def reply(
        self,
        role: str,
        turn: str | None,
        messages: Sequence[Message],
        *,
        least: int = 400,
        most: int = LONG_REPLY_TOKENS,
        last: bool = False,
        schema: Schema | None = None,
    ) -> Reply:
        """The reply without its thoughts. A resumed run finds it in the trace by `role` and `turn`.

        With no `turn` the messages themselves name the call, and an empty reply is not replayed. The budget
        must leave room for `least` tokens of reply, and allows up to `most` beside the model's reasoning.
        """
        key = f"model/{role}/{turn or _fingerprint(messages)}"
        if earlier := self.recorded.get(key):
            text = without_thoughts(earlier["reply"])
            if turn or text.strip():
                return Reply(text, cut_off=earlier["cut_off"])
        started, estimate = time.monotonic(), estimate_tokens(messages)
        most += REASONING_TOKENS
        with self.budget.call(self.backend, estimate, least, most, last, role == CHECK) as reply_tokens:
            reply = self._with_retries(lambda: self.backend.complete(messages, reply_tokens, schema), last)
            call = self._charge(reply, estimate)
        text, fault = without_thoughts(reply.text), self._fault_in(reply, messages)
        if not fault and (turn or text.strip()):
            call["key"] = key
        total, seconds = self.budget.usage, round(time.monotonic() - started, 3)
        call |= {
            "characters": sum(len(message.text) for message in messages),
            "role": role,
            "seconds": seconds,
            "total_tokens": total.tokens,
            "total_dollars": total.dollars,
        }
        self.emit(
            Event("model", f"{role}: {call['input_tokens']:,} tokens in, {call['output_tokens']:,} out", call)
        )
        if fault:
            raise fault
        return replace(reply, text=text)

    def answer(self, role: str, message: Message) -> str:
        """A short answer to one message, never an empty one."""
        if text := self.reply(role, None, [message], most=_SHORT_REPLY_TOKENS).text.strip():
            return text
        raise NoAnswerError(f"{self.backend.name} gave no answer. Try a lower SWISSKNIFE_REASONING_EFFORT.")

    def _charge(self, reply: Reply, estimate: int) -> dict[str, Any]:
        """Returns what the trace keeps of the reply."""
        sent = reply.input_tokens or estimate
        received = reply.output_tokens or estimate_tokens([Message("assistant", reply.text)])
        call = {
            "model": self.backend.name,
            "reply": reply.text,
            "cut_off": reply.cut_off,
            "input_tokens": sent,
            "output_tokens": received,
            "estimated": not reply.input_tokens,
            "dollars": self.backend.dollars(sent, received, reply.cached_tokens, reply.written_tokens),
        }
        self.budget.charge(usage_of(call))
        self.budget.note_reasoning(self.backend, reply.reasoning_tokens)
        return call

    def _fault_in(self, reply: Reply, messages: Sequence[Message]) -> ModelError | None:
        """Why a reply that was paid for cannot be used."""
        name, counted = self.backend.name, reply.input_tokens
        if reply.refusal:
            cause = reply.refusal[:300].rstrip(".")
            return NoAnswerError(
                f"{name} refused to answer ({cause}). Reword the question, or use another model."
            )
        if counted and self.backend.home != "openai" and self._counts.was_cut(messages, counted):
            error = CutPromptError(name, counted)
            self.emit(Event("notice", str(error)))
            return error
        return None

    def _with_retries(self, request: Callable[[], Reply], last: bool) -> Reply:
        faults: list[PassingError] = []

        def sit_out(error: PassingError, pause: float) -> None:
            faults.append(error)
            if sum(isinstance(fault, StallError) for fault in faults) > 1:
                raise error  # each stall takes minutes, and may be billed
            seconds = pause if error.retry_after is None else error.retry_after
            if seconds > _LONGEST_RETRY_SECONDS:
                raise ModelError(f"{error} It asks for a wait of {seconds:g} seconds.") from None
            self.emit(Event("notice", f"{error} Trying again in {seconds:g} s."))
            until = time.monotonic() + seconds
            while time.monotonic() < until:
                self.budget.check_running(last)
                time.sleep(_POLL_SECONDS)

        return with_retries(lambda: self._watched(request, last), PassingError, _RETRY_SECONDS, sit_out)

    def _watched(self, request: Callable[[], Reply], last: bool) -> Reply:
        """Waits beside the request, so that a stop or the time limit need not wait for a stalled server."""
        outcome = start(request)
        while not wait([outcome], _POLL_SECONDS).done:
            self.budget.check_running(last)
        return outcome.result()


def _fingerprint(messages: Sequence[Message]) -> str:
    parts = (m.text.encode("utf-8", "replace") + (m.image.read_bytes() if m.image else b"") for m in messages)
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def usage_of(call: Mapping[str, Any]) -> Usage:
    """The usage in a "model" event's data."""
    return Usage(1, call["input_tokens"], call["output_tokens"], call["dollars"])

"""The one way to call a model: within the budget, retried, announced, and never paid for twice."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any

from swissknife.errors import ModelError
from swissknife.events import Event, Listener
from swissknife.models.budget import Budget, Usage
from swissknife.models.faults import PassingError, StallError
from swissknife.models.messages import LONG_REPLY_TOKENS, Backend, Message, Reply, estimate_tokens
from swissknife.threads import start
from swissknife.trace import Recorded

_RETRY_SECONDS = (0.5, 2, 6)
_LONGEST_RETRY_SECONDS = 120
_POLL_SECONDS = 0.1
_SHORT_REPLY_TOKENS = 4_000


@dataclass(frozen=True)
class Client:
    backend: Backend
    budget: Budget
    emit: Listener
    recorded: Recorded

    def reply(
        self,
        role: str,
        turn: str,
        messages: Sequence[Message],
        *,
        least: int = 400,
        most: int = LONG_REPLY_TOKENS,
        last: bool = False,
    ) -> Reply:
        """`role` and `turn` name the call in the trace, where a resumed run finds its reply.

        The budget must leave room for `least` tokens of reply, and allows up to `most`.
        """
        key = f"model/{role}/{turn}"
        if earlier := self.recorded.get(key):
            return Reply(earlier["reply"], cut_off=earlier["cut_off"])
        started, estimate = time.monotonic(), estimate_tokens(messages)
        with self.budget.call(self.backend, estimate, least, most, last) as reply_tokens:
            reply = self._with_retries(lambda: self.backend.complete(messages, reply_tokens), last)
            sent = reply.input_tokens or estimate
            received = reply.output_tokens or estimate_tokens([Message("assistant", reply.text)])
            call = {
                "key": key,
                "role": role,
                "model": self.backend.name,
                "reply": reply.text,
                "cut_off": reply.cut_off,
                "input_tokens": sent,
                "output_tokens": received,
                "estimated": not reply.input_tokens,
                "dollars": self.backend.dollars(sent, received, reply.cached_tokens),
                "seconds": round(time.monotonic() - started, 3),
            }
            self.budget.charge(usage_of(call))
        total = self.budget.usage
        totals = {"total_tokens": total.tokens, "total_dollars": total.dollars}
        self.emit(Event("model", f"{role}: {sent:,} tokens in, {received:,} out", call | totals))
        return reply

    def answer(self, role: str, message: Message) -> str:
        """A short answer to one message. The message itself names the call."""
        content = message.text.encode("utf-8", "replace") + (
            message.image.read_bytes() if message.image else b""
        )
        turn = hashlib.sha256(content).hexdigest()[:16]
        return self.reply(role, turn, [message], most=_SHORT_REPLY_TOKENS).text

    def _with_retries(self, request: Callable[[], Reply], last: bool) -> Reply:
        for retries, pause in enumerate(_RETRY_SECONDS):
            try:
                return self._watched(request, last)
            except PassingError as error:
                if isinstance(error, StallError) and retries:
                    raise  # each stall takes minutes, and may be billed
                seconds = pause if error.retry_after is None else error.retry_after
                if seconds > _LONGEST_RETRY_SECONDS:
                    raise ModelError(f"{error} It asks for a wait of {seconds:g} seconds.") from None
                self.emit(Event("notice", f"{error} Trying again in {seconds:g} s."))
                until = time.monotonic() + seconds
                while time.monotonic() < until:
                    self.budget.check_running(last)
                    time.sleep(_POLL_SECONDS)
        return self._watched(request, last)

    def _watched(self, request: Callable[[], Reply], last: bool) -> Reply:
        """Waits beside the request, so that a stop or the time limit need not wait for a stalled server."""
        outcome = start(request)
        while not wait([outcome], _POLL_SECONDS).done:
            self.budget.check_running(last)
        return outcome.result()


def usage_of(call: Mapping[str, Any]) -> Usage:
    """The usage in a "model" event's data."""
    return Usage(1, call["input_tokens"], call["output_tokens"], call["dollars"])

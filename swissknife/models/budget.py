"""The limits on tokens, dollars and time that every model call of a run passes through."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from swissknife.errors import BudgetError, StoppedError, UsageError
from swissknife.models.messages import Backend
from swissknife.settings import Settings

_SECONDS_TO_WRITE = 180
_SHARE_TO_WRITE = 0.25  # of a short time limit
_FAIR_REPLY_TOKENS = 4_000
_SHARE_TO_CHECK = 0.15
_CHECK_TOKENS = (30_000, 6_000)  # in and out, for a long report


@dataclass(frozen=True)
class Usage:
    """What a run's model calls used. `dollars` is None when a model's price is unknown."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.dollars is None or other.dollars is None else self.dollars + other.dollars,
        )


class Budget:
    """Calls under way hold their share, and each agent keeps back enough for its last call."""

    def __init__(self, settings: Settings, stop: threading.Event | None = None) -> None:
        self.usage = Usage()
        self._settings = settings
        self._stop = stop or threading.Event()
        self._closed = False
        self._lock = threading.Condition()
        self._kept_back: dict[str, Usage] = {}
        self._for_checking = Usage()
        self._under_way: list[Usage] = []
        self._reasoning: dict[str, int] = {}  # the most that each model has spent on one reply's thoughts
        self._deadline = time.monotonic() + settings.max_seconds

    def require_price(self, backend: Backend) -> None:
        if self._settings.max_cost is not None and backend.dollars(1, 1) is None:
            raise UsageError(
                f"The price of {backend.name} is unknown, so max_cost cannot be kept. Use max_tokens instead."
            )

    def close(self) -> None:
        """Ends the calls that other threads are still waiting for, and allows no more."""
        self._closed = True

    def check_running(self, last: bool = True) -> None:
        """The final minutes are for a `last` call."""
        if self._closed or self._stop.is_set():
            raise StoppedError("It was stopped.")
        time_to_write = 0 if last else min(_SECONDS_TO_WRITE, self._settings.max_seconds * _SHARE_TO_WRITE)
        if time.monotonic() > self._deadline - time_to_write:
            raise self._out_of_time()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent reading the user's files, or waiting for the user, is not research time."""
        left, self._deadline = self._deadline - time.monotonic(), math.inf
        try:
            yield
        finally:
            self._deadline = time.monotonic() + left

    def charge(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage

    def note_reasoning(self, backend: Backend, tokens: int) -> None:
        with self._lock:
            self._reasoning[backend.name] = max(tokens, self._reasoning.get(backend.name, 0))

    def keep_back(self, holder: str, backend: Backend, input_tokens: int, output_tokens: int) -> None:
        with self._lock:
            output_tokens += self._reasoning.get(backend.name, 0)
            self._kept_back[holder] = _usage(backend, input_tokens, output_tokens)

    def release(self, holder: str) -> None:
        with self._lock:
            self._kept_back.pop(holder, None)

    def keep_for_checking(self, backend: Backend) -> None:
        """Only calls that check claims may use this part of the limits."""
        wanted, settings = _usage(backend, *_CHECK_TOKENS), self._settings
        tokens = min(wanted.tokens, int(settings.max_tokens * _SHARE_TO_CHECK))
        dollars = min(wanted.dollars or 0, (settings.max_cost or 0) * _SHARE_TO_CHECK)
        self._for_checking = Usage(0, tokens, 0, dollars)

    def reply_room(self, backend: Backend, input_tokens: int, least: int, checking: bool = False) -> int:
        """The longest reply that a prompt of this size leaves room for. Raises if that is under `least`."""
        max_tokens, max_cost = self._settings.max_tokens, self._settings.max_cost
        with self._lock:
            taken = sum([*self._kept_back.values(), *self._under_way], self.usage)
        taken += _usage(backend, input_tokens, 0) + (Usage() if checking else self._for_checking)
        room = max_tokens - taken.tokens
        if room < least:
            raise BudgetError(f"It reached its limit of {max_tokens:,} tokens (max_tokens).")
        if max_cost is not None and (per_token := (backend.dollars(0, 1000) or 0) / 1000):
            room = min(room, int((max_cost - (taken.dollars or 0)) / per_token))
            if room < least:
                raise BudgetError(f"It reached its limit of ${max_cost:g} (max_cost).")
        return room

    @contextmanager
    def call(
        self, backend: Backend, input_tokens: int, least: int, most: int, last: bool, checking: bool = False
    ) -> Iterator[int]:
        """Holds one call's share, and gives its reply's limit."""
        self.check_running(last)
        with self._lock:
            least += 0 if last else self._reasoning.get(backend.name, 0)
            # Calls under way give back most of what they hold, so waiting beats a refusal or a cramped reply.
            while self._under_way and not self._has_room(
                backend, input_tokens, max(least, _FAIR_REPLY_TOKENS), checking
            ):
                self._lock.wait(0.1)
                self.check_running(last)
            share = self.reply_room(backend, input_tokens, least, checking) // max(1, len(self._kept_back))
            reply_tokens = min(most, max(least, share))
            held = _usage(backend, input_tokens, reply_tokens)
            self._under_way.append(held)
        try:
            yield reply_tokens
        finally:
            with self._lock:
                self._under_way.remove(held)
                self._lock.notify_all()

    def _has_room(self, backend: Backend, input_tokens: int, least: int, checking: bool) -> bool:
        try:
            return self.reply_room(backend, input_tokens, least, checking) > 0
        except BudgetError:
            return False

    def _out_of_time(self) -> BudgetError:
        return BudgetError(f"It reached its limit of {self._settings.max_seconds:g} seconds (max_seconds).")


def _usage(backend: Backend, input_tokens: int, output_tokens: int) -> Usage:
    """At the dearest: the whole prompt may be written to the provider's cache."""
    dollars = backend.dollars(input_tokens, output_tokens, written=input_tokens)
    return Usage(1, input_tokens, output_tokens, dollars)

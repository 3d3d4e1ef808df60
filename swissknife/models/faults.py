"""Turning a provider's error into ours, which says what to change."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from swissknife.errors import ContextOverflowError, ModelError, ModelSetupError

_OVERFLOW = re.compile(
    r"context[ _](length|window|size|limit)|maximum context|too many tokens|prompt is too long"
    r"|request too large|maximum (allowed|number of) token|`inputs` (tokens|must have)",
    re.I,
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[ _]api[ _-]?key|api[ _-]?key (is )?(not valid|invalid)", re.I)
_NO_CREDIT = re.compile(r"insufficient[ _](quota|credit|balance)|credit[ _]balance|PerDay", re.I)
_NO_MODEL = re.compile(r"model_not_found|deprecated|decommissioned|shut down|invalid model", re.I)
_PER_MINUTE = re.compile(r"per[ _-]?min", re.I)
_WAIT = re.compile(r"(?:retry (?:in|after)|try again in|retryDelay\W+) ?(?:(\d+)m)?(\d+(?:\.\d+)?) ?s", re.I)


class PassingError(ModelError):
    """A fault that may be gone in a moment."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class StallError(PassingError):
    """No reply came in time."""


class NoAnswerError(ModelError):
    """The model works, but gave no answer to this prompt."""


class MalformedError(NoAnswerError):
    """A reply is not the value that was asked for."""


@dataclass(frozen=True)
class Fault:
    """A provider's error, whatever shape it came in."""

    status: int | None
    said: str
    clues: str  # the whole body, with its codes and details
    retry_after: str = ""

    @classmethod
    def of(cls, error: Exception) -> "Fault":
        response: Any = getattr(error, "response", None)
        body = getattr(error, "body", None)
        if body is None:
            with suppress(Exception):  # a Model object may raise anything
                body = response.json()
        status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
        return cls.in_body(
            body or str(error) or type(error).__name__, status, getattr(response, "headers", {})
        )

    @classmethod
    def in_body(
        cls, body: Any, status: int | None = None, headers: Mapping[str, str] | None = None
    ) -> "Fault":
        inner = body[0] if isinstance(body, list) else body
        inner = inner.get("error") or inner if isinstance(inner, dict) else inner
        fields = inner if isinstance(inner, dict) else {}
        if status is None and str(fields.get("code")).isdecimal():
            status = int(fields["code"])
        return cls(
            status, str(fields.get("message") or inner), str(body), (headers or {}).get("retry-after", "")
        )

    def wait(self) -> float | None:
        """The seconds that the server asks for, in a header or in words."""
        if re.fullmatch(r"\d+(\.\d+)?", self.retry_after):
            return float(self.retry_after)
        if asked := _WAIT.search(self.clues):
            return 60 * int(asked[1] or 0) + float(asked[2])
        return 60 if self.status == 429 and _PER_MINUTE.search(self.clues) else None


def explain(fault: Fault, model: str, setting: str, key: str | None) -> ModelError:
    """`setting` is the one that names `model`. Servers echo a wrong key, so `key` is blanked."""
    status, clues, wait = fault.status, fault.clues, fault.wait()
    said = fault.said.replace(key, "***") if key and len(key) >= 8 else fault.said
    said = " ".join(said.split())[:300].rstrip(".")

    if status == 401 or (status in (400, 403) and _BAD_KEY.search(clues)):
        remedy = "Give the Model object" if setting == "model=" else "Set OPENAI_API_KEY to"
        return ModelSetupError(f"The model's server refused the key. {remedy} a valid one.")
    # A quota for the minute is announced in the same words as a spent one, but with a time to wait.
    if status == 402 or _NO_CREDIT.search(clues) or ("exceeded your current quota" in clues and wait is None):
        return ModelError("The account has no quota left. Add credit, or set another OPENAI_API_KEY.")
    if status == 413 or (_OVERFLOW.search(clues) and (status != 429 or "too large" in clues)):
        return ContextOverflowError(f"The prompt is too long for {model} ({said}). Use a larger context.")
    if re.search(r"content_(filter|policy)|moderation", clues):
        return NoAnswerError(
            f"{model} refused to answer ({said}). Reword the question, or use another model."
        )
    if status in (403, 404, 410) or (status == 400 and _NO_MODEL.search(clues)):
        return ModelSetupError(
            f"The model {model} is not available ({said}). Set {setting} to one that the server offers, "
            "and check OPENAI_BASE_URL if you use it."
        )
    if status and (status in (408, 409, 429) or status >= 500):
        return PassingError(f"{model} answered with error {status} ({said}).", wait)
    return ModelError(f"{model} failed ({said}).")

"""Turning a provider's error into ours, which says what to change."""

import re

from swissknife.errors import ContextOverflowError, ModelError, ModelSetupError

_OVERFLOW = re.compile(
    r"context[ _](length|window|size)|maximum context|too many tokens|prompt is too long|request too large"
    r"|maximum allowed token",
    re.I,
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[ _]api[ _-]?key|api[ _-]?key (is )?(not valid|invalid)", re.I)
_NO_QUOTA = re.compile(r"insufficient_quota|exceeded your current quota|credit balance", re.I)
_NO_MODEL = re.compile(r"model_not_found|deprecated|decommissioned|shut down|invalid model", re.I)


class PassingError(ModelError):
    """A fault that may be gone in a moment."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class StallError(PassingError):
    """No reply came in time."""


def explain(error: Exception, model: str, setting: str, key: str | None) -> ModelError:
    """`setting` is the one that names `model`. Servers echo a wrong key, so `key` is blanked."""
    status = getattr(error, "status_code", None)
    body = getattr(error, "body", None)
    said = str(body.get("message") or body) if isinstance(body, dict) else str(error) or type(error).__name__
    said = " ".join((said.replace(key, "***") if key and len(key) >= 8 else said).split())[:300].rstrip(".")
    clues = f"{getattr(error, 'code', '')} {said}"

    if status == 401 or (status in (400, 403) and _BAD_KEY.search(clues)):
        return ModelSetupError("The model's server refused the key. Set OPENAI_API_KEY to a valid one.")
    if status == 402 or _NO_QUOTA.search(clues):
        return ModelError("The account has no quota left. Add credit, or set another OPENAI_API_KEY.")
    if status == 413 or _OVERFLOW.search(clues):
        return ContextOverflowError(f"The prompt is too long for {model} ({said}). Use a larger context.")
    if status in (403, 404, 410) or (status == 400 and _NO_MODEL.search(clues)):
        return ModelSetupError(
            f"The model {model} is not available ({said}). Set {setting} to one that the server offers, "
            "and check OPENAI_BASE_URL if you use it."
        )
    if status and (status in (408, 409, 429) or status >= 500):
        headers = getattr(getattr(error, "response", None), "headers", {})
        wait = re.fullmatch(r"\d+(\.\d+)?", headers.get("retry-after", ""))
        return PassingError(
            f"{model} answered with error {status} ({said}).", float(wait[0]) if wait else None
        )
    return ModelError(f"{model} failed ({said}).")

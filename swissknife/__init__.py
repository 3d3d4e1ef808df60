"""A question and your documents in, a Word report with checked citations out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from swissknife.errors import SwissknifeError as SwissknifeError

# Loaded on first use, so that `import swissknife` and `--help` are instant.
_HOMES = {
    "research": "run",
    "resume": "run",
    "Report": "run",
    "tools": "toolset",
    "Library": "library.library",
    "Source": "library.source",
    "Passage": "library.source",
    "Figure": "library.source",
    "Series": "documents.charts",
    "check_claim": "report.check",
    "Verdict": "report.check",
    "markdown_to_docx": "report.docx",
    "Event": "events",
    "SwissknifeError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'swissknife' has no attribute {name!r}")
    return getattr(import_module(f"swissknife.{_HOMES[name]}"), name)

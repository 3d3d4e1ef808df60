"""A question and your documents in, a Word report with checked citations out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from swissknife import environment

if TYPE_CHECKING:
    from swissknife.agent.team.roles import Role as Role
    from swissknife.agent.team.roles import Team as Team
    from swissknife.documents.charts import Series as Series
    from swissknife.errors import SwissknifeError as SwissknifeError
    from swissknife.events import Event as Event
    from swissknife.library.library import Library as Library
    from swissknife.library.source import Figure as Figure
    from swissknife.library.source import Passage as Passage
    from swissknife.library.source import Source as Source
    from swissknife.report.check import Verdict as Verdict
    from swissknife.report.docx import markdown_to_docx as markdown_to_docx
    from swissknife.report.review.judges import check_claim as check_claim
    from swissknife.run import Report as Report
    from swissknife.run import check_draft as check_draft
    from swissknife.run import follow_up as follow_up
    from swissknife.run import research as research
    from swissknife.run import resume as resume
    from swissknife.run import tabulate as tabulate
    from swissknife.toolset.kit import tools as tools

# Loaded on first use, so that `import swissknife` and `--help` are instant.
_HOMES = {
    "research": "run",
    "tabulate": "run",
    "resume": "run",
    "follow_up": "run",
    "check_draft": "run",
    "Report": "run",
    "Team": "agent.team.roles",
    "Role": "agent.team.roles",
    "tools": "toolset.kit",
    "Library": "library.library",
    "Source": "library.source",
    "Passage": "library.source",
    "Figure": "library.source",
    "Series": "documents.charts",
    "check_claim": "report.review.judges",
    "Verdict": "report.check",
    "markdown_to_docx": "report.docx",
    "Event": "events",
    "SwissknifeError": "errors",
}
__all__ = list(_HOMES)

environment.prepare()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'swissknife' has no attribute {name!r}")
    return getattr(import_module(f"swissknife.{_HOMES[name]}"), name)

"""The workflow without a model: gather sources, and quote their best evidence."""

from swissknife.errors import SearchUnavailableError
from swissknife.events import Event, Listener
from swissknife.toolset.workspace import Workspace

_PAGES = 5


def gather_from_web(question: str, workspace: Workspace, emit: Listener) -> list[str]:
    """Adds the pages that the question names or finds. Returns notes for the report."""
    if workspace.search is None or workspace.addresses is None:
        return []
    workspace.fetch(list(workspace.addresses.given.values()))
    try:
        urls = [result.url for result in workspace.search.search([question])][:_PAGES]
    except SearchUnavailableError as error:
        emit(Event("notice", str(error)))
        return [str(error)]
    workspace.addresses.find(urls)
    workspace.fetch(urls)
    return []

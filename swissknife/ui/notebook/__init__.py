"""swissknife in Colab and Jupyter. Everything is synchronous, since a kernel already runs an event loop."""

from swissknife.ui.notebook.inputs import Uploads, samples, upload
from swissknife.ui.notebook.keys import add_key
from swissknife.ui.notebook.outputs import download, history, reopen, show, show_trace
from swissknife.ui.notebook.running import check_draft, follow_up, research, resume, tabulate

__all__ = [
    "Uploads",
    "add_key",
    "check_draft",
    "download",
    "follow_up",
    "history",
    "reopen",
    "research",
    "resume",
    "samples",
    "show",
    "show_trace",
    "tabulate",
    "upload",
]

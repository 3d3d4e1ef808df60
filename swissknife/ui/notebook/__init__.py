"""swissknife in Colab and Jupyter. Everything is synchronous, since a kernel already runs an event loop."""

from swissknife.ui.notebook.inputs import Uploads, add_key, samples, upload
from swissknife.ui.notebook.outputs import download, follow_up, research, show, show_trace

__all__ = [
    "Uploads",
    "add_key",
    "download",
    "follow_up",
    "research",
    "samples",
    "show",
    "show_trace",
    "upload",
]

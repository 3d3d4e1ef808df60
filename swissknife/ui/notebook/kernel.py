"""Where the notebook runs, and how it words and shows a refusal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.getipython import get_ipython

from swissknife.errors import SwissknifeError
from swissknife.ui.story import reworded

ADVICE = {
    "password": "Set LOCKED = True in the upload cell, and run it again",
    "sources": "Upload documents, name a FOLDER, or set SAMPLES or WEB to True",
    "resume": "Set RESUME = True in the last cell first.",
    "key": "Run the key cell again, with the right key",
    "model": "For a written report, run the key cell again and give a key",
}


def in_colab() -> bool:
    return "google.colab" in sys.modules


def someone_is_there() -> bool:
    """False when a program such as nbconvert or papermill runs the notebook."""
    return bool(getattr(getattr(get_ipython(), "kernel", None), "_allow_stdin", False))


@contextmanager
def plain_errors() -> Iterator[None]:
    """The error still ends the cell, and Run all. IPython shows its message in place of a traceback."""
    try:
        yield
    except SwissknifeError as error:
        message = reworded(str(error), ADVICE)
        error._render_traceback_ = lambda: [message]  # type: ignore[attr-defined]
        raise

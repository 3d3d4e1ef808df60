"""The key, the files and the answers that a notebook's user gives."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from getpass import getpass
from pathlib import Path, PureWindowsPath
from tempfile import mkdtemp
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from swissknife.environment import choose_variable
from swissknife.files import write_atomically
from swissknife.settings import load_settings

_UPLOADS = Path("uploads")
_SECRETS = ("OPENAI_API_KEY", "SERPER_API_KEY", "TAVILY_API_KEY")


def in_colab() -> bool:
    return "google.colab" in sys.modules


def someone_is_there() -> bool:
    """False when a program such as nbconvert or papermill runs the notebook."""
    return bool(getattr(getattr(get_ipython(), "kernel", None), "_allow_stdin", False))


def add_key() -> None:
    """Takes keys from Colab's secrets, or else from a hidden prompt. They live only in this process."""
    if in_colab():
        from google.colab import userdata

        for name in _SECRETS:
            try:
                if not getattr(load_settings(), name.lower()):
                    choose_variable(name, userdata.get(name).strip())
            except userdata.TimeoutException:
                break  # no browser is attached, and each further secret would wait as long
            except (userdata.SecretNotFoundError, userdata.NotebookAccessError):
                continue
    if not _has_model() and someone_is_there():
        with suppress(EOFError):
            if key := getpass("OpenAI key (press Enter to go on without one): ").strip():
                choose_variable("OPENAI_API_KEY", key)
    print(
        "A model is set up."
        if _has_model()
        else "No key: you will get an evidence digest, not a written report."
    )


def _has_model() -> bool:
    settings = load_settings()
    return bool(settings.openai_api_key or settings.openai_base_url)


def samples() -> list[Path]:
    """The fictional sample reports. A wheel carries a copy; a clone has them at its top."""
    here = Path(__file__).parent
    return sorted((here / "samples").glob("*.pdf")) or sorted((here.parents[2] / "sample_pdfs").glob("*.pdf"))


@dataclass
class Uploads:
    """`files` grows as the user uploads."""

    files: list[Path] = field(default_factory=list)

    def receive(self, value: Any) -> None:
        """Takes a FileUpload's value: a dict under ipywidgets 7, and a tuple under 8."""
        named = value.items() if isinstance(value, Mapping) else ((item["name"], item) for item in value)
        for name, item in named:
            path = _new_folder() / PureWindowsPath(name).name
            write_atomically(path, bytes(item["content"]))
            self.files.append(path)


def upload() -> Uploads:
    """Colab's dialog, which waits for the user, or in Jupyter a button, which does not."""
    uploads = Uploads()
    if in_colab():
        from google.colab import files

        uploads.files += map(Path, files.upload(target_dir=str(_new_folder())))
        return uploads

    import ipywidgets

    button, received = ipywidgets.FileUpload(multiple=True), ipywidgets.HTML("No files yet.")

    def on_upload(change: Any) -> None:
        from swissknife.ui.views import text

        uploads.receive(change["new"])
        received.value = text("Uploaded: " + ", ".join(path.name for path in uploads.files))

    button.observe(on_upload, "value")
    display(ipywidgets.HBox([button, received]))
    return uploads


def _new_folder() -> Path:
    """One for each upload, so that two files with one name stay apart."""
    _UPLOADS.mkdir(exist_ok=True)
    return Path(mkdtemp(dir=_UPLOADS)).absolute()


def ask_user(question: str) -> str:
    return input(f"{question} (press Enter to let it assume) ")

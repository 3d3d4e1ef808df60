"""A stand-in for google.colab, installed inside a notebook's kernel."""

import os
import shutil
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace


def install(picked, key):
    errors = {
        n: type(n, (Exception,), {})
        for n in ("SecretNotFoundError", "NotebookAccessError", "TimeoutException")
    }

    def get(name):
        if name != "OPENAI_API_KEY":
            raise errors["SecretNotFoundError"](name)
        return key

    def upload(target_dir=""):
        if picked is None:  # Cancel upload
            return {}
        saved = shutil.copy(picked, target_dir)
        return {saved: Path(saved).read_bytes()}

    downloads = []

    def download(path):
        downloads.append(path)
        Path("downloads.txt").write_text("\n".join([os.environ["OPENAI_API_KEY"], *downloads]))

    colab = sys.modules["google.colab"] = ModuleType("google.colab")
    colab.files = SimpleNamespace(upload=upload, download=download)
    colab.drive = SimpleNamespace(mount=lambda place: Path(place, "MyDrive").mkdir(parents=True))
    colab.userdata = SimpleNamespace(get=get, **errors)

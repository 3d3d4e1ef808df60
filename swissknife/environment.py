"""Keeping our dependencies from reporting home, and from choosing a run's settings."""

import os
import sys
import warnings
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_NO_TELEMETRY = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "GRADIO_ANALYTICS_ENABLED": "False",
}
_LOADS_DOTENV = "smolagents.remote_executors"

_from_dotenv: dict[str, str] = {}  # what smolagents put in the environment before we were imported


def prepare() -> None:
    """Runs when the package is imported, so in each worker process too, and before any dependency loads."""
    for name, value in _NO_TELEMETRY.items():
        os.environ[name] = os.environ.get(name) or value
    # These two read their variable once, and the user's program may have imported them first.
    if "onnxruntime" in sys.modules:
        sys.modules["onnxruntime"].disable_telemetry_events()
    if "huggingface_hub.constants" in sys.modules:
        vars(sys.modules["huggingface_hub.constants"])["HF_HUB_DISABLE_TELEMETRY"] = True

    # An older requests doubts the chardet that we install, and trafilatura probes for a SOCKS library.
    warnings.filterwarnings("ignore", r"urllib3 \(.*doesn't match a supported version")
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")

    if _LOADS_DOTENV in sys.modules:
        _from_dotenv.update(_loaded_by(sys.modules[_LOADS_DOTENV]))
    else:
        sys.meta_path.insert(0, _WithoutDotenv)


def unchosen_variables() -> set[str]:
    """Those that are set only because smolagents was imported."""
    names = {name for name, value in _from_dotenv.items() if os.environ.get(name) == value}
    return set() if names and _program_uses_dotenv() else names


def choose_variable(name: str, value: str) -> None:
    os.environ[name] = value
    _from_dotenv.pop(name, None)


class _WithoutDotenv(SourceFileLoader):
    """Imports the module of smolagents that would load a .env file, with that loading switched off."""

    @classmethod
    def find_spec(cls, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _LOADS_DOTENV else None
        if spec and spec.origin:
            spec.loader = cls(name, spec.origin)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        before = os.environ.get("PYTHON_DOTENV_DISABLED", "")
        os.environ["PYTHON_DOTENV_DISABLED"] = "1"
        try:
            super().exec_module(module)
        finally:
            os.environ["PYTHON_DOTENV_DISABLED"] = before


def _loaded_by(module: ModuleType) -> dict[str, str]:
    """The values of the .env file that `module` found, except those that the process started with."""
    import psutil  # type: ignore[import-untyped]
    from dotenv import dotenv_values

    interactive = hasattr(sys, "ps1") or not hasattr(sys.modules["__main__"], "__file__") or sys.gettrace()
    start = Path.cwd() if interactive else Path(str(module.__file__)).parent  # as python-dotenv chooses
    file = next((f / ".env" for f in (start, *start.parents) if (f / ".env").is_file()), None)
    if file is None:
        return {}
    at_start = psutil.Process().environ()
    return {name: value for name, value in dotenv_values(file).items() if value and name not in at_start}


def _program_uses_dotenv() -> bool:
    """A program that loads the file itself has chosen its values."""
    own = (vars(m) for m in list(sys.modules.values()) if isinstance(m, ModuleType))
    return "dotenv.ipython" in sys.modules or any(
        ("load_dotenv" in names or "dotenv" in names) and "-packages" not in str(names.get("__file__"))
        for names in own
    )

"""The files that a user has uploaded. Their folder is the only record, so they outlast any process."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from swissknife.errors import UsageError
from swissknife.files import write_atomically
from swissknife.library.inputs import is_litter

_ARRIVING = ".part"  # notebook/upload.js sends a file in pieces, under this ending until it is whole


@dataclass(frozen=True)
class Tray:
    folder: Path
    holds_one: bool = False

    @property
    def files(self) -> list[Path]:
        files = sorted(path for path in self.folder.glob("*") if not is_litter(path.name))
        if arriving := [path.stem for path in files if path.suffix == _ARRIVING]:
            raise UsageError(f"{arriving[0]} has not finished uploading. Wait for it, or remove it.")
        return files

    def add(self, name: str, content: bytes) -> None:
        """Replaces a file of the same name."""
        path = self._path(name)
        if is_litter(path.name) or path.suffix == _ARRIVING:
            raise UsageError(
                f"{name} is named like a hidden or temporary file. Rename it if it is a document."
            )
        write_atomically(path, content)
        for other in self.files if self.holds_one else ():
            if not other.samefile(path):
                other.unlink()

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / PureWindowsPath(name).name  # which drops folders of either kind


def trays(home: Path) -> dict[str, Tray]:
    """A draft is kept apart, or it would pass for the evidence of its own next version."""
    folder = home.absolute() / "swissknife-uploads"
    return {"documents": Tray(folder / "documents"), "draft": Tray(folder / "draft", holds_one=True)}

"""The files that a notebook's user gives."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from IPython.display import HTML, display

from swissknife.errors import UsageError
from swissknife.run.job import locate
from swissknife.ui import views
from swissknife.ui.notebook.kernel import in_colab, plain_errors
from swissknife.ui.uploads import Tray, trays

_HERE = Path(__file__).parent
_DRIVE = Path("/content/drive")
_SAMPLE_QUESTION = "How many passenger trips were there in 2025?"


def samples() -> list[Path]:
    """The fictional sample reports. A wheel carries a copy; a clone has them at its top."""
    return sorted((_HERE / "samples").glob("*.pdf")) or sorted(
        (_HERE.parents[2] / "sample_pdfs").glob("*.pdf")
    )


@dataclass(frozen=True)
class Uploads:
    """It looks at the uploads' folder each time, so it is never out of date."""

    _documents: Tray
    _drafts: Tray
    _named: tuple[Path, ...]

    @property
    @plain_errors()
    def files(self) -> list[Path]:
        return [*self._documents.files, *self._named]

    @property
    @plain_errors()
    def draft(self) -> Path:
        if len(drafts := self._drafts.files) != 1:
            raise UsageError(f"Upload one draft to check. There are {len(drafts)} in {self._drafts.folder}.")
        return drafts[0]

    def files_for(self, question: str) -> list[Path]:
        """With no files, the samples stand in for the sample question alone."""
        if self.files or question != _SAMPLE_QUESTION:
            return self.files
        print("Nothing was uploaded and this is the sample question, so it reads the fictional samples.")
        return samples()

    @plain_errors()
    def remove(self, name: str) -> None:
        if not (self._documents.folder / name).is_file():
            raise UsageError(f"No document named {name} was uploaded. Run the upload cell to list them.")
        self._documents.remove(name)


@plain_errors()
def upload(folder: str = "", use_samples: bool = False, draft: bool = False) -> Uploads:
    """Colab's dialog, which waits for the user, or in Jupyter a button, which does not.

    `folder` is read as well, where it lies. `draft` also asks for a draft to check.
    """
    named = [*_find(folder.strip()), *(samples() if use_samples else ())]
    documents, drafts = trays(Path.cwd()).values()
    for label, tray in {"Documents": documents, **({"Draft to check": drafts} if draft else {})}.items():
        tray.folder.mkdir(parents=True, exist_ok=True)
        if not in_colab():
            _show_button(label, tray)
        elif tray is drafts or not named:
            _open_dialog(label, tray)
    if named:
        display(HTML(views.panel(["Also read: " + ", ".join(path.name for path in named)])))
    return Uploads(documents, drafts, tuple(named))


def _find(folder: str) -> list[Path]:
    if in_colab() and Path(folder).is_relative_to(_DRIVE) and not (_DRIVE / "MyDrive").exists():
        from google.colab import drive

        drive.mount(str(_DRIVE))
    if "://" in folder:
        raise UsageError(f"Name the folder by its path, not its link. Colab's Drive is {_DRIVE}/MyDrive.")
    return [*map(Path, locate(folder))] if folder else []


def _open_dialog(label: str, tray: Tray) -> None:
    from google.colab import files

    print(f"{label}: {_listed(tray)}. Choose files to add or replace, or press Cancel upload to go on.")
    with TemporaryDirectory() as arrivals:  # where Colab finds no namesake, and so renames nothing
        for name, content in files.upload(target_dir=arrivals).items():
            tray.add(name, content)
    print(f"{label}: {_listed(tray)}. To remove one, delete it from {tray.folder} in the Files panel.")


def _show_button(label: str, tray: Tray) -> None:
    """The script replaces the words, which stay where it cannot run."""
    words = f"{label}: {_listed(tray)}. To add files, run this cell or copy them to {tray.folder}."
    facts = (
        f'data-label="{label}" data-folder="{escape(tray.folder.as_posix())}"' + " data-one" * tray.holds_one
    )
    script = (_HERE / "upload.js").read_text("utf-8")
    box = f'<div class="panel tray" {facts}>{views.text(words)}<script>{script}</script></div>'
    display(HTML(views.framed(box)))


def _listed(tray: Tray) -> str:
    return ", ".join(sorted(path.name for path in tray.folder.glob("[!.]*"))) or "none yet"

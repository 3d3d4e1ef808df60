"""What was extracted, kept by content hash. Every file is written atomically, so nothing needs a lock."""

import atexit
import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from swissknife.errors import UsageError
from swissknife.files import write_atomically

# Raise this whenever a reader's output changes.
FORMAT = 13

# All that we write is under this one name, so the cache setting can point at any folder.
OWN_FOLDER = "swissknife-cache"
_TAG = "CACHEDIR.TAG"  # backup programs skip a folder that has it: https://bford.info/cachedir/
_TAG_TEXT = "Signature: 8a477f597d28d172789f06886806bc55\n"
_ENTRY = "[0-9a-f]" * 32
_LAST_TO_KEEP_LOCKED = 6


def own_folder(folder: Path) -> Path:
    """Our folder inside the one that the user chose, which only they can enter."""
    own = folder.expanduser().absolute() / OWN_FOLDER
    try:
        if not (own.is_dir() and any(own.iterdir())):
            own.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(own / _TAG, _TAG_TEXT)
    except OSError as error:
        raise UsageError(
            f"The cache in {folder} cannot be written ({error.strerror}). Set SWISSKNIFE_CACHE to "
            "another folder."
        ) from None
    _remove_locked_files(own)
    return own


@cache
def _remove_locked_files(own: Path) -> None:
    """Earlier releases cached the text and figures of locked files."""
    for path in own.glob(f"v[1-{_LAST_TO_KEEP_LOCKED}]/{_ENTRY}/document.json"):
        with suppress(OSError), path.open("rb") as file:
            file.seek(-len(ending := b'"locked": true}'), os.SEEK_END)
            if file.read() == ending:
                file.close()  # Windows removes no open file
                shutil.rmtree(path.parent)


@cache
def passing_cache() -> Path:
    """A cache that ends with this process, for the pictures of locked files."""
    from loky.backend import resource_tracker

    folder = tempfile.mkdtemp(prefix="swissknife-")
    resource_tracker.register(folder, "folder")  # loky's watcher removes it if we are killed
    atexit.register(resource_tracker.unregister, folder, "folder")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def entry_folder(folder: Path, *key: str | None) -> Path:
    """Where one content's files go. A new version of a reader looks elsewhere, and so rebuilds them."""
    digest = hashlib.sha256(ascii((_readers(), key)).encode()).hexdigest()
    return own_folder(folder) / f"v{FORMAT}" / digest[:32]


def make(entry: Path) -> Path:
    """Create an entry's folder, privately even if the cache has been cleared meanwhile."""
    own_folder(entry.parents[2])
    entry.mkdir(mode=0o700, parents=True, exist_ok=True)
    return entry


def store(folder: Path, sha256: str, format: str, content: bytes) -> Path:
    """Keep bytes that have no file of their own: a download, or a member of an archive."""
    path = make(entry_folder(folder, sha256)) / ("original.pdf" if format == "pdf" else "original")
    write_atomically(path, content)
    return path


@cache
def _readers() -> tuple[str, ...]:
    return tuple(
        version(name)
        for name in ("pymupdf", "firecrawl-anydoc", "python-calamine", "rapidocr", "trafilatura")
    )


def clear_cache(folder: str | Path) -> None:
    """Delete what swissknife wrote in `folder`, and nothing else."""
    own = Path(folder).expanduser() / OWN_FOLDER
    for entry in list(own.glob(f"v[0-9]*/{_ENTRY}")):
        shutil.rmtree(entry)
    for version_folder in list(own.glob("v[0-9]*")):
        with suppress(OSError):  # it holds something else
            version_folder.rmdir()
    if list(own.glob("*")) == [own / _TAG]:
        (own / _TAG).unlink()
        with suppress(OSError):  # it is a link, or another process has begun to fill it
            own.rmdir()

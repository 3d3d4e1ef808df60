"""What was extracted, kept by content hash. Every file is written atomically, so nothing needs a lock."""

import hashlib
import shutil
from functools import cache
from importlib.metadata import version
from pathlib import Path

from swissknife.errors import UsageError
from swissknife.files import write_atomically

# Raise this whenever a reader's output changes.
FORMAT = 7

# All that we write is under this one name, so the cache setting can point at any folder.
OWN_FOLDER = "swissknife-cache"
_TAG = "CACHEDIR.TAG"  # backup programs skip a folder that has it: https://bford.info/cachedir/
_TAG_TEXT = "Signature: 8a477f597d28d172789f06886806bc55\n"


def own_folder(folder: Path) -> Path:
    """Our folder inside the one that the user chose, which only they can enter."""
    own = folder.expanduser().absolute() / OWN_FOLDER
    if not (own / _TAG).exists():
        try:
            own.mkdir(mode=0o700, parents=True, exist_ok=True)
            own.chmod(0o700)
            write_atomically(own / _TAG, _TAG_TEXT)
        except OSError as error:
            raise UsageError(
                f"The cache in {folder} cannot be written ({error.strerror}). Set SWISSKNIFE_CACHE to "
                "another folder."
            ) from None
    return own


def entry_folder(folder: Path, *key: str | None) -> Path:
    """Where one content's files go. A new version of a reader looks elsewhere, and so rebuilds them."""
    digest = hashlib.sha256(ascii((_readers(), key)).encode()).hexdigest()
    return own_folder(folder) / f"v{FORMAT}" / digest[:32]


def make(entry: Path) -> Path:
    """Create an entry's folder, privately even if the cache has been cleared meanwhile."""
    own_folder(entry.parents[2])
    entry.mkdir(parents=True, exist_ok=True)
    return entry


@cache
def _readers() -> tuple[str, ...]:
    return tuple(version(name) for name in ("pymupdf", "firecrawl-anydoc", "rapidocr", "trafilatura"))


def clear_cache(folder: str | Path) -> None:
    """Delete what swissknife wrote in `folder`, and nothing else."""
    own = Path(folder).expanduser() / OWN_FOLDER
    if (own / _TAG).exists():
        shutil.rmtree(own)

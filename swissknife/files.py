"""Writing files so that a crash, or a second process, never sees half of one."""

from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, data: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        # A lone surrogate, which JSON from a model or a file name can hold, has no UTF-8 form.
        draft.write_bytes(data.encode("utf-8", "replace") if isinstance(data, str) else data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

import pytest
from PIL import Image


@pytest.fixture
def folder(tmp_path):
    """An output folder that holds own.png and evidence.pdf, beside a private picture."""
    out = tmp_path / "out"
    out.mkdir()
    Image.new("RGB", (40, 20), "blue").save(out / "own.png")
    Image.new("RGB", (40, 20), "red").save(tmp_path / "private.png")
    (out / "evidence.pdf").write_bytes(b"%PDF")
    return out

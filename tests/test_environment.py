"""Each case needs a process of its own, since it is about the order of imports."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SERVER = "http://127.0.0.1:1/v1"
SHOW = "from swissknife.settings import load_settings; print(load_settings().openai_base_url)"


def python(program, folder, **variables):
    kept = {k: v for k, v in os.environ.items() if "TELEMETRY" not in k and "ANALYTICS" not in k}
    variables = kept | variables | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert done.stderr == ""
    return done.stdout.split()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={SERVER}\n")
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.mark.parametrize("imports", ["import swissknife, smolagents", "import smolagents, swissknife"])
def test_a_dotenv_file_counts_only_once_the_program_loads_it(folder, imports):
    program = f"{imports}; {SHOW}; from dotenv import load_dotenv; load_dotenv(); {SHOW}"
    assert python(program, folder) == ["None", SERVER]


def test_a_variable_from_the_shell_counts_although_the_file_has_it_too(folder):
    assert python(f"import smolagents; {SHOW}", folder, OPENAI_BASE_URL=SERVER) == [SERVER]


def test_telemetry_is_off_and_an_older_requests_does_not_warn(tmp_path):
    program = """
import huggingface_hub.constants as hub, chardet, os
chardet.__version__ = "99.0.0"
import swissknife, requests, onnxruntime
print(hub.HF_HUB_DISABLE_TELEMETRY, os.environ["ORT_DISABLE_TELEMETRY"])
print(os.environ["GRADIO_ANALYTICS_ENABLED"])
"""
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    assert python(program, tmp_path, **home) == ["True", "1", "False"]
    assert list(tmp_path.iterdir()) == []  # onnxruntime stored no device id

import os

import pytest

KEYS = ("OPENAI_", "SERPER_", "TAVILY_", "SWISSKNIFE_")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path_factory):
    """No test sees the developer's keys or cache, or downloads a model unless it asks to."""
    for name in list(os.environ):
        if name.startswith(KEYS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SWISSKNIFE_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("SWISSKNIFE_RERANK", "false")

import os

import pytest

from tests.model_server import ModelServer

KEYS = ("OPENAI_", "SERPER_", "TAVILY_", "OPENALEX_", "SWISSKNIFE_")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path_factory):
    """No test sees the developer's keys or cache, or downloads a model unless it asks to."""
    for name in list(os.environ):
        if name.startswith(KEYS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SWISSKNIFE_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("SWISSKNIFE_RERANK", "false")
    monkeypatch.setattr("swissknife.report.review.judges.is_installed", lambda: False)
    for service in ("OPENALEX", "CROSSREF", "ARXIV", "SEC", "SEC_DATA"):
        monkeypatch.setenv(f"SWISSKNIFE_{service}_URL", "nowhere")  # refused before any connection


@pytest.fixture
def model(monkeypatch, tmp_path):
    """A scripted model server that the environment points at. Reports go to a scratch folder."""
    server = ModelServer()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setattr("swissknife.models.client._RETRY_SECONDS", (0, 0, 0))
    monkeypatch.chdir(tmp_path)
    yield server
    server.close()

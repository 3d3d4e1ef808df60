import threading

import pytest

import swissknife
from tests.model_server import ANNUAL, QUESTION, REVIEW


@pytest.mark.parametrize("moment", ["Reading", "No model is configured"], ids=["reading", "digest"])
def test_a_stop_ends_the_reading_and_the_digest_and_a_resume_finishes_them(moment, tmp_path):
    stop = threading.Event()

    def stop_then(event):
        if event.message.startswith(moment):
            stop.set()

    stopped = swissknife.research(
        QUESTION,
        [ANNUAL, REVIEW],
        out=tmp_path / "run",
        cache=tmp_path / "cold",
        stop=stop,
        on_event=stop_then,
    )
    assert stopped.cut_short == "It was interrupted."
    assert len(stopped.sources) == (0 if moment == "Reading" else 2)
    assert "48.2 million" not in stopped.markdown.read_text()

    resumed = swissknife.resume(stopped.folder)
    assert (resumed.cut_short, len(resumed.sources)) == (None, 2)
    assert "48.2 million" in resumed.markdown.read_text()

"""A small English sentence model that says how close in meaning each passage is to the query."""

import concurrent.futures.thread  # noqa: F401 (the hub needs it, and it cannot load once Python is exiting)
import re
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from swissknife.events import Event, Listener
from swissknife.library.cache import entry_folder, make
from swissknife.library.search.corpus import Floats
from swissknife.threads import start

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_ANSWER_SECONDS = 3
_DOWNLOAD_SECONDS = 10
_IMPATIENT_SECONDS = 24 * 3600  # after a stall, for so long no run waits for the download
_AMOUNTS = re.compile(r"[$(]?\b(?!(?:19|20)\d\d\b)\d[\d,.]*\b[)%]?|\$")
_LATIN = re.compile("[A-Za-z]")


class Reranker:
    def __init__(self, cache: Path, on_event: Listener) -> None:
        self._cache = cache
        self._on_event = on_event
        self._lock = threading.Lock()
        self._loading: Future[_Encoder] | None = None
        self._has_told = False

    def warm_up(self) -> "Future[_Encoder]":
        with self._lock:
            if self._loading is None:
                # Not a daemon: ending the interpreter in the middle of loading ONNX Runtime can crash it.
                self._loading = start(lambda: _Encoder(*_files(self._cache)), daemon=False)
            return self._loading

    def similarities(self, query: str, passages: list[str]) -> Floats:
        """One cosine for each passage, or zeros when the model is missing or cannot read the script."""
        if not (_is_latin(query) and _is_latin("".join(passages))):
            return np.zeros(len(passages))
        loading = self.warm_up()
        if error := loading.exception():
            self._tell_once(error)
            return np.zeros(len(passages))
        encoder = loading.result()
        asked = encoder.embed(query)
        # Amounts mean nothing to the model, and would use up the tokens that it reads.
        return np.array([encoder.embed(_AMOUNTS.sub("", passage)) @ asked for passage in passages])

    def _tell_once(self, error: BaseException) -> None:
        with self._lock:
            has_told, self._has_told = self._has_told, True
        if not has_told:
            message = (
                f"Search is keyword-only: the model {REPOSITORY} could not be loaded from huggingface.co "
                f"({type(error).__name__}). Check the connection, or set SWISSKNIFE_RERANK=false."
            )
            self._on_event(Event("notice", message))


class _Encoder:
    def __init__(self, tokenizer_path: str, model_path: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer: Any = Tokenizer.from_file(tokenizer_path)
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # before 1.0
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # researchers search in parallel, beside the PDF workers
        self._session = onnxruntime.InferenceSession(model_path, options, ["CPUExecutionProvider"])

    def embed(self, text: str) -> Floats:
        # The tokenizer's file cuts and pads to 128 tokens. It refuses lone surrogates.
        encoding = self._tokenizer.encode(text.encode(errors="replace").decode())
        ids = np.array([encoding.ids[: sum(encoding.attention_mask)]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: Floats = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


def _files(cache: Path) -> list[str]:
    """A download that we stop waiting for goes on in the background, for a later run."""
    import huggingface_hub as hub

    cached = [hub.try_to_load_from_cache(REPOSITORY, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return [str(path) for path in cached]
    stall = entry_folder(cache, REPOSITORY) / "stalled"
    started = time.time()
    stalled_lately = stall.exists() and started - stall.stat().st_mtime < _IMPATIENT_SECONDS
    try:
        return start(_download).result(0 if stalled_lately else _DOWNLOAD_SECONDS)
    except Exception:
        if time.time() - started >= _ANSWER_SECONDS:
            with suppress(OSError):
                make(stall.parent)
                stall.touch()
        raise


def _download() -> list[str]:
    import huggingface_hub as hub

    # A download retries for a long time when the hub is out of reach, so first ask once.
    hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, _FILES[0]), timeout=_ANSWER_SECONDS)
    return [hub.hf_hub_download(REPOSITORY, name) for name in _FILES]


def _is_latin(text: str) -> bool:
    """Whether few letters are from other scripts. One Han character says as much as several letters."""
    return len(_LATIN.findall(text)) > 0.85 * sum(map(str.isalpha, text))

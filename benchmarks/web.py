"""Article extraction, legacy encodings and parallel downloads: python benchmarks/web.py DATA_FOLDER"""

import gzip
import json
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import trafilatura

from swissknife.documents.html import read_html
from swissknife.errors import SourceError
from swissknife.library.library import Library
from swissknife.settings import load_settings

Reader = Callable[[bytes, str], str]


def ours(content: bytes, url: str) -> str:
    try:
        return read_html(content, url).markdown
    except SourceError:
        return ""


def stock(content: bytes, url: str) -> str:
    return trafilatura.extract(content, url=url, output_format="markdown", include_comments=False) or ""


def load(folder: Path, name: str) -> list[dict[str, Any]]:
    rows = [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
    return [row | {"html": gzip.decompress((folder / "html" / row["file"]).read_bytes())} for row in rows]


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))


def article_scores(read: Reader, articles: list[dict[str, Any]]) -> str:
    start = time.process_time()
    texts = [read(row["html"], row["url"]) for row in articles]
    milliseconds = 1000 * (time.process_time() - start) / len(articles)
    pairs = [(shingles(text), shingles(row["text"])) for text, row in zip(texts, articles, strict=True)]
    precision = mean((found & true).total() / found.total() for found, true in pairs)
    recall = mean((found & true).total() / true.total() for found, true in pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return f"{f1:6.3f} {precision:9.3f} {recall:6.3f} {milliseconds:11.0f}"


def legacy_scores(read: Reader, pages: list[dict[str, Any]]) -> str:
    texts = [" ".join(read(row["html"], row["url"]).split()) for row in pages]
    clean = sum(bool(text) and not re.search("\ufffd|Ã[\x80-\xbf]", text) for text in texts)
    present = [
        " ".join(snippet.split()) in text
        for text, row in zip(texts, pages, strict=True)
        for snippet in row["with"]
    ]
    return f"{clean:9}/{len(pages)} {sum(present):5}/{len(present)}"


def download_times() -> str:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from tests.web.servers import Server, page

    routes = {f"/{n}": page(f"Page {n}", f"The text of page {n}. " * 20, delay=1) for n in range(20)}
    with Server(routes) as site:
        urls = [site.url(path) for path in routes]
        seconds = []
        for batches in ([[url] for url in urls], [urls]):
            with tempfile.TemporaryDirectory() as cache:
                library = Library(cache, settings=load_settings(allow_hosts="127.0.0.1", rerank=False))
                start = time.perf_counter()
                for batch in batches:
                    library.fetch(batch)
                seconds.append(time.perf_counter() - start)
                if len(library.sources) != len(urls):
                    sys.exit("Not every page arrived.")
    return f"{seconds[0]:.1f} s one by one, {seconds[1]:.1f} s together ({seconds[0] / seconds[1]:.1f} times)"


def main(folder: Path) -> None:
    articles, legacy = load(folder, "articles.jsonl"), load(folder, "legacy_encodings.jsonl")
    print("reader          F1 precision recall CPU ms/page legacy clean snippets")
    for name, read in (("swissknife", ours), ("trafilatura", stock)):
        print(f"{name:11} {article_scores(read, articles)} {legacy_scores(read, legacy)}")
    print(f"20 pages on one host, each delayed a second: {download_times()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "web")

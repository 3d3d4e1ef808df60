"""Is every awkward PDF read, or refused with its cause? Words kept by `read`, beside PyMuPDF's Markdown.

Usage: python benchmarks/awkward.py DATA [CACHE]    (DATA/awkward holds manifest.jsonl, linn.txt and pdfs/)
"""

import json
import re
import sys
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

import pymupdf

import swissknife


def words(text: str) -> Counter[str]:
    bare = re.sub(r"</?(u|mark|sup|sub)>|[*_`~]", "", unicodedata.normalize("NFKC", text))
    return Counter(re.findall(r"[\u3000-\u9fff]|[^\W\u3000-\u9fff]+", bare.casefold()))


def share_kept(truth: str, read: str) -> str:
    wanted = words(truth)
    return f"{(wanted & words(read)).total() / wanted.total():.0%}" if wanted else "-"


def main(folder: Path, cache: str) -> None:
    library = swissknife.Library(cache)
    transcript = (folder / "linn.txt").read_text(encoding="utf-8")
    print(f"{'file':<40}{'pages':>6}{'characters':>11}{'kept':>6}{'PyMuPDF':>9}  unread")
    for line in (folder / "manifest.jsonl").read_text(encoding="utf-8").splitlines():
        item = json.loads(line)
        path = folder / "pdfs" / item["doc"]
        try:
            source = library.add(path, password=item["password"])
        except swissknife.SwissknifeError as error:
            print(f"{path.name:<40}refused: {error}")
            continue
        pages = range(1, source.page_count + 1)
        ours = "\n".join(library.read_many(source.id, pages))
        document = pymupdf.open(path)
        document.authenticate(item["password"] or "")
        truth = "\n".join(page.get_text() for page in document)
        peer = document.to_markdown(use_ocr=False) if truth.strip() else ""
        if "linn" in item["note"]:
            truth = transcript * source.page_count
        size = sum(len(library.text(source.id, page)) for page in pages)
        kept = f"{share_kept(truth, ours):>6}{share_kept(truth, peer):>9}"
        print(
            f"{path.name:<40}{source.page_count:>6}{size:>11}{kept}  {source.unread_pages or ''}", flush=True
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) / "awkward", sys.argv[2] if len(sys.argv) > 2 else scratch)

"""Small files with the features that real ones have: python benchmarks/ordinary.py DATA_FOLDER [PATTERN ...]

A file is right when all of its cases are. Patterns such as "pdf-*" choose among the files.
"""

import json
import re
import sys
import tempfile
from collections import defaultdict
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from swissknife import Library, check_claim
from swissknife.errors import SourceError
from swissknife.library.source import Source
from swissknife.settings import load_settings


def comparable(text: str) -> str:
    return re.sub(r" ?\| ?", "|", " ".join(text.replace("*", "").split()))


def faults(library: Library, source: Source, case: dict[str, Any]) -> list[str]:
    number = case["page"]
    if "claim" in case:
        verdict = check_claim(case["claim"], library.page(source.id, number))
        is_right = (verdict.status == "found") == case["should_be_found"]
        return [] if is_right else [f"{verdict.status}: {case['claim']} ({verdict.reason})"]
    shown = comparable(library.read(source.id, number))
    wanted = case.get("must_contain", [])
    if "read_or_reported" in case and number not in source.unread_pages:
        wanted = [case["read_or_reported"]]
    return [f"lacks {text!r}" for text in wanted if comparable(text) not in shown] + [
        f"holds {text!r}" for text in case.get("must_not_contain", []) if comparable(text) in shown
    ]


def main(folder: Path, patterns: list[str]) -> None:
    cases = defaultdict(list)
    for case in map(json.loads, (folder / "cases.jsonl").read_bytes().splitlines()):
        if any(fnmatch(case["file"], pattern) for pattern in patterns):
            cases[case["file"]].append(case)
    right = 0
    with tempfile.TemporaryDirectory() as cache:
        for name, of_file in cases.items():
            library = Library(cache, settings=load_settings(rerank=False))
            try:
                source = library.add(folder / name)
                found = [fault for case in of_file for fault in faults(library, source, case)]
            except SourceError as error:
                found = [f"refused: {error}"]
            right += not found
            for fault in found:
                print(f"{name}: {fault}")
    print(f"{right} of {len(cases)} files are right")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "ordinary", sys.argv[2:] or ["*"])

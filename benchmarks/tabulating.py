"""How right, how fast and how large `swissknife.tabulate` is.

    python benchmarks/tabulating.py agreements|filings DATA [--out DIR] [--only START:END]
    python benchmarks/tabulating.py pages|speed|scale DATA

`agreements` and `filings` use the model that OPENAI_BASE_URL or OPENAI_API_KEY serves. `pages` needs none:
it counts the right values that are on the pages sent. `speed` and `scale` use a scripted model that takes
2 s a call. DATA holds agreements/ (Kleister NDA) and filings/pdfs (FinanceBench).
"""

import argparse
import json
import math
import re
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import pymupdf
from smolagents import ChatMessage, Model

import swissknife
from swissknife.report import tabulation
from swissknife.report.tabulation import asking
from swissknife.report.tabulation.answers import Answer

AGREEMENTS = {
    "effective_date": "What is the agreement's effective date?",
    "jurisdiction": "Which state's or country's law governs it?",
    "party": "Who are the parties to it?",
    "term": "How long is the agreement's term?",
}
FILINGS = {
    "revenue": "What was total revenue in the latest fiscal year?",
    "net income": "What was net income attributable to the company in the latest fiscal year?",
    "total assets": "What were total assets at the end of the latest fiscal year?",
}
# Model-labelled from each filing's primary statements: their scale, and the three figures as printed.
STATEMENTS = {
    "3M_2018": (1e6, 32_765, 5_349, 36_500),
    "ACTIVISIONBLIZZARD_2019": (1e6, 6_489, 1_503, 19_845),
    "AMAZON_2019": (1e6, 280_522, 11_588, 225_248),
    "AMERICANWATERWORKS_2021": (1e6, 3_930, 1_263, 26_075),
    "BLOCK_2020": (1e3, 9_497_578, 213_105, 9_869_550),
    "BOEING_2022": (1e6, 66_608, -4_935, 137_100),
    "COCACOLA_2017": (1e6, 35_410, 1_248, 87_896),
    "JOHNSON_JOHNSON_2022": (1e6, 94_943, 17_941, 187_378),
    "MGMRESORTS_2020": (1e3, 5_162_082, -1_032_724, 36_494_934),
    "MICROSOFT_2023": (1e6, 211_915, 72_361, 411_976),
}
SUFFIXES = {
    "inc",
    "incorporated",
    "corp",
    "corporation",
    "co",
    "company",
    "llc",
    "ltd",
    "limited",
    "lp",
    "plc",
}


def normal(value: str) -> str:
    """Without case, punctuation or company suffixes. The labels spell out each ampersand."""
    words = re.findall(r"\w+", value.casefold().replace(".", "").replace("&", " and "))
    return "".join(word for word in words if word not in SUFFIXES)


def run(columns: dict[str, str], files: list[Path], out: Path, **options: Any) -> swissknife.Report:
    report = swissknife.tabulate(columns, files, out=out, max_seconds=36_000, max_tokens=10**8, **options)
    statuses = Counter(cell.as_data()["status"] for cells in report.cells.values() for cell in cells)
    print(f"{report.docx}: {dict(statuses)}, {report.usage}. {report.cut_short or ''}")
    return report


def agreements(data: Path, out: Path, only: slice) -> None:
    truths = [json.loads(line) for line in (data / "agreements/fields.jsonl").read_text().splitlines()][only]
    report = run(AGREEMENTS, [data / "agreements/pdfs" / truth["file"] for truth in truths], out)
    right = given = wanted = 0
    for field, cells in report.cells.items():
        for cell, truth in zip(cells, truths, strict=True):
            ours, theirs = set(map(normal, cell.items)), set(map(normal, truth[field]))
            right, given, wanted = right + len(ours & theirs), given + len(ours), wanted + len(theirs)
            if ours != theirs:
                print(f"{truth['file'][:8]} {field}: {cell.text}, not {truth[field]}")
    print(f"F1 {2 * right / (given + wanted):.3f}: {right} right of {given} given and {wanted} labelled")


def filing_files(data: Path) -> list[Path]:
    return [data / f"filings/pdfs/{name}_10K.pdf" for name in STATEMENTS]


def filings(data: Path, out: Path, only: slice) -> None:
    report, right = run(FILINGS, filing_files(data)[only], out), 0
    for number, (column, cells) in enumerate(report.cells.items()):
        for cell, (name, (scale, *figures)) in zip(cells, [*STATEMENTS.items()][only], strict=True):
            if isinstance(cell.value, float) and math.isclose(cell.value, figures[number] * scale):
                right += 1
            else:
                print(f"{name} {column}: {cell.text} ({cell.as_data()['status']}), not {figures[number]:,}")
    print(f"{right} of {3 * len(report.sources)} cells right")


def pages(data: Path) -> None:
    library, sent = swissknife.Library(), 0
    for source, (_, *figures) in zip(library.add_all(filing_files(data)), STATEMENTS.values(), strict=True):
        wanted = [Answer(source.id, question) for question in FILINGS.values()]
        numbers = asking.pages_for(library, source, wanted, tabulation.SHORT_BYTES)
        text = " ".join(library.text(source.id, number) for number in numbers)
        absent = [figure for figure in figures if f"{abs(figure):,}" not in text]
        sent += len(figures) - len(absent)
        print(f"{source.name}: pages {sorted(numbers)}, absent {absent}")
    print(f"{sent} of {3 * len(STATEMENTS)} figures are on the pages of the first look")


class Scripted(Model):
    """Finds the governing law by a pattern, and as the judge agrees with everything."""

    def generate(self, messages: Any, *_: Any, **__: Any) -> ChatMessage:
        time.sleep(2)
        text = " ".join(messages[-1].content[0]["text"].split())
        answers: list[dict[str, Any]] = [
            {"claim": int(number), "verdict": "supported"} for number in re.findall(r'{"claim": (\d+)', text)
        ]
        law = re.search(r"laws of the (?:State|Commonwealth) of (\w+)", text)
        if law and not answers:
            quote = {"page": int(re.findall(r"<page n=(\d+)>", text[: law.start()])[-1]), "text": law[0]}
            answers = [{"question": 1, "kind": "text", "values": [law[1]], "quotes": [quote]}]
        reply = {"answers": answers or [{"question": 1, "kind": "not stated"}]}
        return ChatMessage("assistant", json.dumps(reply))


def timed(files: list[Path], out: Path, **options: Any) -> float:
    return run({"law": AGREEMENTS["jurisdiction"]}, files, out, model=Scripted(), **options).seconds


def speed(data: Path, out: Path) -> None:
    files = sorted((data / "agreements/pdfs").iterdir())
    timed(files, out / "warm")  # so that both find the files in the cache
    together = timed(files, out / "together")
    tabulation.THREADS = 1
    in_turn = timed(files, out / "in-turn")
    print(f"{together:.1f} s together, {in_turn:.1f} s one by one: {in_turn / together:.1f} times")


def scale(out: Path, kind: str) -> None:
    """One-page files, each job from an empty cache."""
    files = [out / f"agreement-{number}.{kind}" for number in range(1000)]
    for number, file in enumerate(files):
        text = (
            f"Party {number} keeps the information secret. " * 60 + "The laws of the State of Ohio govern it."
        )
        if kind == "txt":
            file.write_text(text)
            continue
        with pymupdf.open() as document:
            document.new_page().insert_textbox((72, 72, 520, 760), text)
            document.save(file)
    small, large = (timed(files[:n], out / f"run-{n}", cache=out / f"cache-{n}") for n in (100, 1000))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{small:.1f} s and {large:.1f} s: {large / small:.1f} times; {peak:.0f} MB without workers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["agreements", "filings", "pages", "speed", "scale"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, help="keep the run in this folder")
    parser.add_argument("--only", default=":", help="a slice of the documents, such as 0:20")
    parser.add_argument("--kind", choices=["pdf", "txt"], default="pdf", help="of the files for `scale`")
    args = parser.parse_args()
    only = slice(*(int(end) if end else None for end in args.only.split(":")))
    with tempfile.TemporaryDirectory() as scratch:
        out = args.out or Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        measures = {
            "agreements": lambda: agreements(args.data, out, only),
            "filings": lambda: filings(args.data, out, only),
            "pages": lambda: pages(args.data),
            "speed": lambda: speed(args.data, out),
            "scale": lambda: scale(out, args.kind),
        }
        measures[args.measure]()


if __name__ == "__main__":
    main()

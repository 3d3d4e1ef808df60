"""How well the checker tells supported claims from others.

Usage: python benchmarks/claims.py DATA_FOLDER [--show]

DATA_FOLDER/claims holds rows of WiCE and ExpertQA, labelled by those papers' annotators. claims.jsonl, beside
this script, holds model-written and model-labelled answers to the reference tasks, with wrong variants.
"""

import json
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from swissknife.library.library import Library
from swissknife.report.check import check_against, check_claim

Row = dict[str, Any]
Checker = Callable[[str, str], str]

FILES = {
    "boeing": "filings/pdfs/BOEING_2022_10K.pdf",
    "3m": "filings/pdfs/3M_2018_10K.pdf",
    "cdc": "charts/pdfs/cdc-mmwr-2011-health-inequality.pdf",
    "nces": "charts/pdfs/nces-graduate-borrowing.pdf",
}
NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*(?!\w)")
SEEDS = range(5)


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def overlap(claim: str, evidence: str) -> str:
    """The plain method to beat: every number as a string, and 70% of the longer words."""
    if not set(NUMBER.findall(claim)) <= set(NUMBER.findall(evidence)):
        return "missing"
    wanted, held = (set(re.findall(r"\w{4,}", text.lower())) for text in (claim, evidence))
    return "found" if len(wanted & held) >= 0.7 * len(wanted) else "weak"


def altered(claim: str, chance: random.Random) -> str:
    """The claim with one digit of one number changed; in a year, one of the last two."""
    number = chance.choice(list(NUMBER.finditer(claim)))
    digits = [at for at in range(*number.span()) if claim[at].isdigit()]
    at = chance.choice(digits[-2:] if re.fullmatch(r"[12]\d{3}", number[0]) else digits)
    others = sorted(set("0123456789" if at > number.start() else "123456789") - {claim[at]})
    return claim[:at] + chance.choice(others) + claim[at + 1 :]


def share(statuses: list[str], *wanted: str) -> float:
    return sum(status in wanted for status in statuses) / len(statuses)


def public_scores(rows: list[Row], check: Checker) -> dict[str, float]:
    def statuses(name: str, supported: bool) -> list[str]:
        chosen = [row for row in rows if row["set"] == name and (row["label"] == "supported") == supported]
        return [check(row["claim"], row["source_text"]) for row in chosen]

    started = time.process_time()
    right, wrong = statuses("wice", True), statuses("wice", False)
    milliseconds = 1000 * (time.process_time() - started) / (len(right) + len(wrong))
    expert = statuses("expertqa", True)
    scores = {
        "wice: balanced accuracy": (share(right, "found") + 1 - share(wrong, "found")) / 2,
        'wice: supported, called "missing"': share(right, "missing"),
        'wice: supported, called "weak"': share(right, "weak"),
        "wice: CPU ms a claim": milliseconds,
        'expertqa: supported, called "missing"': share(expert, "missing"),
        'expertqa: supported, called "weak"': share(expert, "weak"),
    }
    for name in ("wice", "expertqa"):
        numeric = [
            row
            for row in rows
            if row["set"] == name and row["label"] == "supported" and NUMBER.search(row["claim"])
        ]
        chances = [random.Random(seed) for seed in SEEDS]
        changed = [
            check(altered(row["claim"], chance), row["source_text"]) for row in numeric for chance in chances
        ]
        scores[f"{name}: one number altered, flagged"] = share(changed, "weak", "missing")
        scores[f'{name}: one number altered, "missing"'] = share(changed, "missing")
    return scores


def reference_tasks(data: Path, show: bool) -> None:
    library = Library()
    ids = {name: library.add(data / path).id for name, path in FILES.items()}
    forms = {"plain text": cache(library.text), "Markdown": cache(library.read), "Page": cache(library.page)}
    flagged: Counter[tuple[str, str]] = Counter()
    totals: Counter[str] = Counter()
    unchecked: Counter[str] = Counter()
    for row in read_rows(Path(__file__).with_suffix(".jsonl")):
        right = row["label"] == "right"
        group = (
            ("right, English" if row["language"] == "en" else "right, other languages")
            if right
            else row["label"]
        )
        totals[group] += 1
        for form, read in forms.items():
            pages = [read(ids[name], page) for name, page in row["pages"]]
            verdict, _ = check_against(row["claim"], pages, known=row.get("known", ()))
            flagged[group, form] += verdict.status in ("weak", "missing")
            unchecked[form] += verdict.status == "unchecked"
            if show and right == (verdict.status in ("weak", "missing")):
                print(f"{row['label']}, {form}: {row['claim']!r}\n    {verdict.reason}")
        texts = [forms["Markdown"](ids[name], page) for name, page in row["pages"]]
        flagged[group, "overlap"] += (
            overlap(row["claim"], " ".join([*texts, str(row.get("known"))])) != "found"
        )
    print(
        f"\n{'Reference tasks: claims flagged':42}" + "".join(f"{form:>12}" for form in (*forms, "overlap"))
    )
    for group, total in totals.items():
        print(
            f"{group:42}"
            + "".join(f"{f'{flagged[group, form]}/{total}':>12}" for form in (*forms, "overlap"))
        )
    print(f"{'unchecked':42}" + "".join(f"{unchecked[form]:12}" for form in forms))


def main() -> None:
    data = Path(sys.argv[1])
    rows = read_rows(data / "claims" / "claims.jsonl")
    checkers: list[Checker] = [lambda claim, evidence: check_claim(claim, evidence).status, overlap]
    ours, theirs = (public_scores(rows, check) for check in checkers)
    print(f"{'':42}{'swissknife':>12}{'overlap':>12}")
    for name, score in ours.items():
        print(f"{name:42}{score:12.3f}{theirs[name]:12.3f}")
    reference_tasks(data, "--show" in sys.argv)


if __name__ == "__main__":
    main()

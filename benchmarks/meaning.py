"""How well each checker tells claims that their text supports from claims that it does not.

    python benchmarks/meaning.py DATA [rules | local | MODEL] [--sample 200] [--out FILE]

DATA/meaning holds rows of SummEdits and FinDVer, labelled by those papers' annotators. MODEL is the name of
a chat model, at OPENAI_BASE_URL if that is set. A claim passes when each of its sentences is found.
"""

import argparse
import json
import random
import time
from pathlib import Path
from statistics import mean

from swissknife.events import Event
from swissknife.report.check import Cited
from swissknife.report.review.cases import Case
from swissknife.report.review.judges import named_judge
from swissknife.text.plain import read_text
from swissknife.text.sentences import split_sentences


def read_claims(data: Path, sample: int | None, seed: int) -> list[dict]:
    lines = (data / "meaning" / "claims.jsonl").read_text(encoding="utf-8").split("\n")
    texts = [json.loads(line) for line in lines if line]
    rows = [row | {"set": t["set"], "evidence": t["evidence"]} for t in texts for row in t["claims"]]
    return [rows[at] for at in sorted(random.Random(seed).sample(range(len(rows)), sample or len(rows)))]


def by_rules(row: dict) -> list[Case]:
    claim, page = row["claim"], Cited(read_text(row["evidence"]))
    return [Case.by_rules(claim[start:end], [page]) for start, end in split_sentences(claim)]


def print_scores(rows: list[dict]) -> None:
    print(f"{'':10}{'claims':>8}{'balanced accuracy':>20}{'right, not found':>20}{'wrong, found':>16}")
    for name in [*sorted({row["set"] for row in rows}), "all"]:
        own = [row for row in rows if name in (row["set"], "all")]
        right, wrong = ([row["found"] for row in own if row["supported"] == label] for label in (True, False))
        if right and wrong:
            lost, passed = 1 - mean(right), mean(wrong)
            print(f"{name:10}{len(own):8}{1 - (lost + passed) / 2:20.3f}{lost:20.3f}{passed:16.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("checker", nargs="?", default="rules")
    parser.add_argument("--sample", type=int, help="a seeded sample of this many claims")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="write each claim with its verdicts, as JSON lines")
    args = parser.parse_args()

    rows = read_claims(args.data, args.sample, args.seed)
    events: list[Event] = []
    judge = named_judge(args.checker, events.append)
    started, cpu_started = time.monotonic(), time.process_time()
    sentences = [by_rules(row) for row in rows]
    cases = [case for own in sentences for case in own]
    judged = iter(judge.read(cases) if judge else cases)
    for row, own in zip(rows, sentences, strict=True):
        row["verdicts"] = [vars(next(judged).verdict) | {"by_rules": case.verdict.status} for case in own]
        row["found"] = all(verdict["status"] == "found" for verdict in row["verdicts"])
    seconds, cpu = time.monotonic() - started, time.process_time() - cpu_started

    print_scores(rows)
    unchecked = sum(verdict["status"] == "unchecked" for row in rows for verdict in row["verdicts"])
    print(f"{unchecked} of {len(cases)} sentences unchecked")
    print(f"{seconds / len(rows):.3f} s a claim, {cpu / len(rows):.3f} s of CPU, loading the model included")
    if calls := [event.data for event in events if event.kind == "model"]:
        print(f"{len(calls)} calls, {sum(call['characters'] for call in calls):,} characters in")
    if args.out:
        args.out.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Five researchers at once against one after another, with a scripted model that takes 2 s a call.

Usage: python benchmarks/team.py
"""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

from smolagents import ChatMessage, MessageRole, Model

import swissknife

SECONDS_A_CALL = 2
SAMPLE = Path(__file__).parent.parent / "sample_pdfs" / "annual-report-2025.pdf"
CLAIM = "Larkmere Transit carried 48.2 million passenger trips in 2025 [@annual-report-2025, p. 1]."
PARTS = [{"question": f"Part {n}?", "priority": "high", "queries": ["trips", "fleet"]} for n in range(5)]
RESEARCH = [
    "print(search_documents('passenger trips'))",
    "print(read_pages('annual-report-2025', 1))",
    f"final_answer({{'findings': [{CLAIM!r}], 'confidence': 'high'}})",
]


class SlowModel(Model):
    def generate(self, messages: Any, *_: Any, **__: Any) -> ChatMessage:
        time.sleep(SECONDS_A_CALL)
        system, last = (messages[i].content[0]["text"] for i in (0, -1))
        if system.startswith("You plan"):
            reply = json.dumps({"objective": "Ridership", "sub_questions": PARTS})
        elif system.startswith("You edit"):
            reply = '{"action": "accept"}'
        elif system.startswith("You write"):
            outline = '{"title": "Ridership", "sections": ["Trips"]}'
            reply = outline if "First outline" in last else f"# Ridership\n\n{CLAIM}"
        else:
            reply = f"<code>{RESEARCH[len(messages) // 2 - 1]}</code>"
        return ChatMessage(MessageRole.ASSISTANT, reply)


def research_seconds(parallel: int) -> float:
    """From the first task handed out to the last findings handed in."""
    times = []

    def note(event: swissknife.Event) -> None:
        if event.kind == "handoff" and event.data["kind"] in ("task", "findings"):
            times.append(time.perf_counter())

    with tempfile.TemporaryDirectory() as out:
        options = {"team": swissknife.Team(parallel=parallel), "out": out, "cache": out, "on_event": note}
        report = swissknife.research("Trips?", SAMPLE, model=SlowModel(), **options)
    assert report.cut_short is None and len(times) == 10
    return times[-1] - times[0]


if __name__ == "__main__":
    together, in_turn = research_seconds(5), research_seconds(1)
    print(f"at once {together:.1f} s, in sequence {in_turn:.1f} s: {in_turn / together:.1f} times faster")

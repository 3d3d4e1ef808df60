"""A run in the words of someone at a form, who has no use for tools' names or a command's flags."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from swissknife.events import Event
from swissknife.report.phrases import count
from swissknife.text.cutting import shorten
from swissknife.ui.progress import cost

_LINES = 8
_DONE = {
    "search_documents": "Searched the documents for “{0}”",
    "search_web": "Searched the web for “{0}”",
    "search_papers": "Searched for papers on “{0}”",
    "search_filings": "Looked up the filings of {0}",
    "fetch": "Fetched {0}",
    "read_pages": "Read {0}, p. {1}",
    "read_all": "Took notes on all of {0}",
    "ask_each": "Put the same questions to each document",
    "analyze_figure": "Looked at the figure {0}",
    "query_tables": "Computed over the spreadsheets",
    "calculate": "Calculated {0}",
    "plot": "Drew a chart",
    "write_report": "Wrote a draft, and checked it against the pages",
}
# For each piece of advice in an error: how the errors put it, and then the name of a form's own words.
_ADVICE = {
    r"Pass password=\.\.\. or --password": "password",
    r"Give files, or turn the web on with web=True or --web": "sources",
    r"Finish it with: swissknife --resume .*": "resume",
    r"Set OPENAI_API_KEY to a valid one": "key",
    r"For a written report, set OPENAI_API_KEY,.*own server": "model",
}


def reworded(message: str, advice: Mapping[str, str]) -> str:
    for pattern, name in _ADVICE.items():
        message = re.sub(pattern, advice[name], message)
    return re.sub(r" \(model=, --model\)|,? or choose a model with model= or --model", "", message)


@dataclass
class Story:
    """Follows a run's events. Another thread may read it meanwhile."""

    advice: Mapping[str, str]
    doing: str = "Starting"
    used: str = ""
    log: list[str] = field(default_factory=list)

    def follow(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case "reading" if "pages" in data and data["done"] == data["total"]:
                self._add(f"Took in {count(data['pages'], 'page')} from {count(data['total'], 'file')}")
                self.doing = "Looking for evidence"
            case "reading" if "pages" in data:
                so_far = f"; {count(data['pages'], 'page')} so far" if data["pages"] else ""
                self.doing = f"{event.message} (file {data['done'] + 1} of {data['total']}{so_far})"
            case "reading" if "page_count" in data:
                self._add(f"{data['name']} has {count(data['page_count'], 'page')}")
            case "reading":
                is_counted = event.message.endswith(")") or "total" not in data
                self.doing = event.message + ("" if is_counted else f" ({data['done']} of {data['total']})")
            case "step":
                self.doing = f"Researching (step {data['step']})" if "step" in data else event.message
            case "model":
                self.used = f"Used so far: {cost(data['total_tokens'], data['total_dollars'])}"
            case "tool" if data["tool"] in _DONE and "error" not in data:
                given = [*data["arguments"]["args"], *data["arguments"]["kwargs"].values()]
                self._add(_DONE[data["tool"]].format(*map(_plain, given), "", ""))
            case "handoff" if isinstance(data["content"], dict) and "question" in data["content"]:
                self._add(f"Looking into: {data['content']['question']}")
            case "notice":
                self._add(reworded(event.message, self.advice))

    def _add(self, line: str) -> None:
        self.log = [*self.log, line][-_LINES:]


def _plain(argument: object) -> str:
    return shorten(", ".join(map(str, argument)) if isinstance(argument, list) else str(argument), 100)

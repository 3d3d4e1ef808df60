"""A run as HTML, for the notebook and the web page. All text is escaped here."""

import html
from collections.abc import Mapping, Sequence

from swissknife.events import Event
from swissknife.run import Report
from swissknife.toolset.views import clip
from swissknife.trace import read_trace
from swissknife.ui.history import SavedRun
from swissknife.ui.story import Story, reworded

_DETAIL_CHARACTERS = 6_000
# Colours are translucent greys, so that they suit light and dark themes.
_STYLE = """<style>
.swissknife { max-width: 52em; line-height: 1.5 }
.swissknife .panel { border-left: 4px solid #3b73b9; background: #8881; padding: .5em 1em; margin: .6em 0 }
.swissknife .panel.warning { border-color: #d08700 }
.swissknife .log { font-size: .9em; white-space: pre-wrap; overflow-wrap: anywhere }
.swissknife table { border-collapse: collapse; margin: .8em 0; table-layout: auto }
.swissknife th, .swissknife td { border: 0; border-bottom: 1px solid #8885; padding: .3em .8em;
  vertical-align: top }
.swissknife .steps td, .swissknife .steps th { text-align: left }
.swissknife .steps .number { text-align: right; white-space: nowrap }
.swissknife pre { white-space: pre-wrap; overflow-wrap: anywhere }
.swissknife .tray div { margin-top: .3em }
.swissknife .tray input { color: transparent }
.swissknife summary { cursor: pointer }
.swissknife a.button { display: inline-block; margin: 0 .6em .4em 0; padding: .5em 1em; border-radius: 6px;
  background: #2f5f9e; color: #fff !important; text-decoration: none }
</style>"""


def text(words: object) -> str:
    """A notebook's MathJax pairs dollar signs, but only within one text node."""
    return html.escape(str(words)).replace("$", "<span>$</span>").encode("utf-8", "replace").decode()


def framed(body: str) -> str:
    return f'{_STYLE}<div class="swissknife tex2jax_ignore mathjax_ignore">{body}</div>'


def panel(lines: Sequence[str], warning: bool = False) -> str:
    return framed(f'<div class="panel{" warning" * warning}">{"<br>".join(map(text, lines))}</div>')


def progress_view(story: Story) -> str:
    recent = text("\n".join([*story.log, story.used]))
    return framed(f'<div class="panel"><b>{text(story.doing)}</b><div class="log">{recent}</div></div>')


def summary_view(run: SavedRun, advice: Mapping[str, str]) -> str:
    lines, warning = run.summary()
    return panel([*(reworded(line, advice) for line in lines), f"Saved in {run.folder}"], warning)


def history_view(runs: Sequence[SavedRun]) -> str:
    if not runs:
        return panel(["There are no runs yet."])
    cells = ((run.folder.name, clip(run.job.question, 200), run.state) for run in runs)
    rows = "".join(f"<tr>{''.join(f'<td>{text(cell)}</td>' for cell in row)}</tr>" for row in cells)
    return framed(f'<table class="steps"><tr><th>Name</th><th>Task</th><th>State</th></tr>{rows}</table>')


def report_view(report: Report | SavedRun) -> str:
    """report.html itself, in a frame that keeps it and the page around it out of each other's reach."""
    if not report.html.is_file():
        return panel(["This run has no page to show."])
    page = html.escape(report.html.read_text(encoding="utf-8"))
    allowed = "allow-scripts allow-popups allow-popups-to-escape-sandbox"  # a source's link opens a tab
    look = "width:100%;height:760px;border:1px solid #8885;border-radius:8px"
    return f'<div><iframe title="Report" sandbox="{allowed}" style="{look}" srcdoc="{page}"></iframe></div>'


def trace_view(report: Report | SavedRun) -> str:
    """One row for each model call, tool call, code block and hand-off."""
    rows = "".join(map(_row, read_trace(report.folder)))
    if not rows:
        return panel(["No model took part, so there are no steps to show."])
    head = '<th>Who</th><th>What</th><th class="number">Seconds</th><th class="number">Tokens in / out</th>'
    return framed(f'<table class="steps"><tr>{head}</tr>{rows}</table>')


def _row(event: Event) -> str:
    data = event.data
    match event.kind:
        case "model":
            title, detail = f"Reply from {data['model']}", data["reply"]
        case "tool":
            title, detail = event.message, data.get("error", data.get("result"))
        case "code":
            title, detail = f"Output of step {data['step']}", data["observation"] or "(finished)"
        case "handoff":
            title, detail = event.message, data["content"]
        case _:
            return ""
    shown = f"<summary>{text(title)}</summary><pre>{text(clip(str(detail), _DETAIL_CHARACTERS))}</pre>"
    seconds = f"{data['seconds']:.1f}" if "seconds" in data else ""
    tokens = f"{data['input_tokens']:,} / {data['output_tokens']:,}" if event.kind == "model" else ""
    return (
        f"<tr><td>{text(data.get('role') or data['sender'])}</td><td><details>{shown}</details></td>"
        f'<td class="number">{seconds}</td><td class="number">{tokens}</td></tr>'
    )

"""The web page's layout, and what its buttons do."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import gradio as gr

from swissknife.errors import SwissknifeError
from swissknife.run import Report
from swissknife.ui import views
from swissknife.ui.visit import Visit

Updates = dict[Any, Any]

_REDRAW_SECONDS = 0.3
_INTRODUCTION = "# swissknife\nAsk about your documents. Get a Word report with every citation checked."


class WebPage:
    def __init__(self, root: Path) -> None:
        self._root = root
        with gr.Blocks(title="swissknife", analytics_enabled=False) as self.blocks:
            self._visit = gr.State()
            gr.Markdown(_INTRODUCTION)
            with gr.Row():
                with gr.Column(scale=1):
                    self._lay_out_question()
                with gr.Column(scale=2):
                    self._lay_out_result()
            self._connect()

    def _lay_out_question(self) -> None:
        self._files = gr.File(label="Documents", file_count="multiple", height=170)
        self._question = gr.Textbox(label="Question", lines=3)
        self._web = gr.Checkbox(
            label="Search the web too", info="Queries can reveal what your documents say."
        )
        self._team = gr.Checkbox(label="Use a team", info="For broad questions. It costs several times more.")
        self._password = gr.Textbox(label="Password for locked PDFs", type="password")
        with gr.Row():
            self._start = gr.Button("Research", variant="primary", min_width=100)
            self._stop = gr.Button("Stop", interactive=False, min_width=100)

    def _lay_out_result(self) -> None:
        self._status = gr.HTML(views.panel(["Add documents and ask a question."]))
        with gr.Column(visible=False) as self._asking:
            self._asked = gr.HTML()
            self._answer = gr.Textbox(label="Your answer", placeholder="Leave it empty to let it assume")
            self._send = gr.Button("Send answer", variant="primary")
        with gr.Column(visible=False) as self._result:
            with gr.Row():
                self._docx = gr.DownloadButton("Download report.docx", variant="primary")
                self._zip = gr.DownloadButton("Download the whole folder (zip)")
            with gr.Row(equal_height=True):
                self._next = gr.Textbox(label="Follow-up question", scale=4)
                self._follow = gr.Button("Follow up", scale=1)
            with gr.Tab("Report"):
                self._report = gr.HTML()
            with gr.Tab("Steps"):
                self._steps = gr.HTML()

    def _connect(self) -> None:
        shown = [self._visit, self._status, self._asking, self._asked, self._start, self._stop, self._follow]
        shown += [self._result, self._docx, self._zip, self._report, self._steps]
        how: dict[str, Any] = {
            "concurrency_limit": None,
            "show_progress": "hidden",
            "api_visibility": "private",
        }
        asked = [self._visit, self._question, self._files, self._web, self._team, self._password]
        self._start.click(self._research, asked, shown, **how)
        gr.on(
            [self._follow.click, self._next.submit], self._follow_up, [self._visit, self._next], shown, **how
        )
        gr.on([self._send.click, self._answer.submit], Visit.answer, [self._visit, self._answer], **how)
        self._stop.click(Visit.stop, self._visit, **how)

    def _research(
        self,
        visit: Visit | None,
        question: str,
        files: list[str] | None,
        web: bool,
        team: bool,
        password: str,
    ) -> Iterator[Updates]:
        own = visit or Visit(self._root)
        options = {"web": web or not files, "team": team, "password": password or None}
        yield from self._watch(own, lambda: own.research(question, files or [], **options))

    def _follow_up(self, visit: Visit, question: str) -> Iterator[Updates]:
        yield from self._watch(visit, lambda: visit.follow_up(question))

    def _watch(self, visit: Visit, start: Callable[[], Future[Report]]) -> Iterator[Updates]:
        try:
            running = start()
            yield {self._visit: visit} | self._buttons(running=True)
            asked = None
            while not wait([running], _REDRAW_SECONDS).done:
                updates: Updates = {self._status: views.progress_view(visit.progress.status, visit.log)}
                if visit.asked != asked:  # only on a change, so that typing is not disturbed
                    asked = visit.asked
                    updates[self._asking] = gr.update(visible=asked is not None)
                    updates[self._asked] = views.panel([asked or ""], warning=True)
                yield updates
            updates = self._finished(running.result())
        except (SwissknifeError, OSError) as error:
            updates = {self._status: views.panel([str(error)], warning=True)}
        yield updates | self._buttons(running=False) | {self._asking: gr.update(visible=False)}

    def _buttons(self, running: bool) -> Updates:
        idle = {button: gr.update(interactive=not running) for button in (self._start, self._follow)}
        return idle | {self._stop: gr.update(interactive=running)}

    def _finished(self, report: Report) -> Updates:
        archive = report.folder.with_name(f"{report.folder.name}.zip")
        archive.write_bytes(views.zipped(report.folder))
        return {
            self._status: views.summary_view(report, 'tick "Search the web too"'),
            self._result: gr.update(visible=True),
            self._docx: self._docx.move_resource_to_block_cache(report.docx),
            self._zip: self._docx.move_resource_to_block_cache(archive),
            self._report: views.report_view(report),
            self._steps: views.trace_view(report),
        }

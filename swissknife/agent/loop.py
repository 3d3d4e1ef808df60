"""Our CodeAgent: smolagents' loop with a leaner step, a sandbox, and a last call kept in reserve.

`_step_stream` is private to smolagents. Only this file overrides it, and pyproject.toml bounds the version.
"""

import time
from collections.abc import Callable, Generator
from typing import Any

from smolagents import ActionOutput, ActionStep, CodeAgent, LogLevel, Model, Tool

from swissknife.agent.calls import Calls
from swissknife.agent.code import IMPORTS, find_code
from swissknife.agent.context import Context
from swissknife.agent.history import History, Turn
from swissknife.agent.prompts import render
from swissknife.agent.sandbox import Sandbox
from swissknife.errors import BudgetError, ContextOverflowError, ModelError
from swissknife.events import Event
from swissknife.models.client import Client, CutPromptError
from swissknife.models.messages import Reply
from swissknife.report.digest.question import asks_for_figures
from swissknife.toolset.slips import signature
from swissknife.toolset.views import clip

OBSERVATION_CHARACTERS = 12_000
_IDLE_REPLIES = 3
_SHORTEST_REPLY_TOKENS = 400
_SMALL_CONTEXT_TOKENS = 4_096
_SHORTENED = "The model was shown less at a time, to fit its context."

# Given a final answer and this step's tool calls, says what is wrong with it, or None to accept it.
Accept = Callable[[Any, list[tuple[str, Any]]], str | None]


class Agent(CodeAgent):
    def __init__(
        self,
        context: Context,
        client: Client,
        role: str,
        tools: list[Tool],
        *,
        duty: str,
        accept: Accept,
        closing_tokens: int,
    ) -> None:
        """`duty` ends the system prompt. `closing_tokens` are kept back for the agent's last reply."""
        self.cut_short: str | None = None
        self._context = context
        self._client = client
        self._role = role
        self._duty = duty
        self._accept = accept
        self._closing_tokens = closing_tokens
        self._observation_characters = min(OBSERVATION_CHARACTERS, context.settings.context_tokens * 2 // 3)
        self._calls = Calls(context, role)
        self._idle_replies = 0
        super().__init__(
            tools,
            Model(model_id=client.backend.name),  # only its name is used: calls go through the client
            executor=Sandbox(context.settings, self._calls),
            max_steps=context.settings.max_steps,
            verbosity_level=LogLevel.OFF,
        )

    def initialize_system_prompt(self) -> str:
        tools = [(signature(tool), tool) for name, tool in self.tools.items() if name != "final_answer"]
        limit = self._observation_characters
        # An answer may still be in a picture, so these stay within reach, at the price of one line each.
        in_brief = [] if asks_for_figures(self._context.question) else ["extract_figures", "analyze_figure"]
        in_brief.append("list_sources")  # the first message lists them
        return render("system", tools=tools, in_brief=in_brief, imports=IMPORTS, limit=limit, duty=self._duty)

    def work(self, task: str) -> None:
        """Runs until an answer is accepted, or until `cut_short` says which limit ended the work."""
        context = self._context
        self._history = History(self.system_prompt, task, context.question, context.settings.context_tokens)
        try:
            with self:
                self.run(task)
        finally:
            context.budget.release(self._role)

    def _step_stream(self, memory_step: ActionStep) -> Generator[ActionOutput]:
        step = memory_step.step_number
        where = {"role": self._role, "step": step}
        self._context.emit(
            Event("step", f"{self._role}: step {step}", {"key": f"step/{self._role}/{step}", **where})
        )
        reply = self._reply(step)
        started = time.monotonic()
        self._calls.begin(step)
        block = find_code(reply.text)
        code = block.code if block and (block.closed or not reply.cut_off) else ""
        observation, done = self._execute(code) if code else self._without_code(reply)
        seconds = round(time.monotonic() - started, 3)
        key = f"code/{self._role}/{self._turn(step)}"
        data = {"key": key, **where, "code": code, "observation": observation, "seconds": seconds}
        self._context.emit(Event("code", f"{self._role}: ran step {step}", data))
        said = block.reply if block and code else clip(reply.text.strip(), 500) or "(nothing)"
        self._history.add(Turn(said, observation, self._calls.references()))
        yield ActionOutput(output=None, is_final_answer=done or self.cut_short is not None)

    def _turn(self, step: int) -> str:
        """A forced last reply has its own name, so that a resume with a higher limit goes on instead."""
        return f"{step}-last" if self.cut_short else str(step)

    def _reply(self, step: int) -> Reply:
        if step == self.max_steps:
            self.cut_short = f"It reached its limit of {self.max_steps} steps (max_steps)."
        while True:
            try:
                return self._ask(step)
            except CutPromptError as error:
                if not self._history.shrink(max(error.tokens, _SMALL_CONTEXT_TOKENS)):
                    raise
                if not any(note.startswith(_SHORTENED) for note in self._context.notes):
                    self._context.notes.append(f"{_SHORTENED} {error}")
            except ContextOverflowError:
                if not self._history.shrink():
                    raise
            except BudgetError as error:
                if self.cut_short:
                    raise
                self.cut_short = str(error)

    def _ask(self, step: int) -> Reply:
        budget, role, turn = self._context.budget, self._role, self._turn(step)
        if self.cut_short:
            budget.release(role)
            messages = self._history.messages(render("last_step"))
            return self._client.reply(role, turn, messages, least=_SHORTEST_REPLY_TOKENS, last=True)
        next_prompt = self._history.tokens() + self._observation_characters // 3
        budget.keep_back(role, self._client.backend, next_prompt, self._closing_tokens)
        return self._client.reply(role, turn, self._history.messages(), least=self._closing_tokens)

    def _execute(self, code: str) -> tuple[str, bool]:
        self._idle_replies = 0
        outcome = self.python_executor(code)
        printed = _bounded(outcome.logs.rstrip(), self._observation_characters)
        if outcome.is_final_answer:
            problem = self._accept(outcome.output, self._calls.made)
            return (printed, True) if problem is None else (f"Not finished. {problem}", False)
        if outcome.output:
            return f"{printed}\nError: {outcome.output}".lstrip(), False
        return printed or "(Nothing was printed.)", False

    def _without_code(self, reply: Reply) -> tuple[str, bool]:
        if reply.cut_off:
            problem = "Your reply was cut off, and nothing ran. Send less at once: build long text in parts."
        elif "[@" in reply.text:  # the answer itself, sent without the call around it
            if (refused := self._accept(reply.text, [])) is None:
                return "", True
            problem = f"Not finished. {refused}"
        else:
            problem = "Nothing ran. Reply with Python between <code> and </code>."
        self._idle_replies += 1
        if self._idle_replies == _IDLE_REPLIES:
            raise ModelError(
                f"{self._client.backend.name} sent no usable code {_IDLE_REPLIES} times in a row."
            )
        return problem, False


def _bounded(printed: str, limit: int) -> str:
    if len(printed) <= limit:
        return printed
    return (
        f"{printed[:limit]}\n(Cut: {len(printed) - limit:,} more characters. Print the part that you need.)"
    )

"""Runs model code in pydantic-monty: another process, with no files, environment or network."""

import textwrap
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any

from pydantic_monty import ExternalModule, Monty, MontyError, MontyRuntimeError, MontySession
from smolagents.local_python_executor import CodeOutput, PythonExecutor

from swissknife.agent.code import IMPORTS, refusal
from swissknife.errors import BudgetError, StoppedError
from swissknife.settings import Settings
from swissknife.toolset.views import clip

_ERROR_CHARACTERS = 900
_PRINT_CHARACTERS = 1_000_000
_CALLS_PER_BLOCK = 100
_ADVICE = {
    "yield": "Build and return a list instead.",
    "'del' statement": "Use .pop() or assign None instead.",
    "subclassing": "Raise ValueError instead.",
    "not an iterator": "Index the list, or use next(iter(...)).",
    "callable replacement": "Loop over re.finditer instead.",
    "SyntaxError": "Send only Python between the tags, and long text in a triple-quoted string.",
    "not yet support": "Write it with plain loops, lists and dicts.",
}


class _Ended(BaseException):
    """Unwinds model code. Monty turns it into its own error, so the cause is kept on the host."""


class Sandbox(PythonExecutor):
    """A smolagents executor. An error in the code is part of the logs, since the model must read both."""

    def __init__(self, settings: Settings, call: Callable[..., Any]) -> None:
        """Each tool call goes through `call(tool, *args, **kwargs)`."""
        self._settings = settings
        self._call = call
        self._functions: dict[str, Callable[..., Any]] = {}
        self._resources = ExitStack()
        self._session: MontySession | None = None
        self._begin_block()

    def send_tools(self, tools: Mapping[str, Any]) -> None:
        self._functions = {name: partial(self._use, tool) for name, tool in tools.items()}
        self._functions["final_answer"] = self._final_answer

    def send_variables(self, variables: Mapping[str, Any]) -> None:
        if variables:
            raise ValueError("The sandbox takes no variables from the host.")

    def cleanup(self) -> None:
        self._session = None
        self._resources.close()

    def __call__(self, code_action: str) -> CodeOutput:
        self._begin_block()
        error = refusal(code_action) or self._run(code_action)
        if self._interruption:
            raise self._interruption
        printed = "".join(self._printed)
        if self._answers:
            return CodeOutput(output=self._answers[0], logs=printed, is_final_answer=True)
        return CodeOutput(output=error, logs=printed, is_final_answer=False)

    def _begin_block(self) -> None:
        self._printed: list[str] = []
        self._printed_characters = 0
        self._calls = 0
        self._answers: list[Any] = []
        self._interruption: BaseException | None = None

    def _run(self, code: str) -> str | None:
        try:
            # Ending on None keeps the block's last value from being copied out.
            self._open().feed_run(
                f"{code}\nNone", external_lookup=self._functions, print_callback=self._print
            )
        except MontyError as error:
            return self._explain(error)
        return None

    def _open(self) -> MontySession:
        if self._session is None:
            seconds = self._settings.code_seconds
            pool = self._resources.enter_context(Monty(max_processes=1))
            checkout = pool.checkout(
                limits={
                    "max_feed_duration_secs": seconds,
                    "max_memory": self._settings.code_megabytes * 2**20,
                    "max_suspensions": 100_000,
                },
                os_policy={"sleep": "zero"},
                external_modules={"textwrap": _textwrap()},
            )
            self._session = self._resources.enter_context(checkout)
            self._session.feed_run(f"import {', '.join(IMPORTS)}")  # a forgotten import would cost a step
        return self._session

    def _explain(self, error: MontyError) -> str:
        message, cause = clip(str(error), _ERROR_CHARACTERS), error.exception()
        if isinstance(cause, KeyboardInterrupt):
            self._interruption = cause
        if isinstance(cause, SyntaxError):
            message = f"SyntaxError: {message}"
        elif isinstance(cause, TimeoutError | MemoryError) or not isinstance(error, MontyRuntimeError):
            self.cleanup()
            return f"{message}. The sandbox was restarted, so all variables are gone. Do less in one block."
        if isinstance(error, MontyRuntimeError) and (frames := error.traceback()):
            message = f"line {frames[-1].line}: {message.removeprefix('Exception: ')}"
        if isinstance(cause, NameError):
            return f"{message.rstrip('?')}. The tools are: {', '.join(self._functions)}."
        return " ".join([message, *[advice for clue, advice in _ADVICE.items() if clue in message][:1]])

    def _print(self, _stream: str, text: str) -> None:
        if self._printed_characters < _PRINT_CHARACTERS and not self._answers:
            self._printed.append(text[:_PRINT_CHARACTERS])
            self._printed_characters += len(text)

    def _use(self, tool: Any, /, *args: Any, **kwargs: Any) -> Any:
        self._calls += 1
        if self._answers or self._interruption:  # a bare `except:` swallowed the end
            raise _Ended
        if self._calls > _CALLS_PER_BLOCK:
            raise RuntimeError(f"One block may make {_CALLS_PER_BLOCK} tool calls. Pass lists instead.")
        try:
            return self._call(tool, *args, **kwargs)
        except (KeyboardInterrupt, SystemExit, StoppedError, BudgetError) as interruption:
            self._interruption = interruption
            raise _Ended from None

    def _final_answer(self, answer: Any = "", *_more: Any, **named: Any) -> None:
        self._answers.append(answer or named)
        raise _Ended


def _textwrap() -> ExternalModule:
    """Monty has no textwrap. These run on the host, outside its limits, so their sizes are bounded."""

    def bounded(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(text: str, *args: Any, **kwargs: Any) -> Any:
            padding = sum(len(value) for value in (*args, *kwargs.values()) if isinstance(value, str))
            if len(text) * max(1, padding) > _PRINT_CHARACTERS * 4 or len(text) > _PRINT_CHARACTERS // 5:
                raise ValueError("The text is too long for textwrap. Slice it first.")
            return function(text, *args, **{k: v for k, v in kwargs.items() if k != "tabsize"})

        return call

    names = ("dedent", "fill", "indent", "shorten", "wrap")
    return ExternalModule({name: bounded(getattr(textwrap, name)) for name in names})

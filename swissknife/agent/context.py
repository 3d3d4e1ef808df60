"""What every workflow is handed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from swissknife.errors import UsageError
from swissknife.events import Event, Listener
from swissknife.models.budget import Budget
from swissknife.models.choice import HOW_TO_ADD_A_MODEL, Backends, ModelChoice
from swissknife.models.client import Client
from swissknife.settings import Settings
from swissknife.toolset.workspace import Workspace
from swissknife.trace import Recorded

Ask = Callable[[str], str | None]


@dataclass(frozen=True)
class Earlier:
    """The run that this one follows up."""

    question: str
    draft: str


@dataclass
class Context:
    question: str
    earlier: Earlier | None
    workspace: Workspace
    settings: Settings
    backends: Backends | None
    budget: Budget
    emit: Listener
    recorded: Recorded
    ask: Ask | None
    password: str | None = field(repr=False)
    notes: list[str] = field(default_factory=list)  # for the report's closing section

    def client(self, model: ModelChoice = None) -> Client:
        if self.backends is None:
            raise UsageError(f"This needs a model. {HOW_TO_ADD_A_MODEL}")
        backend = self.backends.for_role(model)
        self.budget.require_price(backend)
        return Client(backend, self.budget, self.emit, self.recorded)

    def hand_off(self, sender: str, recipient: str, kind: str, content: object, turn: object = 1) -> None:
        key = f"handoff/{sender}/{recipient}/{kind}/{turn}"
        data = {"key": key, "sender": sender, "recipient": recipient, "kind": kind, "content": content}
        self.emit(Event("handoff", f"{sender} → {recipient}: {kind}", data))

    def clarify(self, role: str, question: str) -> str:
        """The user's answer, or "" when nobody gives one. A run asks once."""
        if earlier := self.recorded.get(f"handoff/user/{role}/answer/1"):
            answer = str(earlier["content"])
        elif self.ask:
            self.hand_off(role, "user", "question", question)
            with self.budget.paused():
                answer = (self.ask(question) or "").strip()
            self.hand_off("user", role, "answer", answer)
        else:
            return ""
        self.ask = None
        if answer and self.workspace.addresses:
            self.workspace.addresses.give(answer)
        if answer:
            self.notes.append(f"Asked: {question} Answer: {answer}")
        return answer

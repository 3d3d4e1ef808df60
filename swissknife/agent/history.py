"""An agent's conversation, kept within the model's context."""

from dataclasses import dataclass, replace

from swissknife.models.messages import Message, estimate_tokens
from swissknife.toolset.views import clip

_FOLDED_REPLY_CHARACTERS = 300
_SHORTEST_CHARACTERS = 600


@dataclass(frozen=True)
class Turn:
    reply: str
    observation: str
    references: str = ""  # the pages and ledger entries that the observation held

    def folded(self) -> "Turn":
        held = f" It held: {self.references}." if self.references else ""
        reply = self.reply
        if len(reply) > _FOLDED_REPLY_CHARACTERS:
            reply = f"{reply[:_FOLDED_REPLY_CHARACTERS]}\n# (folded)\n</code>"
        return replace(self, reply=reply, observation=f"(Folded; variables remain.{held})")


class History:
    """Messages are only ever appended, so that providers can cache the prefix, until a fold is due."""

    def __init__(self, system: str, task: str, context_tokens: int) -> None:
        self._system = system
        self._task = task
        self._limit = context_tokens * 3 // 4  # the rest is for the reply
        self._turns: list[Turn] = []
        self._folded = 0

    def add(self, turn: Turn) -> None:
        self._turns.append(turn)
        if self.tokens() > self._limit:
            # Folding well below the limit leaves the prefix stable for the next few steps.
            self._fold_to(self._limit * 2 // 3)

    def shrink(self) -> bool:
        """For when the model refused the prompt's size. False if nothing more can go."""
        before = self.tokens()
        self._limit = before * 2 // 3
        self._fold_to(self._limit)
        return self.tokens() < before

    def tokens(self) -> int:
        return estimate_tokens(self.messages())

    def messages(self, note: str = "") -> list[Message]:
        messages = [Message("system", self._system), Message("user", self._task)]
        for turn in self._turns:
            messages += [
                Message("assistant", turn.reply),
                Message("user", f"Observation:\n{turn.observation}"),
            ]
        if note:
            messages[-1] = Message("user", f"{messages[-1].text}\n\n{note}")
        return messages

    def _fold_to(self, target: int) -> None:
        while self.tokens() > target and self._folded < len(self._turns) - 1:
            self._turns[self._folded] = self._turns[self._folded].folded()
            self._folded += 1
        while self.tokens() > self._limit and self._folded:
            del self._turns[0]
            self._folded -= 1
        if self.tokens() > self._limit:
            self._task = self._halved(self._task)
            self._turns = [replace(turn, observation=self._halved(turn.observation)) for turn in self._turns]

    @staticmethod
    def _halved(text: str) -> str:
        return clip(text, max(_SHORTEST_CHARACTERS, len(text) // 2))

"""An agent's conversation, kept within the model's context."""

from dataclasses import dataclass, replace

from swissknife.models.messages import Message, estimate_tokens

_FOLDED_REPLY_CHARACTERS = 300
_SHORTEST_CHARACTERS = 600
_CUT = "… (Cut to fit the context.)"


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

    def __init__(self, system: str, task: str, question: str, context_tokens: int) -> None:
        """`task` opens with `question`, which is never cut."""
        self._system = system
        self._task = task
        self._shortest_task = len(question) + _SHORTEST_CHARACTERS
        self._limit = context_tokens * 3 // 4  # the rest is for the reply
        self._turns: list[Turn] = []
        self._folded = 0

    def add(self, turn: Turn) -> None:
        self._turns.append(turn)
        if self.tokens() > self._limit:
            # Folding well below the limit leaves the prefix stable for the next few steps.
            self._fold_to(self._limit * 2 // 3)

    def shrink(self, at_most: int | None = None) -> bool:
        """For when the model could not take the prompt's size. False if nothing more can go."""
        before = self.tokens()
        self._limit = min(before * 2 // 3, at_most or before)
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
        while self.tokens() > self._limit and self._shorten():
            pass

    def _shorten(self) -> bool:
        """Cuts the end off the task or the last observation, whichever has more to spare."""
        seen = self._turns[-1].observation if self._turns else ""
        task_spare, seen_spare = len(self._task) - self._shortest_task, len(seen) - _SHORTEST_CHARACTERS
        cut = max(task_spare, seen_spare) // 3
        if cut <= len(_CUT):
            return False
        if task_spare > seen_spare:
            self._task = self._task[:-cut] + _CUT
        else:
            self._turns[-1] = replace(self._turns[-1], observation=seen[:-cut] + _CUT)
        return True

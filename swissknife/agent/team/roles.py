"""Who is on the team."""

from typing import Any

from pydantic import BaseModel, Field, field_serializer


class Role(BaseModel, frozen=True, extra="forbid"):
    """`model` is a name or a smolagents Model; None is the run's. `instructions` are added to the prompt."""

    model: Any = None
    instructions: str = ""

    @field_serializer("model")
    def _name_only(self, model: Any) -> str | None:
        return model if isinstance(model, str) else None


class Team(BaseModel, frozen=True, extra="forbid"):
    """`reviewers` are further editors, by name, each with the editor's powers."""

    planner: Role = Role()
    researcher: Role = Role()
    writer: Role = Role()
    editor: Role = Role()
    reviewers: dict[str, Role] = {}
    rounds: int = Field(default=2, ge=0)  # how often the draft may be sent back
    parallel: int = Field(default=6, ge=1)  # researchers at work at once

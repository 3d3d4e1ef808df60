"""What the roles pass to each other."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

_LEVELS = ("high", "medium", "low")


def bullets(texts: list[str]) -> str:
    return "\n".join(f"- {' '.join(text.split())}" for text in dict.fromkeys(texts))


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _level(value: Any) -> Any:
    """Models also rank as 1, 2, 3."""
    return _LEVELS[min(max(value, 1), 3) - 1] if isinstance(value, int) else _lower(value)


def _as_list(value: Any) -> Any:
    return [] if not value else [value] if isinstance(value, str) else value


Level = Annotated[Literal["high", "medium", "low"], BeforeValidator(_level)]
Texts = Annotated[list[str], BeforeValidator(_as_list)]


class SubQuestion(BaseModel):
    question: str = Field(min_length=1)
    priority: Level = "high"
    queries: Texts = []

    @model_validator(mode="after")
    def _two_or_three_queries(self) -> Self:
        self.queries = self.queries[:3] if len(self.queries) >= 2 else [*self.queries, self.question]
        return self


class Plan(BaseModel):
    objective: str
    sub_questions: list[SubQuestion] = Field(min_length=4)
    clarifying_question: str | None = None
    assumption: str | None = None

    @model_validator(mode="after")
    def _six_most_important_first(self) -> Self:
        self.sub_questions = sorted(self.sub_questions, key=lambda sub: _LEVELS.index(sub.priority))[:6]
        return self


class Findings(BaseModel):
    findings: Texts
    conflicts: Texts = []
    confidence: Annotated[Literal["high", "medium", "low"], BeforeValidator(_lower)]

    def as_markdown(self) -> str:
        return bullets([*self.findings, *self.conflicts])


class Outline(BaseModel):
    title: str
    sections: Texts = Field(min_length=1)


class Decision(BaseModel):
    action: Annotated[Literal["accept", "revise", "research"], BeforeValidator(_lower)]
    notes: Texts = []
    sub_question: SubQuestion | None = None

    @model_validator(mode="after")
    def _research_needs_a_question(self) -> Self:
        if self.action == "research" and self.sub_question is None:
            raise ValueError("research needs a sub_question")
        return self

"""The workflow that asks the same questions of every source."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Self

from swissknife.agent.context import Context
from swissknife.errors import UsageError
from swissknife.events import Event
from swissknife.models.choice import HOW_TO_ADD_A_MODEL
from swissknife.report.ledger.records import Records
from swissknife.report.publish import About, publish
from swissknife.report.publish.document import CheckedReport
from swissknife.report.tabulation import MOST_QUESTIONS
from swissknife.report.tabulation.answers import Answer
from swissknife.report.tabulation.table import gaps, table_draft, table_review
from swissknife.run.workflows import Workflow

_NO_MODEL = f"No model is configured, so each cell quotes the best passage. {HOW_TO_ADD_A_MODEL}"


class Tabulation(Workflow, frozen=True):
    name = "tabulate"
    columns: dict[str, str]  # each question, by its column's name

    @classmethod
    def of(cls, columns: Mapping[str, str]) -> Self:
        pairs = columns.items() if isinstance(columns, Mapping) else ()
        if not pairs or not all(isinstance(text, str) and text.strip() for pair in pairs for text in pair):
            raise UsageError('Give each column a name and a question: {"law": "Which law governs it?"}.')
        if len(pairs) > MOST_QUESTIONS:
            raise UsageError(f"A table has at most {MOST_QUESTIONS} columns. Split the questions.")
        return cls(columns={name.strip(): " ".join(question.split()) for name, question in pairs})

    @property
    def question(self) -> str:
        return " ".join(self.columns.values())

    def work(self, context: Context) -> str | None:
        workspace = context.workspace
        if not context.backends:
            context.emit(Event("notice", _NO_MODEL))
            context.notes.append(_NO_MODEL)
        try:
            return workspace.survey.ask([*self.columns.values()], workspace.library.sources, context.emit)
        finally:
            if any(answer.kind != "not asked" for row in self._rows(context) for answer in row):
                workspace.write_draft(self.last_resort(context))

    def cells(self, context: Context) -> dict[str, list[Answer]]:
        rows = self._rows(context)
        return {name: [row[number] for row in rows] for number, name in enumerate(self.columns)}

    def last_resort(self, context: Context) -> str:
        return table_draft(self.columns, self._rows(context), context.workspace.library)

    def publish(self, context: Context, folder: Path, about: About, template: Path | None) -> CheckedReport:
        library, ledger, rows = context.workspace.library, context.workspace.ledger, self._rows(context)
        draft = table_draft(self.columns, rows, library)
        review = table_review(draft, rows, Records(library, {}))
        small = about.model and context.backends and context.backends.small.name
        about = replace(
            about, question="", model=small or None, notes=(*about.notes, *gaps(rows), *library.skipped)
        )
        return publish(draft, review, library, ledger, folder, about, template)

    def _rows(self, context: Context) -> list[list[Answer]]:
        questions, workspace = [*self.columns.values()], context.workspace
        rows = [workspace.survey.answers(questions, source) for source in workspace.library.sources]
        return rows + workspace.survey.unopened(questions)

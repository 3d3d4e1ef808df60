"""The order of the team's work."""

import hashlib
import json

from swissknife.agent.briefing import briefing
from swissknife.agent.context import Context
from swissknife.agent.prompts import render
from swissknife.agent.team.handoffs import Decision, Outline, Plan, SubQuestion
from swissknife.agent.team.researchers import Assignment, research_all
from swissknife.agent.team.roles import Role, Team
from swissknife.errors import BudgetError, ContextOverflowError, ModelError
from swissknife.events import Event
from swissknife.models.faults import MalformedError
from swissknife.models.messages import Message
from swissknife.models.structured import ask_for
from swissknife.report import phrases
from swissknife.report.check import holds, numbers_in
from swissknife.report.markdown import escape
from swissknife.toolset.slips import unwrapped

_WRITER_PROMPT_TOKENS = 8_000
_WRITER_REPLY_TOKENS = 4_000
_SHORT_BRIEFING_CHARACTERS = 2_000


def research_together(context: Context, team: Team) -> str | None:
    """Leaves the draft in the workspace. Returns why the work was cut short, if it was."""
    work = _Teamwork(context, team)
    try:
        work.run()
    finally:
        context.notes += work.gaps()
        work.restore_conflicts()
    return next((a.cut_short for a in work.assignments if a.cut_short), None)


class _Teamwork:
    def __init__(self, context: Context, team: Team) -> None:
        self.assignments: list[Assignment] = []
        self._context = context
        self._team = team
        self._planner = context.client(team.planner.model)
        self._writer = context.client(team.writer.model)
        editors: dict[str, Role] = {"editor": team.editor, **team.reviewers}
        self._editors = {name: (context.client(r.model), r.instructions) for name, r in editors.items()}
        context.client(team.researcher.model)  # a wrong choice fails before anything is paid for
        self._objective = context.question
        self._assumption: str | None = None
        self._written = False

    def run(self) -> None:
        self._keep_back_for_writer()
        self._research("planner", self._plan())
        if not any(assignment.findings for assignment in self.assignments):
            raise ModelError(f"No researcher returned findings. {self.assignments[0].gap}")
        self._write(self._turn("draft"), self._outline())
        for number in range(1, self._team.rounds + 1):
            notes = self._edit(number)
            if not notes:
                break
            self._write(
                self._turn(f"revision-{number}"),
                render("revise", draft=self._context.workspace.draft, notes=notes),
            )

    def gaps(self) -> list[str]:
        """Stated by code, so that they stay visible whatever the writer does."""
        return [
            f"Low confidence: {a.sub_question.question}"
            if a.findings
            else f"Not researched: {a.sub_question.question} {a.gap}"
            for a in self.assignments
            if not a.findings or a.findings.confidence == "low"
        ]

    def restore_conflicts(self) -> None:
        """Adds each conflict whose numbers the writer left out."""
        workspace = self._context.workspace
        conflicts = dict.fromkeys(
            text for a in self.assignments if a.findings for text in a.findings.conflicts
        )
        lost = [text for text in conflicts if not all(holds(workspace.draft, n) for n in numbers_in(text))]
        if lost and self._written:
            workspace.draft += f"\n\n## {phrases.CONFLICTS}\n\n" + "\n".join(f"- {text}" for text in lost)

    def _turn(self, name: str) -> str:
        """Named after the findings, so that a resumed run with more of them does not replay the old reply."""
        findings = json.dumps([a.findings and a.findings.model_dump() for a in self.assignments])
        return f"{hashlib.sha256(findings.encode()).hexdigest()[:8]}-{name}"

    def _keep_back_for_writer(self) -> None:
        # Under a very small limit, a full reserve would leave nothing to write about.
        share = min(1, self._context.settings.max_tokens / 4 / (_WRITER_PROMPT_TOKENS + _WRITER_REPLY_TOKENS))
        tokens = int(_WRITER_PROMPT_TOKENS * share), int(_WRITER_REPLY_TOKENS * share)
        self._context.budget.keep_back("writer", self._writer.backend, *tokens)

    def _plan(self) -> list[SubQuestion]:
        context = self._context
        web = context.workspace.search is not None
        system = render("planner", instructions=self._team.planner.instructions, web=web)

        def ask(turn: str) -> Plan:
            messages = [Message("system", system), Message("user", briefing(context))]
            try:
                return ask_for(Plan, self._planner, "planner", messages, turn=turn)
            except ContextOverflowError:  # the question and the sources come first, the passages last
                short = messages[1].text[: len(context.question) + _SHORT_BRIEFING_CHARACTERS]
                return ask_for(
                    Plan, self._planner, "planner", [messages[0], Message("user", short)], turn=turn
                )

        try:
            plan = ask("plan")
            if plan.clarifying_question and (answer := context.clarify("planner", plan.clarifying_question)):
                context.question += f"\n(Asked: {plan.clarifying_question} Answer: {answer})"
                plan = ask("clarified")
        except MalformedError as error:
            context.emit(Event("notice", f"{error} One researcher takes the whole question."))
            return [SubQuestion(question=context.question)]
        self._objective, self._assumption = plan.objective, plan.assumption
        if plan.assumption:
            context.notes.append(f"Assumed: {plan.assumption}")
        context.hand_off("planner", "team", "plan", plan.model_dump())
        return plan.sub_questions

    def _research(self, sender: str, sub_questions: list[SubQuestion]) -> None:
        first = len(self.assignments) + 1
        new = [Assignment(f"researcher-{n}", sub) for n, sub in enumerate(sub_questions, first)]
        for assignment in new:
            self._context.hand_off(sender, assignment.name, "task", assignment.sub_question.model_dump())
        self.assignments += new
        research_all(self._context, self._team, new, self._draft_from_findings)

    def _draft_from_findings(self) -> None:
        """What a run that is cut short before the writer publishes."""
        sections = [
            f"## {escape(a.sub_question.question)}\n\n{a.findings.as_markdown()}"
            for a in self.assignments
            if a.findings and a.findings.as_markdown()
        ]
        if sections and not self._written:
            self._context.workspace.draft = "\n\n".join([f"# {escape(self._objective)}", *sections])

    def _findings(self) -> str:
        context = self._context
        found = str([assignment.findings for assignment in self.assignments])
        return render(
            "findings",
            question=context.question,
            earlier=context.earlier,
            objective=self._objective,
            assumption=self._assumption,
            assignments=self.assignments,
            sources=[s for s in context.workspace.library.sources if not s.url or s.id in found],
        )

    def _writer_messages(self, task: str) -> list[Message]:
        system = render("writer", instructions=self._team.writer.instructions)
        return [Message("system", system), Message("user", f"{self._findings()}\n\n{task}")]

    def _outline(self) -> str:
        """The task of writing the report. The outline is left out when the budget has room for one call."""
        turn, messages = self._turn("outline"), self._writer_messages(render("outline"))
        try:
            outline = ask_for(Outline, self._writer, "writer", messages, turn=turn)
        except (BudgetError, ContextOverflowError, MalformedError):
            return render("write", outline=None)
        self._context.hand_off("writer", "writer", "outline", outline.model_dump(), turn)
        return render("write", outline=outline)

    def _write(self, turn: str, task: str) -> None:
        context = self._context
        context.budget.release("writer")
        reply = self._writer.reply("writer", turn, self._writer_messages(task), last=True)
        draft = unwrapped(reply.text)
        usable = draft.startswith("#") or "[@" in draft
        if usable and not reply.cut_off:
            context.workspace.draft, self._written = draft, True
            context.hand_off("writer", "editor", "draft", draft, turn)
        elif turn.endswith("-again"):
            raise ModelError("The writer's reply was empty or cut off, twice.")
        else:
            self._write(
                f"{turn}-again", f"{task}\nSend the whole report, and keep it short enough to finish."
            )

    def _edit(self, number: int) -> list[str]:
        """What the writer must change; nothing once the editors accept."""
        context, notes = self._context, list[str]()
        draft = context.workspace.draft
        problems = context.workspace.reviewer.review(draft).feedback()
        task = render("edit", question=context.question, draft=draft, problems=problems, gaps=self.gaps())
        turn = self._turn(f"round-{number}")
        for name, (client, instructions) in self._editors.items():
            messages = [Message("system", render("editor", instructions=instructions)), Message("user", task)]
            try:
                decision = ask_for(Decision, client, name, messages, turn=turn)
            except (ContextOverflowError, MalformedError) as error:
                context.notes.append(f"The {name} did not review this report. {error}")
                continue
            context.hand_off(name, "writer", decision.action, decision.model_dump(), turn)
            if decision.action == "research" and decision.sub_question:
                self._keep_back_for_writer()
                self._research(name, [decision.sub_question])
                notes.append(f"Work in the findings on: {decision.sub_question.question}")
            if decision.action != "accept":
                notes += decision.notes or ["Tighten the draft."]
        return [*notes, problems] if notes and problems else notes

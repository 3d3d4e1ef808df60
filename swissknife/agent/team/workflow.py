"""The order of the team's work."""

import hashlib
import json
from itertools import count

from swissknife.agent.briefing import briefing
from swissknife.agent.context import Context
from swissknife.agent.prompts import render
from swissknife.agent.team.handoffs import Decision, Outline, Plan, SubQuestion, bullets
from swissknife.agent.team.researchers import Assignment, research_all
from swissknife.agent.team.roles import Role, Team
from swissknife.errors import BudgetError, ContextOverflowError, ModelError
from swissknife.events import Event
from swissknife.models.faults import MalformedError, NoAnswerError
from swissknife.models.messages import Message
from swissknife.models.structured import ask_for
from swissknife.report import phrases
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
        work.state_doubts()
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

    def state_doubts(self) -> None:
        """Ends the body with each conflict and each doubtful finding. Code cannot tell whether the writer's
        own words convey one, so all are listed."""
        workspace, found = self._context.workspace, [a.findings for a in self.assignments if a.findings]
        doubts = {
            phrases.CONFLICTS: [text for f in found for text in f.conflicts],
            phrases.LOW_CONFIDENCE: [text for f in found if f.confidence == "low" for text in f.findings],
        }
        for heading, texts in doubts.items():
            if texts:
                workspace.write_draft(f"{workspace.draft}\n\n## {heading}\n\n{bullets(texts)}")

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
        first = len(self.assignments)
        for sub_question in sub_questions:
            name = self._researcher_for(sub_question)
            self.assignments.append(Assignment(name, sub_question))
            self._context.hand_off(sender, name, "task", sub_question.model_dump())
        research_all(self._context, self._team, self.assignments[first:], self._draft_from_findings)

    def _researcher_for(self, sub_question: SubQuestion) -> str:
        """A resume replays by name, so a name that had another task before is passed over."""
        taken = {assignment.name for assignment in self.assignments} | {
            handoff["recipient"]
            for key, handoff in self._context.recorded.items()
            if key.endswith("/task/1") and handoff["content"]["question"] != sub_question.question
        }
        return next(name for number in count(1) if (name := f"researcher-{number}") not in taken)

    def _draft_from_findings(self) -> None:
        """What a run that is cut short before the writer publishes."""
        found = [(a.sub_question.question, a.findings) for a in self.assignments if a.findings]
        sections = [
            f"## {escape(question)}\n\n{bullets(findings.findings)}"
            for question, findings in found
            if findings.findings and findings.confidence != "low"
        ]
        if not self._written and any(findings.as_markdown() for _, findings in found):
            self._context.workspace.write_draft("\n\n".join([f"# {escape(self._objective)}", *sections]))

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
        except (BudgetError, ContextOverflowError, NoAnswerError):
            return render("write", outline=None, earlier=self._context.earlier)
        self._context.hand_off("writer", "writer", "outline", outline.model_dump(), turn)
        return render("write", outline=outline, earlier=self._context.earlier)

    def _write(self, turn: str, task: str) -> None:
        context = self._context
        context.budget.release("writer")
        reply = self._writer.reply("writer", turn, self._writer_messages(task), last=True)
        draft = unwrapped(reply.text)
        usable = draft.startswith("#") or "[@" in draft
        if usable and not reply.cut_off:
            context.workspace.write_draft(draft)
            self._written = True
            context.hand_off("writer", "editor", "draft", draft, turn)
        elif turn.endswith("-again"):
            raise ModelError("The writer's reply was empty or cut off, twice.")
        else:
            self._write(
                f"{turn}-again", f"{task}\nSend the whole report, and keep it short enough to finish."
            )

    def _edit(self, number: int) -> list[str]:
        """What the writer must change; nothing once the editors accept and the check passes."""
        context, notes = self._context, list[str]()
        draft = context.workspace.draft
        problems = context.workspace.review().feedback()
        task = render("edit", findings=self._findings(), draft=draft, problems=problems)
        turn = self._turn(f"round-{number}")
        for name, (client, instructions) in self._editors.items():
            messages = [Message("system", render("editor", instructions=instructions)), Message("user", task)]
            try:
                decision = ask_for(Decision, client, name, messages, turn=turn)
            except ModelError as error:
                context.notes.append(f"The {name} did not review this report. {error}")
                continue
            context.hand_off(name, "writer", decision.action, decision.model_dump(), turn)
            if decision.action == "research" and decision.sub_question:
                self._keep_back_for_writer()
                self._research(name, [decision.sub_question])
                notes.append(f"Work in the findings on: {decision.sub_question.question}")
            if decision.action != "accept":
                notes += decision.notes or ["Tighten the draft."]
        return [*notes, problems] if problems else notes

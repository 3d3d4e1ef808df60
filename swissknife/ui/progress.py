"""What every interface says about a run, as plain text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from swissknife.events import Event

if TYPE_CHECKING:
    from swissknife.run import Report


def cost(tokens: int, dollars: float | None) -> str:
    return f"{tokens:,} tokens, " + ("price unknown" if dollars is None else f"${dollars:,.3f}")


@dataclass
class Progress:
    """Follows a run's events: what it is doing now, and what it has used."""

    doing: str = "Starting"
    used: str = ""

    def follow(self, event: Event) -> str | None:
        """The line that the event adds to a log, if any."""
        if event.kind == "model":
            self.used = cost(event.data["total_tokens"], event.data["total_dollars"])
        elif event.kind == "reading":
            total = event.data.get("total")
            self.doing = f"{event.message} ({event.data['done']}/{total})" if total else event.message
        elif event.kind == "step":
            self.doing = event.message
            return self.status
        elif event.kind == "handoff":
            self.doing = event.message
            content = event.data["content"]
            about = content.get("question") if isinstance(content, dict) else None
            return f"{event.message}: {about}" if about else event.message
        elif event.kind == "tool":
            return f"  {event.message}" + (" failed" if "error" in event.data else "")
        elif event.kind == "notice":
            return event.message
        return None

    @property
    def status(self) -> str:
        return f"{self.doing} [{self.used}]" if self.used else self.doing


def summary(report: "Report", web_switch: str) -> list[str]:
    """The closing lines. `web_switch` is how this interface turns the web on."""
    lines = [f"Cut short. {report.cut_short}"] if report.cut_short else []
    if report.model is None and not report.is_check:
        lines.append("No model wrote this: it is an evidence digest of passages quoted from the sources.")
    flagged = len(report.flagged)
    found = len(report.claims) - flagged - len(report.unchecked)
    lines += [f"Claims: {found} found in the source, {flagged} flagged.", report.checked]
    if report.is_check:
        from swissknife.report.tieout.summary import counts

        lines[-2] = counts(report.claims)
    lines += [f"Not read: {failure.cause}" for failure in report.failures]
    if not (report.web or report.is_check or report.cells):
        lines.append(f"The web was not searched. To add it, {web_switch}.")
    usage = report.usage
    used = f"Model calls: {usage.calls}, {cost(usage.tokens, usage.dollars)}. " if usage.calls else ""
    return [*lines, f"{used}Time: {report.seconds:.1f} s."]

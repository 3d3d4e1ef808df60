import swissknife
from swissknife.errors import StoppedError
from swissknife.models.messages import Message
from swissknife.run.job import Job
from swissknife.run.options import Options
from swissknife.run.runner import Run
from swissknife.run.workflows import Workflow


class Listing(Workflow, frozen=True):
    """Asks for one line on each topic, and stops at an empty reply."""

    name = "listing"
    topics: tuple[str, ...]

    def work(self, context):
        for topic in self.topics:
            line = context.client().answer("lister", Message("user", topic))
            context.workspace.write_draft(f"{context.workspace.draft}\n\n{line}")
            if line == "Wait." and not context.recorded:
                raise StoppedError


def test_a_new_workflow_gets_the_budget_the_trace_the_publisher_and_a_resume(model, tmp_path):
    (tmp_path / "ferry.txt").write_text("The ferry carried 310,000 passengers.")
    job = Job("List it", (str(tmp_path / "ferry.txt"),), False, Listing(topics=("fares", "passengers")))
    model.script = ["Wait.", "The ferry carried 310,000 passengers [@ferry, p. 1]."]
    first = Run(job, Options()).start(tmp_path / "out")
    assert (first.cut_short, first.usage.calls) == ("It was interrupted.", 1)

    second = swissknife.resume(first.folder)
    assert (second.cut_short, second.usage.calls, model.seen(1)) == (None, 4, "passengers")  # two check
    assert [claim.verdict.status for claim in second.claims if claim.citations] == ["found"]

"""What three reference tasks cost, role by role, with the web off.

    python benchmarks/cost.py DATA [--stock] [--task N] [--out DIR]
    python benchmarks/cost.py DATA --filings N    # N seeded questions, each on one filing
    python benchmarks/cost.py DATA --openings     # with no model: every filing question's first prompt

The model is whatever OPENAI_BASE_URL serves. Dollars are for the tokens that it reports, at the default
models' prices and with no cache. --stock runs a stock CodeAgent whose eight tools return whole texts.
DATA holds filings/pdfs (FinanceBench) and charts/pdfs (CDC and NCES reports).
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import pymupdf
from PIL import Image
from smolagents import ChatMessage, CodeAgent, Model, OpenAIModel, Tool, tool

import swissknife
from swissknife.models.prices import price
from swissknife.settings import RESEARCH_MODEL, SMALL_MODEL, load_settings

TASKS = [
    (
        ["filings/pdfs/BOEING_2022_10K.pdf"],
        "Write a brief on Boeing's FY2022: is gross margin improving, how does the effective tax rate "
        "compare with FY2021, and which legal proceedings are material?",
    ),
    (
        ["charts/pdfs/cdc-mmwr-2011-health-inequality.pdf", "charts/pdfs/nces-graduate-borrowing.pdf"],
        "Using the charts, how did US income inequality and premature mortality move from 1997 to 2007, and "
        "how did borrowing differ by highest degree? Include the key figures.",
    ),
    (
        ["filings/pdfs/3M_2018_10K.pdf", "filings/pdfs/BOEING_2022_10K.pdf"],
        "Compare capital expenditure and net PP&E as a share of revenue for 3M in FY2018 and Boeing in "
        "FY2022, with a table.",
    ),
]


class Call(NamedTuple):
    role: str
    characters: int
    input_tokens: int
    output_tokens: int

    def dollars(self) -> float:
        model = RESEARCH_MODEL if self.role == "agent" else SMALL_MODEL
        dollars = price(model, None, self.input_tokens, self.output_tokens, 0, 0)
        assert dollars is not None, f"genai-prices does not list {model}"
        return dollars


def run_ours(question: str, files: list[Path], out: Path) -> list[Call]:
    events: list[swissknife.Event] = []
    report = swissknife.research(question, files, web=False, out=out, on_event=events.append)
    seen = (e.data["observation"] for e in events if e.kind == "code")
    first = next(filter(None, (re.search(r"(\d+) of (\d+) claims failed", text) for text in seen)), None)
    last = f"{len(report.flagged)} of {len(report.claims)}"
    print(f"{report.docx}: {' of '.join(first.groups()) if first else last} flagged at first, {last} at last")
    if report.cut_short:
        print(f"CUT SHORT: {report.cut_short}")
    return [Call(*(e.data[name] for name in Call._fields)) for e in events if e.kind == "model"]


class FirstPrompt(Model):
    """Keeps the first prompt, and ends the run."""

    text = ""

    def generate(self, messages: Any, *args: Any, **options: Any) -> ChatMessage:
        self.text = self.text or "".join(part["text"] for message in messages for part in message.content)
        return ChatMessage("assistant", '<code>\nwrite_report("# None")\nfinal_answer("done")\n</code>')


def filing_questions(data: Path) -> list[dict]:
    return [*map(json.loads, (data / "filings" / "questions.jsonl").read_text(encoding="utf-8").splitlines())]


def show_openings(data: Path) -> None:
    sizes, shares = [], []
    for question in filing_questions(data):
        model, file = FirstPrompt(model_id="none"), data / "filings" / "pdfs" / question["doc"]
        with tempfile.TemporaryDirectory() as out:
            swissknife.research(question["question"], file, web=False, model=model, out=out)
        shown = set(map(int, re.findall(r"^\[@\S+, p\. (\d+)\]", model.text, re.MULTILINE)))
        sizes.append(len(model.text))
        shares.append(mean(page in shown for page in question["pages"]))
    print(f"first prompt: {mean(sizes):,.0f} characters on average, {max(sizes):,} at most")
    print(f"with a passage of every evidence page: {shares.count(1)} of {len(shares)}")
    print(f"share of evidence pages: {mean(shares):.3f}")


class CountingModel(OpenAIModel):
    supports_stop_parameter = False

    def __init__(self, name: str, role: str, calls: list[Call]) -> None:
        key = load_settings().openai_api_key
        super().__init__(name, api_key=key.get_secret_value() if key else "none", retry=False)
        self.client = self.client.with_options(timeout=1800)
        self._role, self._calls = role, calls

    def generate(self, messages: Any, *args: Any, **options: Any) -> ChatMessage:
        reply = super().generate(messages, *args, **options)
        sent = sum(len(part.get("text", "")) for message in messages for part in message.content)
        usage = reply.token_usage
        self._calls.append(Call(self._role, sent, usage.input_tokens, usage.output_tokens))
        return reply


def stock_tools(files: list[Path], out: Path, vision: OpenAIModel) -> list[Tool]:
    @tool
    def list_files() -> str:
        """List the uploaded files, as JSON."""
        return json.dumps([str(file) for file in files])

    @tool
    def read_pdf(path: str) -> str:
        """Read a PDF. Returns JSON: a list of {"page", "text"}.

        Args:
            path: The file.
        """
        return json.dumps([{"page": p.number + 1, "text": p.get_text()} for p in pymupdf.open(path)])

    @tool
    def extract_images(path: str) -> str:
        """Save the images embedded in a PDF. Returns JSON: a list of {"page", "path"}.

        Args:
            path: The file.
        """
        document, saved = pymupdf.open(path), []
        for page in document:
            for number, *_ in page.get_images():
                image = document.extract_image(number)
                file = out / f"{Path(path).stem}-{number}.{image['ext']}"
                file.write_bytes(image["image"])
                saved.append({"page": page.number + 1, "path": str(file)})
        return json.dumps(saved)

    @tool
    def analyze_image(path: str, question: str) -> str:
        """Ask a vision model about an image. Returns JSON.

        Args:
            path: The image.
            question: What to find out.
        """
        parts = [
            {"type": "text", "text": question},
            {"type": "image", "image": Image.open(path).convert("RGB")},
        ]
        return json.dumps({"answer": vision.generate([ChatMessage("user", parts)]).content})

    @tool
    def web_search(query: str) -> str:
        """Search the web. Returns JSON.

        Args:
            query: What to look for.
        """
        return json.dumps({"error": "The web is off."})

    @tool
    def fetch_url(url: str) -> str:
        """Read a web page. Returns JSON.

        Args:
            url: Its address.
        """
        return json.dumps({"error": "The web is off."})

    @tool
    def save_markdown(markdown: str) -> str:
        """Save the report as Markdown. Returns JSON.

        Args:
            markdown: The report.
        """
        (out / "report.md").write_text(markdown, encoding="utf-8")
        return json.dumps({"path": str(out / "report.md")})

    @tool
    def save_docx(markdown: str) -> str:
        """Save the report as a Word file. Returns JSON.

        Args:
            markdown: The report.
        """
        swissknife.markdown_to_docx(markdown, out / "report.docx")
        return json.dumps({"path": str(out / "report.docx")})

    return [
        list_files,
        read_pdf,
        extract_images,
        analyze_image,
        web_search,
        fetch_url,
        save_markdown,
        save_docx,
    ]


def run_stock(question: str, files: list[Path], out: Path) -> list[Call]:
    settings, calls = load_settings(), list[Call]()
    name = settings.model or RESEARCH_MODEL
    tools = stock_tools(files, out, CountingModel(settings.small_model or name, "vision", calls))
    options = {"additional_authorized_imports": ["json"], "executor_kwargs": {"timeout_seconds": None}}
    agent = CodeAgent(tools, CountingModel(name, "agent", calls), verbosity_level=-1, **options)
    agent.run(f"{question}\nUse the uploaded files, cite their pages, and save the report as a Word file.")
    print(f"Its files are in {out}")
    return calls


def show(title: str, calls: list[Call]) -> None:
    roles = {role: [call for call in calls if call.role == role] for role in sorted({c.role for c in calls})}
    for role, own in (roles | {"every role": calls}).items():
        characters, dollars = sum(call.characters for call in own), sum(call.dollars() for call in own)
        print(
            f"{title:10} {role:12} {len(own):3} calls {characters:10,} characters  ${dollars:.4f}", flush=True
        )
    if checking := sum(call.dollars() for call in roles.get("check", [])):
        rest = sum(call.dollars() for call in calls) - checking
        print(f"{title:10} checking adds {checking / rest:.1%} to the dollars", flush=True)


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    command.add_argument("data", type=Path)
    command.add_argument("--stock", action="store_true")
    command.add_argument("--task", type=int, choices=(1, 2, 3), action="append")
    command.add_argument("--filings", type=int, metavar="N")
    command.add_argument("--openings", action="store_true")
    command.add_argument("--out", type=Path, help="an existing folder for the reports")
    args = command.parse_args()
    if args.openings:
        show_openings(args.data)
        return
    if not load_settings().openai_base_url:
        command.error("Set OPENAI_BASE_URL, if need be to https://api.openai.com/v1.")
    every, tasks = [], {number: TASKS[number - 1] for number in args.task or (1, 2, 3)}
    if args.filings:
        drawn = random.Random(0).sample(filing_questions(args.data), args.filings)
        tasks = {n: ([f"filings/pdfs/{q['doc']}"], q["question"]) for n, q in enumerate(drawn, 1)}
        print(*(f"task {n} should say: {q['answer']}" for n, q in enumerate(drawn, 1)), sep="\n")
    for number, (names, question) in tasks.items():
        out = Path(tempfile.mkdtemp(prefix=f"cost-{number}-", dir=args.out))
        calls = (run_stock if args.stock else run_ours)(question, [args.data / name for name in names], out)
        show(f"task {number}", calls)
        every += calls
    show("all tasks", every)
    sent = sum(call.characters for call in every if call.role == "agent")
    print(f"The research model got {sent / len(tasks):,.0f} characters a task.")


if __name__ == "__main__":
    main()

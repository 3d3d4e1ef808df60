"""report.html: the report beside its evidence, in one file that loads nothing."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from swissknife.report import phrases
from swissknife.report.docx.language import detect
from swissknife.report.markdown.nodes import name_headings, plain
from swissknife.report.publish.document import CheckedReport
from swissknife.report.publish.viewer.cards import Cards
from swissknife.report.publish.viewer.markup import LinkedWriter
from swissknife.report.publish.viewer.pages import page_pictures

_ROOM = 9_000_000  # characters, for the text, the figures and fifty pages
_LEAST_FOR_PAGES = 4_000_000


def report_html(report: CheckedReport, folder: Path) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    cards = Cards(report)
    write = LinkedWriter(report, cards.flags)
    name_headings(report.body + report.sources + report.closing)
    title = [block for block in report.body[:1] if block.kind == "heading"]
    body = write(report.body[len(title) :])
    style, script = (files(__name__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    pictures = page_pictures(report, cards.all, folder, max(_ROOM - len(body), _LEAST_FOR_PAGES))
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html.jinja").render(
        report=report,
        title=title,
        body=body,
        cards=cards,
        statuses=Counter(claim.verdict.status for claim in report.claims or ()),
        pictures=pictures,
        language=detect(plain(report.body)).main,
        phrases=phrases,
        say=report.wording.say,
        write=write,
        plain=plain,
        style=style,
        script=script,
        policy=f"default-src 'none'; img-src data:; style-src '{_hash(style)}'; "
        f"script-src '{_hash(script)}'; base-uri 'none'; form-action 'none'",
    )


def _hash(code: str) -> str:
    return f"sha256-{b64encode(sha256(code.encode()).digest()).decode()}"

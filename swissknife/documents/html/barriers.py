"""Pages that stand in front of their content: paywalls, robot checks, waiting pages and JavaScript shells."""

import re

from lxml.html import HtmlElement

# The most text that can be an article's free opening, a mere notice, and an empty application.
TEASER_CHARACTERS = 1_500
NOTICE_CHARACTERS = 400
SHELL_CHARACTERS = 100

_PAYWALL = re.compile(
    r"\b(subscribe|subscription|(sign|log) ?(in|up)|register|create an? (free )?account|member)\b[^.!?]{0,40}"
    r"\bto (continue|keep) reading"
    r"|\b(subscribe|(sign|log) ?in)\b[^.!?]{0,30}\bto "
    r"(continue|(read|unlock|view|access) (this|the (full|rest)))"
    r"|\bto (continue|keep) reading\b[^.!?]{0,40}\b(subscri|(sign|log) ?in)"
    r"|\b(article|story|content|post) is (\w+ ){0,2}(for|to) (\w+ )?(subscribers|members)"
    r"|\breached your\b[^.!?]{0,30}\b(article limit|free articles)|\bsubscription (is )?required",
    re.IGNORECASE,
)
_NOT_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_ROBOT_CHECK = re.compile(
    r"checking your browser|(verify(ing)?|confirm|prove) (that )?you('re| are) (a |not a )?(human|robot)"
    r"|are you a robot",
    re.IGNORECASE,
)
_WAITING = re.compile(
    r"\bpreparing (to download|(your|the) (download|file|document|pdf))"
    r"|\b(your|the) (download|file|document|pdf) (is being (prepared|generated)"
    r"|(will|should) (begin|start|download)\b[^.!?]{0,20}\b(shortly|automatically|soon|seconds?|moment))"
    r"|\bif (your|the) download (does not|doesn.t|has not|hasn.t) (start|begin|begun)"
    r"|\byou (are being|will be) redirected|\bif you are not (automatically )?redirected",
    re.IGNORECASE,
)
_ASKS_FOR_SCRIPTS = re.compile(
    r"\b(enable|turn on|activate|requires?|needs?|without) (JavaScript|JS)\b(?![^.]{0,40}comments)"
    r"|JavaScript (is |must be |to be )?(required|disabled|enabled|not (available|enabled))",
    re.IGNORECASE,
)


def is_teaser(page: HtmlElement, text: str) -> bool:
    """Whether `text`, which is what could be read of the page, stops at a paywall."""
    if len(text) > TEASER_CHARACTERS:
        return False
    # Publishers declare their paywalls to search engines, in every language alike.
    declared = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    return bool(_NOT_FREE.search(declared) or _PAYWALL.search(_shown(page)))


def barrier(page: HtmlElement, text: str) -> str | None:
    """Why `text` is not worth keeping."""
    if len(text) <= TEASER_CHARACTERS and _WAITING.search(text[:NOTICE_CHARACTERS]):
        return "only announces a download or another page, and holds none of it"
    if len(text) > NOTICE_CHARACTERS:
        return None
    if is_teaser(page, text):
        return "is behind a paywall or a login"
    if _ROBOT_CHECK.search(text):
        return "shows a robot check in place of its content"
    if _ASKS_FOR_SCRIPTS.search(text) or (len(text) <= SHELL_CHARACTERS and _is_shell(page, text)):
        return "needs JavaScript to show its content"
    return None


def _is_shell(page: HtmlElement, text: str) -> bool:
    awaits_app = page.xpath("//*[@id='root' or @id='app' or @id='__next'][not(normalize-space())]")
    is_placeholder = re.search(r"\A\Z|\bloading\W*\Z", text, re.IGNORECASE)
    return bool(
        _ASKS_FOR_SCRIPTS.search(_shown(page)) or (page.xpath("//script") and (awaits_app or is_placeholder))
    )


def _shown(page: HtmlElement) -> str:
    return " ".join(" ".join(page.xpath("//text()[not(parent::script)]")).split())

"""Pages that only send a browser on to another address."""

import re
from contextlib import suppress
from urllib.parse import urldefrag, urljoin

from swissknife.web.urls import is_web_address

_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*[\s;,]+(?:url\s*=\s*)?['\"]?([^'\"]+)", re.I)
_LONGEST_PAGE_BYTES = 500_000
_NOTICE_CHARACTERS = 1_000
# A longer wait is meant for reading the page, after which it goes to a front page or logs out.
_NOTICE_SECONDS = 30
_ARTICLE_SECONDS = 5


def refresh_target(url: str, content: bytes, header: str) -> str | None:
    """Where an HTML page leads by its Refresh header or its <meta> tag, unless it is there to be read."""
    if len(content) > _LONGEST_PAGE_BYTES or not (header or re.search(rb"(?i)=\s*['\"]?refresh", content)):
        return None
    from lxml import etree

    html = content.decode("utf-8", "replace") + "<br>"  # an empty document would have no tree
    page = etree.HTML(html.encode(), etree.HTMLParser(encoding="utf-8"))
    text = " ".join(page.xpath("//body//text()[not(parent::script or parent::style)]"))
    is_notice = len(" ".join(text.split())) <= _NOTICE_CHARACTERS
    tags = page.xpath("//meta" if is_notice else "//meta[not(ancestor::noscript)]")
    orders = [tag.get("content", "") for tag in tags if tag.get("http-equiv", "").lower() == "refresh"]
    for order in filter(None, map(_REFRESH.match, [header, *orders])):
        with suppress(ValueError):
            target = urljoin(urljoin(url, page.xpath("string(//base/@href)")), order[2].strip())
            is_soon = int(order[1]) <= (_NOTICE_SECONDS if is_notice else _ARTICLE_SECONDS)
            if is_soon and is_web_address(target) and urldefrag(target).url != urldefrag(url).url:
                return target
    return None

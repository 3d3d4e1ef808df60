"""Comparing web addresses."""

import re
import string
from urllib.parse import quote, urlsplit, urlunsplit

DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING = re.compile(r"(utm_\w+|[dfg]b?clid|[gw]braid|msclkid|yclid|srsltid|igshid|mc_[ce]id|_ga|_gl)(=|$)")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")


def canonical(url: str) -> str:
    """One spelling for all the addresses of a page: a key to compare by, not an address to fetch."""
    url = url.strip()
    if not is_web_address(url):
        return paper_id(url) or url
    parts = urlsplit(url)
    host = host_of(url).removeprefix("www.")
    place = f"[{host}]" if ":" in host else host
    if parts.port not in (None, DEFAULT_PORTS[parts.scheme]):
        place += f":{parts.port}"
    fields = [
        _one_escaping(field) for field in parts.query.split("&") if field and not _TRACKING.match(field)
    ]
    # The sort is stable, because the order of one name's values can matter.
    fields.sort(key=lambda field: field.partition("=")[0])
    return urlunsplit(("https", place, _one_escaping(parts.path).rstrip("/"), "&".join(fields), ""))


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in DEFAULT_PORTS and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def paper_id(text: str) -> str:
    """A paper's id in one spelling, such as "doi:10.1000/abc" or "arxiv:2310.06117". Empty for other text."""
    match = re.fullmatch(r"(doi|arxiv): *(?:https?://(?:dx\.)?doi\.org/)?(\S*)", text.strip().lower())
    return f"{match[1]}:{match[2]}" if match else ""


def host_of(address: str) -> str:
    """The host in lower-case ASCII, from a URL or a bare name. Empty when there is none."""
    address = address.strip()
    if "://" not in address:
        is_bare_ipv6 = address.count(":") > 1 and "[" not in address
        address = f"//[{address}]" if is_bare_ipv6 else f"//{address}"
    try:
        host = (urlsplit(address).hostname or "").rstrip(".")
        if host.isascii():
            return host
        import idna

        return idna.encode(host, uts46=True).decode("ascii")
    except ValueError:
        return ""


def within(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")


def without_login(url: str) -> str:
    """The address without its user name and password, so that it can be shown and stored."""
    return re.sub(r"^(\s*\w+://)[^/?#]*@", r"\1", url)


def without_logins(text: str) -> str:
    """The same for each address in prose, where a space ends an address."""
    return re.sub(r"(?<=\w://)[^/?#\s]*@", "", text)


def _one_escaping(text: str) -> str:
    def plainest(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if character in _UNRESERVED else escape[0].upper()

    return re.sub(r"%([0-9a-fA-F]{2})", plainest, quote(text, safe="%/:@!$&'()*+,;=?", errors="replace"))

"""How a model's server is reached."""

import re
import socket
from ipaddress import ip_address
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from urllib.request import getproxies

from swissknife.web.addresses import is_public

OPENAI_URL = "https://api.openai.com/v1"
_LOCAL_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def is_local(address: str) -> bool:
    """Whether the server is on this machine or its network, going by its address alone."""
    host = (urlsplit(address).hostname or "").rstrip(".")
    try:
        return not is_public(str(ip_address(host)))
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_ENDINGS)


def must_skip_proxy(address: str) -> bool:
    """A proxy would read prompts that were meant to stay on the user's network."""
    host = urlsplit(address).hostname
    if not getproxies() or host == urlsplit(OPENAI_URL).hostname:
        return False
    try:
        return is_local(address) or not any(is_public(str(e[4][0])) for e in socket.getaddrinfo(host, None))
    except (OSError, UnicodeError):
        return False  # only the proxy can look it up


def connection_options(address: str, key: str) -> dict[str, Any]:
    """Options for the openai client. Azure's portal hands out addresses in several forms."""
    url = urlsplit(address)
    path, query = url.path.rstrip("/").removesuffix("/chat/completions"), dict(parse_qsl(url.query))
    at_azure = "api-version" in query or (url.hostname or "").endswith(".azure.com")
    if at_azure and re.fullmatch(r"(/openai(/v1)?(/responses)?)?", path):
        path, query = "/openai/v1", {}
    return {
        "base_url": url._replace(path=path, query="").geturl(),
        "api_key": key,
        "default_query": query,
        "default_headers": {"api-key": key} if at_azure else {},
    }

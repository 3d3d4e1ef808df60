import os
import sys
from types import SimpleNamespace

import httpcore
import pytest

from swissknife.web import connection, download, search

PUBLIC = "93.184.216.34"


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """A made-up network in which even a broken guard can reach nothing but 127.0.0.1.

    `names` is the whole DNS, `dialled` lists every attempt, and PUBLIC is wired to the loopback.
    """
    fake = SimpleNamespace(names={"site.test": [PUBLIC], "other.test": [PUBLIC]}, dialled=[], public=PUBLIC)
    real_dial = connection.dial

    def resolve(host):
        if host in fake.names:
            answer = fake.names[host]
            return answer() if callable(answer) else answer
        if ":" in host or host.replace(".", "").isdigit():
            return [host]
        raise OSError("unknown name")

    def dial(address, port, seconds):
        fake.dialled.append(address)
        if address not in (PUBLIC, "127.0.0.1") or port < 1024:
            raise httpcore.ConnectError
        return real_dial("127.0.0.1", port, seconds)

    monkeypatch.setattr(connection, "resolve", resolve)
    monkeypatch.setattr(connection, "dial", dial)
    monkeypatch.setitem(sys.modules, "ddgs", None)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "unused.test")  # With no variable at all, the system's proxy would apply.
    monkeypatch.setattr(download, "RETRY_WAITS", (0.01, 0.01))
    monkeypatch.setattr(search, "RETRY_WAITS", (0.01, 0.01))
    monkeypatch.setattr(search, "PACES", {name: (count, 0) for name, (count, _) in search.PACES.items()})
    return fake

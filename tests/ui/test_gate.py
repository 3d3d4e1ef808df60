import asyncio

import httpx
import pytest
from starlette.responses import PlainTextResponse

from swissknife.ui.gate import Gate

HOME = "http://127.0.0.1:7860"


@pytest.fixture
def gate():
    return Gate(PlainTextResponse("inside"), 7860)


def statuses(gate, *requests):
    """One browser's requests, handed straight to the gate with no socket."""

    async def browse():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(gate)) as browser:
            return [(await browser.post(url, headers=headers)).status_code for url, headers in requests]

    return asyncio.run(browse())


def test_every_route_needs_the_token_once(gate):
    routes = [(HOME + path, {}) for path in ("/", "/start", "/static/page.js", "/?token=é")]
    assert statuses(gate, *routes, (gate.address, {}), *routes) == [403] * 4 + [200] * 5
    assert statuses(gate, (Gate(None, 7860).address, {})) == [403]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "site.test:7860"}, 403),
        ({"Host": "localhost.site.test"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": HOME}, 200),
        ({"Host": "localhost:9000"}, 200),  # a forwarded port
    ],
)
def test_the_token_is_no_use_to_another_site(headers, status, gate):
    assert statuses(gate, (gate.address, headers)) == [status]

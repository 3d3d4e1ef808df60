"""Lets in only whoever has the printed address, so that no other account or site can spend the key."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REFUSAL = "Open the whole address that swissknife-app printed, with its token."


class Gate:
    """Stands in front of every route. The token comes once in the address, and after that as a cookie."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._token = secrets.token_urlsafe(32)
        self._cookie = f"swissknife-{port}"  # browsers share a host's cookies among its ports
        self.address = f"http://127.0.0.1:{port}/?token={self._token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        if scope["type"] == "lifespan" or self._admits(HTTPConnection(scope)):
            await self._app(scope, receive, send_with_cookie)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    def _admits(self, request: HTTPConnection) -> bool:
        # A site can point its own name at this machine, and a page on another port is sent our cookie.
        host = request.headers.get("host", "")
        is_local = re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host)
        if not is_local or request.headers.get("origin") not in (None, f"http://{host}"):
            return False
        offered = (request.query_params.get("token", ""), request.cookies.get(self._cookie, ""))
        return any(secrets.compare_digest(token.encode(), self._token.encode()) for token in offered)

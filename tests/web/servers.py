"""Loopback servers for pages and search providers.

with Server({"/a": page("Title", "Text.")}) as site, serper([("Title", site.url("/a"), "Text.")]) as api:
    settings = load_settings(allow_hosts="127.0.0.1", **serper_settings(api))
"""

import json
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "test-search-key"


@dataclass
class Answer:
    """A body that is not bytes is sent piece by piece, with no Content-Length."""

    body: bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "text/html; charset=utf-8"})
    delay: float = 0


@dataclass
class Request:
    path: str
    headers: Message
    json: dict | None


class Server(ThreadingHTTPServer):
    """`routes` maps a path to an Answer, a function of the Request, or a list of them to use in turn."""

    request_queue_size = 64
    tunnel_tls = None  # what it speaks inside a tunnel

    def __init__(self, routes, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.routes = routes
        self.requests = []
        self.busy = self.most_at_once = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def url(self, path="/", host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.server_port}{path}"

    def answer(self, request):
        with self.lock:
            self.requests.append(request)
            self.busy += 1
            self.most_at_once = max(self.most_at_once, self.busy)
            route = self.routes.get(request.path.partition("?")[0], Answer(b"Not found", 404))
            if isinstance(route, list):
                route = route.pop(0) if len(route) > 1 else route[0]
        answer = route(request) if callable(route) else route
        time.sleep(answer.delay)
        with self.lock:
            self.busy -= 1
        return answer

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.answer(Request(self.path, self.headers, json.loads(sent) if sent else None))
        is_whole = isinstance(answer.body, bytes)
        self.send_response(answer.status)
        length = {"Content-Length": str(len(answer.body))} if is_whole else {}
        for name, value in (length | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [answer.body] if is_whole else answer.body:
            self.wfile.write(piece)

    do_POST = do_GET

    def do_CONNECT(self):
        """As a proxy it plays the far end too: the next request on the connection comes here."""
        self.do_GET()
        self.close_connection = False
        if self.server.tunnel_tls:
            self.request = self.server.tunnel_tls.wrap_socket(self.request, server_side=True)
            self.setup()

    def finish(self):
        super().finish()
        self.request.close()

    def log_message(self, *arguments):
        """Keep the tests' output quiet."""


def page(title, *paragraphs, delay=0):
    """An article with a menu and a footer. The paragraphs are HTML."""
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    html = (
        f"<!doctype html><html><head><title>{title}</title></head><body><nav><a href='/'>Home</a></nav>"
        f"<article><h1>{title}</h1>{body}</article><footer>All rights reserved</footer></body></html>"
    )
    return Answer(html.encode(), delay=delay)


def redirect(location, **headers):
    return Answer(status=302, headers={"Location": location, **headers})


def as_json(body, status=200, **headers):
    return Answer(json.dumps(body).encode(), status, {"Content-Type": "application/json", **headers})


def serper(results):
    """`results` is a list of (title, url, snippet), or a function from the query to such a list."""

    def search(request):
        if request.headers["X-API-KEY"] != KEY:
            return as_json({"message": "Unauthorized.", "statusCode": 403}, 403)
        found = results(request.json["q"]) if callable(results) else results
        organic = [
            {"title": title, "link": url, "snippet": snippet, "position": position}
            for position, (title, url, snippet) in enumerate(found, 1)
        ]
        return as_json({"searchParameters": request.json, "organic": organic, "credits": 1})

    return Server({"/search": search})


def tavily(results):
    def search(request):
        if request.headers["Authorization"] != f"Bearer {KEY}":
            return as_json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        rows = [{"title": title, "url": url, "content": text, "score": 0.9} for title, url, text in results]
        return as_json({"query": request.json["query"], "results": rows})

    return Server({"/search": search})


def serper_settings(server):
    """Settings under which every search goes to `server`, and none to a real provider."""
    return {"serper_url": server.url("/search"), "serper_api_key": KEY, "search_providers": "serper"}

"""A scripted Chat Completions server on loopback, reached through the real openai client."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "sample_pdfs"
ANNUAL, REVIEW = SAMPLES / "annual-report-2025.pdf", SAMPLES / "electric-bus-review.pdf"
QUESTION = "How many passenger trips did Larkmere Transit carry in 2025?"
CLAIM = "Larkmere Transit carried 48.2 million passenger trips in 2025 [@annual-report-2025, p. 1]."
REPORT = f"# Ridership\n\n{CLAIM}"


def code(text):
    return f"<code>\n{text}\n</code>"


def finish(report=REPORT):
    return code(f"write_report({report!r})\nfinal_answer('done')")


@dataclass
class Says:
    text: str | None
    finish_reason: str = "stop"
    usage: bool | dict = True  # a dict overrides the counts
    delay: float = 0


@dataclass
class Fails:
    status: int
    message: str = "Something went wrong."
    code: str | None = None
    param: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Sends:
    """Any JSON body, exactly as given."""

    body: object
    status: int = 200


def text_of(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def claims_in(body):
    """What a request to the judge asks about, and nothing for any other request."""
    if not text_of(body["messages"][0]).startswith("You check claims"):
        return []
    return [json.loads(line) for line in re.findall(r'(?m)^{"claim".*', text_of(body["messages"][1]))]


def rules(verdict, *quotes, fault=""):
    """A judge's script that gives each claim the same answer."""
    answer = {"quotes": quotes, "fault": fault, "verdict": verdict}
    return lambda body: json.dumps({"answers": [{"claim": c["claim"], **answer} for c in claims_in(body)]})


class ModelServer:
    """`script` is a list of replies, or a function from a request's body to one.

    Requests to the judge go to `judge` and are kept in `checks`. By default it leaves the rules' verdicts.
    """

    def __init__(self, tls=None):
        self.script = []
        self.requests = []
        self.judge = rules("supported")
        self.checks = []
        self.targets = []  # the path and headers of each request
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                owner.targets.append((self.path, self.headers))
                status, headers, answer = owner._answer(body)
                payload = json.dumps(answer).encode()
                try:
                    self.send_response(status)
                    for name, value in {"Content-Type": "application/json", **headers}.items():
                        self.send_header(name, value)
                    self.send_header("Content-Length", str(len(payload)))
                    self.end_headers()
                    self.wfile.write(payload)
                except ConnectionError:
                    pass  # the client gave up, as some tests intend

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def seen(self, number=-1):
        """The last message of a request."""
        return text_of(self.requests[number]["messages"][-1])

    def _answer(self, body):
        (self.checks if claims_in(body) else self.requests).append(body)
        if claims_in(body):
            reply = self.judge(body)
        elif callable(self.script):
            reply = self.script(body)
        else:
            reply = self.script.pop(0) if self.script else Fails(400, "The script has ended.")
        if isinstance(reply, Sends):
            return reply.status, {}, reply.body
        if isinstance(reply, Fails):
            error = {"message": reply.message, "type": "error", "param": reply.param, "code": reply.code}
            return reply.status, reply.headers, {"error": error}
        reply = Says(reply) if isinstance(reply, str) else reply
        time.sleep(reply.delay)
        message = {"role": "assistant", "content": reply.text}
        answer = {"id": "1", "object": "chat.completion", "created": 0, "model": body["model"]}
        answer["choices"] = [{"index": 0, "finish_reason": reply.finish_reason, "message": message}]
        if reply.usage:
            sent, received = sum(len(text_of(m)) for m in body["messages"]) // 4, len(reply.text or "") // 4
            answer["usage"] = {
                "prompt_tokens": sent,
                "completion_tokens": received,
                "total_tokens": sent + received,
            } | (reply.usage if isinstance(reply.usage, dict) else {})
        return 200, {}, answer

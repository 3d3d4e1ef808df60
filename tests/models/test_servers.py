"""What real servers and networks do, each acted out on loopback."""

import datetime
import socket
import socketserver
import ssl
import threading

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from smolagents import InferenceClientModel, Model, OpenAIModel

import swissknife
from swissknife.errors import ContextOverflowError, ModelError, ModelSetupError
from swissknife.models.address import connection_options, must_skip_proxy
from swissknife.models.choice import choose_backends
from swissknife.models.faults import NoAnswerError, PassingError
from swissknife.models.messages import Message
from swissknife.settings import load_settings
from tests.model_server import ANNUAL, QUESTION, Fails, ModelServer, Says, Sends, code, finish, text_of
from tests.models.test_structured import client

HELLO = Message("user", "Hello")
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def complete(choice=None, cap=500, **settings):
    return choose_backends(choice, load_settings(**settings)).main.complete([HELLO], cap, None)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize(
    ("reply", "kind", "said"),
    [
        (
            Sends({"error": "Tokens to keep exceed the context length"}, 400),
            ContextOverflowError,
            "Tokens to keep",
        ),
        (Sends([{"error": {"code": 400, "message": "API key not valid."}}], 400), ModelSetupError, "key"),
        (
            Sends({"error": {"message": "Pay up.", "type": "credit_balance_exhausted"}}, 429),
            ModelError,
            "credit",
        ),
        (Sends({"error": {"code": 502, "message": "Upstream died"}}), PassingError, "Upstream died"),
        (Sends({"error": {"code": 402, "message": "Pay up."}}), ModelError, "credit"),
        (Sends({"choices": [{"error": {"code": 503, "message": "Busy"}}]}), PassingError, "Busy"),
        (Fails(429, "Too many tokens per minute."), PassingError, "per minute"),
        (Fails(400, "The prompt was filtered.", "content_filter"), NoAnswerError, "refused"),
        (Sends("Welcome"), ModelError, "not a chat completion"),
    ],
)
def test_each_shape_of_error_is_read(model, reply, kind, said):
    model.script = [reply]
    with pytest.raises(ModelError, match=said) as raised:
        complete()
    assert type(raised.value) is kind


def test_a_quota_for_the_minute_is_waited_for(model):
    quota = Sends([{"error": {"code": 429, "message": f"{QUOTA} Please retry in 0.05s."}}], 429)
    model.script, events = [quota, "Hi"], []
    assert client(events).answer("check", HELLO) == "Hi"
    assert "again in 0.05 s" in events[0].message


@pytest.mark.parametrize(
    "choice",
    [
        {"message": {"refusal": "I can't."}},
        {"message": {"content": "1: yes"}, "finish_reason": "content_filter"},
    ],
)
def test_a_refusal_is_named_and_charged_but_not_kept(model, choice):
    model.script, events = [Sends({"choices": [choice]})], []
    with pytest.raises(NoAnswerError, match="refused to answer"):
        client(events).reply("agent", "1", [HELLO])
    assert [(event.kind, "key" in event.data) for event in events] == [("model", False)]


@pytest.mark.parametrize(("status", "kind"), [(401, ModelSetupError), (503, PassingError)])
def test_the_status_of_an_inference_client_is_read(model, status, kind):
    model.script = [Sends({"error": "No."}, status)]
    with pytest.raises(kind):
        complete(InferenceClientModel(model.url, token="none"))


def test_the_cap_is_sent_under_each_name_that_the_server_takes(model):
    model.script = [
        "Hi",
        Fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."),
        "Hi",
    ]
    complete(), complete()
    caps = [(body.get("max_tokens"), body["max_completion_tokens"]) for body in model.requests]
    assert caps == [(500, 500), (500, 500), (None, 500)]


def test_a_short_answer_has_room_to_reason_at_the_chosen_effort(model):
    model.script = ["Hi"]
    client(reasoning_effort="low", max_cost=5).answer("check", HELLO)
    assert (model.requests[0]["max_completion_tokens"], model.requests[0]["reasoning_effort"]) == (
        29_000,
        "low",
    )


def test_the_last_reply_has_room_for_as_much_reasoning_as_the_others_took(model):
    thinking = {"completion_tokens": 8_100, "completion_tokens_details": {"reasoning_tokens": 8_000}}

    def script(body):
        if body.get("max_tokens", 99_999) < 8_100:
            return Says("", "length", {"completion_tokens": body["max_tokens"]})
        return Says(finish() if "last step" in str(body["messages"]) else code("x = 1"), usage=thinking)

    model.script = script
    report = swissknife.research(QUESTION, ANNUAL, max_tokens=45_000)
    assert report.model
    assert report.usage.tokens <= 45_000


def test_an_azure_address_keeps_its_version_and_sends_its_key(model):
    model.script = ["Hi"]
    target = "/openai/deployments/mine/chat/completions?api-version=2026-10-21"
    complete(openai_base_url=model.url.replace("/v1", target), openai_api_key="secret")
    assert (model.targets[0][0], model.targets[0][1]["api-key"]) == (target, "secret")
    for given in ("", "/", "/openai/v1/", "/openai/responses?api-version=preview"):
        options = connection_options(f"https://x.openai.azure.com{given}", "k")
        assert (options["base_url"], options["default_query"]) == ("https://x.openai.azure.com/openai/v1", {})


@pytest.mark.parametrize("as_object", [False, True])
def test_prompts_for_a_local_model_pass_no_proxy(model, monkeypatch, as_object):
    proxy, model.script = ModelServer(), ["Hi"]
    monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
    try:
        assert complete(OpenAIModel("any", api_key="none") if as_object else None).text == "Hi"
    finally:
        proxy.close()
    assert proxy.requests == []


def test_which_servers_count_as_local(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    known = {"gpu.corp.example": "10.0.0.7", "hosted.example": "93.184.216.34"}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, _: [(0, 0, 0, "", (known[host], 0))])
    local = [
        "localhost",
        "[::1]",
        "0.0.0.0",
        "192.168.1.9",
        "ollama",
        "host.docker.internal",
        "gpu.corp.example",
    ]
    assert [h for h in [*local, "hosted.example"] if must_skip_proxy(f"http://{h}:11434/v1")] == local


def test_a_hosted_model_is_reached_through_a_socks_proxy(model, monkeypatch):
    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                self.request.recv(512)
                self.request.sendall(answer)
            model._server.finish_request(self.request, self.client_address)

    model.script = ["Hi"]
    monkeypatch.setattr("swissknife.models.server.must_skip_proxy", lambda address: False)
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert complete(openai_base_url="http://model.invalid/v1").text == "Hi"


def test_an_untrusted_certificate_is_named_and_not_retried(model, tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    days = datetime.datetime(2020, 1, 1), datetime.datetime(2099, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *days).sign(key, hashes.SHA256())
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + certificate.public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    secure = ModelServer(context)
    try:
        with pytest.raises(ModelSetupError, match="SSL_CERT_FILE"):
            complete(openai_base_url=secure.url.replace("http:", "https:"))
    finally:
        secure.close()


def test_a_server_that_drops_old_messages_is_noticed_and_keeps_getting_the_question(model):
    answered = []

    def ollama(body):
        system, *rest = map(text_of, body["messages"])
        while len(rest) > 1 and len(system + "".join(rest)) // 4 > 4_096:
            del rest[0]
        answered.append(QUESTION in rest[0])
        step = code("print(read_pages('annual-report-2025', [1, 2]))" if answered[-1] else "print('lost')")
        return Says(
            finish() if len(answered) > 7 else step, usage={"prompt_tokens": len(system + "".join(rest)) // 4}
        )

    model.script, events = ollama, []
    report = swissknife.research(QUESTION, ANNUAL, on_event=events.append)
    assert (report.cut_short, answered.count(False)) == (None, 1)
    assert not any("lost" in event.data["code"] for event in events if event.kind == "code")
    assert "OLLAMA_CONTEXT_LENGTH" in report.markdown.read_text(encoding="utf-8").replace("\\", "")


@pytest.mark.parametrize("count", [10, 1_000, 2_500])
def test_a_placeholder_count_is_not_taken_for_a_cut(model, count):
    steps = [code("print('word ' * 2000)")] * 2 + [finish()]
    model.script = [Says(step, usage={"prompt_tokens": count}) for step in steps]
    assert swissknife.research(QUESTION, ANNUAL).cut_short is None
    assert [len(body["messages"]) for body in model.requests] == [2, 4, 6]


@pytest.mark.parametrize("as_object", [False, True])
def test_cache_reads_and_writes_have_their_own_prices(model, as_object):
    backend = choose_backends(
        OpenAIModel("gpt-6.2-sol", api_key="k") if as_object else None, load_settings()
    ).main
    details = {"cached_tokens": 600, "cache_write_tokens": 400}
    model.script = [Says("Hi", usage={"prompt_tokens": 1_000, "prompt_tokens_details": details})]
    reply = backend.complete([HELLO], 500, None)
    assert (reply.cached_tokens, reply.written_tokens) == (600, 400)
    assert backend.dollars(1_000, 0, written=1_000) == pytest.approx(1.25 * backend.dollars(1_000, 0))
    assert backend.dollars(1_000, 0, cached=1_000) < backend.dollars(1_000, 0) / 2


@pytest.mark.parametrize("name", ["gpt-oss:20b", "openai/gpt-oss-120b", "deepseek-r1", "mistral-7b"])
def test_a_local_model_has_no_hosted_price(model, name):
    for choice in (name, OpenAIModel(name, api_key="none"), Model(model_id=name)):
        assert choose_backends(choice, load_settings()).main.dollars(1_000, 1_000) is None


def test_a_cap_above_what_the_model_can_write_is_lowered(model):
    too_large = Fails(400, "max_tokens is too large. This model supports at most 16384 completion tokens.")
    model.script = lambda body: too_large if body["max_completion_tokens"] > 16_384 else "Hi"
    asker = client(max_cost=5)
    assert [asker.answer("check", HELLO) for _ in range(2)] == ["Hi", "Hi"]
    assert [body["max_completion_tokens"] for body in model.requests] == [29_000, 14_500, 14_500]


def test_a_small_context_that_cannot_hold_the_cap_gets_none(model):
    said = "The maximum context length is 4096 tokens, but you asked for 29000 in the completion."
    model.script = lambda body: (
        Fails(400, said) if {"max_tokens", "max_completion_tokens"} & {*body} else "Hi"
    )
    assert client().answer("check", HELLO) == "Hi"
    assert model.requests[0]["max_tokens"] == 29_000

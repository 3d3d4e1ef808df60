"""A model at OpenAI, or on any server that speaks its Chat Completions protocol."""

import base64
import json
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import openai

from swissknife.errors import ModelError, ModelSetupError
from swissknife.models.address import OPENAI_URL, connection_options, is_local, must_skip_proxy
from swissknife.models.faults import Fault, PassingError, StallError, explain
from swissknife.models.messages import LONG_REPLY_TOKENS, Message, Reply, Schema, reply_in
from swissknife.models.prices import price
from swissknife.settings import Settings

_HOSTED_SECONDS = 300
_LOCAL_SECONDS = 1_800  # a CPU writes a few tokens a second
# Parts of a request that some servers reject, by what they then say. We do without them from there on.
_OPTIONAL = {
    "system": re.compile(r"messages\[0\]\.role|system role", re.I),
    "response_format": re.compile(r"response[ _]format|schema|grammar", re.I),
    "max_tokens": re.compile(r"\bmax_tokens\b|in the completion"),
    "max_completion_tokens": re.compile(r"max_completion_tokens|in the completion"),
    "reasoning_effort": re.compile(r"reasoning[ _.]effort|support thinking", re.I),
}
_CAP_TOO_HIGH = re.compile(
    r"max_(\w+_)?tokens.{0,80}(too large|range|at most|less than|<=|exceed)|fewer max_tokens", re.I
)
_LOWEST_CAP = 4_096


class ServerBackend:
    """No `stop` is ever sent: new models reject it, and it cuts reports that quote the stop word."""

    def __init__(self, name: str, setting: str, settings: Settings) -> None:
        self.name = name
        self.home: Literal["openai", "server", "object"] = "server" if settings.own_server else "openai"
        self._setting = setting
        self._settings = settings
        self._address = address = settings.openai_base_url or OPENAI_URL
        self._key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else None
        self._rejected = set() if settings.own_server else {"max_tokens"}
        self._highest_cap = sys.maxsize
        try:
            http_client = openai.DefaultHttpxClient(trust_env=not must_skip_proxy(address))
        except (ValueError, OSError) as error:
            raise ModelSetupError(
                f"The network's settings cannot be used ({type(error).__name__}). A proxy's address starts "
                "with http:// or socks5://. Check ALL_PROXY, HTTPS_PROXY and SSL_CERT_FILE."
            ) from None
        seconds = settings.model_timeout or (_LOCAL_SECONDS if is_local(address) else _HOSTED_SECONDS)
        self._client = openai.OpenAI(
            **connection_options(address, self._key or "none"),
            http_client=http_client,
            max_retries=0,
            timeout=openai.Timeout(seconds, connect=5),
        )

    def dollars(
        self, input_tokens: int, output_tokens: int, cached: int = 0, written: int = 0
    ) -> float | None:
        return price(self.name, self._address, input_tokens, output_tokens, cached, written)

    def complete(self, messages: Sequence[Message], reply_tokens: int, schema: Schema | None) -> Reply:
        reply_tokens = min(reply_tokens, self._highest_cap)
        wanted = self._options(reply_tokens, schema) | {"system": messages[0].role == "system"}
        options = {name: value for name, value in wanted.items() if value and name not in self._rejected}
        sent = [*options]
        if not options.pop("system", False):
            messages = [replace(m, role="user") if m.role == "system" else m for m in messages]
        outcome = self._post(messages, options)
        if isinstance(outcome, Reply):
            return outcome
        named = [name for name in sent if _OPTIONAL[name].search(outcome.clues)]
        if _CAP_TOO_HIGH.search(outcome.clues) and reply_tokens > _LOWEST_CAP:
            self._highest_cap = max(_LOWEST_CAP, reply_tokens // 2)
        elif named and outcome.status in (400, 422, 500):
            self._rejected.add(named[0])
        else:
            raise explain(outcome, self.name, self._setting, self._key)
        return self.complete(messages, reply_tokens, schema)

    def _options(self, reply_tokens: int, schema: Schema | None) -> dict[str, Any]:
        # Other hosts charge a generous cap against the account's quota, and refuse the request for it.
        lenient = self.home == "openai" or is_local(self._address)
        capped = lenient or self._settings.max_cost or reply_tokens < LONG_REPLY_TOKENS
        strict = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        return {
            "response_format": schema and strict,
            "max_tokens": capped and reply_tokens,  # the only cap that Ollama reads
            "max_completion_tokens": capped and reply_tokens,
            "reasoning_effort": self._settings.reasoning_effort,
        }

    def _post(self, messages: Sequence[Message], options: dict[str, Any]) -> Reply | Fault:
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self.name, messages=[_encode(message) for message in messages], **options
            )
            body = json.loads(response.content)
        except openai.APIConnectionError as error:
            raise self._unreachable(error) from None
        except openai.APIError as error:
            return Fault.of(error)
        except ValueError:
            raise PassingError(f"{self.name} sent a reply that is not valid JSON.") from None
        match body:
            case {"error": failure} if failure:
                return Fault.in_body(failure)
            case {"choices": [{"error": failure}, *_]} | [{"error": failure}, *_] if failure:
                return Fault.in_body(failure)
            case {"choices": [dict(), *_]}:
                return reply_in(body)
        raise ModelError("The server's reply is not a chat completion. Check OPENAI_BASE_URL.")

    def _unreachable(self, error: openai.APIConnectionError) -> ModelError:
        host, cause = self._client.base_url.host, error.__cause__
        if "certificate" in str(cause).lower():
            return ModelSetupError(
                f"The certificate of {host} is not trusted. Add its issuer to the system's certificates, "
                "or set SSL_CERT_FILE to the issuer's file."
            )
        if type(cause).__name__ == "ReadTimeout":  # by name, as openai's versions differ in their httpx
            return StallError(f"{self.name} did not answer in time (SWISSKNIFE_MODEL_TIMEOUT).")
        return PassingError(f"{host} cannot be reached. Check the network, any proxy, and OPENAI_BASE_URL.")


def _encode(message: Message) -> Any:
    text = message.text.encode("utf-8", "replace").decode()  # JSON bodies cannot carry a lone surrogate
    if message.image is None:
        return {"role": message.role, "content": text}
    url = "data:image/png;base64," + base64.b64encode(message.image.read_bytes()).decode()
    parts = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}]
    return {"role": message.role, "content": parts}

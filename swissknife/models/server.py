"""A model at OpenAI, or on any server that speaks its Chat Completions protocol."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import openai

from swissknife.errors import ModelError
from swissknife.models.faults import PassingError, StallError, explain
from swissknife.models.messages import LONG_REPLY_TOKENS, Message, Reply, text_of
from swissknife.models.prices import price
from swissknife.settings import Settings

OPENAI_URL = "https://api.openai.com/v1"


class ServerBackend:
    """No `stop` is ever sent: new models reject it, and it cuts reports that quote the stop word."""

    def __init__(self, name: str, setting: str, settings: Settings) -> None:
        self.name = name
        self.home: Literal["openai", "server", "object"] = "server" if settings.own_server else "openai"
        self._setting = setting
        self._address = settings.openai_base_url or OPENAI_URL
        self._key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else None
        self._takes_system_role = True
        self._client = openai.OpenAI(
            base_url=self._address,
            api_key=self._key or "none",
            max_retries=0,
            timeout=openai.Timeout(settings.model_timeout, connect=5),
        )

    def dollars(self, input_tokens: int, output_tokens: int, cached_tokens: int = 0) -> float | None:
        return price(self.name, self._address, input_tokens, output_tokens, cached_tokens)

    def complete(self, messages: Sequence[Message], reply_tokens: int) -> Reply:
        if not self._takes_system_role:
            messages = [replace(m, role="user") if m.role == "system" else m for m in messages]
        # A small local context cannot hold a generous cap, and some servers refuse the request for it.
        capped = self.home == "openai" or reply_tokens < LONG_REPLY_TOKENS
        try:
            response = self._client.chat.completions.create(
                model=self.name,
                messages=[_encode(message) for message in messages],
                max_completion_tokens=reply_tokens if capped else openai.omit,
            )
        except openai.APITimeoutError:
            raise StallError(f"{self.name} did not answer in time (SWISSKNIFE_MODEL_TIMEOUT).") from None
        except openai.APIConnectionError:
            advice = "Check the network and OPENAI_BASE_URL."
            raise PassingError(f"{self._client.base_url.host} cannot be reached. {advice}") from None
        except openai.APIError as error:
            if error.param == "messages[0].role" and self._takes_system_role:
                self._takes_system_role = False
                return self.complete(messages, reply_tokens)
            raise explain(error, self.name, self._setting, self._key) from None
        except ValueError:
            raise PassingError(f"{self.name} sent a reply that is not valid JSON.") from None
        if not getattr(response, "choices", None):
            raise ModelError("The server's reply is not a chat completion. Check OPENAI_BASE_URL.")
        choice, usage = response.choices[0], response.usage
        details = usage.prompt_tokens_details if usage else None
        return Reply(
            text=text_of(getattr(choice.message, "content", None)),
            input_tokens=usage.prompt_tokens if usage else None,
            output_tokens=usage.completion_tokens if usage else None,
            cached_tokens=(details.cached_tokens or 0) if details else 0,
            cut_off=choice.finish_reason == "length",
        )


def _encode(message: Message) -> Any:
    text = message.text.encode("utf-8", "replace").decode()  # JSON bodies cannot carry a lone surrogate
    if message.image is None:
        return {"role": message.role, "content": text}
    url = "data:image/png;base64," + base64.b64encode(message.image.read_bytes()).decode()
    parts = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}]
    return {"role": message.role, "content": parts}

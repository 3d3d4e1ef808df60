"""Which model serves which role."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import urlsplit

from swissknife.errors import UsageError
from swissknife.models.messages import Backend
from swissknife.settings import RESEARCH_MODEL, SMALL_MODEL, Settings

if TYPE_CHECKING:
    from smolagents import Model

ModelChoice: TypeAlias = "str | Model | None"

HOW_TO_ADD_A_MODEL = (
    "For a written report, set OPENAI_API_KEY, "
    "or set OPENAI_BASE_URL and SWISSKNIFE_MODEL for your own server."
)


@dataclass(frozen=True)
class Backends:
    main: Backend
    small: Backend  # for figures and checking claims
    settings: Settings

    def for_role(self, model: ModelChoice) -> Backend:
        if model is None:
            return self.main
        if isinstance(model, str) and self.main.home == "object" and not self.settings.own_server:
            raise UsageError(
                f"A role names the model {model}, which would send your documents to OpenAI although the run "
                "has a Model object. Give the role a Model object too."
            )
        return _backend(model, "the role's model", self.settings)


def choose_backends(model: ModelChoice, settings: Settings) -> Backends | None:
    """None when no model is configured. A server or an object that the user picked serves every role."""
    model = model or settings.model
    if not (model or settings.openai_api_key or settings.own_server):
        return None
    main = _backend(model or RESEARCH_MODEL, "SWISSKNIFE_MODEL (model=, --model)", settings)
    small = settings.small_model or (SMALL_MODEL if main.home == "openai" else None)
    if small is None or main.home == "object":
        return Backends(main, main, settings)
    return Backends(main, _backend(small, "SWISSKNIFE_SMALL_MODEL", settings), settings)


def _backend(model: "str | Model", setting: str, settings: Settings) -> Backend:
    if not isinstance(model, str):
        from swissknife.models.own import ObjectBackend

        return ObjectBackend(model)
    if not (settings.openai_api_key or settings.own_server):
        raise UsageError(f"The model {model} needs OPENAI_API_KEY, or OPENAI_BASE_URL for your own server.")
    if settings.openai_base_url and urlsplit(settings.openai_base_url).scheme not in ("http", "https"):
        raise UsageError(
            "OPENAI_BASE_URL must start with http:// or https://, as in http://localhost:11434/v1."
        )
    from swissknife.models.server import ServerBackend

    return ServerBackend(model, setting, settings)

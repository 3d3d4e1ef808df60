"""Every option and its default. Each is also read from the environment as SWISSKNIFE_<NAME>."""

from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from swissknife.environment import unchosen_variables
from swissknife.errors import UsageError

RESEARCH_MODEL = "gpt-6.2-sol"
SMALL_MODEL = "gpt-6-luna"

Names = Annotated[tuple[str, ...], NoDecode]
Recency = Literal["day", "week", "month", "year"]
Style = Literal["footnotes", "numbered", "apa"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SWISSKNIFE_", env_ignore_empty=True, populate_by_name=True, frozen=True
    )

    openai_api_key: SecretStr | None = Field(
        None, validation_alias="OPENAI_API_KEY", description="The key for OpenAI, or for your own server."
    )
    openai_base_url: str | None = Field(
        None,
        validation_alias="OPENAI_BASE_URL",
        description="An OpenAI-compatible server. Every role then uses it, and nothing goes to OpenAI.",
    )
    model: str | None = Field(None, description=f"The model that researches. Unset: `{RESEARCH_MODEL}`.")
    small_model: str | None = Field(
        None,
        description=f"The model for figures and for checking claims. Unset: `{SMALL_MODEL}` at OpenAI, "
        "and the research model on your own server.",
    )
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = Field(
        None,
        description="How long models reason, such as `none`, `low` or `high`. Unset: the model's default.",
    )
    model_timeout: float | None = Field(
        None, gt=0, description="Seconds to wait for one reply. Unset: 300, or 1,800 for a local server."
    )
    context_tokens: int = Field(
        32_000, ge=2_000, description="The prompt stays below this size: older observations are folded."
    )

    max_steps: int = Field(20, ge=1, description="Steps for one agent.")
    max_tokens: int = Field(1_000_000, ge=1, description="Tokens in and out, over all of a run's calls.")
    max_seconds: float = Field(1800, gt=0, description="Seconds for the research, after reading the files.")
    max_cost: float | None = Field(None, gt=0, description="US dollars, over all of a run's calls.")
    code_seconds: float = Field(10, gt=0, description="Seconds for one block of model code, tools excluded.")
    code_megabytes: int = Field(256, ge=16, description="Memory for model code.")

    style: Annotated[Style, BeforeValidator(lambda name: str(name).lower())] = Field(
        "footnotes", description="How a report cites: `footnotes`, `numbered` or `apa`."
    )
    about: bool = Field(True, description='End a report with "About this report".')

    cache: Path = Field(
        default_factory=lambda: user_cache_path("swissknife"), description="Where extracted pages are kept."
    )
    rerank: bool = Field(True, description="Reorder search results with a small local model.")

    serper_api_key: SecretStr | None = Field(
        None, validation_alias="SERPER_API_KEY", description="The key for Serper web search."
    )
    tavily_api_key: SecretStr | None = Field(
        None, validation_alias="TAVILY_API_KEY", description="The key for Tavily web search."
    )
    search_providers: Names = Field(
        (),
        description="Providers to try, in order, from `serper`, `tavily` and `ddgs`. "
        "Unset: those with a key, then `ddgs`.",
    )
    serper_url: str = Field("https://google.serper.dev/search", description="Serper's address.")
    tavily_url: str = Field("https://api.tavily.com/search", description="Tavily's address.")
    openalex_api_key: SecretStr | None = Field(
        None, validation_alias="OPENALEX_API_KEY", description="A free key, for more paper searches a day."
    )
    openalex_url: str = Field("https://api.openalex.org", description="OpenAlex's address.")
    crossref_url: str = Field("https://api.crossref.org", description="Crossref's address.")
    arxiv_url: str = Field("https://export.arxiv.org", description="The address of arXiv's API.")
    sec_url: str = Field("https://www.sec.gov", description="The address of the SEC's filings.")
    sec_data_url: str = Field("https://data.sec.gov", description="The address of the SEC's lists of them.")
    search_region: str | None = Field(None, description="Country and language of results, such as `de-de`.")
    search_recency: Recency | None = Field(
        None, description="Only results from the last `day`, `week`, `month` or `year`."
    )
    search_domains: Names = Field((), description="Only results from these domains.")
    allow_hosts: Names = Field((), description="Private or loopback hosts that the agent may fetch from.")
    contact: str | None = Field(
        None, description="Your name and e-mail address, sent only to sites that require it, such as sec.gov."
    )
    fetch_seconds: float = Field(30, gt=0, description="Seconds for one download, retries included.")
    fetch_megabytes: int = Field(100, ge=1, description="Size of one download, after decompression.")

    @field_validator("search_providers", "search_domains", "allow_hosts", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, *_: Any, **sources: Any) -> tuple[Any, ...]:
        variables = sources["env_settings"]
        for name in unchosen_variables():
            variables.env_vars.pop(name.lower(), None)
        return sources["init_settings"], variables

    @property
    def own_server(self) -> bool:
        return bool(self.openai_base_url) and urlsplit(self.openai_base_url).hostname != "api.openai.com"


def load_settings(**chosen: Any) -> Settings:
    """The environment's settings, overridden by each of `chosen` that is not None."""
    fields = Settings.model_fields
    if unknown := sorted(chosen.keys() - fields.keys()):
        raise UsageError(f"There is no option {unknown[0]}. The settings are: {', '.join(fields)}.")
    given = {str(fields[k].validation_alias or k): v for k, v in chosen.items() if v is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        variable = name if name.isupper() else f"SWISSKNIFE_{name.upper()}"
        raise UsageError(f"The setting {name.lower()} ({variable}) is wrong: {first['msg']}.") from None

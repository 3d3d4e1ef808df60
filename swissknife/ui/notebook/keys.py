"""Keys from Colab's secrets, or else from a hidden prompt. They live only in this process."""

from contextlib import suppress
from getpass import getpass
from urllib.parse import urlsplit

from swissknife.environment import choose_variable
from swissknife.settings import load_settings
from swissknife.ui.notebook.kernel import in_colab, plain_errors, someone_is_there

KEY = "OPENAI_API_KEY"
replaceable: set[str] = set()  # what was given here or was refused; the environment's other keys stand


@plain_errors()
def add_key() -> None:
    """Run it again to correct a key."""
    has_secret = in_colab() and KEY in _take_secrets()
    settings = load_settings()
    if not has_secret and _is_wanted(KEY) and someone_is_there():
        owner = urlsplit(settings.openai_base_url or "").hostname if settings.own_server else "OpenAI"
        otherwise = "keep the present one" if settings.openai_api_key else "go on without one"
        with suppress(EOFError):
            _set(KEY, getpass(f"Key for {owner} (press Enter to {otherwise}): "))
    if load_settings().openai_api_key or settings.own_server:
        print("A model is set up.")
    else:
        print("No key: you will get an evidence digest, not a written report. Drafts can still be checked.")


def _take_secrets() -> list[str]:
    from google.colab import userdata

    taken = []
    for name in filter(_is_wanted, (KEY, "SERPER_API_KEY", "TAVILY_API_KEY")):
        try:
            _set(name, userdata.get(name))
            taken.append(name)
        except userdata.TimeoutException:
            break  # no browser is attached, and each further secret would wait as long
        except (userdata.SecretNotFoundError, userdata.NotebookAccessError):
            continue
    return taken


def _is_wanted(name: str) -> bool:
    return name in replaceable or not getattr(load_settings(), name.lower())


def _set(name: str, key: str) -> None:
    if key.strip():
        choose_variable(name, key.strip())
        replaceable.add(name)

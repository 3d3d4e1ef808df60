"""Errors that a user can act on. Each message names the cause and the next step."""


class SwissknifeError(Exception):
    """Anything that swissknife refuses or cannot do."""


class UsageError(SwissknifeError):
    """An argument or a setting is wrong."""


class SourceError(SwissknifeError):
    """A file, a page or a figure cannot be read."""


class WebError(SourceError):
    """An address cannot be fetched."""


class SearchUnavailableError(SwissknifeError):
    """No search provider answered, which is not the same as finding nothing."""


class ModelError(SwissknifeError):
    """The model did not answer."""


class ModelSetupError(ModelError):
    """The key, the model's name or the server's address is wrong, so asking again cannot help."""


class ContextOverflowError(ModelError):
    """The prompt is longer than the model accepts."""


class BudgetError(SwissknifeError):
    """The run has reached a limit on steps, tokens, time or cost."""


class StoppedError(SwissknifeError):
    """The user stopped the run."""

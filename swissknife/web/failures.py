"""Why a request got no reply. Messages are clauses, which callers put after the address or the provider."""


class RequestError(Exception):
    """The request failed in a way that may pass."""


class UnreachableError(RequestError):
    """No connection could be made: the name is wrong, the server is down, or there is no network."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}. Check the network connection, and the address.")


class RefusedError(RequestError):
    """Asking again would end the same way."""

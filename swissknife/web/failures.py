"""Why a request got no reply. Messages are clauses, which callers put after the address or the provider."""


class RequestError(Exception):
    """The request failed. Unless a subclass says otherwise, asking again in a moment may help."""

    may_pass = True

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class UnreachableError(RequestError):
    """No connection could be made: the name is wrong, the server is down, or there is no network."""

    may_pass = False

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}. Check the network connection, and the address.")


class RefusedError(RequestError):
    """Asking again would end the same way."""

    may_pass = False

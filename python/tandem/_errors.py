"""The one exception that Tandem raises."""

from __future__ import annotations


class Error(Exception):
    """Says what failed, on what, and what to do.

    Attributes:
        code: What kind of thing went wrong, as C++ names it, such as "over_budget". Branch on this.
        resource: The name of the buffer, kernel, file or option concerned, or "".
        redacted: The message without what it quotes from files, as a report holds it.
    """

    def __init__(self, code: str, resource: str, message: str, redacted: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.resource = resource
        self.redacted = message if redacted is None else redacted

    def __reduce__(self) -> tuple[type[Error], tuple[str, str, str, str]]:
        return type(self), (self.code, self.resource, str(self), self.redacted)


def invalid(resource: str, message: str) -> Error:
    """An Error for a call that breaks its contract."""
    return Error("invalid_argument", resource, message)

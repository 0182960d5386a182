"""The one exception that means a user's mistake rather than ours."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """A bad setting or file. Commands print its message, without a traceback, and exit with 2."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put a place, such as a file or a sweep, before any message about a user's mistake."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None

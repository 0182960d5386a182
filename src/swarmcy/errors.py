"""The one exception that means a user's mistake rather than ours."""

import sys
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


@contextmanager
def refusing() -> Iterator[None]:
    """Exit with 2 and the message alone at a user's mistake, or at a file that cannot be read or written."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has left, which is nobody's mistake
    except (UserError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print(f"Error: {cause}", file=sys.stderr)
        sys.exit(2)

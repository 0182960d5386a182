"""The one exception that means a user's mistake rather than ours."""


class UserError(ValueError):
    """A bad setting or file. Commands print its message, without a traceback, and exit with 2."""

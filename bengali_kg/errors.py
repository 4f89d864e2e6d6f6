"""The one kind of error that is shown without a traceback."""


class UserError(Exception):
    """A problem that the user can put right. The message names the thing, the cause and the way out."""

"""The one kind of error that is shown without a traceback."""

import errno

from bengali_kg.base.text import visible


class UserError(Exception):
    """A problem that the user can put right. The message names the thing, the cause and the way out."""


def explain(error: UserError | OSError) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, as `bengali-kg prune` does, and try again: finished work is kept."
    return visible(str(error))

"""The one kind of error that is shown without a traceback."""

import errno
from collections.abc import Sequence

from bengali_kg.base.text import visible

SHOWN = 10


class UserError(Exception):
    """A problem that the user can put right. The message names the thing, the cause and the way out."""


def explain(error: UserError | OSError) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, as `bengali-kg prune` does, and try again: finished work is kept."
    return visible(str(error))


def listed(opening: str, problems: Sequence[str]) -> str:
    """A message of a line for each problem, as long as those are few."""
    more = [f"And {len(problems) - SHOWN:,} more."] if problems[SHOWN:] else []
    return "\n".join([opening, *problems[:SHOWN], *more])

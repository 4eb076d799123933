"""Windows refuses to replace or delete a file while anybody has it open, if only to read it or to scan it."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

PAUSES = (0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if sys.platform == "win32" else ()


def patiently(action: Callable[..., T], *arguments: object) -> T:
    """Tries again for about a second there, as git does."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return action(*arguments)
        time.sleep(pause)
    return action(*arguments)

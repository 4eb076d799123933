"""File system events in some folders, without those below them."""

import math
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import trio
from watchfiles._rust_notify import RustNotify, WatchfilesRustInternalError

from protocol.errors import IcodeError

QUIET_MS = 50  # events are gathered until there is a pause this long, which is also how long a cancel takes
MAX_GATHER_MS = 250


class Notifier:
    def __init__(self, top: Path, folders: Iterable[str]) -> None:
        """It blocks, and raises FileNotFoundError if one of them has gone."""
        # Not the default limiter: a waiting watch would hold one of the threads that all other work shares.
        self._own_thread = trio.CapacityLimiter(math.inf)
        try:
            self._notifier = RustNotify(
                list(filter(_can_be_watched, folders)),
                debug=False,
                force_polling=False,
                poll_delay_ms=0,
                recursive=False,
                ignore_permission_denied=False,  # it would hide that the watches have run out, too
            )
        except FileNotFoundError:
            raise
        except (OSError, WatchfilesRustInternalError) as error:
            raise IcodeError(
                "WATCH_FAILED",
                f"{top} cannot be watched for changes: {error}.",
                "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances.",
            ) from None

    async def events(self) -> set[str] | None:
        """The paths that are touched next. None if events were lost, as over a name that is not UTF-8."""

        def wait() -> set[str] | None:
            with suppress(WatchfilesRustInternalError, FileNotFoundError):
                events = self._notifier.watch(MAX_GATHER_MS, QUIET_MS, 0, _Cancelled())
                return set() if isinstance(events, str) else {path for _, path in events}
            return None

        return await trio.to_thread.run_sync(wait, limiter=self._own_thread)

    def close(self) -> None:
        self._notifier.close()


def _can_be_watched(folder: str) -> bool:
    """The notifier takes only UTF-8 paths."""
    return os.access(folder, os.R_OK) and folder.encode(errors="replace").decode() == folder


class _Cancelled(threading.Event):
    """The notifier's stop event: set once the task that waits for this thread is cancelled."""

    def is_set(self) -> bool:
        try:
            trio.from_thread.check_cancelled()
        except trio.Cancelled:
            return True
        return False

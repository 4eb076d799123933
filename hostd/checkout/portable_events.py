"""File system events where there is no inotify: a watchfiles notifier and a thread for each watch.

It watches whole trees and picks out the folders that were asked for. That costs nothing on macOS and Windows, while
there a watch on each folder would keep all the folders above it from being renamed.
"""

import math
import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import trio
from watchfiles import Change
from watchfiles._rust_notify import RustNotify, WatchfilesRustInternalError


class Listener:
    def __init__(self, folders: Iterable[str], _share: float) -> None:
        # Not the default limiter: a waiting watch would hold one of the threads that all other work shares.
        self._own_thread = trio.CapacityLimiter(math.inf)
        self._folders = set(filter(_can_be_watched, folders))
        try:
            self._notifier = RustNotify(
                [folder for folder in self._folders if self._folders.isdisjoint(map(str, Path(folder).parents))],
                debug=False,
                force_polling=False,
                poll_delay_ms=0,
                recursive=True,
                ignore_permission_denied=False,  # it would hide that the watches have run out, too
            )
        except WatchfilesRustInternalError as error:
            raise OSError(str(error)) from None

    async def gather(self, quiet_ms: int, longest_ms: int) -> set[str] | None:
        """A cancel takes `quiet_ms`. A name that is not UTF-8 makes it lose events."""

        def wait() -> set[str] | None:
            with suppress(WatchfilesRustInternalError, FileNotFoundError):
                events = self._notifier.watch(longest_ms, quiet_ms, 0, _Cancelled())
                return set() if isinstance(events, str) else {path for kind, path in events if self._wanted(kind, path)}
            return None

        return await trio.to_thread.run_sync(wait, limiter=self._own_thread)

    def close(self) -> None:
        self._notifier.close()

    def _wanted(self, kind: int, path: str) -> bool:
        """Windows calls a folder modified whenever something in it is."""
        return kind != Change.modified if path in self._folders else os.path.dirname(path) in self._folders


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

"""File system events on Linux: one inotify instance for the whole process, read by one thread that sleeps in poll."""

import errno
import math
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import trio
from inotify_simple import INotify, flags

MAX_PENDING = 10_000  # paths that a listener has not taken; past it they count as lost
READ_DELAY_MS = 10  # the kernel merges a file's repeated writes meanwhile

_MASK = flags.MODIFY | flags.ATTRIB | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
_MASK |= flags.DELETE_SELF | flags.MOVE_SELF | flags.ONLYDIR | flags.EXCL_UNLINK
_OUT_OF_WATCHES = "too few inotify watches are left"

_lock = threading.Lock()  # for the instance's table and every listener's paths


class Listener:
    def __init__(self, folders: Iterable[str], share: float) -> None:
        self._paths: set[str] | None = set()
        self._wake: Callable[[], None] | None = None
        self._descriptors: set[int] = set()
        most = share * _watches_allowed()
        with _lock:
            self._instance = _shared_instance()
        try:
            for folder in folders:
                with suppress(PermissionError):
                    self._descriptors.add(self._instance.add(self, folder, most))
        except OSError:
            self._release()
            raise

    async def gather(self, quiet_ms: int, longest_ms: int) -> set[str] | None:
        await self._next_event(unless_pending=True)
        with trio.move_on_after(longest_ms / 1000) as gathering:
            while True:
                with trio.move_on_after(quiet_ms / 1000) as pause:
                    await self._next_event(unless_pending=False)
                if pause.cancelled_caught:
                    gathering.cancel()
        with _lock:
            paths, self._paths = self._paths, set()
        return paths

    def close(self) -> None:
        threading.Thread(target=self._release, daemon=True).start()  # it is a system call for each folder

    def tell(self, path: str | None) -> None:
        """Under the lock. None says that events were lost."""
        if path is None or self._paths is None or len(self._paths) >= MAX_PENDING:
            self._paths = None
        else:
            self._paths.add(path)
        if wake := self._wake:
            self._wake = None
            with suppress(trio.RunFinishedError):
                wake()

    async def _next_event(self, *, unless_pending: bool) -> None:
        came = trio.Event()
        with _lock:
            if unless_pending and self._paths != set():
                return
            self._wake = partial(trio.lowlevel.current_trio_token().run_sync_soon, came.set)
        await came.wait()

    def _release(self) -> None:
        for descriptor in self._descriptors:
            self._instance.remove(self, descriptor)


class _Instance:
    def __init__(self) -> None:
        self._inotify = INotify()
        # The kernel gives one descriptor for a folder, however many ask for it and by whichever path.
        self._watches: dict[int, dict[Listener, str]] = {}
        threading.Thread(target=self._read, name="inotify", daemon=True).start()

    def add(self, listener: Listener, folder: str, most: float) -> int:
        with _lock:
            try:
                descriptor: int = self._inotify.add_watch(folder, _MASK)
            except NotADirectoryError:
                raise FileNotFoundError(folder) from None
            except OSError as error:
                raise OSError(_OUT_OF_WATCHES) if error.errno == errno.ENOSPC else error from None
            if descriptor not in self._watches and len(self._watches) >= most:
                self._forget(descriptor)
                raise OSError(_OUT_OF_WATCHES)
            self._watches.setdefault(descriptor, {})[listener] = folder
        return descriptor

    def remove(self, listener: Listener, descriptor: int) -> None:
        with _lock:
            listeners = self._watches.get(descriptor, {})
            if listeners.pop(listener, None) and not listeners:
                self._forget(descriptor)

    def _forget(self, descriptor: int) -> None:
        self._watches.pop(descriptor, None)
        with suppress(OSError):  # its folder has gone
            self._inotify.rm_watch(descriptor)

    def _read(self) -> None:
        while True:
            for event in self._inotify.read(read_delay=READ_DELAY_MS):
                with _lock:
                    self._pass_on(event.wd, event.mask, event.name)

    def _pass_on(self, descriptor: int, mask: int, name: str) -> None:
        if mask & flags.Q_OVERFLOW:
            for listener in {listener for listeners in self._watches.values() for listener in listeners}:
                listener.tell(None)
        for listener, folder in self._watches.get(descriptor, {}).items():
            listener.tell(os.path.join(folder, name) if name else folder)
        if mask & flags.IGNORED:
            self._watches.pop(descriptor, None)


_shared_instance = cache(_Instance)


def _watches_allowed() -> float:
    try:
        return int(Path("/proc/sys/fs/inotify/max_user_watches").read_text())
    except (OSError, ValueError):
        return math.inf

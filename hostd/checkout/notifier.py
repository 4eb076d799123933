"""File system events in some folders, without those below them."""

import sys
from collections.abc import Iterable
from pathlib import Path

from protocol.errors import IcodeError

if sys.platform == "linux":
    from hostd.checkout.linux_events import Listener
else:
    from hostd.checkout.portable_events import Listener

QUIET_MS = 50  # events are gathered until there is a pause this long
MAX_GATHER_MS = 250


class Notifier:
    def __init__(self, top: Path, folders: Iterable[str], share: float = 1.0) -> None:
        """It blocks, and raises FileNotFoundError if one of them has gone.

        It fails before this process would hold more than `share` of the user's inotify watches.
        """
        try:
            self._listener = Listener(folders, share)
        except FileNotFoundError:
            raise
        except OSError as error:
            raise IcodeError(
                "WATCH_FAILED",
                f"{top} cannot be watched for changes: {error.strerror or error}.",
                "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances.",
            ) from None

    async def events(self) -> set[str] | None:
        """The paths that are touched next. None if events were lost."""
        return await self._listener.gather(QUIET_MS, MAX_GATHER_MS)

    def close(self) -> None:
        self._listener.close()

"""The system's notifications. The library is for asyncio, so it has a thread and a loop of its own."""

import asyncio
import html
import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import trio

from actors.notifications.rules import Banner

ANSWER_SECONDS = 10
_APPLESCRIPT = (
    "on run argv",
    "display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv)",
    "end run",
)


class Desktop:
    """The thread ends when the desktop refuses one, so that the next finds a desktop that has since started."""

    def __init__(self, on_click: Callable[[Banner], None]) -> None:
        self._on_click = on_click
        self._loop: asyncio.AbstractEventLoop | None = None

    async def show(self, banner: Banner) -> bool:
        """Whether the desktop has taken it."""
        if sys.platform == "darwin":
            return await show_by_script(banner)
        token = trio.lowlevel.current_trio_token()

        def clicked() -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(self._on_click, banner)

        return await trio.to_thread.run_sync(self._send, banner, clicked, abandon_on_cancel=True)

    def _send(self, banner: Banner, clicked: Callable[[], None]) -> bool:
        from desktop_notifier import DesktopNotifier  # only now, since many profiles never need it

        if self._loop is None:
            logging.getLogger("desktop_notifier").setLevel(logging.ERROR)  # having no desktop is no fault
            self._loop, self._notifier = asyncio.new_event_loop(), DesktopNotifier("iCode", app_icon=None)
            threading.Thread(target=_run, args=[self._loop], daemon=True).start()
        taken = threading.Event()
        text = html.escape(banner.text, quote=False) if sys.platform == "linux" else banner.text  # it is markup there
        sending = self._notifier.send(banner.title, text, on_dispatched=taken.set, on_clicked=clicked)
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(sending, self._loop).result(ANSWER_SECONDS)
        if not taken.is_set():
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._loop = None
        return taken.is_set()


async def show_by_script(banner: Banner) -> bool:
    """For macOS, where outside an app bundle the library shows nothing and reports success."""
    script = [word for line in _APPLESCRIPT for word in ("-e", line)]
    command = ["osascript", *script, "iCode", banner.title, banner.text]  # the options end at our name
    with suppress(OSError, ValueError), trio.move_on_after(ANSWER_SECONDS):
        return (await trio.run_process(command, stdout=subprocess.DEVNULL, check=False)).returncode == 0
    return False


def _run(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.close()

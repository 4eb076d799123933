"""Joins the person's terminal to a session's.

One thread reads keys, one sends them and one draws. The main thread only waits for an ending, so the detach key works
even while the core or the agent is stuck.
"""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Literal

from attrs import frozen

from protocol.client import Client, connect_core
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, Unreachable
from protocol.profile import Profile
from protocol.sessions import MarkSeen, ShowSession
from protocol.terminal import Attach, Exited, Output, Resize, Resized, Snapshot, TerminalItem, WriteInput
from ui.cli.attach.device import ENDING_SIGNALS
from ui.cli.attach.keys import DetachKey
from ui.cli.attach.outer import OuterTerminal
from ui.cli.core import ask

RECONNECT_SECONDS = 0.5
PARTING_SECONDS = 2.0  # for the last keys to go out


@frozen
class Ending:
    session: str
    reason: Literal["detached", "exited"]
    exit_code: int | None = None


def attach_to(name: str, detach_key: DetachKey) -> Ending:
    terminal = OuterTerminal()
    return _Attachment(ask(ShowSession(name)).id, terminal, detach_key).run()


class _Attachment:
    def __init__(self, session: str, terminal: OuterTerminal, detach_key: DetachKey) -> None:
        self._session = session
        self._terminal = terminal
        self._detach_key = detach_key
        self._endings: SimpleQueue[Ending | Exception] = SimpleQueue()
        self._typed: SimpleQueue[bytes | None] = SimpleQueue()  # empty only to bring the size up to date; None ends it
        self._control: Client  # a subscription takes up its connection, so input has another
        self._incarnation = 0
        self._size = (0, 0)  # the session's

    def run(self) -> Ending:
        items = self._join(start=True)
        self._terminal.device.on_resize(lambda: self._typed.put(b""))
        for number in ENDING_SIGNALS:
            signal.signal(number, lambda *_: self._detach())
        with self._terminal:
            self._terminal.announce(f"Attached to {self._session}. {self._detach_key} detaches.")
            self._start(lambda: self._draw(items))
            self._start(self._read_keys)
            sender = self._start(self._send_keys)
            ending = self._endings.get()
        self._typed.put(None)
        sender.join(PARTING_SECONDS)
        if isinstance(ending, Exception):
            raise ending
        return ending

    def _start(self, work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                self._endings.put(error)

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def _detach(self) -> None:
        self._endings.put(Ending(self._session, "detached"))

    def _join(self, *, start: bool) -> Iterator[TerminalItem]:
        control, viewer = connect_core(start=start), connect_core(start=False)
        self._incarnation = control.call(ShowSession(self._session)).incarnation
        control.call(MarkSeen(self._session))
        with suppress(IcodeError):  # a session that has exited keeps its size
            control.call(Resize(self._session, self._incarnation, *self._terminal.size()))
        self._control = control
        return viewer.subscribe(Attach(self._session))

    def _draw(self, items: Iterator[TerminalItem]) -> None:
        while True:
            with suppress(Unreachable):
                for item in items:
                    self._show(item)
                return self._detach()
            self._terminal.announce(f"Waiting for iCode's core; the session goes on. {self._detach_key} detaches.")
            items = self._rejoin()

    def _show(self, item: TerminalItem) -> None:
        """Lagged needs nothing done, since a Snapshot follows it."""
        match item:
            case Snapshot():
                self._incarnation, self._size = item.incarnation, (item.columns, item.rows)
                self._terminal.show_snapshot(item.data)
            case Output():
                self._terminal.draw(item.data)
            case Resized():
                self._size = item.columns, item.rows
            case Exited():
                self._endings.put(Ending(self._session, "exited", item.exit_code))

    def _rejoin(self) -> Iterator[TerminalItem]:
        """A core that crashed leaves its card behind, and is started again. One that the person stopped is not."""
        core = Endpoint.core(Profile.current())
        while True:
            time.sleep(RECONNECT_SECONDS)
            with suppress(Unreachable):
                return self._join(start=core.card.exists())

    def _read_keys(self) -> None:
        with suppress(OSError):  # the terminal hung up
            while typed := self._terminal.device.read():
                wanted, detached = self._detach_key.split(typed)
                if wanted:
                    self._typed.put(wanted)
                if detached:
                    break
        self._detach()

    def _send_keys(self) -> None:
        while (typed := self._typed.get()) is not None:
            # Keys that cannot be sent now are dropped: later they might answer a dialog that the person never saw.
            with suppress(IcodeError):
                if (size := self._terminal.size()) != self._size:  # the viewer that is typed in owns the size
                    self._control.call(Resize(self._session, self._incarnation, *size))
                    self._size = size
                if typed:
                    self._control.call(WriteInput(self._session, self._incarnation, typed))
        with suppress(IcodeError):
            self._control.call(MarkSeen(self._session))

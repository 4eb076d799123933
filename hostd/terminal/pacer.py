"""Shares out the host's time: emulation gets what forwarding and requests leave, one slice after another."""

import math

import trio

from protocol.importing import as_if_absent

with as_if_absent("pytest"):
    from trio.testing import wait_all_tasks_blocked  # trio's only way to run a task after all others

SHORT_SLICE = 0.0002  # seconds; what a flood can add to an echo
LONG_SLICE = 0.002  # while nobody types, since every slice costs a turn of the event loop
TYPING_SECONDS = 2.0
ECHO_SECONDS = 0.001  # after a key no slice starts for this long, so that its echo finds the host free
LONGEST_WAIT = 0.01  # a host that is never idle must still emulate

_current = trio.lowlevel.RunVar["Pacer | None"]("pacer", None)


class Pacer:
    def __init__(self) -> None:
        self._turn = trio.StrictFIFOLock()
        self._last_key = -math.inf

    @classmethod
    def current(cls) -> "Pacer":
        if (pacer := _current.get()) is None:
            _current.set(pacer := cls())
        return pacer

    def note_key(self) -> None:
        self._last_key = trio.current_time()

    @property
    def typing(self) -> bool:
        return trio.current_time() < self._last_key + TYPING_SECONDS

    async def wait_for_turn(self) -> float:
        """Returns the seconds that the caller may now work for, before it next awaits."""
        async with self._turn:
            with trio.move_on_after(LONGEST_WAIT):
                await wait_all_tasks_blocked()
                while trio.current_time() < (echoed := self._last_key + ECHO_SECONDS):
                    await trio.sleep_until(echoed)
                    await wait_all_tasks_blocked()
        return SHORT_SLICE if self.typing else LONG_SLICE

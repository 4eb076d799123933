"""How an actor is asked for something."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import trio

from protocol.connection import sole_error
from protocol.errors import IcodeError, unreachable
from protocol.server import explain

M = TypeVar("M")
T = TypeVar("T")


class Letter(Generic[M]):
    def __init__(self, message: M) -> None:
        self.message = message
        self._answered = trio.Event()
        self._result: Any = None
        self._error: IcodeError | None = None

    async def answer(self, handle: Callable[[M], Awaitable[object]]) -> None:
        """A refusal goes to the asker alone. A crash reaches the asker and the actor's supervisor."""
        try:
            self._result = await handle(self.message)
        except IcodeError as refusal:
            self._error = refusal
        except Exception as crash:
            self._error = explain(crash)
            raise
        except BaseException:  # the actor is cancelled, and an asker that is shielded must not take that for success
            self._error = unreachable("core", "was interrupted in the middle of this")
            raise
        finally:
            self._answered.set()

    async def result(self) -> Any:
        await self._answered.wait()
        if self._error:
            raise self._error
        return self._result


class Mailbox(Generic[M]):
    """Holds `size` messages; when it is full, askers wait. It outlives a crash of its actor."""

    def __init__(self, size: int, on_letter: Callable[[], None] = lambda: None) -> None:
        self._on_letter = on_letter
        self._post, self._letters = trio.open_memory_channel[Letter[M]](size)
        self._refusal: IcodeError | None = None

    @property
    def closed(self) -> bool:
        return self._refusal is not None

    @property
    def drained(self) -> bool:
        """It is closed, and every letter has been taken."""
        return self.closed and self.empty

    @property
    def empty(self) -> bool:
        return not self._letters.statistics().current_buffer_used

    def close(self, refusal: IcodeError) -> None:
        """Letters already posted can still be taken. Later askers get `refusal`."""
        self._refusal = refusal
        self._post.close()

    async def ask(self, message: M) -> Any:
        """Once posted, the message is handled even if the asker is cancelled."""
        letter = Letter(message)
        try:
            await self._post.send(letter)
        except trio.ClosedResourceError:
            assert self._refusal
            raise IcodeError.from_json(self._refusal.to_json()) from None
        self._on_letter()
        return await letter.result()

    async def next_or(self, other: Callable[[], Awaitable[object]]) -> Letter[M] | None:
        """The next letter, or None if `other` returns first or the mailbox is drained."""
        letters = []

        async def receive() -> None:
            with suppress(trio.EndOfChannel):
                letters.append(await self._letters.receive())

        await first_of(receive, other)
        return letters[0] if letters else None


async def first_of(*waits: Callable[[], Awaitable[object]]) -> None:
    """Returns when one of them does, and cancels the rest."""
    async with trio.open_nursery() as nursery:

        async def run(wait: Callable[[], Awaitable[object]]) -> None:
            await wait()
            nursery.cancel_scope.cancel()

        for wait in waits:
            nursery.start_soon(run, wait)


async def beside(background: Callable[[], Awaitable[object]], work: Callable[[], Awaitable[T]]) -> T:
    """`background` runs for as long as `work` does. A refusal is raised bare, not in a group."""
    with sole_error():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(background)
            result = await work()
            nursery.cancel_scope.cancel()
    return result

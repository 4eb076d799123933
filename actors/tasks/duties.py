"""Keeps one actor running for each link that asks for one: a check, a watch, a gate."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import trio
from attrs import frozen

from actors.tasks import links
from actors.tasks.book import Book
from actors.tasks.links import Kind
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff, Supervisor
from protocol.errors import IcodeError

Work = Callable[[str, str], Awaitable[object]]  # given a task's id and the link's key
Link = tuple[Kind, str, str]


@frozen
class Duty:
    work: Work  # it is tried until it succeeds, and cancelled once its link is gone
    tidy: Work | None = None  # then, but not when the core stops


class Duties:
    def __init__(self, book: Book, supervisor: Supervisor, duties: Mapping[Kind, Duty]) -> None:
        self._book = book
        self._supervisor = supervisor
        self._duties = duties
        self._gone: dict[Link, trio.Event] = {}
        self._ended = Pulse()

    async def run(self) -> None:
        while True:
            changes = self._book.revised.next().wait, self._ended.next().wait
            wanted = await self._book.read(links.all_of, self._duties)
            for link in self._gone.keys() - set(wanted):
                self._gone[link].set()
            for link in [each for each in wanted if each not in self._gone]:
                self._gone[link] = trio.Event()
                self._supervisor.start(f"{link[0]} of {link[1]}", partial(self._serve, link))
            await first_of(*changes)

    async def _serve(self, link: Link) -> None:
        kind, task, key = link
        duty, retry = self._duties[kind], Backoff(1)

        async def persist() -> None:
            while True:
                try:
                    await duty.work(task, key)
                except IcodeError as error:  # such as a host that does not answer
                    await retry.wait(error)
                else:
                    await trio.sleep_forever()

        await first_of(persist, self._gone[link].wait)
        if duty.tidy:
            await duty.tidy(task, key)
        del self._gone[link]
        self._ended.notify()

"""The actor for one session. It alone changes the record, one step at a time, and keeps it in step with the host."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import evolve, frozen

from actors.harnesses.catalog import built_in_or_command
from actors.sessions import delivery, lifecycle, table
from actors.sessions.launcher import Launcher
from actors.sessions.record import Draft, Outgoing, Record
from actors.sessions.view import message_view, session_view
from actors.store.events import NewEvent
from actors.store.store import Store
from actors.targets.host_link import PROCESS_SECONDS
from actors.targets.target import Target
from actors.toolkit.mailbox import Mailbox, first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff
from protocol.connection import Connection
from protocol.errors import IcodeError, Unreachable
from protocol.host import Deliver, Kill, ReadJournal
from protocol.machine import EndProcess, ProcessRuns
from protocol.sessions import Message, Session

MAILBOX = 16
HOST_LOST = "Its terminal host ended, so its exit code is unknown."
HOST_OUTLIVED = "Its process outlived the terminal host and cannot be reached. Stop ends it."


@frozen
class Sync:
    """Answered once the record holds all that the host knows, or the host has failed to answer."""


@frozen
class Start:
    """The checkout is ready."""


@frozen
class Stop:
    pass


@frozen
class Restart:
    pass


@frozen
class Send:
    message: Outgoing


@frozen
class Release:
    message: str


@frozen
class Cancel:
    message: str


@frozen
class Amend:
    """A change that does not involve the host."""

    change: Callable[[Record], Record]
    event: NewEvent | None = None


Command = Sync | Start | Stop | Restart | Send | Release | Cancel | Amend


class SessionActor:
    def __init__(self, record: Record, store: Store, target: Target, launcher: Launcher, changed: Pulse) -> None:
        self.record = record
        self.missing = False  # its worktree, when last looked for
        self.mailbox = Mailbox[Command](MAILBOX)
        self._store = store
        self._target = target
        self._host = target.host
        self._launcher = launcher
        self._changed = changed
        self._adapter = built_in_or_command(record.harness)
        self._confirmed_by: Connection | None = None
        self._outlived = False
        self._closed: deque[Outgoing] = deque(maxlen=delivery.MAX_OPEN)  # the latest, to answer their senders
        self._retry = Backoff()

    def view(self) -> Session:
        confirmed = self._confirmed_by is not None and self._confirmed_by is self._host.connection
        notice = HOST_OUTLIVED if self._outlived else None
        return session_view(self.record, _now(), confirmed=confirmed, missing=self.missing, notice=notice)

    async def run(self) -> None:
        while True:
            with suppress(Unreachable):
                await self._sync()
            if letter := await self.mailbox.next_or(self._wait_for_news):
                await letter.answer(self._handle)

    async def _handle(self, command: Command) -> Session | Message:
        match command:
            case Sync():
                with suppress(Unreachable):
                    await self._sync()
            case Start():
                await self._start(evolve(self.record, state="starting"))
            case Stop():
                await self._stop()
            case Restart():
                await self._restart()
            case Send(message):
                return await self._send(message)
            case Release(id):
                self._open_message(id)
                await self._save(evolve(self.record, run=evolve(self.record.run, draft=Draft())))
                await self._sync()
                return self._message_view(id)
            case Cancel(id):
                if self._open_message(id).status == "sent":
                    raise IcodeError("MESSAGE_SENT", "The message has already been typed into the terminal.")
                await self._save(delivery.closed(self.record, id, "cancelled"))
                return self._message_view(id)
            case Amend(change, event):
                await self._save(change(self.record), [event] if event else [])
        return self.view()

    async def _wait_for_news(self) -> None:
        if self.record.state in ("preparing", "exited"):
            await trio.sleep_forever()
        elif self._outlived:
            await self._retry.wait()
        elif not (connection := self._host.connection):
            await self._host.changed.next().wait()
        elif connection is self._confirmed_by and self.record.state == "live":
            run, now = self.record.run, _now()
            deadline = delivery.next_deadline(self.record, now)

            async def journal_grows() -> None:
                with suppress(IcodeError):
                    await connection.call(ReadJournal(self.record.id, run.incarnation, run.position))

            with trio.move_on_after(max((deadline - now).total_seconds(), 0) if deadline else float("inf")):
                await first_of(journal_grows, self._host.changed.next().wait)
        else:
            await self._retry.wait()

    async def _sync(self) -> None:
        while self.record.state in ("starting", "live"):
            if self.record.state == "starting":
                await self._finish_starting()
            elif not await self._read_journal() and (self._outlived or not await self._deliver()):
                return

    async def _read_journal(self) -> bool:
        """True if there was news."""
        record = self.record
        try:
            page = await self._host.call(ReadJournal(record.id, record.run.incarnation, record.run.position, False))
        except IcodeError as error:
            if error.code not in ("NO_TERMINAL", "STALE_INCARNATION"):
                raise
            return await self._look_for_process()
        if not page.entries:
            self._confirm(self._host.connection)
            return False
        events = []
        record = lifecycle.after_gap(record) if page.lost else record
        for entry in page.entries:
            before, record = record, lifecycle.after_entry(record, self._adapter, entry)
            events += lifecycle.events_between(before, record, lifecycle.time_of(entry))
        await self._commit(record, events)
        return True

    async def _look_for_process(self) -> bool:
        """The host that ran it is gone. Only the process's absence proves that it has ended."""
        run = self.record.run
        self._outlived = run.pid is not None and await self._target.call(ProcessRuns(run.pid, run.started_at))
        self._confirm(None)
        if not self._outlived:
            await self._save(lifecycle.ended(self.record, _now(), None if run.stopped else HOST_LOST))
        return not self._outlived

    async def _deliver(self) -> bool:
        """True if it tried to. The journal's next entry then says whether the message was typed."""
        await self._save(delivery.after_time(self.record, _now()))
        record = self.record
        if (message := delivery.next_to_send(record, _now())) is None:
            return False
        try:
            await self._host.call(
                Deliver(record.id, record.run.incarnation, record.run.position, message.id, message.text)
            )
        except Unreachable:
            raise
        except IcodeError as error:
            if error.code not in ("OVERTAKEN", "SESSION_NOT_LIVE"):
                await self._save(delivery.closed(record, message.id, "unconfirmed", f"It was not typed. {error}"))
        return True

    async def _finish_starting(self) -> None:
        """After a refused launch, or a crash between the intent and its result."""
        known = self.record.run.incarnation
        for terminal in await self._host.terminals():
            if terminal.session == self.record.id and terminal.incarnation > known:
                return await self._save(lifecycle.started(self.record, terminal, _now()))
        try:
            return await self._start(self.record)
        except Unreachable:
            raise
        except IcodeError as error:
            return await self._save(lifecycle.ended(self.record, _now(), f"It could not start. {error}"))

    async def _start(self, intent: Record) -> None:
        run, spawn = await self._launcher.plan(intent)
        self._confirm(self._host.connection)
        await self._save(evolve(intent, run=run))
        try:
            terminal = await self._host.call(spawn, PROCESS_SECONDS)
        except Unreachable:
            raise  # it may have started, so the intent stays
        except IcodeError as error:
            await self._save(lifecycle.ended(self.record, _now(), f"It could not start. {error}"))
            raise
        await self._save(lifecycle.started(self.record, terminal, _now()))

    async def _stop(self) -> None:
        self.require_prepared()
        await self._sync()
        if self.record.state != "live":
            return
        await self._save(evolve(self.record, run=evolve(self.record.run, stopped=True)))
        run = self.record.run
        if self._outlived and run.pid:
            await self._target.call(EndProcess(run.pid, run.started_at))
        else:
            await self._host.call(Kill(self.record.id, run.incarnation), PROCESS_SECONDS)
        await self._sync()

    async def _restart(self) -> None:
        self.require_prepared()
        # What would keep it from starting again must not cost the running process.
        await self._launcher.plan(lifecycle.restarting(self.record, _now()))
        await self._stop()
        await self._start(lifecycle.restarting(self.record, _now()))

    async def _send(self, message: Outgoing) -> Message:
        await self._sync()
        if self.record.state != "live" or self._outlived:
            raise IcodeError("SESSION_NOT_LIVE", f"{self.record.id} is not running.", "Restart it first.")
        if len(self.record.messages) >= delivery.MAX_OPEN:
            raise IcodeError("TOO_MANY_MESSAGES", f"{delivery.MAX_OPEN} messages are waiting.", "Cancel some first.")
        await self._save(evolve(self.record, messages=(*self.record.messages, message)))
        with suppress(Unreachable):
            await self._sync()
        return self._message_view(message.id)

    def require_prepared(self) -> None:
        if self.record.state == "preparing":
            raise IcodeError("SESSION_PREPARING", "The session's worktree is still being made.", "Try again shortly.")

    def _open_message(self, id: str) -> Outgoing:
        for message in self.record.messages:
            if message.id == id:
                return message
        raise IcodeError("MESSAGE_NOT_FOUND", f"No message {id[:100]!r} is waiting.", "See `icode session show`.")

    def _message_view(self, id: str) -> Message:
        message = next(each for each in (*self.record.messages, *self._closed) if each.id == id)
        return message_view(self.record, message, _now())

    def _confirm(self, connection: Connection | None) -> None:
        if connection is not self._confirmed_by or self._outlived:
            self._confirmed_by = connection
            self._changed.notify()

    async def _save(self, record: Record, events: list[NewEvent] | None = None) -> None:
        if record != self.record or events:
            await self._commit(record, [*lifecycle.events_between(self.record, record, _now()), *(events or [])])

    async def _commit(self, record: Record, events: list[NewEvent]) -> None:
        changed = [message for message in record.messages if message not in self.record.messages]
        await self._store.write(table.save, record, changed, events)
        shown = self.view(), self.record.active_at
        self._closed.extend(each for each in record.messages if not each.open)
        self.record = evolve(record, messages=tuple(each for each in record.messages if each.open))
        if shown != (self.view(), record.active_at):
            self._changed.notify()


def _now() -> datetime:
    return datetime.now(UTC)

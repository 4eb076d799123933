"""The actor for one session. It alone changes the record, one step at a time, and keeps it in step with the host."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import cast

import trio
from attrs import evolve, frozen

from actors.harnesses.catalog import built_in_or_command
from actors.sessions import delivery, handover, lifecycle, metering, sleep, table, turns
from actors.sessions.between_turns import Checkpointer
from actors.sessions.commands import (
    Amend,
    Cancel,
    Command,
    Conclude,
    Perform,
    Prompt,
    Release,
    Restart,
    Send,
    Sleep,
    Start,
    Stop,
    Sync,
    Wake,
)
from actors.sessions.launcher import Launcher
from actors.sessions.record import Outgoing, Record, require_set_up, require_usable
from actors.sessions.view import message_view, session_view
from actors.store.events import NewEvent
from actors.store.store import Store
from actors.targets.host_link import PROCESS_SECONDS
from actors.targets.service import Targets
from actors.toolkit.mailbox import Mailbox, first_of
from actors.toolkit.marks import Marks
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff, Supervisor
from actors.toolkit.text import last_lines
from protocol.connection import Connection, sole_error
from protocol.errors import DiskFull, IcodeError, Unreachable, disk_full
from protocol.host import Deliver, Kill, ReadJournal, TerminalInfo
from protocol.machine import EndProcess, ProcessRuns, ReadUsage
from protocol.server import explain
from protocol.sessions import Message, Session
from protocol.terminal import ReadScreen

MAILBOX = 16
DRAWN_WITHIN = timedelta(seconds=2)
WRITTEN_WITHIN = 1.0  # seconds: an agent may end its turn before it has written its transcript
HOST_OUTLIVED = "Its process outlived the terminal host and cannot be reached. Stop ends it."


@frozen
class Services:
    store: Store
    targets: Targets
    launcher: Launcher
    checkpointer: Checkpointer
    changed: Pulse
    tasks: Marks  # those whose session has changed


class SessionActor:
    def __init__(self, record: Record, services: Services, supervisor: Supervisor) -> None:
        self.record = record
        self.target = services.targets.of(record.checkout)
        self.missing = False  # its worktree, when last looked for
        self.mailbox = Mailbox[Command](MAILBOX, self.rouse)
        self._supervisor = supervisor
        self._awake = False
        self._store = services.store
        self._host = self.target.host
        self._launcher = services.launcher
        self._checkpointer = services.checkpointer
        self._changed = services.changed
        self._tasks = services.tasks
        self._saved = Pulse()
        self._problem: IcodeError | None = None  # why it cannot keep up, such as a full disk
        self._adapter = built_in_or_command(record.harness)
        self._confirmed_by: Connection | None = None
        self._outlived = False
        self._closed: deque[Outgoing] = deque(maxlen=delivery.MAX_OPEN)  # the latest, to answer their senders
        self._retry = Backoff()
        self._viewed: tuple[object, Session] | None = None  # every change of any session asks for the views of all

    def view(self) -> Session:
        confirmed = self._confirmed_by is not None and self._confirmed_by is self._host.connection
        notice = HOST_OUTLIVED if self._outlived else str(self._problem or "")
        confirmed = confirmed and not self._problem
        grounds = self.record, confirmed, self.missing, notice
        if self._viewed is None or self._viewed[0] != grounds or self.record.messages:  # why one is held may lapse
            made = session_view(self.record, _now(), confirmed=confirmed, missing=self.missing, notice=notice)
            self._viewed = grounds, made
        return self._viewed[1]

    def is_abreast_of(self, terminal: TerminalInfo | None) -> bool:
        """It has read all that the host had when it gave `terminal`, and owes nothing. So Sync would do nothing."""
        record = self.record
        return (
            terminal is not None
            and (terminal.incarnation, terminal.position) == (record.run.incarnation, record.run.position)
            and self.view().state == "live"
            and not (record.turn.due or record.messages or delivery.next_deadline(record, _now()))
        )

    async def until(self, reached: Callable[[Record], bool]) -> Record:
        while not reached(self.record):
            await self._saved.next().wait()
        return self.record

    async def send(self, message: Outgoing) -> Message:
        return cast(Message, await self.mailbox.ask(Send(message)))

    def rouse(self) -> None:
        """It has tasks only while it has something to do or to follow, since ended sessions pile up by the hundred."""
        if not (self._awake or self._at_rest):
            self._awake = True
            self._supervisor.start(f"session {self.record.id}", self._run)

    async def _run(self) -> None:
        with sole_error():
            await first_of(self._serve, self._read_usage)

    async def _serve(self) -> None:
        while not self.mailbox.drained:
            await self._try_to_sync()
            if self._at_rest:
                break
            if letter := await self.mailbox.next_or(self._wait_for_news):
                await letter.answer(self._handle)
        self._awake = False

    @property
    def _at_rest(self) -> bool:
        return self.mailbox.empty and not (self._expects_news or self.record.meter.owed)

    @property
    def _expects_news(self) -> bool:
        return bool(self.record.running or self.record.turn.due == "turn" or self._problem or self._outlived)

    async def _read_usage(self) -> None:
        """Beside the actor, so that a long transcript holds nothing up."""
        while True:
            record = await self.until(lambda record: bool(record.meter.owed))
            await trio.sleep(WRITTEN_WITHIN)
            try:
                for conversation, asked in record.meter.owed.items():
                    reading = ReadUsage(record.harness, conversation, record.run.home)
                    total = await self.target.persist(partial(self.target.call, reading))
                    count = partial(metering.after_reading, conversation=conversation, asked=asked, total=total)
                    await self.mailbox.ask(Amend(count))
            except DiskFull as error:
                await self._retry.wait(error)
            except Exception as error:
                explain(error)  # logs one that is unexpected
                await self._saved.next().wait()  # it stays owed

    async def _try_to_sync(self) -> None:
        problem = None
        try:
            await self._sync()
        except IcodeError as error:
            problem = None if isinstance(error, Unreachable) else error
        if str(problem) != str(self._problem):
            self._problem = problem
            self._changed.notify()

    async def _handle(self, command: Command) -> object:
        match command:
            case Sync():
                await self._try_to_sync()
            case Start():
                await self._start(evolve(self.record, state="starting"))
            case Stop(interrupted):
                await self._stop(interrupted=interrupted)
            case Sleep(only_if):
                await self._sleep(only_if)
            case Restart():
                await self._restart()
            case Wake():
                await self._wake()
            case Perform(work):
                await self._try_to_sync()
                return await work(self.record)
            case Send(message):
                return await self._send(message)
            case Prompt():
                await self._prompt(command)
            case Release(id):
                delivery.require_open(self.record, id)
                await self._save(delivery.released(self.record))
                await self._sync()
                return self._message_view(id)
            case Cancel(id):
                if delivery.require_open(self.record, id).status == "sent":
                    raise IcodeError("MESSAGE_SENT", "The message has already been typed into the terminal.")
                await self._save(turns.after_cancelled_message(delivery.closed(self.record, id, "cancelled")))
                return self._message_view(id)
            case Amend(change, event):
                await self._save(change(self.record), [event] if event else [])
            case Conclude(change, event):
                await self._save(change(self.record), [event] if event else [], happened=True)
        return self.view()

    async def _wait_for_news(self) -> None:
        if self._problem or self._outlived:
            await self._retry.wait(self._problem)
        elif not self._expects_news:
            await trio.sleep_forever()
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
        while self.record.running:
            if self.record.state == "starting":
                await self._finish_starting()
            elif await self._read_journal():
                continue
            elif self.record.turn.due:  # before the next message, so that two turns never blur
                await self._checkpoint()
            elif self._outlived:
                return
            elif delivery.has_stalled(self.record, _now()):
                screen = await self._host.call(ReadScreen(self.record.id))
                await self._save(evolve(self.record, run=evolve(self.record.run, stalled=last_lines(screen.text))))
            elif not await self._deliver():
                return
        if self.record.turn.due == "turn":
            await self._checkpoint()

    async def _checkpoint(self) -> None:
        """One that is taken counts even on a full disk, or each retry would take another and push out an older one."""
        settled = await self._checkpointer.settle(self.record)
        await self._save(settled, happened=not settled.turn.problem)

    async def _read_journal(self) -> bool:
        """True if there was news."""
        record = self.record
        try:
            page = await self._host.call(ReadJournal(record.id, record.run.incarnation, record.run.position, False))
        except IcodeError as error:
            if error.code not in ("NO_TERMINAL", "STALE_INCARNATION"):
                raise
            return await self._catch_up() or await self._look_for_process()
        if not page.entries:
            self._confirm(self._host.connection)
            return False
        events = []
        record = lifecycle.after_gap(record) if page.lost else record
        for entry in (evolve(each, at=each.at - self.target.ahead) for each in page.entries):
            before, record = record, lifecycle.after_entry(record, self._adapter, entry)
            at = lifecycle.time_of(entry)
            if lifecycle.failed_without_a_word(before, record) and (shown := await self._shown_error(at)):
                record = lifecycle.after_error_shown(record, shown, at)
            events += lifecycle.events_between(before, record, at)
        await self._commit(record, events)
        return True

    async def _shown_error(self, failed_at: datetime) -> str | None:
        """The status comes before the screen is drawn."""
        while self._adapter.shown_error:
            error = self._adapter.shown_error((await self._host.call(ReadScreen(self.record.id))).text)
            if error or not failed_at <= _now() < failed_at + DRAWN_WITHIN:
                return error
            await trio.sleep(0.1)
        return None

    async def _look_for_process(self) -> bool:
        """The host that ran it is gone. Only the process's absence proves that it has ended."""
        run = self.record.run
        self._outlived = run.pid is not None and await self.target.call(ProcessRuns(run.pid, run.started_at))
        self._confirm(None)
        if not self._outlived:
            await self._save(lifecycle.host_lost(self.record, _now()))
        return not self._outlived

    async def _deliver(self) -> bool:
        """True if it tried to. The journal's next entry then says whether the message was typed."""
        await self._save(delivery.after_time(self.record, _now()))
        record = self.record
        if (message := delivery.next_to_send(record, _now())) is None:
            return False
        text = delivery.keystrokes(message, self._adapter)
        try:
            await self._host.call(Deliver(record.id, record.run.incarnation, record.run.position, message.id, text))
        except Unreachable:
            raise
        except IcodeError as error:
            if error.code not in ("OVERTAKEN", "SESSION_NOT_LIVE"):
                await self._save(delivery.closed(record, message.id, "unconfirmed", f"It was not typed. {error}"))
        return True

    async def _catch_up(self) -> bool:
        before = self.record
        await self._save(lifecycle.caught_up(before, await self._host.terminals(), _now()))
        return self.record != before

    async def _finish_starting(self) -> None:
        """After a refused launch, or a crash between the intent and its result."""
        if await self._catch_up():
            return None
        if self.record.turn.due:
            await self._checkpoint()
        try:
            return await self._start(self.record)
        except (Unreachable, DiskFull):
            raise
        except IcodeError as error:
            return await self._save(lifecycle.ended(self.record, _now(), f"It could not start. {error}"))

    async def _start(self, intent: Record) -> None:
        run, spawn = await self._launcher.plan(intent)
        intent = await self._checkpointer.settle(intent)
        self._confirm(self._host.connection)
        await self._save(evolve(intent, run=run))
        try:
            terminal = await self._host.call(spawn, PROCESS_SECONDS)
        except Unreachable:
            raise  # it may have started, so the intent stays
        except IcodeError as error:
            await self._save(lifecycle.ended(self.record, _now(), f"It could not start. {error}"), happened=True)
            raise
        await self._save(lifecycle.started(self.record, terminal, _now()), happened=True)

    async def _stop(self, *, sleeping: bool = False, interrupted: bool = False) -> None:
        if self.record.state == "preparing":
            require_usable(self.record)
        try:
            await self._sync()
        except DiskFull:  # this may be the very process that fills it
            if self.record.state == "starting":
                raise
        if self.record.state != "live":
            with suppress(IcodeError):  # what it has left running, if the host still knows it
                await self._host.terminals()
                await self._host.call(Kill(self.record.id, self.record.run.incarnation), PROCESS_SECONDS)
            if self.record.interrupted and not interrupted:  # the person does not want it back
                await self._save(evolve(self.record, run=evolve(self.record.run, interrupted=False)))
            return
        run = evolve(self.record.run, stopped=True, sleeping=sleeping, interrupted=interrupted)
        await self._save(evolve(self.record, run=run), happened=True)
        if self._outlived and run.pid:
            await self.target.call(EndProcess(run.pid, run.started_at))
        else:
            await self._host.call(Kill(self.record.id, run.incarnation), PROCESS_SECONDS)
        try:
            await self._sync()
        except DiskFull as error:
            raise disk_full(f"{self.record.id} has ended, but that is not on record yet. {error.message}") from None

    async def _sleep(self, only_if: Callable[[Record], bool]) -> None:
        require_set_up(self.record)
        await self._sync()
        if only_if(self.record):
            await self._stop(sleeping=True)
            if self.record.state == "exited":
                await self._save(evolve(self.record, state="asleep", since=_now()))

    async def _restart(self) -> None:
        require_set_up(self.record)
        # What would keep it from starting again must not cost the running process.
        await self._launcher.plan(lifecycle.restarting(self.record, _now()))
        await self._stop()
        await self._start(lifecycle.restarting(self.record, _now()))

    async def _wake(self) -> None:
        require_set_up(self.record)
        await self._sync()
        if not self.record.running:
            await self._start(sleep.waking(self.record, self._adapter, _now()))

    async def _send(self, message: Outgoing) -> Message:
        await self._sync()
        if self.record.state != "live" or self._outlived:
            raise IcodeError("SESSION_NOT_LIVE", f"{self.record.id} is not running.", "Wake or restart it first.")
        delivery.require_room(self.record)
        await self._save(evolve(self.record, messages=(*self.record.messages, message)))
        with suppress(Unreachable, DiskFull):  # it is stored, and a refusal would have it sent again
            await self._sync()
        return self._message_view(message.id)

    async def _prompt(self, prompt: Prompt) -> None:
        require_usable(self.record)
        await self._sync()
        if handover.is_due(self.record, prompt.ticket):
            if prompt.afresh:
                await self._stop()
            if self.record.running:
                delivery.require_room(self.record)
            await self._save(handover.handed_over(self.record, self._adapter, prompt, _now()))

    def _message_view(self, id: str) -> Message:
        message = next(each for each in (*self.record.messages, *self._closed) if each.id == id)
        return message_view(self.record, message, _now())

    def _confirm(self, connection: Connection | None) -> None:
        if connection is not self._confirmed_by or self._outlived:
            self._confirmed_by = connection
            self._changed.notify()

    async def _save(self, record: Record, events: list[NewEvent] | None = None, *, happened: bool = False) -> None:
        if record != self.record or events:
            await self._commit(
                record, [*lifecycle.events_between(self.record, record, _now()), *(events or [])], happened=happened
            )

    async def _commit(self, record: Record, events: list[NewEvent], *, happened: bool = False) -> None:
        changed = [message for message in record.messages if message not in self.record.messages]
        if not self.mailbox.closed:  # or it would bring back a record that was deleted
            await (self._store.conclude if happened else self._store.write)(table.save, record, changed, events)
        shown = self.view(), self.record.active_at
        self._closed.extend(each for each in record.messages if not each.open)
        self.record = evolve(record, messages=tuple(each for each in record.messages if each.open))
        self._saved.notify()
        if record.task and not record.side:
            self._tasks.add(record.task)
        if shown != (self.view(), record.active_at):
            self._changed.notify()


def _now() -> datetime:
    return datetime.now(UTC)

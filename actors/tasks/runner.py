"""Makes a task's sessions what its record says, and its record what its session says.

A runner keeps no state, and every step may be taken twice. So one that starts after a crash simply goes on.
"""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve, frozen

from actors.checkouts.creation import Creator
from actors.checkouts.lifetime import Lifetime
from actors.checkouts.setup import Setups
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Sleep, Stop, Sync
from actors.sessions.record import Job, Record
from actors.sessions.roster import Roster
from actors.tasks import progress, prompts, queue, table
from actors.tasks.book import Book
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff, Supervisor
from protocol.errors import IcodeError, Unreachable
from protocol.sessions import NewSession
from protocol.workspace import RunSetup

SHELVING_SECONDS = 10


@frozen
class Means:
    book: Book
    roster: Roster
    creator: Creator
    setups: Setups
    lifetime: Lifetime


class Runners:
    """Keeps a runner for each task that is marked, for as long as it has something to do."""

    def __init__(self, means: Means, supervisor: Supervisor) -> None:
        self._means = means
        self._supervisor = supervisor
        self._running: dict[str, Pulse] = {}

    async def run(self) -> None:
        book = self._means.book
        with suppress(IcodeError):
            await self._means.roster.look_afresh()  # so that nothing is judged by what was true before a restart
        book.marks.add(*await book.read(queue.holders))
        while True:
            for id in await book.marks.take():
                if id in self._running:
                    self._running[id].notify()
                else:
                    self._running[id] = Pulse()
                    self._supervisor.start(f"task {id}", partial(self._tend, id))

    async def _tend(self, id: str) -> None:
        runner, retry = Runner(id, self._means), Backoff()
        while True:
            marked = self._running[id].next()
            try:
                again = await runner.step()
            except IcodeError as error:  # such as a host that does not answer, or a full disk
                with suppress(IcodeError):
                    await runner.change(partial(progress.delayed, why=str(error)))
                await first_of(retry.wait, runner.until_redirected)
                continue
            if again is None and not marked.is_set():
                del self._running[id]
                return
            with trio.move_on_after(max((again - _now()).total_seconds(), 0) if again else 0):
                await marked.wait()


class Runner:
    def __init__(self, id: str, means: Means) -> None:
        self._id = id
        self._book = means.book
        self._roster = means.roster
        self._means = means
        self._observed_at = _now()
        self._aim: object = None  # of the latest step

    async def step(self) -> datetime | None:
        """Gives the time of the next one, if that is not only for a mark to say."""
        task = await self._book.read(table.load, self._id)
        self._aim = _aim_of(task)
        if (holder := task.holder) and holder.stopping:
            await self._stop(holder)
        elif holder:
            await self._hand_over(task, holder)
        task = await self.change(self._observed)
        await self._tidy(task)
        actor = self._roster.get(task.session)
        # From a moment before the task was last observed, or a deadline that passed in between would be missed.
        return progress.next_look(task, actor.record, self._observed_at) if actor else None

    async def change(self, move: table.Move) -> TaskRecord:
        """Most news changes nothing, and then costs no write."""
        task = await self._book.read(table.load, self._id)
        return task if move(task, _now()) == task else await self._book.apply(self._id, move)

    async def until_redirected(self) -> None:
        """A cancel or a new attempt must not wait for the pause after a step that failed."""
        try:
            await self._book.until(self._id, lambda task: _aim_of(task) != self._aim)
        except IcodeError:
            await trio.sleep_forever()

    def _observed(self, task: TaskRecord, now: datetime) -> TaskRecord:
        self._observed_at = now
        records = [actor.record for id in task.sessions if (actor := self._roster.get(id))]
        task = evolve(task, checkouts=tuple(each.id for each in records if each.state not in ("preparing", "removed")))
        current = next((each for each in records if each.id == task.session), None)
        return progress.observed(task, now, session=current) if current else task

    async def _stop(self, attempt: AttemptRecord) -> None:
        if actor := self._roster.get(attempt.session):
            await self._means.lifetime.halt(actor)
        await self.change(partial(progress.stopped, session=actor.record if actor else None))

    async def _hand_over(self, task: TaskRecord, attempt: AttemptRecord) -> None:
        actor, why = self._roster.get(attempt.session), None
        try:
            if actor is None and attempt.unmade:
                why = await self._create_unless_cancelled(task, attempt)
            elif actor is None:
                why = "Its session is gone."
            else:
                await self._prompt(task, attempt, actor)
        except Unreachable:
            raise
        except IcodeError as error:
            why = str(error)
        if why:
            left = self._roster.get(attempt.session)
            await self.change(
                partial(progress.failed, attempt=attempt.id, why=why, session=left.record if left else None)
            )

    async def _create_unless_cancelled(self, task: TaskRecord, attempt: AttemptRecord) -> str | None:
        """A checkout can take minutes. Gives why it failed."""
        errors: list[IcodeError] = []

        async def create() -> None:
            try:
                await self._create(task, attempt)
            except IcodeError as error:
                errors.append(error)

        await first_of(create, partial(self._book.until, task.id, lambda now: now.attempts[-1].stopping))
        if errors and isinstance(errors[0], Unreachable):
            raise errors[0]
        return f"It could not start. {errors[0]}" if errors else None

    async def _create(self, task: TaskRecord, attempt: AttemptRecord) -> None:
        assert attempt.session
        request = NewSession(task.project, attempt.harness, task.instruction, task.base, model=attempt.model)
        record = await self._means.creator.plan(request, attempt.session)
        run = evolve(record.run, prompt=prompts.first_prompt(task, attempt))
        await self._means.creator.make(
            evolve(record, title=task.title, run=run, job=Job("agent", task.id, attempt.ticket))
        )

    async def _prompt(self, task: TaskRecord, attempt: AttemptRecord, actor: SessionActor) -> None:
        if progress.awaits_handover(attempt, actor.record):
            prompt = prompts.next_prompt(task, attempt)
            if actor.record.run.incarnation == 0:
                prompt = prompts.unspoken(task, attempt, prompt)
            await actor.mailbox.ask(prompt)
            await actor.mailbox.ask(Sync())
        if actor.record.owes_setup:
            await self._means.setups.run(RunSetup(actor.record.id))

    async def _tidy(self, task: TaskRecord) -> None:
        """Puts away the sessions that the task is done with, once each: the person may wake one to look at it."""
        for actor in filter(None, map(self._roster.get, task.sessions)):
            record = actor.record
            done_with = bool(task.outcome or task.archived) or record.id != task.session
            if record.job is None or (record.job.shelved, record.title) == (done_with, task.title):
                continue
            if done_with and not record.job.shelved:
                await self._put_away(task, actor)
            await actor.mailbox.ask(Amend(partial(_filed, task.title, done_with)))

    async def _put_away(self, task: TaskRecord, actor: SessionActor) -> None:
        record = actor.record
        if record.running:
            known = max(each.turn for each in task.attempts if each.session == record.id)
            await actor.mailbox.ask(Sleep(partial(_is_at_rest, known if record.id == task.session else None)))
        elif record.usable:  # a setup that the person runs again, or what the agent has left running
            await self._means.lifetime.halt(actor)
        for side in self._roster.sides(actor) if task.outcome == "cancelled" else ():
            if side.record.side and side.record.side.kind in ("run", "check"):
                await side.mailbox.ask(Stop())


async def until_shelved(actor: SessionActor) -> None:
    """Its runner does that right after the task ends, unless a typed prompt has opened the task again."""
    with trio.move_on_after(SHELVING_SECONDS):
        await actor.until(lambda record: not record.in_use)


def _aim_of(task: TaskRecord) -> object:
    return task.holder and (task.holder.id, task.holder.resumed, task.holder.stopping)


def _is_at_rest(known_turn: int | None, record: Record) -> bool:
    """A prompt typed at the last moment opens the task again."""
    return record.running and (known_turn is None or record.turn.number <= known_turn)


def _filed(title: str, shelved: bool, record: Record) -> Record:
    agent = evolve(record.agent, unread=record.agent.unread and not shelved)
    return evolve(record, title=title, agent=agent, job=record.job and evolve(record.job, shelved=shelved))


def _now() -> datetime:
    return datetime.now(UTC)

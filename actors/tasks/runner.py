"""Makes a task's sessions what its record says, and its record what its session says.

A runner keeps no state, and every step may be taken twice. So one that starts after a crash simply goes on.
"""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve, frozen

from actors.checkouts.lifetime import Lifetime
from actors.checkouts.setup import Setups
from actors.checkouts.sides import SideTerminals
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Sleep, Stop, Sync
from actors.sessions.record import Record
from actors.sessions.roster import Roster
from actors.tasks import evidence, progress, prompts, queue
from actors.tasks.book import Book
from actors.tasks.races import Move, in_lanes
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.tasks.staging import Staging, for_stage
from actors.tasks.transitions import situation
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff, Supervisor
from protocol.errors import DiskFull, IcodeError, Unreachable
from protocol.workspace import RunSetup

SHELVING_SECONDS = 10


@frozen
class Means:
    book: Book
    roster: Roster
    staging: Staging
    sides: SideTerminals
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
        book.marks.add(*(holder.task for holder in await book.read(queue.holders)))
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
                    await runner.change(in_lanes(partial(progress.delayed, why=str(error))))
                await first_of(partial(retry.wait, error), runner.until_redirected)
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
        task = await self._book.load(self._id)
        self._aim = _aim_of(task)
        for lane in task.lanes:
            if (holder := lane.holder) and holder.stopping:
                await self._stop(holder)
            elif holder:
                await self._hand_over(lane, holder)
        unchecked = await self._without_a_check(await self._book.load(self._id))
        task = await self.change(lambda task, now: evidence.without(self._observed(task, now), unchecked))
        await self._tidy(task)
        # From a moment before the task was last observed, or a deadline that passed in between would be missed.
        running = ((lane, self._roster.get(lane.session)) for lane in task.lanes)
        looks = (progress.next_look(lane, actor.record, self._observed_at) for lane, actor in running if actor)
        return min(filter(None, looks), default=None)

    async def change(self, move: Move) -> TaskRecord:
        return await self._book.change(self._id, move)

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
        for record in records:
            task = in_lanes(partial(progress.observed, session=record))(task, now)
        return task

    async def _without_a_check(self, task: TaskRecord) -> list[str]:
        """Of the sessions whose check is about to be due, so that it never shows as running where there is none."""
        due = [each for each in self._observed(task, _now()).evidence if each.pending and each not in task.evidence]
        records = [actor.record for each in due if (actor := self._roster.get(each.session))]
        return [record.id for record in records if not await self._means.sides.has_command(record, "check")]

    async def _stop(self, attempt: AttemptRecord) -> None:
        if actor := self._roster.get(attempt.session):
            await self._means.lifetime.halt(actor)
        await self._change_attempt(attempt, partial(progress.stopped, session=actor.record if actor else None))

    async def _change_attempt(self, attempt: AttemptRecord, move: Move) -> None:
        await self.change(in_lanes(move, lambda lane: lane.attempts[-1].id == attempt.id))

    async def _hand_over(self, task: TaskRecord, attempt: AttemptRecord) -> None:
        actor, why = self._roster.get(attempt.session), None
        for made in filter(None, map(self._roster.get, (attempt.session, *attempt.companions))):
            if made.record.state == "preparing":  # a lost link has cut its making short, and it is being taken back
                raise Unreachable("TARGET_UNREACHABLE", f"It waits for {made.target.name}.")
        try:
            if actor is None and attempt.unmade:
                why = await self._create_unless_cancelled(task, attempt)
            elif actor is None:
                why = "Its session is gone."
            else:
                await self._prompt(task, attempt, actor)
        except (Unreachable, DiskFull):
            raise
        except IcodeError as error:
            why = str(error)
        if why:
            left = self._roster.get(attempt.session)
            await self._change_attempt(
                attempt, partial(progress.failed, why=why, session=left.record if left else None)
            )

    async def _create_unless_cancelled(self, task: TaskRecord, attempt: AttemptRecord) -> str | None:
        """A checkout can take minutes. Gives why it failed."""
        errors: list[IcodeError] = []

        async def create() -> None:
            try:
                await self._means.staging.create(task, attempt)
            except IcodeError as error:
                errors.append(error)

        await first_of(
            create, partial(self._book.until, task.id, lambda now: any(each.stopping for each in now.attempts))
        )
        if errors and isinstance(errors[0], Unreachable | DiskFull):
            raise errors[0]
        return f"It could not start. {errors[0]}" if errors else None

    async def _prompt(self, task: TaskRecord, attempt: AttemptRecord, actor: SessionActor) -> None:
        if progress.awaits_handover(attempt, actor.record):
            template = prompts.template_for(task, attempt)
            script = await self._means.staging.script(task, template)
            prompt = prompts.next_prompt(task, attempt, script)
            if actor.record.run.incarnation == 0:
                prompt = prompts.unspoken(task, attempt, script, prompt)
            if prompt.afresh:
                await actor.mailbox.ask(Amend(partial(for_stage, template)))
            await actor.mailbox.ask(prompt)
            await actor.mailbox.ask(Sync())
        if actor.record.owes_setup:
            await self._means.setups.run(RunSetup(actor.record.id))

    async def _tidy(self, task: TaskRecord) -> None:
        """Puts away the sessions that the task is done with, once each: the person may wake one to look at it."""
        at_rest = task.outcome or task.archived or task.stage == "backlog"
        if task.gated and not at_rest and situation(task) == "review" and (reviewer := self._roster.get(task.session)):
            await self._means.staging.open_review(task, reviewer)
        for actor in filter(None, map(self._roster.get, task.sessions)):
            record = actor.record
            done_with = bool(at_rest) or record.id not in task.current
            unlanded, job = task.unlanded and not task.archived and record.id in task.current, record.job
            if job is None or (job.shelved, job.unlanded, record.title) == (done_with, unlanded, task.title):
                continue
            if done_with and not job.shelved:
                await self._put_away(task, actor)
            await actor.mailbox.ask(Amend(partial(_filed, task.title, done_with, unlanded)))

    async def _put_away(self, task: TaskRecord, actor: SessionActor) -> None:
        record = actor.record
        if record.running:
            turns = [each.turn for each in task.attempts if each.session == record.id and record.id in task.current]
            await actor.mailbox.ask(Sleep(partial(_is_at_rest, max(turns, default=None))))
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
    return [(each.id, each.resumed, each.stopping) for each in task.attempts if each.holds_slot]


def _is_at_rest(known_turn: int | None, record: Record) -> bool:
    """A prompt typed at the last moment opens the task again."""
    return record.running and (known_turn is None or record.turn.number <= known_turn)


def _filed(title: str, shelved: bool, unlanded: bool, record: Record) -> Record:
    agent = evolve(record.agent, unread=record.agent.unread and not shelved)
    job = record.job and evolve(record.job, shelved=shelved, unlanded=unlanded)
    return evolve(record, title=title, agent=agent, job=job)


def _now() -> datetime:
    return datetime.now(UTC)

"""Runs projects' checks in visible terminals: so many at once, each with a deadline."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.checkouts.sides import SideTerminals, command_of, no_command
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Stop, Sync
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.targets.service import Targets
from actors.targets.target import Target
from actors.tasks import evidence, stages, transitions
from actors.tasks.book import Book
from actors.tasks.record import Evidence, TaskRecord
from actors.tasks.view import task_view
from protocol.checkpoints import ReadTree
from protocol.errors import DiskFull, IcodeError, Unreachable
from protocol.gates import CheckTask
from protocol.tasks import Task

CHANGED_MEANWHILE = "The files changed while the check ran. If it makes them itself, have git ignore them."
TO_THE_AGENT = "The project's check fails on your work. Find the cause and mend it, without weakening the check.\n\n{}"


class Checks:
    def __init__(
        self, book: Book, targets: Targets, roster: Roster, sides: SideTerminals, settings: SettingsFile
    ) -> None:
        self._book = book
        self._targets = targets
        self._roster = roster
        self._sides = sides
        self._settings = settings
        self._slots = defaultdict[Target, trio.CapacityLimiter](lambda: trio.CapacityLimiter(1))
        self._running: dict[str, str] = {}  # the session of each evidence whose check may be running

    async def check(self, request: CheckTask) -> Task:
        task = await self._book.find(request.task)
        transitions.require(task, "check")
        records = [self._roster.find(session).record for session in task.current if session in task.checkouts]
        sessions = [it.id for it in records if command_of(await self._sides.recipe(it), "check", it)]
        if not sessions:
            raise no_command("check", records[0])

        def move(task: TaskRecord, now: datetime) -> TaskRecord:
            transitions.require(task, "check")
            running = {each.session for each in task.evidence if each.pending}
            return evidence.due(task, now, sessions=[each for each in sessions if each not in running])

        task = await self._book.apply(task.id, move)
        return task_view(await self.until_known(task.id) if request.wait else task)

    async def until_known(self, id: str) -> TaskRecord:
        return await self._book.until(id, lambda task: not any(each.pending for each in task.evidence))

    @asynccontextmanager
    async def slot(self, target: Target) -> AsyncIterator[None]:
        self._slots[target].total_tokens = (await self._settings.current()).get("checks.slots")
        async with self._slots[target]:
            yield

    async def failure(self, terminal: SessionActor) -> str | None:
        """None if the command has succeeded in time. One that was cut short says nothing of the work: CUT_SHORT.

        Only the time spent waiting here counts. The wall clock also passes while a laptop sleeps, and can be set.
        """
        with trio.move_on_after((await self._settings.current()).get("checks.deadline")):
            await terminal.until(lambda record: not record.active)
        await terminal.mailbox.ask(Sync())  # it may have ended while no core ran
        if not terminal.record.active:
            failure, run = await self._sides.failure(terminal), terminal.record.run
            if failure and (run.stopped or run.interrupted or run.exit_code is None):
                raise IcodeError("CUT_SHORT", failure.partition("\n")[0])
            return failure
        await terminal.mailbox.ask(Stop())
        said = (await self._sides.failure(terminal) or "").partition("\n")[2]
        return f"{terminal.record.title} did not finish within its deadline (checks.deadline).\n{said}".strip()

    async def gather(self, id: str, key: str) -> None:
        """The duty for evidence that is pending. A check that an earlier core began has run on in the host."""
        task = await self._book.load(id)
        if (found := next((each for each in task.evidence if each.id == key and each.pending), None)) is None:
            return
        try:
            async with self.slot(self._roster.find(found.session).target):
                self._running[key] = found.session
                if not self._roster.get(found.terminal):
                    found = await self._begin(id, found)
                result = await self._result(found)
        except (Unreachable, DiskFull):
            raise
        except IcodeError as error:
            result = evolve(found, state="unrun", detail="" if error.code == "NO_COMMAND" else str(error))
        self._running.pop(key, None)
        cap = (await self._settings.current()).get("checks.rework")
        await self._book.apply(id, partial(_concluded, result=evolve(result, at=datetime.now(UTC)), cap=cap))

    async def call_off(self, _: str, key: str) -> None:
        if parent := self._roster.get(self._running.pop(key, None)):
            with suppress(IcodeError):
                await self._stop_in(parent)

    async def _stop_in(self, parent: SessionActor) -> None:
        await parent.mailbox.ask(Sync())  # a start that was asked for comes first
        for terminal in self._sides.of_kind(parent, "check"):
            await terminal.mailbox.ask(Stop())

    async def _begin(self, id: str, due: Evidence) -> Evidence:
        parent = self._roster.find(due.session)
        if not (command := command_of(await self._sides.recipe(parent.record), "check", parent.record)):
            raise no_command("check", parent.record)
        await self._stop_in(parent)  # nobody knows which files an earlier one began with
        tree = await self._targets.call(ReadTree(parent.record.checkout))
        terminal = await self._sides.start(parent, "check", [command])
        begun = evolve(due, state="running", tree=tree, terminal=terminal.record.id)
        await self._book.apply(id, partial(evidence.updated, to=begun))
        return begun

    async def _result(self, begun: Evidence) -> Evidence:
        assert begun.terminal
        terminal = self._roster.find(begun.terminal)
        failure = await self.failure(terminal)
        stale = await self._targets.call(ReadTree(terminal.record.checkout)) != begun.tree
        detail = failure or (CHANGED_MEANWHILE if stale else "")
        return evolve(begun, state="failed" if failure else "passed", detail=detail, stale=stale)


def _concluded(task: TaskRecord, now: datetime, *, result: Evidence, cap: int) -> TaskRecord:
    """A gate sends its own failures back."""
    task = evidence.updated(task, now, to=result)
    failed = result in task.evidence and evidence.state_of(result) == "failed" and not task.gated
    if failed and "send_back" in transitions.allowed(task) and stages.may_rework(task, "check", cap):
        return stages.sent_back(task, now, text=TO_THE_AGENT.format(result.detail), kinds=["check"], counted_as="check")
    return task

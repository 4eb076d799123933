"""Stopping, restarting, sleep and wake: of one session, and of all when the host ends."""

from contextlib import suppress
from datetime import UTC, datetime

import trio

from actors.checkouts.setup import Setups
from actors.checkouts.sides import SideTerminals
from actors.sessions import delivery
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Restart, Sleep, Stop, Wake
from actors.sessions.record import Record
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from actors.targets.target import Target
from protocol import sessions
from protocol.errors import IcodeError
from protocol.sessions import Failure, Message, Session, Woken
from protocol.system import RestartHost
from protocol.workspace import OpenTerminal, RunSetup

REACHING_SECONDS = 20
STAGGER_SECONDS = 3  # the next is woken when this one is ready, or after so long


class Lifetime:
    def __init__(self, targets: Targets, roster: Roster, sides: SideTerminals, setups: Setups) -> None:
        self._targets = targets
        self._roster = roster
        self._sides = sides
        self._setups = setups

    async def stop(self, request: sessions.StopSession) -> Session:
        actor = self._roster.find(request.session)
        await self.halt(actor)
        return self._roster.view(actor)

    async def halt(self, actor: SessionActor) -> None:
        if actor.record.state == "setting_up":
            await self._setups.stop(actor)
        await actor.mailbox.ask(Stop())

    async def restart(self, request: sessions.RestartSession) -> Session:
        actor = self._roster.find(request.session)
        await self._roster.look_for_worktrees([actor])
        side = actor.record.side
        if side and side.kind != "shell":  # the recipe may have changed, and its approval with it
            await actor.mailbox.ask(Stop())
            if side.kind == "setup":
                await self._setups.stop(self._roster.find(side.parent))
                return await self._setups.run(RunSetup(side.parent))
            if side.kind == "teardown":
                raise IcodeError("BAD_VALUE", "Teardown runs only in a removal.", "Remove the session again.")
            return await self._sides.open(OpenTerminal(side.parent, side.kind))
        if actor.record.state == "setup_failed":
            return await self._setups.run(RunSetup(actor.record.id))
        await (self._sides.restart_shell(actor) if side else actor.mailbox.ask(Restart()))
        return self._roster.view(actor)

    async def sleep(self, request: sessions.SleepSession) -> Session:
        actor = self._roster.session(request.session)
        await actor.mailbox.ask(Sleep())
        return self._roster.view(actor)

    async def wake(self, request: sessions.WakeSession) -> Session:
        """Only the agent can tell whether it still has the conversation, so this waits until it is ready."""
        actor = self._roster.session(request.session)
        await self._roster.look_for_worktrees([actor])
        await actor.mailbox.ask(Wake())
        while actor.record.run.resumes and _is_starting(actor.record):
            with trio.move_on_after(0.5):  # time alone can end it
                await actor.until(lambda record: not _is_starting(record))
        record = actor.record
        if record.state == "asleep" and record.run.notice:
            remedy = "See `icode session read`. Restart begins a new conversation in the same worktree."
            raise IcodeError("CANNOT_RESUME", record.run.notice, remedy)
        return self._roster.view(actor)

    async def wake_all(self, request: sessions.WakeAll) -> Woken:
        await self._roster.look_afresh()
        chosen = [
            actor.record.id
            for actor in self._roster.owners
            if actor.record.interrupted or (actor.record.state == "asleep" and not request.only_interrupted)
            if not actor.record.shelved
        ]
        result = Woken([], [])

        async def wake(id: str, ready: trio.Event) -> None:
            try:
                result.woken.append(await self.wake(sessions.WakeSession(id)))
            except IcodeError as error:
                result.failed.append(Failure(id, error.code, str(error)))
            ready.set()

        async with trio.open_nursery() as nursery:
            for id in chosen:
                nursery.start_soon(wake, id, ready := trio.Event())
                with trio.move_on_after(STAGGER_SECONDS):
                    await ready.wait()
        return result

    async def send(self, request: sessions.SendMessage) -> Message:
        """A message wakes a sleeping agent, so that auto-sleep never gets in the way."""
        actor = self._roster.find(request.session)
        message = delivery.outgoing(request.text, "person", datetime.now(UTC))
        if actor.record.state == "asleep":
            await self.wake(sessions.WakeSession(actor.record.id))
        return await actor.send(message)

    async def stop_hosts(self) -> list[str]:
        """Gives the guests that could not be reached, and may have sessions running."""
        missed = []

        async def stop(name: str) -> None:
            with trio.move_on_after(REACHING_SECONDS), suppress(IcodeError):
                await self._targets.reach(name)
            if (target := self._targets.named(name)).connected:
                await self._interrupt_all(target)
                await target.host.stop_host()
            elif self._roster.running_on(target):
                missed.append(name)

        async with trio.open_nursery() as nursery:
            for name in [known.name for known in await self._targets.known() if known.folder]:
                nursery.start_soon(stop, name)
        return sorted(missed)

    async def restart_host(self, request: RestartHost) -> list[Session]:
        target = await self._targets.reach(request.target)
        running = self._roster.running_on(target)
        if running and not request.confirmed:
            raise IcodeError(
                "CONFIRMATION_REQUIRED",
                restart_cost([actor.record for actor in running]),
                "To go ahead, repeat it with --yes.",
                sessions=[actor.record.id for actor in running],
            )
        with trio.CancelScope(shield=True):
            await self._interrupt_all(target)
            await target.host.replace_host()
        return await self._roster.look_afresh(running)

    async def _interrupt_all(self, target: Target) -> None:
        """In good order, if the host answers. It ends them anyway."""

        async def interrupt(actor: SessionActor) -> None:
            with suppress(IcodeError):
                await actor.mailbox.ask(Stop(interrupted=True))

        with suppress(IcodeError):
            await target.host.terminals()
        async with trio.open_nursery() as nursery:
            for actor in self._roster.running_on(target):
                nursery.start_soon(interrupt, actor)


def restart_cost(running: list[Record]) -> str:
    if not running:
        return "No session runs in it, so restarting the terminal host costs nothing."
    names = ", ".join(f"{record.title or record.harness} ({record.id})" for record in running)
    return (
        f"Restarting the terminal host ends {names}. A turn under way and text not yet sent are lost. "
        "Files are kept, and agents' conversations can be resumed."
    )


def _is_starting(record: Record) -> bool:
    return record.state == "starting" or (record.state == "live" and delivery.warms_up(record, datetime.now(UTC)))

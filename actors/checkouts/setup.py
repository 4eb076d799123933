"""Makes a checkout ready to run, in a terminal that the person can see, and only then starts its agent."""

from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve, frozen

from actors.checkouts.sides import SideTerminals, command_of, no_command
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Perform, Start, Stop, Sync
from actors.sessions.record import AWAITING_SETUP, SETUP_NOT_BEGUN, Record, StoredState, require_usable
from actors.sessions.roster import Roster
from actors.targets.service import Targets
from actors.toolkit.supervisor import Supervisor
from protocol import workspace
from protocol.checkout import FurnishCheckout
from protocol.errors import DiskFull, IcodeError
from protocol.sessions import Session


@frozen
class Plan:
    lines: list[str]
    copied: int
    notices: list[str]
    unapproved: IcodeError | None


class Setups:
    def __init__(self, targets: Targets, roster: Roster, sides: SideTerminals, supervisor: Supervisor) -> None:
        self._targets = targets
        self._roster = roster
        self._sides = sides
        self._supervisor = supervisor

    def follow_unfinished(self, actors: list[SessionActor]) -> None:
        """The host has run them meanwhile."""
        for actor in actors:
            if actor.record.state == "setting_up":
                self._follow(actor)

    async def begin(self, actor: SessionActor) -> None:
        """For a checkout that was just made."""
        plan = await self._furnish(actor.record)
        remarks, skipped = (*actor.record.remarks, *plan.notices), plan.unapproved is not None
        await actor.mailbox.ask(Amend(lambda record: evolve(record, remarks=remarks, setup_skipped=skipped)))
        await (self._run_first(actor, plan.lines) if plan.lines else actor.mailbox.ask(Start()))

    async def run(self, request: workspace.RunSetup) -> Session:
        actor = self._roster.owner(request.session)
        require_usable(actor.record)
        if actor.record.state == "setting_up":
            return self._roster.view(actor)
        plan = await self._furnish(actor.record)
        if plan.unapproved:
            raise plan.unapproved
        failed = actor.record.state == "setup_failed"
        if not (plan.lines or failed or plan.copied or plan.notices):
            raise no_command("setup", actor.record)
        with trio.CancelScope(shield=True):
            remarks = tuple(plan.notices)
            await actor.mailbox.ask(Amend(lambda record: evolve(record, remarks=remarks, setup_skipped=False)))
            if failed:
                await (self._run_first(actor, plan.lines) if plan.lines else self._release(actor))
            elif plan.lines:
                await self._sides.start(actor, "setup", plan.lines)
        return self._roster.view(actor)

    async def furnish(self, actor: SessionActor) -> list[str]:
        """For a checkout that has no agent. Gives the commands that are still to run."""
        plan = await self._furnish(actor.record)
        if plan.unapproved:
            raise plan.unapproved
        return plan.lines

    async def skip(self, request: workspace.SkipSetup) -> Session:
        actor = self._roster.owner(request.session)
        require_usable(actor.record)
        if actor.record.state not in AWAITING_SETUP:
            raise IcodeError("BAD_STATE", f"{actor.record.id} does not wait for its setup.")
        with trio.CancelScope(shield=True):
            await self.stop(actor)
            await self._release(actor)
        return self._roster.view(actor)

    async def stop(self, actor: SessionActor) -> None:
        """Returns once the session no longer waits for its setup."""
        await actor.target.host.terminals()  # which would never be, without its host
        for terminal in self._sides.of_kind(actor, "setup"):
            await terminal.mailbox.ask(Stop())
        await actor.until(lambda record: record.state != "setting_up")

    async def _furnish(self, record: Record) -> Plan:
        recipe = await self._sides.recipe(record)
        furnished = await self._targets.call(FurnishCheckout(record.checkout, recipe.copy, recipe.submodules))
        notices = [*recipe.warnings, *furnished.notices]
        try:
            command = command_of(recipe, "setup", record)
        except IcodeError as unapproved:
            return Plan(furnished.commands, furnished.copied, notices, unapproved)
        return Plan([*furnished.commands, *filter(None, [command])], furnished.copied, notices, None)

    async def _run_first(self, actor: SessionActor, lines: list[str]) -> None:
        async def drop_earlier(_: Record) -> None:
            for terminal in self._sides.of_kind(
                actor, "setup"
            ):  # or after a crash its failure would pass for this one's
                await self._sides.drop(terminal)

        await actor.mailbox.ask(Perform(drop_earlier))
        await actor.mailbox.ask(Amend(partial(_moved, ("preparing", "setup_failed"), "setting_up", "")))
        await self._targets.when_connected(
            actor.target, f"setup of {actor.record.id}", partial(self._start, actor, lines)
        )

    async def _start(self, actor: SessionActor, lines: list[str]) -> None:
        """An earlier try may have got as far as the host before the link was lost."""
        try:
            if all(each.record.never_started for each in self._sides.of_kind(actor, "setup")):
                await self._sides.start(actor, "setup", lines)
        except IcodeError as error:
            if isinstance(error, DiskFull) or actor.target.has_cut_short(error):
                raise
            if not self._sides.of_kind(actor, "setup"):
                await self._fail(actor, f"Setup could not start. {error}")
        self._follow(actor)

    def _follow(self, actor: SessionActor) -> None:
        async def follow() -> None:
            terminals = self._sides.of_kind(actor, "setup")
            begun = terminals and not terminals[0].record.never_started
            failure = await self._sides.failure(terminals[0]) if begun else SETUP_NOT_BEGUN
            if self._sides.of_kind(actor, "setup") in (terminals, []):
                await (self._fail(actor, failure) if failure else self._release(actor))

        self._supervisor.start(f"setup of {actor.record.id}", follow)

    async def _fail(self, actor: SessionActor, failure: str) -> None:
        await actor.mailbox.ask(Amend(partial(_moved, ("setting_up",), "setup_failed", failure)))

    async def _release(self, actor: SessionActor) -> None:
        await actor.mailbox.ask(Amend(partial(_moved, AWAITING_SETUP, "starting", "")))
        await actor.mailbox.ask(Sync())


def _moved(sources: tuple[str, ...], state: StoredState, failure: str, record: Record) -> Record:
    if record.state not in sources:
        return record
    if record.removing:  # its removal has stopped the setup, or overtaken it
        state, failure = "setup_failed", failure or "A removal cut the start short."
    return evolve(record, state=state, setup_failure=failure, since=datetime.now(UTC))

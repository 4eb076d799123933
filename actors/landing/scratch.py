"""A train's trials. Each has a new checkout, so that nothing which an earlier one built can pass for its own."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

import trio
from attrs import evolve, frozen

from actors.checkouts.creation import Creator
from actors.checkouts.setup import Setups
from actors.checkouts.sides import SideTerminals, command_of
from actors.landing.sorting import Trial
from actors.sessions import table
from actors.sessions.actor import SessionActor
from actors.sessions.record import Job, Record
from actors.sessions.roster import Roster
from actors.store.store import Store
from actors.targets.service import Targets
from actors.tasks.checks import Checks
from actors.toolkit.ids import new_id
from actors.toolkit.supervisor import Backoff, Supervisor
from protocol.checkout_landing import Couple, DropScratch
from protocol.errors import IcodeError
from protocol.forge import Method
from protocol.landing import Car
from protocol.recipes import Recipe
from protocol.removal import ForgetCheckout
from protocol.sessions import NewSession, SideKind

TEARDOWN_SECONDS = 60
DROP_TRIES = 8

Tell = Callable[[str, str | None], Awaitable[object]]  # what is being done, and in which session


def check_of(recipe: Recipe, record: Record) -> str | None:
    """Neither a typo nor a missing approval lets work land unchecked."""
    if check := command_of(recipe, "check", record):
        command_of(recipe, "setup", record)
    elif recipe.faulty:
        raise IcodeError("BAD_CONFIG", f"Its check cannot be known. {recipe.warnings[0]}", "Mend that first.")
    return check


@frozen
class Scratches:
    store: Store
    targets: Targets
    roster: Roster
    creator: Creator
    setups: Setups
    sides: SideTerminals
    checks: Checks
    supervisor: Supervisor

    async def trial(self, project: str, method: Method, tell: Tell, commit: str, cars: Sequence[Car]) -> Trial:
        async with self._checkout(project, commit) as actor:
            id, checkout, coupled = actor.record.id, actor.record.checkout, []
            for car in cars:
                await tell(f"Applying “{car.title}”", id)
                coupled.append(await self.targets.call(Couple(checkout, car.commit, method, car.title, car.earlier)))
            check = check_of(await self.sides.recipe(actor.record), actor.record)
            if not check or (cars and all(each.commit in (None, commit) for each in coupled)):
                return Trial(coupled, None)
            purpose = "the combined result" if cars else "a part of the train, to find what fails"
            await tell("Waiting for other checks to end", id)
            async with self.checks.slot(actor.target):
                await tell(f"Setting up {purpose}", id)
                if failure := await self._run(actor, "setup", await self.setups.furnish(actor)):
                    return Trial(coupled, failure)
                await tell(f"Checking {purpose}", id)
                return Trial(coupled, await self._run(actor, "check", [check]))

    @asynccontextmanager
    async def _checkout(self, project: str, commit: str) -> AsyncIterator[SessionActor]:
        id = new_id("ses")
        record = await self.creator.plan(
            NewSession(project, "shell", base=commit, branch=f"icode/landing-{id[4:]}"), id
        )
        try:
            await self.creator.make(evolve(record, title="Landing train", job=Job("landing")), idle=True)
            yield self.roster.find(id)
        except BaseException:  # apart from this task, which may be cancelled together with the actors that it needs
            if actor := self.roster.get(id):
                self.drop_soon(actor)
            raise
        await self._drop(self.roster.find(id))

    def drop_soon(self, actor: SessionActor) -> None:
        self.supervisor.start(f"end of {actor.record.id}", partial(self._keep_trying, actor))

    async def _run(self, actor: SessionActor, kind: SideKind, lines: list[str]) -> str | None:
        if not lines:
            return None
        return await self.checks.failure(await self.sides.start(actor, kind, lines))

    async def _drop(self, actor: SessionActor) -> None:
        try:
            await self._try_to_drop(actor)
        except IcodeError:
            self.drop_soon(actor)

    async def _keep_trying(self, actor: SessionActor) -> None:
        """A lock of git's or a host that is away soon passes. What is left after that, the next start-up drops."""
        pause = Backoff(0.5)
        for _ in range(DROP_TRIES):
            with suppress(IcodeError):
                return await self._try_to_drop(actor)
            await pause.wait()
        return None

    async def _try_to_drop(self, actor: SessionActor) -> None:
        await self.targets.when_connected(actor.target, f"end of {actor.record.id}", partial(self._clear, actor))

    async def _clear(self, actor: SessionActor) -> None:
        used = bool(self.roster.sides(actor))
        for side in self.roster.sides(actor):
            await self.sides.drop(side)
        with suppress(IcodeError), trio.move_on_after(TEARDOWN_SECONDS):
            if used and (command := command_of(await self.sides.recipe(actor.record), "teardown", actor.record)):
                await self.sides.failure(await self.sides.start(actor, "teardown", [command]))
        for side in self.roster.sides(actor):
            await self.sides.drop(side)
        await self.targets.call(DropScratch(actor.record.checkout))
        await self.targets.call(ForgetCheckout(actor.record.checkout, actor.target.trash))
        await self.sides.drop(actor)
        await self.store.conclude(table.delete_with_checkout, actor.record)

"""The requests about landings."""

from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.landing import table
from actors.landing.boarding import Boarding
from actors.landing.train import UNSURE, Means, Train
from actors.toolkit.ids import new_id
from actors.toolkit.supervisor import Backoff, Supervisor
from protocol import landing as requests
from protocol.checkout_landing import FindBuiltUpon, MoveBranch
from protocol.errors import DiskFull, IcodeError, Unreachable
from protocol.landing import UNDER_WAY, Landing, Landings, Preview, PreviewLanding
from protocol.phrases import first_few
from protocol.server import Emit


class Station:
    def __init__(self, means: Means, boarding: Boarding, supervisor: Supervisor) -> None:
        self._means = means
        self._book = means.book
        self._boarding = boarding
        self._supervisor = supervisor
        self._trains: dict[str, Train] = {}
        self._undoing = trio.Lock()

    async def settle_interrupted(self) -> None:
        """At start-up."""
        for actor in self._means.scratches.roster.owners:
            if actor.record.job and actor.record.job.role == "landing":
                self._means.scratches.drop_soon(actor)
        for landing in await self._book.read(table.under_way):
            if landing.state == "undoing":
                self._supervisor.start(f"undo of {landing.id}", partial(self._finish_undoing, landing))
            else:
                self._set_out(landing, resumed=True)

    async def land(self, request: requests.Land) -> Landing:
        return await self.send_off(await self._boarding.preview(PreviewLanding(request.order)))

    async def send_off(self, preview: Preview) -> Landing:
        with trio.CancelScope(shield=True):
            landing = Landing(new_id("lnd"), preview.method, preview.cars, datetime.now(UTC))
            self._set_out(await self._book.write(table.begin, landing), resumed=False)
        return landing

    async def all(self, _: requests.ListLandings) -> list[Landing]:
        return await self._book.read(table.latest)

    async def watch_all(self, _: requests.WatchLandings, emit: Emit[Landings]) -> None:
        await self._book.follow(lambda db: Landings(table.latest(db)), emit)

    async def watch(self, request: requests.WatchLanding, emit: Emit[Landing]) -> None:
        await self._book.follow(partial(table.load, id=(await self._book.read(table.find, request.landing)).id), emit)

    async def until(self, id: str, *states: str) -> Landing:
        """Until it has ended, or is in one of these."""
        while True:
            revised, landing = self._book.revised.next(), await self._book.read(table.load, id)
            if landing.state not in UNDER_WAY or landing.state in states:
                return landing
            await revised.wait()

    async def cancel(self, request: requests.CancelLanding) -> Landing:
        landing = await self._book.read(table.find, request.landing)
        if not (train := self._trains.get(landing.id)):
            raise IcodeError("BAD_STATE", f"{landing.id} is not under way.")
        if train.unsure:
            raise Unreachable("TARGET_UNREACHABLE", UNSURE, "It goes on once that is back.")
        train.cancellable.cancel()
        return await self.until(landing.id)

    async def undo(self, request: requests.UndoLanding) -> Landing:
        async with self._undoing:
            landing = await self._book.read(table.find, request.landing)
            if landing.state != "landed" or not landing.landed:
                raise IcodeError("BAD_STATE", f"{landing.id} has landed nothing.", "See `icode landing list`.")
            await self._require_nothing_on_top(landing)
            self._require_checkouts(landing)
            await self._move_back(landing, dry=True)
            with trio.CancelScope(shield=True):
                await self._book.write(table.save, evolve(landing, state="undoing"))
                try:
                    landing = await self._undo(landing)
                except (Unreachable, DiskFull) as error:
                    self._supervisor.start(f"undo of {landing.id}", partial(self._finish_undoing, landing))
                    raise type(error)(error.code, error.message, "The undo goes on once that is mended.") from None
        return landing

    def _set_out(self, landing: Landing, *, resumed: bool) -> None:
        self._trains[landing.id] = Train(landing, self._means)

        async def run() -> None:
            nonlocal resumed
            again, resumed = resumed, True  # after a crash of the actor, it goes on as after one of the core
            if again:
                self._trains[landing.id] = Train(await self._book.read(table.load, landing.id), self._means)
            await self._trains[landing.id].run(resumed=again)
            del self._trains[landing.id]

        self._supervisor.start(f"landing {landing.id}", run)

    async def _finish_undoing(self, landing: Landing) -> None:
        pause = Backoff(0.5, 10)
        while True:
            try:
                await self._undo(landing)
                return
            except (Unreachable, DiskFull) as error:
                await pause.wait(error)
            except IcodeError:
                return

    async def _undo(self, landing: Landing) -> Landing:
        try:
            await self._move_back(landing, dry=False)
        except (Unreachable, DiskFull):  # the branch may have moved
            raise
        except IcodeError:
            await self._book.write(table.save, evolve(landing, state="landed"))
            raise
        landing = await self._book.write(table.undone, landing)
        self._book.marks.add(*(car.task for car in landing.cars if car.task))
        return landing

    def _require_checkouts(self, landing: Landing) -> None:
        """The branch may be the last place that has the work."""
        for car in filter(landing.move_with, landing.cars):
            if not (actor := self._means.scratches.roster.get(car.session)) or actor.record.state == "removed":
                remedy = f"Bring it back with `icode session restore {car.session}`, or revert the commits instead."
                raise IcodeError("NO_CHECKOUT", f"The checkout of “{car.title}” has been removed.", remedy)

    async def _require_nothing_on_top(self, landing: Landing) -> None:
        for move in [each for each in landing.moves if each.before != each.after]:
            target, path = await self._means.projects.repository(move.project)
            cars = [car for car in landing.cars if car.project == move.project and not car.returned]
            besides = [move.branch, *(car.branch for car in cars)]
            question = FindBuiltUpon(path, move.before, move.after, [car.commit for car in cars], besides)
            if others := await target.call(question):
                message = f"What has landed is in {first_few(others)} by now."
                raise IcodeError("BUILT_UPON", message, "Revert its commits instead.")

    async def _move_back(self, landing: Landing, *, dry: bool) -> None:
        for move in [each for each in landing.moves if each.before != each.after]:
            target, path = await self._means.projects.repository(move.project)
            moved = await target.call(MoveBranch(path, move.branch, move.before, move.after, True, dry))
            if moved.result == "overtaken":
                raise IcodeError("BUILT_UPON", f"{move.branch} has moved on since.", "Revert its commits instead.")
            if moved.result == "waits":
                raise IcodeError("BRANCH_BUSY", moved.why, "Commit or move that, and try again.")

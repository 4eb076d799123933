"""The actor for one landing. It builds every branch's result before it moves any."""

from contextlib import suppress
from functools import partial

import trio
from attrs import evolve, frozen

from actors.landing import table
from actors.landing.scratch import Scratches
from actors.landing.sorting import Sorted, sort_out
from actors.projects.service import Projects
from actors.tasks.book import Book
from actors.tasks.work import Works
from actors.toolkit.ids import new_id
from actors.toolkit.supervisor import Backoff
from protocol.checkout import PlanCheckout
from protocol.checkout_landing import MoveBranch, Moved, ReadWork
from protocol.errors import DiskFull, IcodeError, Unreachable
from protocol.landing import Car, Landing, Move, State

MAX_REBUILDS = 10
CUT_SHORT = "iCode was stopped while it built the train. Nothing has landed."
BEGUN_ANEW = "Its agent has begun to work again."
EDITED = "Its files changed while it was in the train. Look at them, and land it again."
UNSURE = "Its target cannot be reached, so it is not known whether the branch has moved."

Leg = tuple[str, str]  # a project and a branch


@frozen
class Means:
    book: Book
    projects: Projects
    works: Works
    scratches: Scratches


class Train:
    def __init__(self, landing: Landing, means: Means) -> None:
        self.landing = landing
        self.cancellable = trio.CancelScope()
        self.unsure = False  # whether its branches have moved
        self._means = means
        self._book = means.book
        self._built: dict[Leg, tuple[Move, list[Car]]] = {}
        self._moved: list[Move] = []

    async def run(self, *, resumed: bool) -> None:
        """A `resumed` one was an earlier core's. If that had begun to move the branches, this finishes it."""
        state: State = "cancelled"
        detail = ""
        try:
            if resumed:
                await self._recall()
            with self.cancellable:
                if resumed and self.landing.state == "building":
                    raise IcodeError("LANDING_FAILED", CUT_SHORT)
                if not resumed:
                    await self._commit()
                for _ in range(MAX_REBUILDS):
                    if self.landing.state == "building":
                        await self._build()
                    if await self._move():
                        state = "landed" if self._moved else "failed"
                        break
                    await self._say(state="building", detail="Something has changed, so the train is rebuilt")
                else:
                    raise IcodeError("LANDING_FAILED", "The branch keeps moving.", "Try again when it is calmer.")
            if self.unsure:  # it was cancelled just as the link was lost
                await self._recall()
        except IcodeError as error:
            state, detail = "failed", str(error)
        if state != "landed" and self._moved:  # several repositories cannot move as one
            state, detail = "landed", f"Only some of its branches have moved. {detail}".strip()
        self.landing = evolve(self.landing, state=state, detail=detail, moves=self._moved)
        await self._end()
        self._book.marks.add(*(car.task for car in self.landing.cars if car.task))

    async def _end(self) -> None:
        while True:
            try:
                await self._book.write(table.end, self.landing)
                return
            except DiskFull as error:
                await Backoff().wait(error)

    async def _recall(self) -> None:
        """Asks git which branches have moved, however long it takes to reach it."""
        pause = Backoff(0.5, 10)
        while True:
            try:
                self._moved = [it for it in self.landing.moves if (await self._ask(it, dry=True)).result == "moved"]
                self.unsure = False
                return
            except Unreachable:
                self.unsure = True
                await self._say(detail=UNSURE)
                await pause.wait()
            except IcodeError as error:  # as when its project has been abandoned
                doubt = "It is not known whether its branch has moved. Look before you land it again."
                raise IcodeError(error.code, error.message, doubt) from None

    async def _commit(self) -> None:
        for car in [car for car in self.landing.cars if car.uncommitted]:
            await self._say(detail=f"Committing the work of “{car.title}”")
            try:
                done = evolve(car, commit=(await self._means.works.committed(car.session, car.title)).head)
            except (Unreachable, DiskFull):
                raise
            except IcodeError as error:
                done = evolve(car, returned=f"Its work could not be committed. {error}")
            self.landing = evolve(self.landing, cars=[done if each is car else each for each in self.landing.cars])

    async def _build(self) -> None:
        """A task that is returned from one branch leaves the others too, which are then built again."""
        cars = [
            evolve(car, returned="", conflicts=False, retry=False) if car.retry else car for car in self.landing.cars
        ]
        while True:
            legs = dict.fromkeys((car.project, car.onto) for car in cars if car.id not in _returned(cars))
            wanted = {
                leg: [it for it in cars if (it.project, it.onto) == leg and it.id not in _returned(cars)]
                for leg in legs
            }
            outdated = [leg for leg in legs if leg not in self._built or self._built[leg][1] != wanted[leg]]
            if not outdated:
                break
            out = await self._build_leg(outdated[0], wanted[outdated[0]])
            cars = [
                evolve(car, returned=why, conflicts=car.id in out.conflicting, retry=True)
                if (why := out.returned.get(car.id))
                else car
                for car in cars
            ]
        reasons = _returned(cars)
        cars = [evolve(car, returned=reasons.get(car.id, "")) for car in cars]
        await self._say(state="moving", detail="", scratch=None, cars=cars, moves=[self._built[it][0] for it in legs])

    async def _build_leg(self, leg: Leg, cars: list[Car]) -> Sorted:
        target, path = await self._means.projects.repository(leg[0])
        base = await target.call(PlanCheckout(path, f"icode/{new_id('ses')}", f"refs/heads/{leg[1]}"))
        trial = partial(self._means.scratches.trial, leg[0], self.landing.method, self._tell)
        result = await sort_out(base.start_commit, cars, trial)
        checked = bool((await self._means.projects.recipe(await self._means.projects.find(leg[0]))).check)
        self._built[leg] = Move(*leg, base.start_commit, result.commit, checked), result.through
        return result

    async def _move(self) -> bool:
        """False if the train must be rebuilt."""
        pause = Backoff(0.5, 10)
        while True:
            try:
                if await self._lost_a_car():
                    return False
                blocked = await self._ask_each(dry=True)
                if blocked is None:
                    await self._say(state="moving", detail="")
                    with trio.CancelScope(shield=True):
                        blocked = await self._ask_each(dry=False)
            except Unreachable:
                self.unsure = True
                await self._recall()
                continue
            except DiskFull as error:
                await pause.wait(error)
                await self._recall()
                continue
            if blocked is None or blocked.result == "overtaken":
                return blocked is None
            with suppress(DiskFull):
                await self._say(state="waiting", detail=blocked.why)
            await pause.wait()

    async def _ask_each(self, *, dry: bool) -> Moved | None:
        """What stops the first branch that cannot move."""
        for move in [each for each in self.landing.moves if each not in self._moved]:
            moved = await self._ask(move, dry=dry)
            if moved.result == "overtaken":
                self._built.pop((move.project, move.branch), None)
            if moved.result not in ("moved", "ready"):
                return moved
            self._moved += [move] if moved.result == "moved" else []
        return None

    async def _ask(self, move: Move, *, dry: bool) -> Moved:
        target, path = await self._means.projects.repository(move.project)
        return await target.call(MoveBranch(path, move.branch, move.before, move.after, dry=dry))

    async def _lost_a_car(self) -> bool:
        """A typed prompt or an edit takes a task out of the train, until the first branch has moved."""
        if self._moved:
            return False
        cars, lost = self.landing.cars, dict[str, str]()
        for car in [each for each in cars if each.task and not each.returned]:
            if (await self._book.load(car.id)).landing != self.landing.id:
                lost[car.id] = BEGUN_ANEW
            elif (work := await self._means.works.ask(car.session, ReadWork)).uncommitted or work.head != car.commit:
                lost[car.id] = EDITED
        self.landing = evolve(self.landing, cars=[evolve(it, returned=lost.get(it.id, it.returned)) for it in cars])
        return bool(lost)

    async def _tell(self, detail: str, scratch: str | None) -> None:
        await self._say(detail=detail, scratch=scratch)

    async def _say(self, **changes: object) -> None:
        if (landing := evolve(self.landing, **changes)) != self.landing:  # type: ignore[arg-type]
            self.landing = await self._book.write(table.save, landing)


def _returned(cars: list[Car]) -> dict[str, str]:
    return {car.id: car.returned for car in cars if car.returned}

"""Turns what the person has chosen into the cars of a train, or refuses it."""

from attrs import evolve, frozen

from actors.landing import table
from actors.landing.scratch import check_of
from actors.projects.service import Projects
from actors.radar.rules import landing_order
from actors.radar.service import Radar
from actors.sessions.actor import SessionActor
from actors.sessions.between_turns import require_between_turns
from actors.sessions.commands import Perform
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.targets.service import Targets
from actors.tasks import transitions
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.review import Review
from actors.tasks.work import Works, require_reviewed
from protocol.checkout_landing import ChooseBranch
from protocol.errors import IcodeError
from protocol.landing import MAX_CARS, Car, Order, Preview, PreviewLanding


@frozen
class Boarding:
    book: Book
    targets: Targets
    projects: Projects
    roster: Roster
    settings: SettingsFile
    review: Review
    works: Works
    radar: Radar

    async def preview(self, request: PreviewLanding) -> Preview:
        order = request.order
        if not 0 < len(order.work) <= MAX_CARS:
            raise IcodeError("BAD_VALUE", f"A train has from 1 to {MAX_CARS} tasks or sessions.")
        cars = {car.session: car for name in order.work for car in await self._cars(name, order)}
        return await self.of(list(cars.values()), order)

    async def of(self, cars: list[Car], order: Order) -> Preview:
        branches = {(car.project, car.branch) for car in cars}
        if stacked := next((car for car in cars if (car.project, car.onto) in branches), None):
            message = f"{stacked.id} would get no further than {stacked.onto}, which is in this train too."
            raise IcodeError("BAD_VALUE", message, "Land it first and by itself, or name one branch with --onto.")
        checks = {}
        for project in dict.fromkeys(car.project for car in cars):
            checks[project] = (await self.projects.recipe(await self.projects.find(project))).check
        ids = {car.session: car.id for car in cars}
        suggested = list(dict.fromkeys(ids[each] for each in landing_order(list(ids), self.radar.entries)))
        return Preview(cars, order.method or (await self.settings.current()).get("landing.method"), checks, suggested)

    async def parts_of(self, task: TaskRecord, projects: list[str], onto: str | None = None) -> list[Car]:
        task = await self.review.compare(task)
        if task.outcome and task.judgment and task.judgment.stale:
            message = f"The files of {task.id} have changed since you accepted it."
            raise IcodeError("TREE_CHANGED", message, "Look at its changes, and accept it again.", task=task.id)
        return [await self._car(self.roster.find(task.parts[project]), task, onto) for project in projects]

    async def _cars(self, name: str, order: Order) -> list[Car]:
        try:
            task = await self.book.find(name)
        except IcodeError as error:
            if error.code != "TASK_NOT_FOUND" or name.startswith("tsk_"):
                raise
            actor = self.roster.session(name)
            if not actor.record.job:
                return [await self._car(actor, None, order.onto)]
            if not actor.record.task:
                raise IcodeError("BAD_VALUE", f"{actor.record.id} holds no work to land.") from None
            task = await self.book.load(actor.record.task)
            if actor.record.id not in task.current:
                message = f"{actor.record.id} is not the attempt that {task.id} goes on with."
                raise IcodeError("BAD_VALUE", message, "Name the task, or pick that attempt.") from None
        if task.open_pulls:
            remedy = f"Merge that with `icode task merge {task.id}`, or close it."
            raise IcodeError("PULL_REQUEST_OPEN", f"{task.id} has an open pull request.", remedy, task=task.id)
        transitions.require(task, "land")
        return await self.parts_of(task, [it for it in task.parts if not task.merged.get(it)], order.onto)

    async def _car(self, actor: SessionActor, task: TaskRecord | None, onto: str | None) -> Car:
        await actor.mailbox.ask(Perform(lambda record: require_between_turns(record, actor.target)))
        record, work = actor.record, await self.works.settled(actor.record.id)
        if task:
            require_reviewed(task, record.project, work)
        await self.works.require_whole(record.id, work)
        check_of(await self.projects.recipe(await self.projects.find(record.project), record.checkout.path), record)
        onto = await self.targets.call(ChooseBranch(record.checkout, onto))
        id, title = (task.id, task.title) if task else (record.id, actor.view().title)
        branch = work.branch or record.checkout.branch
        car = Car(id, record.id, record.task, record.project, title, branch, onto, work.uncommitted, work.head)
        return evolve(car, earlier=await self.book.read(table.last_of, record.id, onto))

"""What helps the person to choose: flags beside a diff, and a race's attempts side by side."""

from contextlib import suppress
from datetime import UTC, datetime

import trio
from attrs import frozen

from actors.checkouts.sides import SideTerminals
from actors.landing.flags import flags
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.tasks import races
from actors.tasks.book import Book
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.tasks.review import Review
from actors.tasks.view import attempt_view
from actors.tasks.work import Works
from protocol.changes import Patch
from protocol.checkout_landing import DiffCheckouts, ReadWork
from protocol.checkout_review import CheckoutChanges, CheckoutPatch
from protocol.errors import IcodeError
from protocol.gates import CompareAttempts, Contender, DiffAttempts, Drift, Flag, ListFlags, ReadDrift
from protocol.tasks import MAX_PAGE


@frozen
class Comparing:
    book: Book
    roster: Roster
    works: Works
    sides: SideTerminals
    settings: SettingsFile
    review: Review

    async def flags(self, request: ListFlags) -> list[Flag]:
        id = request.session
        changes, patch = await self.works.ask(id, CheckoutChanges), await self.works.ask(id, CheckoutPatch)
        check = (await self.sides.recipe(self.roster.owner(id).record)).check
        protected = (await self.settings.current()).get("mira.protected_paths")
        return await trio.to_thread.run_sync(flags, changes, patch, check, protected)

    async def drift(self, request: ReadDrift) -> list[Drift]:
        if len(request.sessions) > MAX_PAGE:
            raise IcodeError("BAD_VALUE", f"Ask about at most {MAX_PAGE} sessions at once.")
        found = []
        for session in request.sessions:
            with suppress(IcodeError):
                work = await self.works.ask(session, ReadWork)
                found.append(Drift(session, work.uncommitted, work.ahead, work.behind))
        return found

    async def compare(self, request: CompareAttempts) -> list[Contender]:
        task = await self.review.compare(await self.book.find(request.task))
        return [await self._contender(task, attempt) for attempt in races.finalists(task)]

    async def diff(self, request: DiffAttempts) -> Patch:
        task = await self.book.find(request.task)
        first, second = (races.named(task, name).session or "" for name in (request.first, request.second))
        if not {first, second} <= set(task.checkouts):
            raise IcodeError("NO_CHECKOUT", "One of the two has no checkout.")
        return await self.works.ask(first, lambda where: DiffCheckouts(where, self.roster.find(second).record.checkout))

    async def _contender(self, task: TaskRecord, attempt: AttemptRecord) -> Contender:
        runs = [each for each in task.attempts if each.session == attempt.session]
        seconds = sum(
            ((it.ended_at or datetime.now(UTC)) - it.started_at).total_seconds() for it in runs if it.started_at
        )
        actor, files = self.roster.get(attempt.session), None
        with suppress(IcodeError):
            files = (await self.works.ask(actor.record.id, CheckoutChanges)).files if actor else None
        return Contender(
            attempt_view(task, attempt),
            picked=not task.racing and attempt.session == task.session,
            seconds=seconds,
            files=None if files is None else len(files),
            added=sum(file.added or 0 for file in files or ()),
            removed=sum(file.removed or 0 for file in files or ()),
            usage=actor.view().usage if actor else None,
        )

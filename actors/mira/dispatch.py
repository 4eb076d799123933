"""Mira's part in tasks: submitting one, recommending a decision, and flagging what one did unattended."""

from datetime import UTC, datetime

from attrs import evolve

from actors.mira import policy
from actors.mira.policy import Candidate, Policy
from actors.review.reading import Reading
from actors.settings.file import SettingsFile
from actors.store.store import Db, rows
from actors.tasks import moves, table, transitions
from actors.tasks.book import Book
from actors.tasks.record import TaskRecord
from actors.tasks.service import Tasks, filled
from actors.tasks.view import task_view
from actors.toolkit.text import shorten
from protocol.changes import ListChanges
from protocol.errors import IcodeError
from protocol.mira import Recommend, Submit
from protocol.tasks import Task

MAX_REASON = 1000


class Dispatching:
    def __init__(self, book: Book, tasks: Tasks, reading: Reading, settings: SettingsFile) -> None:
        self._book = book
        self._tasks = tasks
        self._reading = reading
        self._settings = settings

    async def submit(self, request: Submit) -> Task:
        task = await self._tasks.draft(evolve(request.task, backlog=True), "mira", request.turn)
        candidate = Candidate(task.title, task.instruction, task.workflow != "quick", request.large, request.risky)
        return task_view(await self._book.write(_submit, task, await self._policy(), candidate))

    async def require_harmless(self, task: Task, message: str) -> None:
        """Nobody has approved a task that started by itself, so what she adds to it meets the policy too."""
        if task.dispatch and task.dispatch.automatic and (why := policy.protected(await self._policy(), message)):
            raise IcodeError("FORBIDDEN", f"{task.id} started by itself, and this message is refused because {why}.")

    async def recommend(self, request: Recommend) -> Task:
        reason = shorten(filled(request.recommendation.reason, "reason"), MAX_REASON)

        def move(task: TaskRecord, _: datetime) -> TaskRecord:
            if transitions.situation(task) != "review":
                raise IcodeError("BAD_STATE", f"{task.id} does not await review.")
            return evolve(task, recommendation=evolve(request.recommendation, reason=reason))

        return task_view(await self._book.apply((await self._book.find(request.task)).id, move))

    async def flag_diffs(self) -> None:
        while True:
            revised = self._book.revised.next()
            for task in await self._book.read(_unchecked):
                await self._book.write(_flag, task, await self._flag_of(task))
            await revised.wait()

    async def _flag_of(self, task: TaskRecord) -> str:
        try:
            changes = await self._reading.files(ListChanges(task.session or ""))
        except IcodeError as error:
            return f"It started by itself, and its diff could not be checked for protected paths. {error.message}"
        paths = [path for file in changes.files for path in (file.path, file.old_path) if path]
        unread = "It started by itself, and has changed too many files to check." if changes.truncated else ""
        return shorten(policy.flag((await self._policy()).paths, paths) or unread, MAX_REASON)

    async def _policy(self) -> Policy:
        settings = await self._settings.current()
        keys = "auto_dispatch", "per_project", "per_day", "protected_paths", "protected_keywords"
        return Policy(*(settings.get(f"mira.{key}") for key in keys))


def _submit(db: Db, task: TaskRecord, rules: Policy, candidate: Candidate) -> TaskRecord:
    """Counted and stored in one transaction, so that no crash and no race gets past a cap."""
    midnight = datetime.now(UTC).astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
    today = [row["project"] for row in rows(db, "SELECT * FROM auto_dispatches WHERE at >= ?", table.stamp(midnight))]
    dispatch = policy.decide(rules, candidate, in_project=today.count(task.project), in_all=len(today))
    if not dispatch.automatic:
        return table.propose(db, evolve(task, proposed=True, dispatch=dispatch))
    task = table.insert(db, moves.start(evolve(task, dispatch=dispatch), task.created_at))
    row = task.id, task.project, table.stamp(task.created_at)
    db.execute("INSERT INTO auto_dispatches VALUES (?, ?, ?, NULL)", row)
    return task


def _unchecked(db: Db) -> list[TaskRecord]:
    """Those whose work can be accepted, which that of a failed one can too."""
    ranks = ", ".join(str(table.GROUPS.index(group)) for group in ("review", "failed"))
    where = f"shelf = 'open' AND rank IN ({ranks}) AND checked IS NOT since"
    found = rows(db, f"SELECT record FROM auto_dispatches CROSS JOIN tasks ON id = task WHERE {where}")
    return [table.parse(row["record"]) for row in found]


def _flag(db: Db, seen: TaskRecord, flag: str) -> None:
    db.execute("UPDATE auto_dispatches SET checked = ? WHERE task = ?", (table.stamp(seen.since), seen.id))
    task = table.load(db, seen.id)
    if task.dispatch and task.session in task.checkouts:
        table.apply(db, task, lambda task, _: evolve(task, dispatch=task.dispatch and evolve(task.dispatch, flag=flag)))

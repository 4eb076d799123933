"""The requests that make, show and steer tasks."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.checkouts.creation import check_options
from actors.harnesses.catalog import Catalogs
from actors.projects.service import Projects
from actors.sessions.commands import Sync
from actors.sessions.delivery import checked_text
from actors.sessions.lifecycle import title_from
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.store import events
from actors.store.events import NewEvent
from actors.tasks import listing, moves, progress, prompts, stages, table, transitions
from actors.tasks.book import PAUSE_SECONDS, Book
from actors.tasks.races import Move, in_lanes, in_session
from actors.tasks.record import AttemptRecord, TaskRecord
from actors.tasks.reports import Report, SavePlan, after_report
from actors.tasks.runner import until_shelved
from actors.tasks.staging import Staging
from actors.tasks.view import task_view
from actors.toolkit.ids import new_id
from actors.toolkit.pulse import Pulse, emit_changes
from actors.toolkit.text import shorten
from protocol import gates, tasks
from protocol.attention import Event, ReadTaskLog
from protocol.errors import IcodeError, Unreachable
from protocol.server import Emit
from protocol.supervisors import SUPERVISING_HARNESSES
from protocol.tasks import Entrant, Origin, Selection, Task, TaskDetail, TaskPage, Workflow

STOP_SECONDS = 30
UNTITLED = "Untitled task"


class Tasks:
    def __init__(
        self,
        book: Book,
        projects: Projects,
        harnesses: Catalogs,
        settings: SettingsFile,
        roster: Roster,
        staging: Staging,
        changed: Pulse,
    ) -> None:
        self._book = book
        self._projects = projects
        self._harnesses = harnesses
        self._settings = settings
        self._roster = roster
        self._staging = staging
        self._changed = changed

    async def draft(self, request: tasks.NewTask, origin: Origin, source: str | None = None) -> TaskRecord:
        """Checked and ready for `table.insert`: queued, unless the request says backlog."""
        _require_coherent(request)
        workflow, now = "planned" if request.quick_start else request.workflow, datetime.now(UTC)
        instruction = "" if request.quick_start else filled(request.instruction, "instruction")
        projects = [await self._projects.find(each) for each in (request.project, *request.also)]
        if len({each.target for each in projects}) > 1:
            raise IcodeError("BAD_VALUE", "One agent works in all of a task's projects, so they must be on one target.")
        project, *also = dict.fromkeys(each.id for each in projects)
        entrants = [
            Entrant(await self._harness(project, each.harness, each.model, workflow), each.model or None)
            for each in (Entrant(request.harness or "", request.model), *request.rivals)
        ]
        task = TaskRecord(
            id=new_id("tsk"),
            project=project,
            title=title_from(request.title or "") or title_from(instruction) or UNTITLED,
            instruction=instruction,
            origin=origin,
            source=source,
            harness=entrants[0].harness,
            model=entrants[0].model,
            base=request.base or None,
            workflow=workflow,
            since=now,
            filed_at=now,
            created_at=now,
            entrants=tuple(entrants) if request.rivals else (),
            after=tuple(dict.fromkeys([(await self._book.find(each)).id for each in request.after])),
            also=tuple(also),
            branch=request.branch or None,
            publish=request.publish,
        )
        return task if request.backlog else moves.start(task, now)

    async def add(self, task: TaskRecord) -> Task:
        """For the person, who is there to be told what would keep it from starting."""
        harnesses = self._harnesses.of(await self._projects.find(task.project))
        for harness in {task.harness, *(each.harness for each in task.entrants)}:
            with suppress(Unreachable):  # it waits in the queue for its target
                await harnesses.locate(await harnesses.find(harness))
        await self._projects.require_base(task.project, task.base)
        if task.branch and not task.pulls:
            await self._staging.require_branch(task)
        return task_view(await self._book.write(table.insert, task))

    async def propose(self, request: tasks.NewTask, origin: Origin, session: str, harness: str) -> Task:
        """`harness` is the proposer's own, which will do where the settings name none."""
        harness = (await self._settings.current()).get("tasks.harness") or harness
        task = await self.draft(evolve(request, harness=harness, backlog=True), origin, session)
        return task_view(await self._book.write(table.propose, evolve(task, proposed=True)))

    async def report(self, session: str, report: Report) -> Task:
        """From the agent of a task's session. Its turn may have begun a moment ago, and an attempt with it."""
        actor = self._roster.find(session)
        await actor.mailbox.ask(Sync())
        if actor.record.task is None:
            raise IcodeError("BAD_STATE", "This session belongs to no task.")

        if isinstance(report, SavePlan):
            report = evolve(report, to_approve=(await self._settings.current()).get("tasks.approve_plans"))

        def move(task: TaskRecord, now: datetime) -> TaskRecord:
            record = actor.record
            task = progress.observed(task, now, session=record)
            return after_report(task, record.id, record.turn.number, report)

        return task_view(await self._book.apply(actor.record.task, in_session(actor.record.id, move)))

    async def show(self, request: tasks.ShowTask) -> Task:
        return task_view(await self._book.find(request.task))

    async def page(self, request: tasks.ListTasks) -> TaskPage:
        return await self._book.read(listing.page, await self._resolved(request.selection))

    async def log(self, request: ReadTaskLog) -> list[Event]:
        return await self._book.read(events.about, "task", (await self._book.find(request.task)).id, request.limit)

    async def watch_page(self, request: tasks.WatchTasks, emit: Emit[TaskPage]) -> None:
        await self._book.follow(partial(listing.page, selection=await self._resolved(request.selection)), emit)

    async def watch(self, request: tasks.WatchTask, emit: Emit[TaskDetail]) -> None:
        async def detail(id: str) -> TaskDetail:
            task = await self._book.read(table.load, id)
            sessions = self._roster.views(list(filter(None, map(self._roster.get, task.sessions))))
            return TaskDetail(task_view(task), sessions, transitions.refusals(task))

        found = await self._book.find(request.task)
        await emit_changes(partial(detail, found.id), emit, self._changed, pause=PAUSE_SECONDS)

    async def edit(self, request: tasks.EditTask) -> Task:
        task = await self._book.find(request.task)
        to: dict[str, object] = {} if request.publish is None else {"publish": request.publish}
        if request.instruction is not None:
            to["instruction"] = instruction = filled(request.instruction, "instruction")
            if task.title == title_from(task.instruction):
                to["title"] = title_from(instruction)
        if request.title is not None:
            to["title"] = filled(title_from(request.title), "title")
        if request.harness is not None or request.model is not None:
            to["harness"], to["model"] = await self._choice(task, request.harness, request.model)
        to["base"] = await self._base(task, request.base)
        return await self._apply(task.id, partial(moves.edit, to=to))

    async def start(self, request: tasks.StartTask) -> Task:
        return await self._apply(request.task, moves.start)

    async def approve(self, request: tasks.ApproveTask) -> Task:
        return await self._until_stopped(
            await self._apply(request.task, partial(stages.approve, backlog=request.backlog))
        )

    async def decline(self, request: tasks.DeclineTask) -> Task:
        return await self._apply(request.task, moves.decline)

    async def cancel(self, request: tasks.CancelTask) -> Task:
        return await self._until_stopped(await self._apply(request.task, moves.cancel))

    async def retry(self, request: tasks.RetryTask) -> Task:
        if request.same_checkout:
            if request.harness or request.model or request.base:
                raise IcodeError("BAD_VALUE", "A retry in the same checkout keeps its harness, model and base.")
            return await self._apply(request.task, moves.go_on)
        task = await self._book.find(request.task)
        harness, model = await self._choice(task, request.harness, request.model)
        base = await self._base(task, request.base)
        return await self._apply(task.id, partial(moves.retry, harness=harness, model=model, base=base))

    async def send(self, request: tasks.SendToTask) -> Task:
        text, id = filled(request.text, "message"), (await self._book.find(request.task)).id
        only = request.session and self._roster.owner(request.session).record.id

        transitions.require(seen := await self._book.load(id), "send")

        def addressed(lane: TaskRecord) -> bool:
            return not seen.racing or (only in lane.sessions if only else "send" in transitions.allowed(lane))

        task = await self._book.apply(id, in_lanes(partial(moves.send, text=text, sender=request.sender), addressed))
        for lane in filter(addressed, task.lanes):
            if lane.holder:
                task = await self._tell(lane, lane.holder, text, request.sender)
        return task_view(task)

    async def set_plan(self, request: gates.SetPlan) -> Task:
        plan = filled(request.plan, "plan")
        return await self._apply(request.task, partial(stages.set_plan, plan=plan, replaces=request.replaces))

    async def to_stage(self, request: gates.MoveToStage) -> Task:
        return await self._until_stopped(await self._apply(request.task, partial(stages.to_stage, stage=request.stage)))

    async def _tell(self, lane: TaskRecord, attempt: AttemptRecord, text: str, sender: str) -> TaskRecord:
        actor = self._roster.find(attempt.session or "")
        script = await self._staging.script(lane, prompts.template_for(lane, attempt))
        await actor.mailbox.ask(prompts.message(lane, script, text, sender))
        details = {"detail": shorten(text, 2000), "sender": sender}
        await self._book.write(events.append, NewEvent("task.messaged", lane.project, details=details, task=lane.id))
        # So that the answer says that it waits no longer.
        observe = in_lanes(lambda task, now: progress.observed(task, now, session=actor.record))
        return await self._book.apply(lane.id, observe)

    async def _apply(self, task: str, move: Move) -> Task:
        return task_view(await self._book.apply((await self._book.find(task)).id, move))

    async def _until_stopped(self, task: Task) -> Task:
        with trio.move_on_after(STOP_SECONDS):
            stopped = await self._book.until(task.id, lambda now: transitions.situation(now) != "stopping")
            if stopped.outcome and (actor := self._roster.get(stopped.session)):
                await until_shelved(actor)
            return task_view(stopped)
        message = f"The processes of {task.id} have not ended yet."
        raise IcodeError("STILL_STOPPING", message, "iCode keeps trying. See `icode status`.", retryable=True)

    async def _resolved(self, selection: Selection) -> Selection:
        if selection.project is None:
            return selection
        return evolve(selection, project=(await self._projects.find(selection.project)).id)

    async def _base(self, task: TaskRecord, base: str | None) -> str | None:
        if base is None or base == task.base:
            return task.base
        await self._projects.require_base(task.project, base)
        return base or None

    async def _choice(self, task: TaskRecord, harness: str | None, model: str | None) -> tuple[str, str | None]:
        """One harness's model means nothing to another."""
        harness = harness or task.harness
        model = task.model if model is None and harness == task.harness else model or None
        return await self._harness(task.project, harness, model, task.workflow), model

    async def _harness(self, project: str, name: str | None, model: str | None, workflow: Workflow) -> str:
        harnesses = self._harnesses.of(await self._projects.find(project))
        adapter = await harnesses.find(name or (await self._settings.current()).get("tasks.harness"))
        if not (adapter.agent and adapter.takes_prompt):
            remedy = "Choose an agent. A harness of your own needs {prompt} in its command."
            raise IcodeError("BAD_VALUE", f"{adapter.title} cannot be given a task's instruction.", remedy)
        if workflow == "planned" and adapter.name not in SUPERVISING_HARNESSES:
            remedy = "Choose claude, codex or opencode, or the quick workflow."
            raise IcodeError("BAD_VALUE", f"{adapter.title} cannot be given iCode's tool that saves a plan.", remedy)
        check_options(adapter, None, model)
        return adapter.name


def filled(text: str, name: str) -> str:
    if not (text := checked_text(text).strip()):
        raise IcodeError("BAD_VALUE", f"The {name} is empty.")
    return text


def _require_coherent(request: tasks.NewTask) -> None:
    for what, given, most in (
        ("harnesses", len(request.rivals) + 1, tasks.MAX_RIVALS),
        ("projects", len(request.also) + 1, tasks.MAX_PROJECTS),
        ("tasks to wait for", len(request.after), tasks.MAX_PREDECESSORS),
    ):
        if given > most:
            raise IcodeError("BAD_VALUE", f"A task has at most {most} {what}.")
    if request.rivals and (request.workflow != "quick" or request.quick_start or request.also or request.pull):
        message = "A race is a quick task in one project, with no pull request to start from."
        raise IcodeError("BAD_VALUE", message, "Name one harness.")

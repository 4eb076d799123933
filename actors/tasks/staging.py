"""Gives a task's attempts their checkouts, and each stage its own prompt and conversation."""

import re
import unicodedata
from functools import partial
from importlib.resources import files

import trio
from attrs import evolve

from actors.checkouts.creation import Creator
from actors.projects.service import Projects
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Amend, Restart
from actors.sessions.record import Job, Record
from actors.sessions.roster import Roster
from actors.tasks import prompts
from actors.tasks.prompts import Name, Script
from actors.tasks.record import AttemptRecord, TaskRecord
from protocol.checkout import Base, Checkout, PlanCheckout
from protocol.checkout_landing import FetchPull, ReadPrompt
from protocol.errors import IcodeError
from protocol.sessions import NewSession

MAX_SLUG = 40
MAX_SUFFIX = 50
STAGE_BRIEFING = (
    "You are working on one stage of an iCode task, in a git worktree of your own, and the person may be away. "
    "Use propose_task for work that is outside this task. The git stash is shared with other agents, so do not use it."
)


class Staging:
    def __init__(self, projects: Projects, roster: Roster, creator: Creator) -> None:
        self._projects = projects
        self._roster = roster
        self._creator = creator

    async def create(self, task: TaskRecord, attempt: AttemptRecord) -> None:
        """Its agent starts last, when its other checkouts are set up. After a crash it goes on where it was."""
        assert attempt.session
        for project, id in zip(task.also, attempt.companions, strict=True):
            if not self._roster.get(id):
                record = await self._planned(task, NewSession(project, "shell"), id)
                await self._creator.make(evolve(record, job=Job("companion", task.id)))
        for id in attempt.companions:
            record = await self._roster.find(id).until(lambda record: record.state != "setting_up")
            if record.state == "setup_failed":
                raise IcodeError("SETUP_FAILED", f"In {record.checkout.path}: {record.setup_failure}")
        start = await self._start_of(task)
        base = start.start_commit if start else task.base or task.follows or None
        request = NewSession(task.project, attempt.harness, task.instruction, base, model=attempt.model)
        record = await self._planned(task, request, attempt.session)
        record = evolve(record, checkout=evolve(record.checkout, base=start or record.checkout.base))
        script = await self.script(task, prompts.template_for(task, attempt), record.checkout)
        run = evolve(record.run, prompt=prompts.first_prompt(task, attempt, script))
        also = tuple(self._roster.find(id).record.checkout for id in attempt.companions)
        job = Job("pr_reviewer" if task.reviewing else "agent", task.id, attempt.ticket, also=also)
        await self._creator.make(for_stage(prompts.template_for(task, attempt), evolve(record, run=run, job=job)))

    async def require_branch(self, task: TaskRecord) -> None:
        for project in (task.project, *task.also):
            try:
                target, path = await self._projects.repository(project)
                await target.call(PlanCheckout(path, task.branch or ""))
            except IcodeError as error:
                if error.code in ("BAD_BRANCH_NAME", "BRANCH_EXISTS"):  # anything else may have passed by then
                    raise

    async def script(self, task: TaskRecord, name: Name | None, own: Checkout | None = None) -> Script:
        """`own` is the checkout in its first project, if that has no session yet."""
        if name is None and not task.also:
            return prompts.QUICK
        checkouts = {}
        for project, session in task.parts.items():
            actor = self._roster.get(session)
            if checkout := actor.record.checkout if actor else own:
                checkouts[(await self._projects.find(project)).name] = checkout
        if name is None:
            return Script("$instruction\n\n$checkouts", checkouts)
        target, path = await self._projects.repository(task.project)
        theirs = await target.call(ReadPrompt(path, f"{name}.md"))
        ours = files(__package__).joinpath("templates", f"{name}.md")
        return Script(theirs.strip() or await trio.to_thread.run_sync(ours.read_text, "utf-8"), checkouts)

    async def open_review(self, task: TaskRecord, actor: SessionActor) -> None:
        """A conversation that knows the findings, and waits for the person. A later verdict does not end it."""
        record = actor.record
        if not (task.verdict and record.job) or record.turn.number > task.attempts[-1].turn:
            return
        try:
            briefing = (await self.script(task, "review")).told(task, findings=prompts.findings_in_words(task.verdict))
            is_new = record.job.reminder != prompts.REMINDERS["review"]
            if is_new or record.job.briefing != briefing:
                await actor.mailbox.ask(Amend(partial(for_stage, "review", briefing=briefing)))
            if is_new:
                await actor.mailbox.ask(Restart())
        except IcodeError as error:  # its work can be reviewed without it
            if actor.target.has_cut_short(error):  # it stays owed
                await actor.mailbox.ask(Amend(lambda now: evolve(now, job=record.job)))
                raise

    async def _start_of(self, task: TaskRecord) -> Base | None:
        """If that is a pull request."""
        own = task.pull_in(task.project)
        if not (task.remote and (pull := task.reviewing or (own and own.request))):
            return None
        target, path = await self._projects.repository(task.project)
        return await target.call(FetchPull(path, task.remote, pull.number, pull.head, pull.base))

    async def _planned(self, task: TaskRecord, request: NewSession, id: str) -> Record:
        """A branch whose name is taken, as by an earlier attempt, gets a number."""
        name = task.branch or (readable_branch(task) if task.gated else None)
        for branch in [name, *(f"{name}-{number}" for number in range(2, MAX_SUFFIX) if name)]:
            try:
                return evolve(await self._creator.plan(evolve(request, branch=branch), id), title=task.title)
            except IcodeError as error:
                if (refusal := error).code != "BRANCH_EXISTS":
                    break
        raise refusal


def for_stage(name: Name | None, record: Record, *, briefing: str = "") -> Record:
    """It takes effect with the next launch."""
    assert record.job
    job = evolve(
        record.job,
        briefing=briefing or (STAGE_BRIEFING if name else ""),
        reminder=prompts.REMINDERS.get(name, ""),
        read_only=name in ("planning", "pull-request-review"),
    )
    return evolve(record, job=job)


def readable_branch(task: TaskRecord) -> str:
    """It ends with the start of the task's id, so that no branch on a remote has had that name."""
    plain = unicodedata.normalize("NFKD", task.title).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", plain) if task.instruction else []
    slug = "-".join(words)[: MAX_SLUG + 1]
    slug = (slug.rpartition("-")[0] if len(slug) > MAX_SLUG else slug) or "task"
    return f"{f'{task.issue.number}-' if task.issue else 'icode/'}{slug}-{task.id.partition('_')[2][:4]}"

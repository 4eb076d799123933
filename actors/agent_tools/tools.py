"""iCode's tools for agents. A class is a tool: its fields are the arguments, and the model reads its docstring."""

from abc import abstractmethod
from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from actors.agent_tools.caller import Caller
from actors.agent_tools.means import ToolMeans
from actors.store import events
from actors.store.events import NewEvent
from actors.tasks import reports
from actors.tasks.service import filled
from actors.toolkit.text import shorten
from protocol.checkout import ReadBranches
from protocol.checkout_review import CheckoutPatch
from protocol.errors import IcodeError
from protocol.evidence import ReviewDraft
from protocol.tasks import MAX_PAGE, ListTasks, NewTask, Selection, ShowTask, Task

MAX_NOTE = 2000
MAX_BRANCHES = 50
MAX_DIFF = 60_000  # characters; Claude Code refuses a result of over 25,000 tokens
DONE = "Recorded."
DRAFTED = "The draft is saved. End your turn."


class Tool(BaseModel):
    name: ClassVar[str]
    reads_only: ClassVar[bool] = False

    @abstractmethod
    async def run(self, caller: Caller, means: ToolMeans) -> object:
        """Text, or anything that has a form in JSON."""


class GetContext(Tool):
    """Your role, project and checkout, and your task with its whole instruction and earlier attempts."""

    name = "get_context"
    reads_only = True

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        record, checkout = caller.record, caller.record.checkout
        project = await means.projects.find(record.project)
        task = await means.tasks.show(ShowTask(record.task)) if record.task else None
        attempts = task.attempts if task else []
        return {
            **(await _for_a_gate(caller, means) if caller.passage else {}),
            "findings": task and task.verdict,
            "other_checkouts": [each.path for each in record.also],
            "role": caller.role,
            "session": record.id,
            "project": {"id": project.id, "name": project.name},
            "checkout": {"path": checkout.path, "branch": checkout.branch, "base": checkout.base, "port": record.port},
            "task": task and _in_brief(task),
            "attempts": [{"status": each.status, "prompt": each.prompt, "summary": each.summary} for each in attempts],
        }


class QueryLog(Tool):
    """The latest events, oldest first: of your task, or for a supervisor of the project."""

    name = "query_log"
    reads_only = True
    limit: int = Field(50, ge=1, le=200)
    task: str | None = Field(None, description="For a supervisor: only the events of this task.")

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        record = caller.record
        if name := self.task or record.task:
            if (task := await caller.task_named(name, means.tasks)) is None:
                raise IcodeError("FORBIDDEN", f"{name[:100]!r} is no task of yours.")
            return await means.store.read(events.about, "task", task, self.limit)
        if caller.role == "supervisor":
            return await means.store.read(events.about, "project", record.project, self.limit)
        return await means.store.read(events.about, "session", record.id, self.limit)


class LogEvent(Tool):
    """Adds a note to the log that the person reads: a decision, a finding or a risk."""

    name = "log_event"
    message: str

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        record, details = caller.record, {"detail": shorten(filled(self.message, "message"), MAX_NOTE)}
        await means.store.write(
            events.append, NewEvent("agent.note", record.project, record.id, details, task=record.task)
        )
        return DONE


class SetActivity(Tool):
    """Says in a few words what you are doing now. The person sees it beside your task."""

    name = "set_activity"
    activity: str

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        await means.tasks.report(caller.record.id, reports.Doing(self.activity))
        return DONE


class SetTitle(Tool):
    """Gives your task a short title."""

    name = "set_title"
    title: str

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        await means.tasks.report(caller.record.id, reports.Retitle(self.title))
        return DONE


class GetPlan(Tool):
    """Your task's plan."""

    name = "get_plan"
    reads_only = True

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        return (await means.tasks.show(ShowTask(caller.record.task or ""))).plan or "The task has no plan."


class SetPlan(Tool):
    """Saves your task's plan, in Markdown, in place of any earlier one."""

    name = "set_plan"
    plan: str

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        await means.tasks.report(caller.record.id, reports.SavePlan(self.plan))
        return DONE


class SetStatus(Tool):
    """blocked: you cannot go on without the person, who is told the reason. implementing: you can again.
    review: the work is finished.
    """

    name = "set_status"
    status: Literal["implementing", "blocked", "review"]
    reason: str = Field("", description="Needed for blocked: your question, or what you lack.")

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        blocked = self.status == "blocked"
        await means.tasks.report(caller.record.id, reports.Declare("blocked" if blocked else "working", self.reason))
        if blocked:
            return "The person is told. End your turn; their answer comes as your next prompt."
        if self.reason.strip():
            await LogEvent(message=self.reason).run(caller, means)
        return "End your turn with a summary. The task then goes on to review." if self.status == "review" else DONE


class ProposeTask(Tool):
    """Proposes a separate task in this project. It runs only if the person approves it."""

    name = "propose_task"
    instruction: str = Field(description="All that an agent who knows nothing of this conversation needs.")
    title: str | None = None

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        record = caller.record
        request = NewTask(record.project, self.instruction, self.title)
        task = await means.tasks.propose(
            request, "supervisor" if record.supervises else "agent", record.id, record.harness
        )
        return f"{task.id} waits for the person to approve, edit or decline it."


class RequestDelete(Tool):
    """Asks the person to drop your task, for example because it is done already. It deletes nothing."""

    name = "request_delete"
    reason: str

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        await means.tasks.report(caller.record.id, reports.AskToDelete(self.reason))
        return "The person is asked. End your turn."


class GetConflicts(Tool):
    """The merge conflicts that your work, committed or not, has now with its base branch and with other agents'."""

    name = "get_conflicts"
    reads_only = True

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        return await means.radar.for_agent(caller.record)


class ApproveReview(Tool):
    """Drafts an approval of the pull request, in place of any earlier draft. The person submits it."""

    name = "approve_review"
    body: str = Field("", description="In Markdown.")

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        await means.tasks.report(caller.record.id, ReviewDraft(True, self.body))
        return DRAFTED


class RequestChanges(Tool):
    """Drafts a request for changes to the pull request, in place of any earlier draft. The person submits it."""

    name = "request_changes"
    body: str = Field(description="What must change and why, in Markdown.")

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        await means.tasks.report(caller.record.id, ReviewDraft(False, self.body))
        return DRAFTED


class ReportProgress(Tool):
    """Says in a few words what you are doing now. The person sees it at the gate."""

    name = "report_progress"
    message: str

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        assert caller.passage
        caller.passage.report(self.message)
        return DONE


class ListProjectTasks(Tool):
    """The project's tasks, with long texts cut short. History holds the accepted, rejected and declined ones."""

    name = "list_tasks"
    reads_only = True
    shelf: Literal["open", "history"] = "open"
    search: str = ""
    offset: int = Field(0, ge=0)
    limit: int = Field(50, ge=1, le=MAX_PAGE)

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        selection = Selection(
            self.shelf, caller.record.project, search=self.search, offset=self.offset, limit=self.limit
        )
        page = await means.tasks.page(ListTasks(selection))
        return {"total": page.total, "tasks": [_in_brief(task) for task in page.tasks]}


class RepoInfo(Tool):
    """Brings your checkout up to date with its base branch. Gives its commit, the branches and the project's
    commands.
    """

    name = "repo_info"

    async def run(self, caller: Caller, means: ToolMeans) -> object:
        checkout = caller.record.checkout
        project = await means.projects.find(caller.record.project)
        advanced, recipe = await means.supervisors.bring_up_to_date(checkout), await means.projects.recipe(project)
        branches = await means.targets.of(project).call(ReadBranches(project.path))
        return {
            "name": project.name,
            "checkout": checkout.path,
            "base_branch": checkout.base.branch,
            "commit": advanced.commit,
            "behind_its_base": advanced.problem,
            "branches": branches.names[:MAX_BRANCHES],
            "commands": {"setup": recipe.setup, "run": recipe.run, "check": recipe.check},
        }


FOR_ALL: tuple[type[Tool], ...] = (GetContext, QueryLog)
WITH_A_TASK: tuple[type[Tool], ...] = (
    LogEvent,
    SetActivity,
    SetTitle,
    GetPlan,
    SetPlan,
    SetStatus,
    ProposeTask,
    RequestDelete,
    GetConflicts,
)
BY_ROLE: dict[str, tuple[type[Tool], ...]] = {
    "supervisor": (ListProjectTasks, RepoInfo, ProposeTask, LogEvent),
    "pr_reviewer": (LogEvent, SetActivity, RequestDelete, ApproveReview, RequestChanges),
    "gate": (GetPlan, ReportProgress),
}


def tools_for(caller: Caller) -> dict[str, type[Tool]]:
    own = BY_ROLE.get(caller.role, WITH_A_TASK if caller.record.task else ())
    return {tool.name: tool for tool in (*FOR_ALL, *own)}


def _in_brief(task: Task) -> dict[str, object]:
    told = ("id", "title", "instruction", "origin", "workflow", "stage", "status", "outcome", "proposed", "summary")
    return {name: getattr(task, name) for name in told} | {"reason": task.judgment.reason if task.judgment else None}


async def _for_a_gate(caller: Caller, means: ToolMeans) -> dict[str, object]:
    records, diffs = caller.passage.records if caller.passage else [], {}
    for record in records:
        patch, share = await means.targets.call(CheckoutPatch(record.checkout)), MAX_DIFF // len(records)
        cut = "\n(The diff goes on. Read the rest in the checkout.)" if patch.truncated or patch.text[share:] else ""
        diffs[record.checkout.path] = patch.text[:share] + cut
    return {"diffs": diffs}

"""All that Mira can change. Approving, judging, merging, pushing and deleting are not among it."""

from contextlib import suppress
from typing import ClassVar, Literal, NamedTuple

from attrs import asdict, frozen

from actors.mira.means import Means
from protocol import mira, tasks
from protocol.errors import IcodeError
from protocol.pages import (
    session_address,
    task_address,
)
from protocol.supervisors import Supervise
from protocol.tasks import NewTask, Recommendation, Task, Workflow

ESSENTIAL = "task", "project", "instruction", "text", "verdict", "preference"


class Result(NamedTuple):
    text: str
    address: str
    task: Task | None = None

    @classmethod
    def of(cls, task: Task, text: str) -> "Result":
        return cls(f"“{task.title}” {text}", task_address(task.id), task)


class Write:
    """A class is an action: its fields are the arguments, and she reads its docstring."""

    type: ClassVar[str]

    def summary(self) -> str:
        raise NotImplementedError

    async def run(self, means: Means) -> Result:
        raise NotImplementedError

    async def identity(self, means: Means) -> object:
        """The same for one that she repeats, however she names its task or project that time."""
        arguments = asdict(self)  # type: ignore[arg-type]
        with suppress(IcodeError):
            if "task" in arguments:
                arguments["task"] = (await means.call(tasks.ShowTask(arguments["task"]))).id
            if "project" in arguments:
                arguments["project"] = (await means.projects.find(arguments["project"])).id
        return self.type, *(arguments[name] for name in ESSENTIAL if name in arguments)


@frozen
class CreateTask(Write):
    """A task for a coding agent, which knows nothing of this conversation. It waits for the person's approval, unless
    their policy lets small, low-risk ones start. Always give your honest `size` and `risk`: left out, they are
    small and low. "planned" has it plan first. `harness` is claude, codex or opencode, if the person has a wish.
    """

    type = "create_task"
    project: str
    instruction: str
    title: str | None = None
    workflow: Workflow = "quick"
    harness: str | None = None
    size: Literal["small", "large"] = "small"
    risk: Literal["low", "high"] = "low"

    def summary(self) -> str:
        return f"Create a task in {self.project}"

    async def run(self, means: Means) -> Result:
        wanted = NewTask(self.project, self.instruction, self.title, self.harness, workflow=self.workflow)
        task = await means.call(mira.Submit(wanted, means.turn, self.size == "large", self.risk == "high"))
        reason = task.dispatch.reason if task.dispatch else ""
        return Result.of(task, f"is {'a proposal' if task.proposed else 'queued'}. {reason}")


@frozen
class CancelTask(Write):
    """Stops a task. Its files stay."""

    type = "cancel_task"
    task: str

    def summary(self) -> str:
        return f"Cancel {self.task}"

    async def run(self, means: Means) -> Result:
        return Result.of(await means.call(tasks.CancelTask(self.task)), "is cancelled.")


@frozen
class RetryTask(Write):
    """A new attempt, in a fresh checkout or going on in the same one."""

    type = "retry_task"
    task: str
    same_checkout: bool = False

    def summary(self) -> str:
        return f"Retry {self.task}"

    async def run(self, means: Means) -> Result:
        task = await means.call(tasks.RetryTask(self.task, self.same_checkout))
        return Result.of(task, f"is queued for attempt {len(task.attempts)}.")


@frozen
class ArchiveTask(Write):
    """Takes a task off the lists. The person can restore it."""

    type = "archive_task"
    task: str

    def summary(self) -> str:
        return f"Archive {self.task}"

    async def run(self, means: Means) -> Result:
        return Result.of(await means.call(tasks.ArchiveTask(self.task)), "is archived.")


@frozen
class MessageTask(Write):
    """Tells a task's agent something, once it is free. For one that has ended, this begins another attempt. It never
    answers a permission prompt or a question in the agent's terminal: only the person can.
    """

    type = "message_task"
    task: str
    text: str

    def summary(self) -> str:
        return f"Tell the agent of {self.task}: {self.text}"

    async def run(self, means: Means) -> Result:
        task = await means.call(tasks.SendToTask(self.task, self.text))
        when = "with its queued attempt" if task.status == "queued" else "once its agent is free"
        return Result.of(task, f"gets the message {when}.")


@frozen
class Supervisor(Write):
    """Starts a project's supervisor, an agent that reads its code and proposes tasks, or messages the one it has."""

    type = "supervise"
    project: str
    text: str = ""

    def summary(self) -> str:
        return f"Tell the supervisor of {self.project}: {self.text}" if self.text else f"Supervise {self.project}"

    async def run(self, means: Means) -> Result:
        session = await means.call(Supervise(self.project, prompt=self.text))
        told = ", and gets the message once it is free" if self.text else ""
        return Result(f"The supervisor is {session.state.replace('_', ' ')}{told}.", session_address(session.id))


@frozen
class Recommend(Write):
    """Your advice on a task in review, shown beside its diff. It decides nothing. Read the diff first."""

    type = "recommend"
    task: str
    verdict: Literal["accept", "rework", "reject"]
    reason: str

    def summary(self) -> str:
        return f"Recommend to {self.verdict} {self.task}"

    async def run(self, means: Means) -> Result:
        task = await means.call(mira.Recommend(self.task, Recommendation(self.verdict, self.reason)))
        return Result.of(task, "shows the recommendation. The decision is yours.")


@frozen
class Remember(Write):
    """A lasting preference that the person has stated, in one short sentence."""

    type = "remember"
    text: str

    def summary(self) -> str:
        return "Remember a preference"

    async def run(self, means: Means) -> Result:
        return Result(f"Remembered: {(await means.call(mira.Remember(self.text))).text}", "/settings")


@frozen
class Forget(Write):
    """Drops a preference, by its id."""

    type = "forget"
    preference: str

    def summary(self) -> str:
        return "Forget a preference"

    async def run(self, means: Means) -> Result:
        return Result(f"Forgot: {(await means.call(mira.Forget(self.preference))).text}", "/settings")


WRITES: tuple[type[Write], ...] = (
    *(CreateTask, CancelTask, RetryTask, ArchiveTask, MessageTask),
    *(Supervisor, Recommend, Remember, Forget),
)

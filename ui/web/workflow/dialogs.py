"""The person's part in a task's stages: its plan, its merge, its abandonment, and a review of another's work."""

from typing import Any, cast

from protocol.forge import Method
from protocol.gates import MergeTask, SetPlan, SubmitReview
from protocol.settings import GetSetting
from protocol.tasks import CancelTask, ShowTask, Task
from ui.web.components.basics import Box, Toast
from ui.web.components.forms import Field, Select, Values, checkbox, labelled
from ui.web.components.modal import FormDialog
from ui.web.core_link import CoreLink
from ui.web.window import Window
from ui.web.workflow.land import METHODS
from ui.words.tasks import open_pulls

WATCH = "watch"


async def edit_plan(core: CoreLink, id: str) -> None:
    task = await core.call(ShowTask(id))  # a list has only the start of the plan
    dialog = FormDialog("Plan", lambda values: core.call(SetPlan(id, values["plan"], task.plan or "")))
    with (
        dialog.classes("wide").body("Save plan"),
        labelled("The agent that implements it knows only this and the instruction"),
    ):
        Field("plan", lines=16, initial=task.plan or "", required=True, autofocus=True, aria_label="Plan").classes(
            "tall"
        )


async def merge_task(window: Window, task: Task) -> None:
    core, pulls = window.core, open_pulls(task)

    async def merge(values: Values) -> None:
        watch = values["method"] == WATCH
        method = None if watch else cast(Method, values["method"])
        after = await core.call(MergeTask(task.id, method, watch, [pull.head for pull in pulls]))
        Toast(f"“{task.title}” is merged." if after.outcome == "merged" else f"“{task.title}” is in the merge queue.")

    usual = (await core.call(GetSetting("landing.method"))).value
    with FormDialog(f"Merge “{task.title}”", merge).body("Merge"):
        for pull in pulls:
            Box(
                "", f"#{pull.number} into {pull.base} of {pull.repository}, if it is still at {pull.head[:7]}.", tag="p"
            )
        if not pulls:
            Box(
                "", "It has no pull request, so it lands on its local base branch once the check passes there.", tag="p"
            )
        with labelled("Method"):
            Select("method").offer(METHODS | ({WATCH: "None: watch until another merges it"} if pulls else {}), usual)
        Box("dim", "iCode first looks for uncommitted files, unpushed commits, conflicts and failing CI.", tag="p")


def abandon_task(core: CoreLink, task: Task) -> None:
    async def cancel(values: Values) -> None:
        await core.call(CancelTask(task.id, "close" in values))
        Toast(f"“{task.title}” is cancelled, and in History. Clean removes its checkout.")

    numbers = ", ".join(f"#{pull.number}" for pull in open_pulls(task))
    with FormDialog(f"Cancel “{task.title}”?", cancel).body("Cancel task", "danger", dismiss="Keep it"):
        Box("", "Its agent and its gate are stopped. The worktree, its changes and its branch are kept.", tag="p")
        checkbox("close", f"Close {numbers} on GitHub")


async def submit_review(core: CoreLink, id: str) -> None:
    task = await core.call(ShowTask(id))
    pull, draft = cast(Any, task.reviewing), task.draft

    async def submit(values: Values) -> None:
        await core.call(SubmitReview(id, values["verdict"] == "approve", values["body"]))
        Toast(f"Your review of #{pull.number} is submitted.")

    with FormDialog(f"Review #{pull.number}", submit).classes("wide").body("Submit review"):
        with labelled("Verdict"):
            verdicts = {"approve": "Approve", "changes": "Request changes"}
            Select("verdict").offer(verdicts, "approve" if draft and draft.approve else "changes")
        with labelled("Comment"):
            Field("body", lines=10, initial=draft.body if draft else task.summary).classes("tall")
        Box("dim", f"It is submitted in your name, for the commit {pull.head[:7]}.", tag="p")

"""What takes a task's work further, by label, with what the task must allow for it."""

from functools import partial

from protocol import gates
from protocol.messages import Request
from protocol.sessions import ShowSession
from protocol.tasks import Action, EditTask, Stage, Task
from ui.web.components.basics import Handler
from ui.web.dialogs.suggestions import with_command
from ui.web.window import Window
from ui.web.workflow.dialogs import edit_plan, merge_task, submit_review
from ui.web.workflow.land import choose_landing
from ui.words.tasks import STAGES, open_pulls

EARLIER: tuple[Stage, ...] = ("backlog", "planning", "implementing", "review")


def workflow_handlers(window: Window, task: Task) -> dict[str, tuple[Action, Handler]]:
    core, id, planned = window.core, task.id, task.workflow == "planned"
    published = bool(open_pulls(task))

    def call(request: Request[Task]) -> Handler:
        return partial(core.call, request)

    handlers: dict[str, tuple[Action, Handler]] = {
        "Run check": ("check", partial(_check, window, task)),
        "Rebase": ("rebase", call(gates.RunGate(id, "rebase"))),
        "Push" if published else "Publish": ("publish", call(gates.PublishTask(id))),
        "Edit plan": ("plan", partial(edit_plan, core, id)),
        "Run review gate": ("gate", call(gates.RunGate(id))),
        "Send back what is wrong": ("send_back", call(gates.SendBack(id))),
        "Submit review": ("submit", partial(submit_review, core, id)),
    }
    if planned or published:
        handlers["Merge"] = "merge", partial(merge_task, window, task)
    elif task.unlanded or not task.outcome:
        handlers["Land"] = "land", partial(choose_landing, window, id)
    if task.gate and task.gate.status == "running":
        handlers["Cancel gate"] = "restage", call(gates.MoveToStage(id, task.stage))
    if planned and not (task.pulls or task.outcome):
        label = "Keep it off GitHub" if task.publish else "Let its gate publish it"
        handlers[label] = "edit", call(EditTask(id, publish=not task.publish))
    here = list(STAGES).index("implementing" if task.stage == "blocked" else task.stage)
    for stage in EARLIER:
        if list(STAGES).index(stage) < here and (planned or stage in ("backlog", "review")):
            handlers[f"Move back to {STAGES[stage]}"] = "restage", call(gates.MoveToStage(id, stage))
    return handlers


async def _check(window: Window, task: Task) -> None:
    session = await window.core.call(ShowSession(task.session or ""))
    await with_command(window, session, "check", partial(window.core.call, gates.CheckTask(task.id, wait=False)))

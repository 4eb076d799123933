"""What can be done to a task, from its row, its workbench and the palette alike. The core says which are allowed."""

from functools import partial

from protocol import tasks
from protocol.messages import Request
from protocol.queue import MoveTask
from protocol.tasks import Task
from ui.web.components.actions import Action
from ui.web.components.basics import Handler, Toast
from ui.web.components.modal import confirm
from ui.web.dialogs.rename import rename
from ui.web.dialogs.task_cleaning import clean_task
from ui.web.dialogs.task_forms import edit_task, retry_task
from ui.web.window import Window
from ui.web.workflow.actions import workflow_handlers
from ui.web.workflow.dialogs import abandon_task
from ui.words.tasks import open_pulls

THE_BACK = 2**30
STOPS = "Its agent and all that it runs are stopped. The worktree and its changes are kept."

Offer = tuple[tasks.Action, Action]  # the first is what the task must allow


def task_offers(window: Window, task: Task) -> dict[str, Offer]:
    """By label, allowed or not. Accept and Reject are the workbench's alone, since they need the work on screen."""
    core, id = window.core, task.id

    async def tell(request: Request[Task], news: str, undo: Request[Task] | None = None) -> None:
        await core.call(request)
        Toast(f"“{task.title}” {news}.", undo=partial(core.call, undo) if undo else None)

    def call(request: Request[Task]) -> Handler:
        return partial(core.call, request)

    cancel = partial(tell, tasks.CancelTask(id), "is cancelled, and in History")
    if open_pulls(task):
        cancel_task: Handler = partial(abandon_task, core, task)
    elif task.group == "under_way":
        cancel_task = partial(confirm, f"Cancel “{task.title}”?", STOPS, "Cancel task", cancel, "Let it run")
    else:
        cancel_task = cancel
    handlers: dict[str, tuple[tasks.Action, Handler]] = {
        "Start anyway" if task.situation == "queued" else "Start": ("start", call(tasks.StartTask(id))),
        "Retry": ("retry", partial(retry_task, core, task)),
        "Continue": ("continue", call(tasks.RetryTask(id, same_checkout=True))),
        "Move to front": ("move", call(MoveTask(id))),
        "Move to back": ("move", call(MoveTask(id, THE_BACK))),
    }
    if task.stage == "planning" and task.delete_request is None:
        handlers["Approve plan"] = "approve", call(tasks.ApproveTask(id))
    elif task.delete_request is None:
        # Beside another's pull request, "Approve" would read as the verdict on it.
        start = "Start review" if task.reviewing else "Approve"
        keep = "Move to the backlog" if task.reviewing else "Approve for the backlog"
        handlers |= {
            start: ("approve", call(tasks.ApproveTask(id))),
            keep: ("approve", call(tasks.ApproveTask(id, backlog=True))),
            "Decline": ("decline", partial(tell, tasks.DeclineTask(id), "is declined, and in History")),
        }
    else:
        handlers |= {
            "Drop task": ("approve", partial(tell, tasks.ApproveTask(id), "is cancelled, and in History")),
            "Keep task": ("decline", call(tasks.DeclineTask(id))),
        }
    handlers |= workflow_handlers(window, task)
    if task.session is None:  # later only its title can change
        handlers["Edit"] = "edit", partial(edit_task, core, id)
    handlers |= {
        "Rename": ("edit", partial(rename, "task", task.title, lambda title: core.call(tasks.EditTask(id, title)))),
        "Cancel task": ("cancel", cancel_task),
        "Archive": ("archive", partial(tell, tasks.ArchiveTask(id), "is archived", tasks.RestoreTask(id))),
        "Restore": ("restore", partial(tell, tasks.RestoreTask(id), "is restored", tasks.ArchiveTask(id))),
        "Clean the other attempts": ("prune", partial(clean_task, window, task, others=True)),
        "Clean": ("clean", partial(clean_task, window, task)),
    }
    return {label: (needs, Action(label, f"{label}: {task.title}", run)) for label, (needs, run) in handlers.items()}


def allowed(task: Task, offers: dict[str, Offer]) -> dict[str, Action]:
    return {label: action for label, (needs, action) in offers.items() if needs in task.actions}

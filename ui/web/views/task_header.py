"""The top of a task's workbench: its title, its state, and the decision."""

from functools import partial

from protocol.pages import SHELF_ADDRESSES
from protocol.tasks import Situation, Task, TaskDetail
from ui.web import commands
from ui.web.commands import Command, on_key
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Region
from ui.web.components.phrase import Phrase
from ui.web.views.task_actions import Offer, allowed, task_offers
from ui.web.views.task_judgment import Judging
from ui.web.window import Window
from ui.web.wording import tasks as task_wording

# The actions that get a button, allowed or not. The others are in the menu while they are allowed.
_UNDER_WAY = ("Cancel task", "Reject", "Accept")
BUTTONS: dict[Situation, tuple[str, ...]] = {
    "proposed": ("Edit", "Decline", "Approve", "Start review"),
    "backlog": ("Edit", "Start"),
    "queued": ("Cancel task", "Move to front"),
    "starting": _UNDER_WAY,
    "under_way": _UNDER_WAY,
    "stopping": _UNDER_WAY,
    "plan_ready": ("Edit plan", "Approve plan"),
    "gating": ("Cancel task", "Merge"),
    "held": ("Reject", "Run review gate"),
    "failed": ("Reject", "Continue", "Retry"),
    "raced": ("Retry", "Reject", "Accept"),
    "review": ("Retry", "Reject", "Land", "Accept", "Merge"),
    "drafted": ("Cancel task", "Submit review"),
    "landing": (),
    "merging": ("Cancel task", "Merge"),
    "accepted": ("Clean", "Archive", "Land", "Merge"),
    "closed": ("Clean", "Archive"),
    "dropped": ("Clean", "Archive"),
}
# Where it comes last.
PRIMARY = (
    *("Approve", "Approve plan", "Start", "Retry", "Accept", "Land", "Merge"),
    *("Run review gate", "Start review", "Submit review"),
)


def button_labels(task: Task) -> tuple[str, ...]:
    if task.archived:
        return "Clean", "Restore"
    if task.delete_request is not None:
        return "Keep task", "Drop task"
    if task.situation == "accepted" and "accept" in task.actions:  # again
        return "Archive", "Accept"
    if task.situation == "under_way" and (task.workflow == "planned" or task.reviewing):
        return ("Cancel task",)
    return ("Reject", "Accept") if task.situation == "held" and task.workflow == "quick" else BUTTONS[task.situation]


class TaskHeader(Box):
    def __init__(self, window: Window, judging: Judging) -> None:
        super().__init__("bar wraps task-header")
        self._window = window
        self._judging = judging
        self.available: dict[str, Action] = {}
        self._buttons: dict[str, Button] = {}
        with self:
            self._back = Box("button quiet square", tag="a", data_icon="back", aria_label="Back to the list")
            self._title = Box("cut", tag="h1")
            self._state = Phrase("grow standing", role="status", aria_live="off", aria_label="State of the task")
            with Box("line tools"):
                self._decision = Region("line", role="group", aria_label="Decision")
                self._more = Menu("More for this task")

    def refresh(self, detail: TaskDetail, own: dict[str, Offer]) -> None:
        """`own` are those that only the workbench has."""
        task = detail.task
        offers = self._judging.offers(task) | own | task_offers(self._window, task)
        labels = [label for label in button_labels(task) if label in offers]
        self.available = {
            label: action for label, action in allowed(task, offers).items() if not self._judging.obstacle(label)
        }
        self._back.set(href=SHELF_ADDRESSES["archived" if task.archived else "history" if task.outcome else "open"])
        self._title.set(title=task.title).set_text(task.title)
        self._state.show(task_wording.task_state(task) + ([task_wording.ARCHIVED] if task.archived else []))
        self._decision.show(labels, self._build)
        for label, button in self._buttons.items():
            button.block(detail.refusals.get(offers[label][0]) or self._judging.obstacle(label))
        others = [action for label, action in self.available.items() if label not in labels]
        self._more.set_visibility(bool(others)).show(others)

    def commands(self) -> list[Command]:
        return [
            on_key(commands.REJECT, run) if label == "Reject" else Command(label, run, "This task")
            for label in self.available
            for run in [partial(self._do, label)]
        ]

    def _build(self, labels: list[str]) -> None:
        self._buttons = {
            label: Button(
                label, partial(self._do, label), "primary" if label == labels[-1] and label in PRIMARY else ""
            )
            for label in labels
        }

    def _do(self, label: str) -> object:
        """With the task as it is now, which a button may outlast."""
        action = self.available.get(label)
        return action and action.run()

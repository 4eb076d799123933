"""The forms that say what a task is and who runs it: new, edit and retry."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.harnesses import HarnessInfo
from protocol.settings import GetSetting
from protocol.tasks import EditTask, Entrant, ListTasks, NewTask, RetryTask, Selection, ShowTask, Task
from ui.web.components.basics import Box, Toast
from ui.web.components.forms import Field, Values, checkbox, filled_in, labelled, ticked
from ui.web.components.modal import FormDialog
from ui.web.core_link import CoreLink
from ui.web.dialogs.add_project import AddProjectDialog
from ui.web.dialogs.project_choice import ProjectChoice
from ui.web.harness_list import HarnessList, takes_tasks
from ui.web.window import Window

DRAFT = "instruction"
MOST_PREDECESSORS = 50
NO_AGENT = "No agent is ready."


class AgentForm(FormDialog):
    """One with a `harness` and a `model`, which start as given."""

    def __init__(
        self, title: str, submit: Callable[[Values], Awaitable[object]], harness: str, model: str | None = None
    ) -> None:
        super().__init__(title, submit)
        self._first = harness, model or ""

    def harness_field(
        self, core: CoreLink, project: ProjectChoice | str, only: Callable[[HarnessInfo], bool] = takes_tasks
    ) -> None:
        """It offers those of the project's target."""
        target = core.target_of(project) if isinstance(project, str) else project.target
        offered = HarnessList(core, "Harness", target=target, on_choice=self._choose, chosen=self._first[0], only=only)
        if isinstance(project, ProjectChoice):
            project.on_target = offered.look_on

    def model_field(self) -> None:
        with labelled("Model"):
            self._model = Field("model", initial=self._first[1], placeholder="Default")

    def base_and_model_fields(self, base: str | None) -> None:
        with Box("line fields"):
            with labelled("Base"):
                Field("base", initial=base or "", placeholder="The project's")
            self.model_field()

    def choices(self, summary: str, group: str, options: dict[str, str]) -> None:
        """Folded checkboxes, if there are any."""
        if options:
            with Box(tag="details"):
                Box("dim", summary, tag="summary")
                with Box("ticks"):
                    for key, label in options.items():
                        checkbox(f"{group}:{key}", label)

    def predecessors(self, core: CoreLink) -> None:
        async def offer() -> None:
            found = (await core.call(ListTasks(Selection(limit=MOST_PREDECESSORS)))).tasks
            with place:
                self.choices(
                    "Wait until other tasks are merged", "after", {it.id: it.title for it in found if not it.reviewing}
                )

        place = Box("optional")
        self.start(offer)

    def _choose(self, harness: HarnessInfo | None) -> None:
        self.button.block(None if harness else NO_AGENT)
        if harness:
            self._model.set(initial=self._first[1] if harness.name == self._first[0] else "")
            self._model.set(disabled=not harness.takes_model, placeholder="Default" if harness.takes_model else "None")


async def new_task(window: Window, project: str | None = None) -> None:
    """By default in the project on show."""
    core = window.core
    if not core.overview.projects:
        AddProjectDialog(window)
        return

    async def create(values: Values) -> None:
        given = filled_in(values, "harness", "model", "base")
        request = NewTask(
            values["project"],
            values["instruction"],
            harness=given["harness"],
            model=given["model"],
            base=given["base"],
            backlog="backlog" in values,
            rivals=[Entrant.named(word) for word in values["rivals"].replace(",", " ").split()],
            after=ticked(values, "after"),
        )
        task = await core.call(request)
        window.browser.spend_draft(DRAFT, values["instruction"])
        Toast(f"“{task.title}” is in the {'backlog' if request.backlog else 'queue'}.")

    dialog = AgentForm("New task", create, (await core.call(GetSetting("tasks.harness"))).value)
    with dialog.body("Add task"):
        where = ProjectChoice(core, project or window.project or core.overview.projects[0].project.id)
        with labelled("Instruction"):
            field = Field("instruction", lines=5, draft=DRAFT, autofocus=True, required=True)
            field.set(placeholder="What should be done? The first line becomes the title")
        dialog.harness_field(core, where)
        with where.options("Base and model"):
            dialog.model_field()
        with Box(tag="details"):
            Box("dim", "Race it against other agents or models", tag="summary")
            with Box("line fields"), labelled("Rivals"):
                Field("rivals", placeholder="Such as: codex, claude:opus")
        dialog.predecessors(core)
        checkbox("backlog", "Keep it in the backlog until I start it")


async def edit_task(core: CoreLink, task_id: str) -> None:
    task = await core.call(ShowTask(task_id))  # a list has only the start of the instruction

    async def save(values: Values) -> None:
        title = None if values["title"] == task.title else values["title"]  # untouched, it follows the instruction
        await core.call(EditTask(task.id, title, values["instruction"], *_choices(values)))

    dialog = AgentForm("Edit task", save, task.harness, task.model)
    with dialog.body("Save"):
        with labelled("Title"):
            Field("title", initial=task.title, required=True)
        with labelled("Instruction"):
            Field("instruction", lines=5, initial=task.instruction, required=True)
        dialog.harness_field(core, task.project)
        dialog.base_and_model_fields(task.base)


def retry_task(core: CoreLink, task: Task) -> None:
    async def retry(values: Values) -> None:
        await core.call(RetryTask(task.id, False, *_choices(values)))

    dialog = AgentForm(f"Retry “{task.title}”", retry, task.harness, task.model)
    with dialog.body("Retry afresh"):
        Box("", "A new attempt gets the instruction in a fresh checkout. Earlier checkouts are kept.", tag="p")
        dialog.harness_field(core, task.project)
        dialog.base_and_model_fields(task.base)
    if "continue" in task.actions:
        go_on = partial(core.call, RetryTask(task.id, same_checkout=True))
        dialog.add_alternative("Continue in the same checkout", go_on)


def _choices(values: Values) -> tuple[str | None, str, str]:
    return values.get("harness"), values.get("model", "").strip(), values["base"].strip()

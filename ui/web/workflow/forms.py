"""Starting a planned task: by its full form, or at once."""

from protocol.harnesses import HarnessInfo
from protocol.pages import task_address
from protocol.settings import GetSetting
from protocol.supervisors import SUPERVISING_HARNESSES
from protocol.tasks import NewTask
from ui.web.components.basics import Box, Toast
from ui.web.components.forms import Field, Select, Values, checkbox, filled_in, labelled, ticked
from ui.web.components.modal import FormDialog
from ui.web.dialogs.add_project import AddProjectDialog
from ui.web.dialogs.project_choice import ProjectChoice
from ui.web.dialogs.task_forms import AgentForm
from ui.web.window import Window

DRAFT = "description"
CONSENT = "Let its review gate push the branch and open a pull request, if the project is on GitHub"


async def quick_start(window: Window) -> None:
    """It asks for the project only if there are several."""
    core = window.core
    projects = {row.project.id: row.project.label for row in core.overview.projects}

    async def start(values: Values) -> None:
        task = await core.call(NewTask(values["project"], "", publish="publish" in values, quick_start=True))
        window.go(task_address(task.id))

    if len(projects) == 1:
        await start({"project": next(iter(projects)), "publish": "on"})
        Toast(
            "Planning begins. On GitHub, its review gate will push it and open a pull request; its menu can stop that."
        )
    elif projects:
        with FormDialog("Quick start", start).body("Start planning"):
            with labelled("Project"):
                Select("project").set(autofocus=True).offer(projects, window.project or "")
            checkbox("publish", CONSENT, checked=True)
    else:
        AddProjectDialog(window)


async def new_planned_task(window: Window) -> None:
    core = window.core
    projects = [row.project for row in core.overview.projects]
    if not projects:
        AddProjectDialog(window)
        return

    async def create(values: Values) -> None:
        given = filled_in(values, "title", "harness", "model", "base", "branch")
        number, source = int(values["number"]) if values["number"] else None, values["source"]
        request = NewTask(
            values["project"],
            values["description"].strip() or values["title"],
            given["title"],
            given["harness"],
            given["model"],
            given["base"],
            "planned",
            backlog="now" not in values,
            after=ticked(values, "after"),
            also=ticked(values, "also"),
            branch=given["branch"],
            publish="publish" in values,
            issue=number if source == "issue" else None,
            pull=number if source == "pull" else None,
        )
        task = await core.call(request)
        window.browser.spend_draft(DRAFT, values["description"])
        Toast(f"“{task.title}” is in the {'backlog' if request.backlog else 'queue'}.")

    dialog = AgentForm("New planned task", create, (await core.call(GetSetting("tasks.harness"))).value)
    with dialog.body("Add task"):
        where = ProjectChoice(core, window.project or projects[0].id)
        with labelled("Title"):
            Field("title", autofocus=True, placeholder="By default the description's first line")
        with labelled("Description"):
            Field("description", lines=4, draft=DRAFT, placeholder="What should be done, and why?")
        dialog.harness_field(core, where, _plans)
        with where.options("Base, branch and model"):
            with labelled("Branch"):
                Field("branch", placeholder="From the title")
            dialog.model_field()
        with Box(tag="details"):
            Box("dim", "Start from an issue or a pull request", tag="summary")
            with Box("line fields"):
                with labelled("Start from"):
                    Select("source").offer({"issue": "An issue", "pull": "A pull request"}, "issue")
                with labelled("Number"):
                    Field("number", inputmode="numeric", pattern="[1-9][0-9]{0,8}")
        dialog.choices(
            "Also in other projects", "also", {each.id: each.label for each in projects} if projects[1:] else {}
        )
        dialog.predecessors(core)
        checkbox("publish", CONSENT, checked=True)
        checkbox("now", "Start planning now")


def _plans(harness: HarnessInfo) -> bool:
    return harness.name in SUPERVISING_HARNESSES

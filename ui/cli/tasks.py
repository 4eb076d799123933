"""What the commands about tasks share."""

from collections.abc import Iterable

import click
from attrs import evolve

from protocol.client import inside_agent
from protocol.projects import ListProjects
from protocol.tasks import MAX_PAGE, Attempt, CheckLanded, ListTasks, Selection, Task, TaskPage
from ui.cli import output
from ui.cli.arguments import ask_about_project, completer
from ui.cli.core import ask
from ui.cli.output import DIM, Coloured
from ui.cli.wording import aged, clock
from ui.task_states import CAUSES, ORIGINS, advice, attempt_look, flag, task_look, task_remark

complete_task = completer(
    ListTasks(Selection(limit=MAX_PAGE)), lambda page: [(each.id, each.title) for each in page.tasks]
)
task_argument = click.argument("name", metavar="TASK", shell_complete=complete_task)


def all_tasks(selection: Selection, project: str | None = None, most: int | None = None) -> list[Task]:
    """Page by page. One that moves meanwhile is not listed twice."""
    found: dict[str, Task] = {}
    offset = 0
    while most is None or len(found) < most:
        asked = evolve(selection, offset=offset, limit=min(MAX_PAGE, most - len(found)) if most else MAX_PAGE)
        page = _page(asked, project)
        found |= {task.id: task for task in with_landings(page.tasks)}
        if (offset := offset + len(page.tasks)) >= page.total or not page.tasks:
            break
    return list(found.values())


def with_landings(tasks: list[Task]) -> list[Task]:
    doubtful = [task.id for task in tasks if task.unlanded and not (task.archived or inside_agent())]
    landed = ask(CheckLanded(doubtful), "Comparing") if doubtful else []
    return [evolve(task, unlanded=False) if task.id in landed else task for task in tasks]


def task_table(tasks: Iterable[Task], empty: str) -> None:
    names = {} if inside_agent() else {project.id: project.name for project in ask(ListProjects())}

    def row(task: Task) -> list[output.Text]:
        tries = f"{task.harness} ×{len(task.attempts)}" if len(task.attempts) > 1 else task.harness
        return [task.id, names.get(task.project, task.project), task_state(task), tries, task.title]

    output.table(["Task", "Project", "State", "Harness", "Title"], map(row, tasks), empty=empty)


def task_state(task: Task) -> Coloured:
    return aged(task_look(task), task.since, " · archived" if task.archived else "")


def show_briefly(task: Task) -> None:
    output.say(f"{task.id}  ", task_state(task), f"  {task.title}")


def show_outcome(task: Task) -> None:
    show_briefly(task)
    if remark := task_remark(task):
        output.say(remark)


def show_task(task: Task) -> None:
    judgment = task.judgment
    output.fields(
        {
            "Task": task.id,
            "Title": task.title,
            "State": task_state(task),
            "Project": task.project,
            "From": " · ".join(filter(None, [ORIGINS[task.origin], task.source])),
            "Harness": " · ".join(filter(None, [task.harness, task.model])),
            "Workflow": f"{task.workflow} · {task.stage}",
            "Session": task.session,
            "Instruction": task.instruction,
            "Plan": task.plan,
            "Now" if task.group == "under_way" else "Summary": task_remark(task),
            "Policy": task.dispatch.reason if task.dispatch else None,
            "Flagged": flag(task),
            "Mira": advice(task),
            "Judged": f"{clock(judgment.at)}, tree {judgment.tree or 'gone'}" if judgment else None,
            "Reason": judgment.reason if judgment else None,
            "Allows": ", ".join(task.actions),
        }
    )
    if task.attempts:
        output.say()
        output.table(["Attempt", "State", "Session", "Why", "Summary"], map(_attempt_row, task.attempts))


def _page(selection: Selection, project: str | None) -> TaskPage:
    if project is None:
        return ask(ListTasks(selection))
    return ask_about_project(project, lambda name: ListTasks(evolve(selection, project=name)))


def _attempt_row(attempt: Attempt) -> list[output.Text]:
    state = aged(attempt_look(attempt), attempt.ended_at or attempt.started_at or attempt.created_at)
    return [attempt.id, state, attempt.session or "", Coloured(CAUSES[attempt.cause], DIM), attempt.summary]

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
from ui.words.basics import Look
from ui.words.tasks import (
    CAUSES,
    CHECKS,
    ORIGINS,
    advice,
    attempt_look,
    badges,
    comment_in_words,
    entrant,
    finding_in_words,
    flag,
    gate_in_words,
    pull_badges,
    task_look,
    task_remark,
)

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
        return [
            task.id,
            names.get(task.project, task.project),
            task_state(task),
            tries,
            _in_words(badges(task)),
            task.title,
        ]

    output.table(["Task", "Project", "State", "Harness", "Evidence", "Title"], map(row, tasks), empty=empty)


def task_state(task: Task) -> Coloured:
    return aged(task_look(task), task.since, " · archived" if task.archived else "")


def show_briefly(task: Task) -> None:
    output.say(f"{task.id}  ", task_state(task), f"  {task.title}")


def show_outcome(task: Task) -> None:
    show_briefly(task)
    for text in filter(None, [task_remark(task), _in_words(badges(task)), *(it.request.url for it in task.pulls)]):
        output.say(text)


def show_task(task: Task) -> None:
    judgment, issue, draft = task.judgment, task.issue, task.draft
    output.fields(
        {
            "Task": task.id,
            "Title": task.title,
            "State": task_state(task),
            "Project": ", ".join([task.project, *task.also]),
            "After": ", ".join(task.after),
            "Issue": " · ".join([f"#{issue.number} {issue.title}", issue.state, *issue.labels]) if issue else None,
            "From": " · ".join(filter(None, [ORIGINS[task.origin], task.source])),
            "Harness": " · ".join(filter(None, [task.harness, task.model])),
            "Workflow": f"{task.workflow} · {task.stage}",
            "Session": task.session,
            "Instruction": task.instruction,
            "Plan": task.plan,
            "Now" if task.group == "under_way" else "Summary": task_remark(task),
            "Check": "\n".join(
                f"{CHECKS[it.state].word} {it.detail}".strip() for it in task.checks if it.detail or it.state != "none"
            ),
            "Gate": f"{task.gate.kind} · {task.gate.status}\n{gate_in_words(task.gate)}".strip() if task.gate else None,
            "Findings": "\n".join(map(finding_in_words, task.verdict.findings if task.verdict else [])),
            "Pull request": "\n".join(f"{_in_words(pull_badges(it.request))} {it.request.url}" for it in task.pulls),
            "Comments": "\n".join(comment_in_words(it) for pull in task.pulls for it in pull.comments),
            "To send back": "\n".join(each.summary.partition("\n")[0] for each in task.troubles),
            "Draft": f"{'Approve' if draft.approve else 'Request changes'}\n{draft.body}".strip() if draft else None,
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
        output.table(["Attempt", "State", "Session", "Harness", "Why", "Summary"], map(_attempt_row, task.attempts))


def _in_words(looks: list[Look]) -> str:
    return "  ".join(f"{look.shape} {look.word}" for look in looks)


def _page(selection: Selection, project: str | None) -> TaskPage:
    if project is None:
        return ask(ListTasks(selection))
    return ask_about_project(project, lambda name: ListTasks(evolve(selection, project=name)))


def _attempt_row(attempt: Attempt) -> list[output.Text]:
    state = aged(attempt_look(attempt), attempt.ended_at or attempt.started_at or attempt.created_at)
    return [
        attempt.id,
        state,
        attempt.session or "",
        entrant(attempt),
        Coloured(CAUSES[attempt.cause], DIM),
        attempt.summary,
    ]

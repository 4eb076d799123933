from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from protocol import schedules
from protocol.messages import to_json
from protocol.projects import ListProjects
from protocol.schedules import MAX_RUNS, Cadence, Overlap, Schedule, ScheduleDetail
from ui.cli import output
from ui.cli.arguments import (
    ask_about_project,
    complete_project,
    completer,
    harness_option,
    model_option,
    text_or_stdin,
)
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.wording import clock, looked
from ui.words.schedules import OVERLAPS, TRIGGERS, cadence_words, moment, next_words, run_look

_complete = completer(schedules.ListSchedules(), lambda found: [(each.id, each.title) for each in found])
_schedule = click.argument("name", metavar="ID", shell_complete=_complete)
_OPTIONS = (
    click.option("--once", metavar="TIME", help="At 'YYYY-MM-DD HH:MM', or the next HH:MM."),
    click.option("--daily", metavar="HH:MM", help="Every day."),
    click.option("--weekdays", metavar="HH:MM", help="Monday to Friday."),
    click.option("--weekly", nargs=2, metavar="DAY HH:MM", help="On one day of the week."),
    click.option("--every", type=float, metavar="HOURS", help="So many hours apart, counted from now."),
    click.option("--tz", "zone", metavar="ZONE", help="Such as Europe/Berlin; by default this machine's."),
    click.option("--overlap", type=click.Choice(["queue", "skip"]), help="If the last run has not ended (queue)."),
    harness_option,
    model_option,
    click.option("--title", help="By default the instruction's first line."),
    click.option("--base", metavar="REF", help="What its tasks start from."),
)


def _terms(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `new` and `edit`. Those that say when become the one argument `cadence`."""

    @wraps(command)
    def with_cadence(weekly: tuple[str, str] | None, every: float | None, **rest: Any) -> None:
        given = [Cadence(each, at) for each in ("once", "daily", "weekdays") if (at := rest.pop(each)) is not None]
        given += [Cadence("weekly", weekly[1], weekly[0])] if weekly else []
        given += [Cadence("every", hours=every)] if every is not None else []
        if len(given) > 1:
            raise click.UsageError("Give only one of --once, --daily, --weekdays, --weekly and --every.")
        command(cadence=given[0] if given else None, **rest)

    decorated: Callable[..., None] = with_cadence
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


@click.group(cls=Group)
def schedule() -> None:
    """Make tasks at set times."""


@schedule.command()
@click.argument("project", shell_complete=complete_project)
@click.argument("instruction", callback=text_or_stdin)
@_terms
def new(project: str, instruction: str, cadence: Cadence | None, overlap: Overlap | None, **rest: Any) -> None:
    """Add a schedule."""
    if cadence is None:
        raise click.UsageError("Say when, with --once, --daily, --weekdays, --weekly or --every.")

    def request(name: str) -> schedules.NewSchedule:
        return schedules.NewSchedule(name, instruction, cadence, overlap=overlap or "queue", **rest)

    output.answer(ask_about_project(project, request), _show)


@schedule.command()
@_schedule
@click.option("--instruction", metavar="TEXT", callback=text_or_stdin, help="What the agent is told.")
@_terms
def edit(name: str, **changes: Any) -> None:
    """Change it. The tasks that it has made stay as they are."""
    output.answer(ask(schedules.EditSchedule(name, **changes)), _show)


@schedule.command("list")
@click.argument("project", required=False, shell_complete=complete_project)
def list_schedules(project: str | None) -> None:
    """List the schedules."""

    def describe(found: list[Schedule]) -> None:
        names = {each.id: each.name for each in ask(ListProjects())}
        rows = [
            [each.id, names.get(each.project, ""), cadence_words(each), next_words(each), each.title] for each in found
        ]
        empty = "No schedules. Add one with `icode schedule new`."
        output.table(["Schedule", "Project", "When", "Next", "Title"], rows, empty=empty)

    request = schedules.ListSchedules
    output.answer(ask_about_project(project, request) if project else ask(request()), describe)


@schedule.command()
@_schedule
@click.option("--runs", type=click.IntRange(0, MAX_RUNS), default=20, metavar="N", help="The newest N runs (20).")
def show(name: str, runs: int) -> None:
    """Show one, with its next runs and its history."""
    detail = ask(schedules.ShowSchedule(name, runs))
    output.answer({**to_json(detail.schedule), "runs": to_json(detail.runs)}, lambda _: _show_detail(detail))


@schedule.command()
@_schedule
def run(name: str) -> None:
    """Run it now, paused or not."""

    def describe(ran: Schedule) -> None:
        if last := ran.last_run:
            output.say(f"Queued {last.task}." if last.task else f"Skipped. {last.note}")

    output.answer(ask(schedules.RunSchedule(name)), describe)


@schedule.command()
@_schedule
def pause(name: str) -> None:
    """Make no more tasks until `resume`."""
    output.answer(ask(schedules.PauseSchedule(name)), _show)


@schedule.command()
@_schedule
def resume(name: str) -> None:
    """End the pause. What fell due meanwhile is not caught up."""
    output.answer(ask(schedules.ResumeSchedule(name)), _show)


@schedule.command()
@_schedule
def remove(name: str) -> None:
    """Remove it. Its tasks stay."""
    removed = ask(schedules.RemoveSchedule(name))
    output.answer(removed, lambda _: output.say(f"Removed. To undo: icode schedule restore {removed.id}"))


@schedule.command()
@click.argument("name", metavar="ID")
def restore(name: str) -> None:
    """Bring back a removed one."""
    output.answer(ask(schedules.RestoreSchedule(name)), _show)


def _show(shown: Schedule) -> None:
    output.fields(
        {
            "Schedule": shown.id,
            "Title": shown.title,
            "Project": shown.project,
            "Instruction": shown.instruction,
            "Harness": " · ".join(filter(None, [shown.harness, shown.model])),
            "Base": shown.base,
            "When": cadence_words(shown),
            "Overlap": OVERLAPS[shown.overlap],
            "Next": "\n".join(map(moment, shown.next_runs)) or next_words(shown),
        }
    )


def _show_detail(detail: ScheduleDetail) -> None:
    _show(detail.schedule)
    output.say()
    tasks = {task.id: task for task in detail.tasks}

    def row(run: schedules.Run) -> list[output.Text]:
        look = run_look(run, tasks.get(run.task or ""))
        state = looked(look)
        return [clock(run.at), TRIGGERS[run.trigger], state, run.task or run.note]

    output.table(["Run", "Why", "State", "Task"], map(row, detail.runs), empty="It has not run yet.")

import click

from protocol.messages import to_json
from protocol.queue import MoveTask, PauseQueue, Queue, ResumeQueue, ShowQueue
from protocol.tasks import Selection
from ui.cli import output
from ui.cli.arguments import complete_harness
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.tasks import all_tasks, show_briefly, task_argument, task_table
from ui.words.tasks import limit_outlook


@click.group(cls=Group)
def queue() -> None:
    """Pause, resume and reorder the queue of tasks."""


@queue.command()
def show() -> None:
    """Show the slots, what holds the queue up, and the tasks in their order."""
    state, tasks = ask(ShowQueue()), all_tasks(Selection(groups=["under_way", "queued"]))

    def describe(_: object) -> None:
        _show_state(state)
        output.say()
        task_table(tasks, "Nothing is queued or under way.")

    output.answer({**to_json(state), "tasks": to_json(tasks)}, describe)


@queue.command()
def pause() -> None:
    """Start no more attempts. Those under way go on."""
    output.answer(ask(PauseQueue()), _show_state)


@queue.command()
@click.option("--harness", metavar="H", shell_complete=complete_harness, help="Instead, end its usage limit's hold.")
def resume(harness: str | None) -> None:
    """End the pause."""
    output.answer(ask(ResumeQueue(harness)), _show_state)


@queue.command()
@task_argument
@click.argument("place", type=click.IntRange(1), default=1)
def move(name: str, place: int) -> None:
    """Move a queued task to PLACE, by default 1, the front."""
    output.answer(ask(MoveTask(name, place)), show_briefly)


def _show_state(state: Queue) -> None:
    paused = " · paused" if state.paused else ""
    output.say(f"{state.held} of {state.slots} slots in use · {state.counts.get('queued', 0)} queued{paused}")
    for limit in state.limits:
        hint = "" if limit.resuming_at else f" To go on now: icode queue resume --harness {limit.harness}"
        output.say(f"{limit.harness} is limited: {limit.message}\n{limit_outlook(limit)}{hint}")

import math
import threading
import time
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue

import click

from protocol import tasks
from protocol.attention import ReadTaskLog
from protocol.changes import ListChanges, ReadPatch
from protocol.client import connect_core
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, Unreachable
from protocol.messages import to_json
from protocol.profile import Profile
from protocol.tasks import Selection, Shelf, Task, Workflow
from ui.cli import output
from ui.cli.arguments import (
    ask_about_project,
    complete_project,
    harness_option,
    model_option,
    text_or_stdin,
)
from ui.cli.command import Group
from ui.cli.commands.attention import show_events
from ui.cli.commands.undo import discard_option, stop_option, teardown_option, trash_option
from ui.cli.core import ask
from ui.cli.diffs import show_changes, show_patch
from ui.cli.tasks import (
    all_tasks,
    complete_task,
    show_briefly,
    show_outcome,
    show_task,
    task_argument,
    task_table,
    with_landings,
)
from ui.states import count

RECONNECT_SECONDS = 0.5

_title = click.option("--title", help="By default the instruction's first line.")
_base = click.option("--base", metavar="REF", help="What its checkout starts from, as that is when it is dispatched.")
_tree = click.option("--tree", metavar="TREE", help="Refuse if its files are no longer those that `diff` named so.")


@click.group(cls=Group)
def task() -> None:
    """Queue work for agents, follow it, and judge the result."""


@task.command()
@click.argument("project", shell_complete=complete_project)
@click.argument("instruction", callback=text_or_stdin)
@harness_option
@model_option
@_title
@_base
@click.option("--workflow", type=click.Choice(["quick", "planned"]), default="quick", help="planned: a plan first.")
@click.option("--backlog", is_flag=True, help="Keep it out of the queue until `start`.")
def new(
    project: str,
    instruction: str,
    harness: str | None,
    model: str | None,
    title: str | None,
    base: str | None,
    workflow: Workflow,
    backlog: bool,
) -> None:
    """Queue a task."""

    def request(name: str) -> tasks.NewTask:
        return tasks.NewTask(name, instruction, title, harness, model, base, workflow, backlog)

    output.answer(ask_about_project(project, request), show_briefly)


@task.command("list")
@click.argument("project", required=False, shell_complete=complete_project)
@click.option("--history", is_flag=True, help="The decided and cancelled ones instead.")
@click.option("--archived", is_flag=True, help="The archived ones instead.")
@click.option("--search", default="", metavar="WORDS", help="Only those whose title, instruction or summary has all.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N.")
def list_tasks(project: str | None, history: bool, archived: bool, search: str, limit: int | None) -> None:
    """List the open tasks: those that need you first, and the queued in their order."""
    wanted: dict[Shelf, bool] = {"open": not (history or archived), "history": history, "archived": archived}
    shelves = [shelf for shelf, on in wanted.items() if on]
    found = [each for shelf in shelves for each in all_tasks(Selection(shelf, search=search), project, limit)]
    empty = "No task fits." if search or history or archived else "No open tasks. Queue one with `icode task new`."
    output.answer(found[:limit], lambda listed: task_table(listed, empty))


@task.command()
@task_argument
def show(name: str) -> None:
    """Show one, with its attempts."""
    output.answer(with_landings([ask(tasks.ShowTask(name))])[0], show_task)


@task.command()
@task_argument
@click.option("--limit", type=click.IntRange(0), default=200, metavar="N", help="The newest N (200).")
def log(name: str, limit: int) -> None:
    """Print what happened to it, oldest first."""
    output.answer(ask(ReadTaskLog(name, limit)), show_events)


@task.command()
@task_argument
@click.option("--stat", is_flag=True, help="Only the list of files.")
def diff(name: str, stat: bool) -> None:
    """Show its changes since the merge base with its base, committed or not."""
    shown = ask(tasks.ShowTask(name))
    tree = ask(tasks.ReadTaskTree(shown.id), "Comparing")  # first, so that it never vouches for more than is shown
    changes = ask(ListChanges(shown.session or ""), "Comparing")
    output.answer({**to_json(changes), "tree": tree}, lambda _: show_changes(changes))
    if not output.mode.json:
        if changes.files and not stat:
            show_patch(ask(ReadPatch(shown.session or ""), "Comparing"))
        output.note(f"Tree {tree}")


@task.command()
@task_argument
@click.option("--timeout", type=click.FloatRange(0, 10**6), metavar="SECONDS", help="Give up after so long.")
@click.option("--needs", is_flag=True, help="Also return when its agent waits for you.")
def wait(name: str, timeout: float | None, needs: bool) -> None:
    """Wait until it is no longer queued or under way."""

    def is_over(now: Task) -> bool:
        return now.group not in ("queued", "under_way") or (needs and now.attempts[-1].waits_for is not None)

    if timeout and math.isnan(timeout):
        raise click.BadParameter("nan is not a number.", param_hint="'--timeout'")
    latest = ask(tasks.ShowTask(name))
    if not is_over(latest):
        with output.progress(f"Waiting for {latest.id}"):
            latest = _awaited(latest.id, is_over, timeout)
    output.answer(latest, show_outcome)


@task.command()
@task_argument
@_title
@click.option("--instruction", metavar="TEXT", callback=text_or_stdin, help="What the agent is told.")
@harness_option
@model_option
@_base
def edit(name: str, **changes: str | None) -> None:
    """Change its title, or anything else before it has started."""
    output.answer(ask(tasks.EditTask(name, **changes)), show_briefly)


@task.command()
@task_argument
def start(name: str) -> None:
    """Move it from the backlog into the queue."""
    output.answer(ask(tasks.StartTask(name)), show_briefly)


@task.command()
@task_argument
@click.option("--backlog", is_flag=True, help="Keep the proposal in the backlog instead of queueing it.")
def approve(name: str, backlog: bool) -> None:
    """Queue a proposal, or grant an agent's request to drop its task."""
    output.answer(ask(tasks.ApproveTask(name, backlog)), show_briefly)


@task.command()
@task_argument
def decline(name: str) -> None:
    """Turn down a proposal, or an agent's request to drop its task."""
    output.answer(ask(tasks.DeclineTask(name)), show_briefly)


@task.command()
@task_argument
def cancel(name: str) -> None:
    """End its agent's processes and finish it. Its worktree stays."""
    output.answer(ask(tasks.CancelTask(name), "Stopping"), show_briefly)


@task.command()
@task_argument
@click.option("--continue", "same_checkout", is_flag=True, help="In the same checkout and conversation.")
@harness_option
@model_option
@_base
def retry(name: str, same_checkout: bool, **changes: str | None) -> None:
    """Queue a new attempt, in a fresh checkout."""
    output.answer(ask(tasks.RetryTask(name, same_checkout, **changes)), show_briefly)


@task.command()
@task_argument
@click.argument("text", callback=text_or_stdin)
def send(name: str, text: str) -> None:
    """Tell its agent something. After an attempt has ended, this queues a new one at the front."""
    output.answer(ask(tasks.SendToTask(name, text)), show_briefly)


@task.command()
@task_argument
@_tree
def accept(name: str, tree: str | None) -> None:
    """Record that its work is good. This merges, pushes and deletes nothing."""
    output.answer(ask(tasks.AcceptTask(name, tree)), show_briefly)


@task.command()
@task_argument
@click.option("--reason", default="", metavar="TEXT", callback=text_or_stdin, help="What is wrong with it.")
@click.option("--rework", is_flag=True, help="Send the reason back to its agent.")
@_tree
def reject(name: str, reason: str, rework: bool, tree: str | None) -> None:
    """Record that its work is not good. This deletes nothing."""
    output.answer(ask(tasks.RejectTask(name, reason, rework, tree)), show_briefly)


@task.command()
@click.argument("name", metavar="[TASK]", required=False, shell_complete=complete_task)
@click.option("--finished", is_flag=True, help="All of History instead.")
def archive(name: str | None, finished: bool) -> None:
    """Take it off the lists. `restore` brings it back."""
    if finished == (name is not None):
        raise click.UsageError("Give either a task or --finished.")
    if name is None:
        output.answer(ask(tasks.ArchiveFinished()), lambda ids: output.say(f"Archived {count(len(ids), 'task')}."))
    else:
        output.answer(ask(tasks.ArchiveTask(name)), show_briefly)


@task.command()
@task_argument
def restore(name: str) -> None:
    """Bring it back from the archive."""
    output.answer(ask(tasks.RestoreTask(name)), show_briefly)


@task.command()
@task_argument
@stop_option
@discard_option
@teardown_option
@trash_option
def clean(name: str, stop: bool, discard: bool, no_teardown: bool, seen: tuple[str, ...]) -> None:
    """Remove a finished task's checkouts. Their branches stay."""

    def describe(cleaned: Task) -> None:
        show_briefly(cleaned)
        output.note(f"No branch was deleted. To undo: icode session restore {cleaned.session}")

    output.answer(ask(tasks.CleanTask(name, stop, discard, not no_teardown, list(seen)), "Removing"), describe)


def _followed(id: str) -> Iterator[Task]:
    """Across a crash of the core, which it starts again. If the person has stopped the core, it waits for them."""
    while True:
        try:
            with connect_core(start=Endpoint.core(Profile.current()).card.exists()) as client:
                yield from (detail.task for detail in client.subscribe(tasks.WatchTask(id)))
        except Unreachable:
            time.sleep(RECONNECT_SECONDS)


def _awaited(id: str, reached: Callable[[Task], bool], seconds: float | None) -> Task:
    """It follows in a thread, since nothing ends a blocked read on every platform."""
    results = SimpleQueue[Task | Exception]()

    def follow() -> None:
        try:
            results.put(next(filter(reached, _followed(id))))
        except Exception as error:
            results.put(error)

    threading.Thread(target=follow, daemon=True).start()
    try:
        result = results.get(timeout=seconds)
    except Empty:
        raise IcodeError("TIMEOUT", f"{id} has not ended within {seconds:g} seconds.", "It goes on.", task=id) from None
    if isinstance(result, Exception):
        raise result
    return result

import math
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from queue import Empty, SimpleQueue
from typing import Any

import click

from protocol import tasks
from protocol.attention import ReadTaskLog
from protocol.changes import ListChanges, ReadPatch
from protocol.client import connect_core
from protocol.endpoint import Endpoint
from protocol.errors import IcodeError, Unreachable
from protocol.gates import ListFlags
from protocol.messages import to_json
from protocol.profile import Profile
from protocol.projects import ListProjects, ShowProject
from protocol.sessions import ShowSession
from protocol.tasks import Entrant, Selection, Shelf, Task
from ui.cli import output
from ui.cli.arguments import (
    ask_about_project,
    complete_harness,
    complete_project,
    harness_option,
    model_option,
    text_or_stdin,
)
from ui.cli.command import Group
from ui.cli.commands import task_gates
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
from ui.words.basics import count
from ui.words.tasks import parts_of

RECONNECT_SECONDS = 0.5

_title = click.option("--title", help="By default the instruction's first line.")
_base = click.option("--base", metavar="REF", help="What its checkout starts from, as that is when it is dispatched.")
_publish = click.option(
    "--publish/--no-publish", default=None, help="Whether a planned task's gate pushes and opens a pull request (yes)."
)
_tree = click.option("--tree", metavar="TREE", help="Refuse if its files are no longer those that `diff` named so.")


@click.group(cls=Group)
def task() -> None:
    """Queue work for agents, follow it, and judge the result."""


for command in task_gates.COMMANDS:
    task.add_command(command)


@task.command()
@click.argument("project", shell_complete=complete_project)
@click.argument("instruction", required=False, callback=text_or_stdin)
@click.option(
    "--harness",
    "harnesses",
    metavar="H[:MODEL]",
    multiple=True,
    shell_complete=complete_harness,
    help="The agent to run it. Several race.",
)
@click.option("--model", "models", metavar="M", multiple=True, help="The agent's model. Several race.")
@_title
@_base
@click.option("--branch", metavar="NAME", help="Its branch. One that begins with a number links that issue.")
@click.option("--workflow", type=click.Choice(["quick", "planned"]), default="quick", help="planned: stages and gates.")
@click.option("--backlog", is_flag=True, help="Keep it out of the queue until `start`.")
@click.option("--also", metavar="PROJECT", multiple=True, shell_complete=complete_project, help="A further project.")
@click.option("--after", metavar="TASK", multiple=True, shell_complete=complete_task, help="Wait until that is merged.")
@click.option("--issue", type=click.IntRange(1, 2**31), metavar="N", help="Start from this issue.")
@click.option("--pr", "pull", type=click.IntRange(1, 2**31), metavar="N", help="Go on with this pull request.")
@_publish
def new(
    project: str,
    instruction: str | None,
    harnesses: tuple[str, ...],
    models: tuple[str, ...],
    also: tuple[str, ...],
    after: tuple[str, ...],
    publish: bool | None,
    **given: Any,
) -> None:
    """Queue a task."""
    if instruction is None and not (given["issue"] or given["pull"]):
        raise click.UsageError("Give an instruction, --issue or --pr.")
    first, *rivals = entrants(harnesses, models)
    others = [ask_about_project(each, ShowProject).id for each in also]
    given |= {"rivals": rivals, "also": others, "after": list(after), "publish": publish is not False}

    def request(name: str) -> tasks.NewTask:
        return tasks.NewTask(name, instruction or "", harness=first.harness or None, model=first.model, **given)

    output.answer(ask_about_project(project, request), _show_new)


@task.command("quick-start")
@click.argument("project", required=False, shell_complete=complete_project)
@harness_option
@_publish
def quick_start(project: str | None, harness: str | None, publish: bool | None) -> None:
    """Go straight to Planning. Its agent asks what you want."""
    if project is None:
        if len(known := ask(ListProjects())) != 1:
            raise click.UsageError("Name a project." if known else "Add a project first.")
        project = known[0].id
    made = partial(tasks.NewTask, instruction="", harness=harness, publish=publish is not False, quick_start=True)
    output.answer(ask_about_project(project, made), _show_new)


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
    others = parts_of(shown)[1:]
    parts = {id: (ask(ListChanges(id), "Comparing"), ask(ListFlags(id))) for id in (shown.session or "", *others)}
    first, *rest = ({**to_json(found), "session": id, "flags": to_json(flags)} for id, (found, flags) in parts.items())
    output.answer({**first, "tree": tree, "also": rest}, lambda _: None)
    for id, (changes, flags) in {} if output.mode.json else parts.items():
        if others:
            output.say(ask(ShowSession(id)).worktree)
        show_changes(changes)
        if changes.files and not stat:
            show_patch(ask(ReadPatch(id), "Comparing"))
        output.warn(f"{flag.path}: {flag.reason}".removeprefix(": ") for flag in flags)
    if not output.mode.json:
        output.note(f"Tree {tree}")


@task.command()
@task_argument
@click.option("--timeout", type=click.FloatRange(0, 10**6), metavar="SECONDS", help="Give up after so long.")
@click.option("--needs", is_flag=True, help="Also return when its agent waits for you.")
def wait(name: str, timeout: float | None, needs: bool) -> None:
    """Wait until it is no longer queued or under way."""

    def is_over(now: Task) -> bool:
        waits = any(each.waits_for for each in now.attempts) or any(each.stuck for each in now.awaits)
        return now.group not in ("queued", "under_way") or (needs and waits)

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
@_publish
def edit(name: str, **changes: Any) -> None:
    """Change its title, or anything else before it has started."""
    output.answer(ask(tasks.EditTask(name, **changes)), show_briefly)


@task.command()
@task_argument
def start(name: str) -> None:
    """Move it from the backlog into the queue, or let it go ahead of the tasks that it waits for."""
    output.answer(ask(tasks.StartTask(name)), show_briefly)


@task.command()
@task_argument
@click.option("--backlog", is_flag=True, help="Keep the proposal in the backlog instead of queueing it.")
def approve(name: str, backlog: bool) -> None:
    """Queue a proposal, have a plan implemented, or grant an agent's request to drop its task."""
    output.answer(ask(tasks.ApproveTask(name, backlog)), show_briefly)


@task.command()
@task_argument
def decline(name: str) -> None:
    """Turn down a proposal, or an agent's request to drop its task."""
    output.answer(ask(tasks.DeclineTask(name)), show_briefly)


@task.command()
@task_argument
@click.option("--close-pr", "close_pulls", is_flag=True, help="Close its open pull requests too.")
def cancel(name: str, close_pulls: bool) -> None:
    """End its agent's processes and finish it. Its worktree stays."""
    output.answer(ask(tasks.CancelTask(name, close_pulls), "Stopping"), show_briefly)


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
@click.option("--others", is_flag=True, help="Only those of attempts that were not picked, or were retried.")
def clean(name: str, others: bool, stop: bool, discard: bool, no_teardown: bool, seen: tuple[str, ...]) -> None:
    """Remove a finished task's checkouts. Their branches stay."""

    def describe(cleaned: Task) -> None:
        show_briefly(cleaned)
        output.note(f"No branch was deleted. To undo: icode session restore {'SESSION' if others else cleaned.session}")

    output.answer(ask(tasks.CleanTask(name, stop, discard, not no_teardown, list(seen), others), "Removing"), describe)


def entrants(harnesses: tuple[str, ...], models: tuple[str, ...]) -> list[Entrant]:
    """One harness goes with every model, and one model with every harness. Otherwise they pair up in order."""
    most = max(len(harnesses), len(models), 1)
    if not {len(harnesses), len(models)} <= {0, 1, most}:
        raise click.UsageError("Give one --model, or one for each --harness.")
    pairs = zip(cycle(harnesses or [""]), cycle(models or [""]))
    return [Entrant.named(name, model) for name, model in islice(pairs, most)]


def _show_new(made: Task) -> None:
    show_briefly(made)
    if made.workflow == "planned" and made.publish:
        output.note("On GitHub, its review gate will push it and open a pull request. To stop that: --no-publish")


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

"""The commands under `task` that take its work further: checks, races, stages, gates and pull requests."""

from collections.abc import Callable
from typing import Any, get_args

import click

from protocol import gates
from protocol.errors import IcodeError
from protocol.evidence import TroubleKind
from protocol.forge import Method
from protocol.gates import Contender
from protocol.tasks import ShowTask, Stage, Task
from ui.cli import output
from ui.cli.arguments import text_or_stdin
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.diffs import show_patch
from ui.cli.tasks import show_briefly, show_outcome, task_argument
from ui.cli.wording import looked
from ui.words.basics import count
from ui.words.metrics import duration
from ui.words.tasks import CHECKS, attempt_look, entrant, usage_in_words

COMMANDS: list[click.Command] = []

method_option = click.option("--method", type=click.Choice(get_args(Method)), help="By default `landing.method`.")
_no_wait = click.option("--no-wait", is_flag=True, help="Return once it has begun.")


def _command(function: Callable[..., Any]) -> None:
    COMMANDS.append(click.command(cls=Command)(task_argument(function)))


@_command
@_no_wait
def check(name: str, no_wait: bool) -> None:
    """Run the project's check on its files."""

    def describe(task: Task) -> None:
        for result in task.checks:
            look = CHECKS[result.state]
            output.say(looked(look), f"  {result.session}")
            if result.detail:
                output.say(result.detail)

    output.answer(ask(gates.CheckTask(name, not no_wait), "Checking"), describe)


@_command
@click.argument("attempts", nargs=-1, metavar="[ATTEMPT ATTEMPT]")
def compare(name: str, attempts: tuple[str, ...]) -> None:
    """Show a race's attempts side by side, or the diff from one to another."""
    if len(attempts) not in (0, 2):
        raise click.UsageError("Give two attempts, or none.")
    if attempts:
        output.answer(ask(gates.DiffAttempts(name, *attempts), "Comparing"), show_patch)
    else:
        headings = ["No.", "Attempt", "Harness", "State", "Check", "Diff", "Time", "Cost"]
        output.answer(ask(gates.CompareAttempts(name), "Comparing"), lambda all: output.table(headings, map(_row, all)))


@_command
@click.argument("attempt")
def pick(name: str, attempt: str) -> None:
    """Go on with one attempt of a race, by its id or number. The others are kept."""
    output.answer(ask(gates.PickAttempt(name, attempt)), show_briefly)


@_command
@click.argument("text", required=False, callback=text_or_stdin)
def plan(name: str, text: str | None) -> None:
    """Print its plan, or replace that."""
    if text is None:
        output.answer(ask(ShowTask(name)), lambda task: output.say(task.plan or "It has no plan."))
    else:
        output.answer(ask(gates.SetPlan(name, text)), show_briefly)


@_command
@click.argument("to", metavar="STAGE", type=click.Choice(get_args(Stage)))
def stage(name: str, to: Stage) -> None:
    """Move it back, or on by one stage. Naming its present stage cancels its gate."""
    output.answer(ask(gates.MoveToStage(name, to), "Stopping"), show_briefly)


@_command
@_no_wait
def gate(name: str, no_wait: bool) -> None:
    """Run its review gate."""
    output.answer(ask(gates.RunGate(name, "review", not no_wait), "In the review gate"), show_outcome)


@_command
@_no_wait
def rebase(name: str, no_wait: bool) -> None:
    """Fetch and rebase onto its base, with an agent for conflicts. It never pushes."""
    task = ask(gates.RunGate(name, "rebase", not no_wait), "Rebasing")
    if not task.gate or task.gate.status == "failed":
        raise IcodeError("REBASE_FAILED", task.gate.detail if task.gate else "The rebase was cancelled.", task=task.id)
    output.answer(task, lambda _: output.say(task.gate.detail if task.gate and task.gate.detail else "It has begun."))


@_command
def publish(name: str) -> None:
    """Commit, push, and open a pull request if it has none."""
    output.answer(ask(gates.PublishTask(name), "Publishing"), show_outcome)


@_command
@click.option("--only", "kinds", multiple=True, type=click.Choice(get_args(TroubleKind)), help="Not all of them.")
def send_back(name: str, kinds: tuple[TroubleKind, ...]) -> None:
    """Hand its agent what is wrong: a failed check, gate, landing or CI, a conflict, comments."""
    output.answer(ask(gates.SendBack(name, list(kinds))), show_briefly)


@_command
@method_option
@click.option("--watch", is_flag=True, help="Merge nothing, and wait in the merge queue until another does.")
def merge(name: str, method: Method | None, watch: bool) -> None:
    """Merge its pull requests, or else land it locally."""
    output.answer(ask(gates.MergeTask(name, method, watch), "Merging"), show_briefly)


@_command
@click.option("--approve/--request-changes", default=None, help="Instead of what its agent has drafted.")
@click.option("--body", metavar="TEXT", callback=text_or_stdin, help="Instead of the draft's.")
def submit(name: str, approve: bool | None, body: str | None) -> None:
    """Submit its review of someone else's pull request."""
    output.answer(ask(gates.SubmitReview(name, approve, body), "Submitting"), show_briefly)


def _row(each: Contender) -> list[output.Text]:
    attempt = each.attempt
    size = "" if each.files is None else f"{count(each.files, 'file')} +{each.added} -{each.removed}"
    number = f"{attempt.lane + 1}{' picked' * each.picked}"
    states = attempt_look(attempt).word, CHECKS[attempt.check].word
    return [number, attempt.id, entrant(attempt), *states, size, duration(each.seconds), usage_in_words(each.usage)]

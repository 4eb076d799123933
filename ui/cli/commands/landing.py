import click

from protocol import landing as requests
from protocol.errors import IcodeError
from protocol.forge import Method
from protocol.landing import UNDER_WAY, Landing, Order, Preview
from ui.cli import output
from ui.cli.command import Command, Group
from ui.cli.commands.task_gates import method_option
from ui.cli.core import ask, connection
from ui.cli.output import DIM, Coloured
from ui.cli.tasks import complete_task
from ui.cli.wording import aged, looked
from ui.words.landings import STATES, car_look, outcome, route

_landing = click.argument("name", metavar="[LANDING]", required=False)


@click.command(cls=Command)
@click.argument("work", metavar="TASK-OR-SESSION...", nargs=-1, required=True, shell_complete=complete_task)
@click.option("--onto", metavar="BRANCH", help="A local branch, instead of each one's base.")
@method_option
@click.option("--dry-run", is_flag=True, help="Only show what would be done.")
@click.option("--wait", is_flag=True, help="Keep waiting while your uncommitted work is in the way.")
@click.pass_context
def land(
    context: click.Context, work: tuple[str, ...], onto: str | None, method: Method | None, dry_run: bool, wait: bool
) -> None:
    """Apply these in order, check the result, and only then move the branch. It never pushes."""
    order = Order(list(work), onto, method)
    if dry_run or not output.mode.json:
        preview = ask(requests.PreviewLanding(order), "Looking")
        output.answer(preview, _show_preview)
    if dry_run:
        return
    ended = _followed(ask(requests.Land(order), "Looking").id, wait=wait)
    if ended.state == "waiting":
        remedy = "The train goes on by itself once that is out of the way. To stop it: icode landing cancel"
        raise IcodeError("LANDING_WAITS", ended.detail, remedy, landing=ended.id)
    if not (ended.landed or ended.returned):
        raise IcodeError("NOT_LANDED", ended.detail or "The landing was cancelled.", landing=ended.id)
    output.answer(ended, _show)
    context.exit(not all(map(ended.move_with, ended.cars)))


@click.group(cls=Group)
def landing() -> None:
    """Follow, cancel and undo what `icode land` has begun."""


@landing.command("list")
def list_landings() -> None:
    """List the latest."""

    def row(each: Landing) -> list[output.Text]:
        counts = str(len(each.landed)), str(len(each.returned))
        return [each.id, aged(STATES[each.state], each.created_at), *counts, outcome(each)]

    headings = ["Landing", "State", "Landed", "Returned", "Detail"]
    output.answer(ask(requests.ListLandings()), lambda found: output.table(headings, map(row, found)))


@landing.command()
@_landing
def show(name: str | None) -> None:
    """Show one; by default the latest."""
    output.answer(next(connection().subscribe(requests.WatchLanding(name))), _show)


@landing.command()
@_landing
def cancel(name: str | None) -> None:
    """Stop one before its branch has moved."""
    output.answer(ask(requests.CancelLanding(name), "Stopping"), _show)


@landing.command()
@_landing
def undo(name: str | None) -> None:
    """Move the branch back, while nothing is built on top."""
    output.answer(ask(requests.UndoLanding(name), "Undoing"), _show)


def _followed(id: str, *, wait: bool) -> Landing:
    said = ""
    try:
        for now in connection().subscribe(requests.WatchLanding(id)):
            if now.state not in UNDER_WAY or (now.state == "waiting" and not wait):
                break
            if now.detail not in ("", said) and not output.mode.json:
                output.note(Coloured(said := now.detail, DIM))
    except KeyboardInterrupt:
        output.note("The train goes on. To stop it: icode landing cancel")
        raise
    return now


def _show_preview(preview: Preview) -> None:
    for number, car in enumerate(preview.cars, start=1):
        output.say(f"{number}. {car.title}  ", Coloured(route(car), DIM))
    checks = ", ".join(command or "none is set" for command in preview.checks.values())
    output.say(Coloured(f"By {preview.method}. Check: {checks}", DIM))


def _show(shown: Landing) -> None:
    for car in shown.cars:
        look = car_look(shown, car)
        output.say(looked(look), f"  {car.id}  {car.title}")
        if car.returned:
            output.say("    " + car.returned.replace("\n", "\n    "))
    output.say(f"{shown.id}  ", aged(STATES[shown.state], shown.created_at), f"  {outcome(shown)}")
    if any(each.task for each in shown.returned):
        output.note("To hand one back to its agent: icode task send-back TASK")

from functools import partial

import click

from protocol.removal import DeletedBranch, KeptBranch
from protocol.undo import DeleteBranch, ListKeptBranches
from ui.cli import output
from ui.cli.arguments import ask_about_project, complete_project
from ui.cli.command import Group
from ui.cli.output import Coloured
from ui.cli.wording import age, clock
from ui.words.basics import count

_project = click.argument("project", shell_complete=complete_project)


@click.group(cls=Group)
def branch() -> None:
    """List and delete the branches that removed sessions have left."""


@branch.command("list")
@_project
def list_branches(project: str) -> None:
    """List them, with what each has that its base lacks."""

    def row(kept: KeptBranch) -> list[output.Text]:
        work = Coloured("✓ merged", "green") if kept.merged else Coloured(count(kept.unmerged, "unmerged commit"))
        return [kept.name, work, age(kept.committed_at) if kept.committed_at else "", kept.checked_out or ""]

    def describe(found: list[KeptBranch]) -> None:
        output.table(["Branch", "Work", "Last commit", "Checked out"], map(row, found), empty="No branches are kept.")

    output.answer(ask_about_project(project, ListKeptBranches, "Comparing"), describe)


@branch.command()
@_project
@click.argument("name")
@click.option("--confirm", metavar="NAME", help="The name again, to delete a branch that is not merged.")
def delete(project: str, name: str, confirm: str | None) -> None:
    """Delete one."""

    def describe(deleted: DeletedBranch) -> None:
        output.say(f"Deleted {deleted.name}.")
        output.note(f"To undo until {clock(deleted.kept_until)}: git branch {deleted.name} {deleted.tip}")

    output.answer(ask_about_project(project, partial(DeleteBranch, name=name, confirm=confirm), "Deleting"), describe)

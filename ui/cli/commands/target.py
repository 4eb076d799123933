import click

from protocol.targets import ListTargets, SetTargetSlots, TargetInfo
from ui.cli import output
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.targets import complete_target, connect_to, target_table

target_argument = click.argument("name", metavar="TARGET", shell_complete=complete_target)


@click.group(cls=Group)
def target() -> None:
    """The machines that hold projects.

    TARGET is local, wsl:DISTRO or ssh:HOST. Put a project on one with `icode project add PATH --target TARGET`.
    """


@target.command("list")
def list_targets() -> None:
    """List them, with the WSL distros and the hosts of your ssh config."""
    output.answer(ask(ListTargets()), target_table)


@target.command()
@target_argument
def connect(name: str) -> None:
    """Connect now, and install iCode there if need be."""
    output.answer(connect_to(name), lambda found: output.say(f"{found.name} is connected: {found.detail}."))


@target.command()
@target_argument
@click.argument("most", metavar="[N]", default="")
def slots(name: str, most: str) -> None:
    """Let at most N tasks work there at once. Without N, only tasks.slots limits them."""

    def describe(changed: TargetInfo) -> None:
        output.say(f"{changed.name} has {changed.slots or 'no limit of its own on'} slots.")

    output.answer(ask(SetTargetSlots(name, most)), describe)

import click

from protocol.sessions import Session
from protocol.system import RestartHost
from ui.cli import output
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.targets import target_option
from ui.words.basics import count


@click.group(cls=Group)
def host() -> None:
    """The process that owns the terminals."""


@host.command()
@click.option("--yes", "confirmed", is_flag=True, help="Go ahead although it ends running sessions.")
@target_option
def restart(confirmed: bool, target: str) -> None:
    """Replace it, as when it hangs. Without --yes it only says what that would cost."""

    def describe(ended: list[Session]) -> None:
        output.say(f"Restarted the terminal host, which ended {count(len(ended), 'terminal')}.")
        if ended:
            output.note("To resume the agents: icode session wake --all")

    output.answer(ask(RestartHost(confirmed, target), "Restarting"), describe)

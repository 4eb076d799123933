"""The `session` commands about what runs beside the agent."""

import click

from protocol import workspace
from protocol.sessions import Session, SideKind
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.sessions import session_argument, show_briefly


def _opener(kind: SideKind, purpose: str) -> click.Command:
    @click.command(kind, cls=Command, help=purpose)
    @session_argument
    def open_terminal(name: str) -> None:
        output.answer(ask(workspace.OpenTerminal(name, kind), "Starting"), _show_terminal)

    return open_terminal


def _show_terminal(terminal: Session) -> None:
    show_briefly(terminal)
    output.note(f"To use it: icode session attach {terminal.id}")


@click.command(cls=Command)
@click.argument("terminal")
def close(terminal: str) -> None:
    """End a side terminal's processes and drop it."""
    output.answer(ask(workspace.CloseTerminal(terminal), "Closing"), lambda _: output.say("Closed."))


@click.command(cls=Command)
@session_argument
@click.option("--skip", is_flag=True, help="Start the agent anyway, without a setup that succeeded.")
def setup(name: str, skip: bool) -> None:
    """Run the project's setup again. An agent that waits for it starts once it succeeds."""
    output.answer(ask(workspace.SkipSetup(name) if skip else workspace.RunSetup(name), "Setting up"), show_briefly)


@click.command(cls=Command)
@session_argument
def ports(name: str) -> None:
    """List the ports that a session and its side terminals listen on."""

    def describe(found: list[int]) -> None:
        rows = (
            [f"http://localhost:{at}" + f" (its port {port})" * (at != port)]
            for port, at in zip(found, listening.local, strict=True)
        )
        output.table(["Address"], rows, empty="Nothing listens.")

    listening = ask(workspace.ListPorts(name))
    output.answer(listening.ports, describe)


@click.command(cls=Command)
@session_argument
def edit(name: str) -> None:
    """Open the checkout in your editor."""
    editor = ask(workspace.OpenInEditor(name), "Opening")
    output.answer({"editor": editor}, lambda _: output.say(f"Opened it in {editor}."))


COMMANDS = (
    _opener("shell", "Open another shell in the session's checkout."),
    _opener("run", "Start the project's run command in the session's checkout."),
    _opener("check", "Start the project's check command in the session's checkout."),
    close,
    setup,
    ports,
    edit,
)

"""The `session` commands about checkpoints and removal."""

import click

from protocol import undo
from protocol.checkpoints import Checkpoint, Rewound
from protocol.sessions import Session
from ui.cli import output
from ui.cli.command import Command
from ui.cli.core import ask
from ui.cli.output import DIM, Coloured
from ui.cli.sessions import session_argument, show_briefly
from ui.cli.wording import clock
from ui.words.sessions import checkpoint_title

trash_option = click.option(
    "--trash", "seen", multiple=True, metavar="FILE", help="A file too large for a checkpoint may go to the trash."
)
stop_option = click.option("--stop", is_flag=True, help="End its processes first.")
discard_option = click.option(
    "--discard", is_flag=True, help="Remove it with uncommitted or unmerged work, which is saved first."
)
teardown_option = click.option("--no-teardown", is_flag=True, help="Leave out the project's teardown command.")


@click.command(cls=Command)
@session_argument
def checkpoints(name: str) -> None:
    """List a session's checkpoints, oldest first."""
    output.answer(ask(undo.ListCheckpoints(name)), _show_checkpoints)


@click.command(cls=Command)
@session_argument
def checkpoint(name: str) -> None:
    """Take a checkpoint now."""
    output.answer(ask(undo.SaveCheckpoint(name), "Saving"), lambda taken: _show_checkpoints([taken]))


@click.command(cls=Command)
@session_argument
@click.argument("checkpoint")
@trash_option
def rewind(name: str, checkpoint: str, seen: tuple[str, ...]) -> None:
    """Put files, index and branch back as they were at a checkpoint. The conversation stays as it is."""

    def describe(rewound: Rewound) -> None:
        output.say(f"Rewound to {rewound.to.id}. To undo: icode session rewind {name} {rewound.undo.id}")
        output.warn([*rewound.notes, *(f"{path} is in the trash." for path in rewound.trashed)])

    output.answer(ask(undo.RewindSession(name, checkpoint, list(seen)), "Rewinding"), describe)


@click.command(cls=Command)
@session_argument
@stop_option
@discard_option
@teardown_option
@trash_option
def remove(name: str, stop: bool, discard: bool, no_teardown: bool, seen: tuple[str, ...]) -> None:
    """Delete a session's checkout. Its branch stays, and `restore` brings it back."""

    def describe(removed: Session) -> None:
        show_briefly(removed)
        until = f" until {clock(removed.kept_until)}" if removed.kept_until else ""
        output.note(f"No branch was deleted. To undo{until}: icode session restore {removed.id}")

    output.answer(ask(undo.RemoveSession(name, stop, discard, not no_teardown, list(seen)), "Removing"), describe)


@click.command(cls=Command)
@session_argument
def restore(name: str) -> None:
    """Bring back a removed session's checkout, with what was in it."""
    output.answer(ask(undo.RestoreSession(name), "Restoring"), show_briefly)


@click.command(cls=Command)
@session_argument
def repair(name: str) -> None:
    """Register a worktree again, or make a lost one anew from its last checkpoint."""
    output.answer(ask(undo.RepairSession(name), "Repairing"), show_briefly)


@click.command(cls=Command)
@session_argument
@stop_option
@click.option("--yes", is_flag=True, help="Even if its checkpoints hold work that was discarded.")
def forget(name: str, stop: bool, yes: bool) -> None:
    """Drop a session's record and checkpoints for good. No folder or branch is deleted."""
    output.answer(ask(undo.ForgetSession(name, stop, yes), "Forgetting"), lambda gone: output.say(f"Forgot {gone.id}."))


def show_prompt(session: str, checkpoint: str) -> None:
    for each in ask(undo.ListCheckpoints(session)):
        if each.id.startswith(checkpoint):
            output.say(Coloured(f"{clock(each.created_at)}  ", DIM), f"{checkpoint_title(each)}\n")


def _show_checkpoints(found: list[Checkpoint]) -> None:
    rows = ([each.id, clock(each.created_at), checkpoint_title(each)] for each in found)
    output.table(["Checkpoint", "Taken", "Prompt or occasion"], rows, empty="No checkpoints.")
    output.warn(f"{path} is too large for a checkpoint." for each in found[-1:] for path in each.too_large)


COMMANDS = (checkpoints, checkpoint, rewind, remove, restore, repair, forget)

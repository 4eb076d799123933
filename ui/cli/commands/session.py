from contextlib import closing
from functools import partial

import click
from attrs import asdict, evolve

from protocol import sessions
from protocol.changes import BASE, REVIEW, STAGED, UNSTAGED, ListChanges, ReadPatch, Scope
from protocol.errors import IcodeError
from protocol.notes import MarkReviewed
from protocol.projects import ListProjects
from protocol.sessions import Message
from protocol.source_control import CommitSession
from protocol.steps import Push, TakeStep
from protocol.terminal import Attach, ReadScreen, ScreenText, Snapshot
from ui.cli import output
from ui.cli.arguments import ask_about_project, complete_harness, complete_project, text_or_stdin
from ui.cli.attach.keys import DetachKey
from ui.cli.command import Group
from ui.cli.commands import undo, workspace
from ui.cli.core import ask, connection, require_person
from ui.cli.diffs import show_changes, show_patch
from ui.cli.sessions import (
    answer_for_several,
    complete_session,
    message_state,
    session_argument,
    show_briefly,
    show_session,
)
from ui.cli.tables import session_table


@click.group(cls=Group)
def session() -> None:
    """Start agents, talk to them and review their work.

    SESSION is an id, or a start of one that is unique. A TEXT of - is read from stdin.
    """


for _command in (*workspace.COMMANDS, *undo.COMMANDS):
    session.add_command(_command)


@session.command()
@click.argument("project", shell_complete=complete_project)
@click.option(
    "--harness",
    metavar="H",
    shell_complete=complete_harness,
    help="By default the sessions.harness setting, or else the first agent installed.",
)
@click.option("--prompt", callback=text_or_stdin, help="The agent's first message.")
@click.option("--base", metavar="REF", help="Where to start; by default the project's base, or else HEAD.")
@click.option("--branch", metavar="NAME", help="The new branch; by default icode/ and the session's id.")
@click.option("--model", metavar="M", help="Passed on to the agent.")
def new(
    project: str, harness: str | None, prompt: str | None, base: str | None, branch: str | None, model: str | None
) -> None:
    """Start a harness in a new worktree, on a new branch."""
    request = partial(sessions.NewSession, harness=harness, prompt=prompt, base=base, branch=branch, model=model)
    output.answer(ask_about_project(project, request, "Making the worktree"), show_session)


@session.command("list")
@click.argument("project", required=False, shell_complete=complete_project)
@click.option("--all", "removed_too", is_flag=True, help="Include removed ones that can be restored.")
def list_sessions(project: str | None, removed_too: bool) -> None:
    """List the sessions, of all projects or of one."""
    request = partial(sessions.ListSessions, removed_too=removed_too)
    found = ask_about_project(project, request) if project else ask(request())
    output.answer(found, lambda _: session_table(found, ask(ListProjects())))


@session.command()
@session_argument
def show(name: str) -> None:
    """Show one session."""
    output.answer(ask(sessions.ShowSession(name)), show_session)


@session.command()
@session_argument
@click.argument("title", callback=text_or_stdin)
def rename(name: str, title: str) -> None:
    """Give a session a title."""
    output.answer(ask(sessions.RenameSession(name, title)), show_briefly)


@session.command()
@session_argument
@click.option("--stat", is_flag=True, help="Only the list of files.")
@click.option("--turn", metavar="CHECKPOINT", help="Only the turn that ended with this checkpoint.")
@click.option("--commit", metavar="COMMIT", help="Only this commit.")
@click.option("--staged", is_flag=True, help="Only what is staged.")
@click.option("--unstaged", is_flag=True, help="Only what is not, untracked files too.")
@click.option("--since-review", is_flag=True, help="Only what has changed since your last review.")
def diff(
    name: str, stat: bool, turn: str | None, commit: str | None, staged: bool, unstaged: bool, since_review: bool
) -> None:
    """Show all changes against the base, committed or not."""
    named = [(turn, Scope("turn", turn or "")), (commit, Scope("commit", commit or ""))]
    scope, *others = [
        it for on, it in (*named, (staged, STAGED), (unstaged, UNSTAGED), (since_review, REVIEW)) if on
    ] or [BASE]
    if others:
        raise click.UsageError("Give only one of --turn, --commit, --staged, --unstaged and --since-review.")
    changes = ask(ListChanges(name, scope), "Comparing")
    if turn and not output.mode.json:
        undo.show_prompt(name, turn)
    output.answer(changes, partial(show_changes, scope=scope))
    if changes.files and not (stat or output.mode.json):
        show_patch(ask(ReadPatch(name, scope), "Comparing"))


@session.command()
@session_argument
def reviewed(name: str) -> None:
    """Mark the files as reviewed, for `diff --since-review`."""
    ask(MarkReviewed(name), "Saving")
    output.answer(ask(sessions.ShowSession(name)), show_briefly)


@session.command()
@session_argument
@click.option("--all", "-a", "everything", is_flag=True, help="Stage every change first, new files too.")
@click.option("--tracked", is_flag=True, help="Stage the changes of tracked files first.")
@click.option("--amend", is_flag=True, help="Replace the last commit. Without -m it keeps its message.")
@click.option("--push", is_flag=True, help="Then push.")
@click.option("--message", "-m", callback=text_or_stdin, help="The commit message.")
def commit(name: str, everything: bool, tracked: bool, amend: bool, push: bool, message: str | None) -> None:
    """Commit what is staged, with your hooks and signing."""
    if message is None and not amend:
        raise click.UsageError("Missing option '--message' / '-m'.")
    request = CommitSession(
        name, message or "", "everything" if everything else "tracked" if tracked else "staged", amend
    )
    made = ask(request, "Committing")
    if push:
        try:
            pushed = ask(TakeStep(name, Push()), "Pushing")
        except IcodeError as error:
            cause = f"Committed {made.commit[:7]}, but did not push. {error.message}"
            raise IcodeError(error.code, cause, error.remedy, **error.details, commit=made.commit) from None
        made = evolve(made, output=f"{made.output}\n{pushed.output}\n{pushed.summary}")
    output.answer(made, lambda _: output.say(made.output))


@session.command()
@session_argument
@click.argument("text", callback=text_or_stdin)
def send(name: str, text: str) -> None:
    """Type TEXT and Enter into a session.

    It is held while the agent is busy, shows a dialog or may hold a half-typed draft of yours.
    """
    output.answer(ask(sessions.SendMessage(name, text), "Sending"), _show_message)


@session.command()
@session_argument
@click.argument("message")
def release(name: str, message: str) -> None:
    """Send a message that only a possible draft or start-up dialog holds."""
    output.answer(ask(sessions.ReleaseMessage(name, message), "Sending"), _show_message)


@session.command()
@session_argument
@click.argument("message")
def unsend(name: str, message: str) -> None:
    """Drop a held message, or dismiss an unconfirmed one."""
    output.answer(ask(sessions.CancelMessage(name, message)), _show_message)


@session.command()
@session_argument
@click.option("--ansi", is_flag=True, help="Print the bytes that rebuild the terminal, with colours and modes.")
def read(name: str, ansi: bool) -> None:
    """Print a session's scrollback and screen."""
    if not ansi:
        output.answer(ask(ReadScreen(name)), _show_screen)
        return
    with closing(connection()) as client:
        snapshot = next(item for item in client.subscribe(Attach(name)) if isinstance(item, Snapshot))
    as_text = asdict(snapshot) | {"data": snapshot.data.decode(errors="replace")}
    output.answer(as_text, lambda _: output.write(snapshot.data))


@session.command()
@session_argument
@click.option("--detach-key", type=DetachKey.parse, default="ctrl-]", metavar="KEY", help="By default ctrl-].")
def attach(name: str, detach_key: DetachKey) -> None:
    """Use a session's terminal from this one.

    Detaching leaves the session running.
    """
    from ui.cli.attach.attachment import Ending, attach_to

    def describe(ending: Ending) -> None:
        code = "" if ending.exit_code is None else f" with code {ending.exit_code}"
        output.note(f"Detached from {ending.session}." if ending.reason == "detached" else f"The session exited{code}.")

    require_person("session attach")
    output.answer(attach_to(name, detach_key), describe)


@session.command()
@session_argument
def stop(name: str) -> None:
    """End a session's processes. Its worktree stays."""
    output.answer(ask(sessions.StopSession(name), "Stopping"), show_briefly)


@session.command()
@session_argument
def restart(name: str) -> None:
    """Start the harness afresh in the same worktree."""
    output.answer(ask(sessions.RestartSession(name), "Restarting"), show_briefly)


@session.command()
@session_argument
def sleep(name: str) -> None:
    """End the agent's processes, and keep its conversation for `wake`."""
    output.answer(ask(sessions.SleepSession(name), "Putting it to sleep"), show_briefly)


@session.command()
@click.argument("name", metavar="[SESSION]", required=False, shell_complete=complete_session)
@click.option("--all", "everything", is_flag=True, help="All that are asleep or were interrupted, one by one.")
def wake(name: str | None, everything: bool) -> None:
    """Start an agent again, in the conversation that it had."""
    if bool(name) == everything:
        raise click.UsageError("Give either SESSION or --all.")
    if name:
        output.answer(ask(sessions.WakeSession(name), "Waking"), show_briefly)
    else:
        result = ask(sessions.WakeAll(), "Waking")
        answer_for_several(result.woken, result.failed, "Nothing was asleep.")


def _show_message(message: Message) -> None:
    output.say(message_state(message))
    if message.releasable:
        output.note(f"If you see neither draft nor dialog: icode session release {message.session} {message.id}")


def _show_screen(screen: ScreenText) -> None:
    output.say(screen.text.rstrip("\n"))
    if screen.truncated:
        output.note("Earlier output is no longer kept.")

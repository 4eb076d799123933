from contextlib import closing
from functools import partial

import click
from attrs import asdict

from protocol import sessions
from protocol.changes import Commit, CommitSession, ListChanges, ReadPatch
from protocol.harnesses import ListHarnesses
from protocol.projects import ListProjects
from protocol.sessions import Message, Session
from protocol.terminal import Attach, ReadScreen, ScreenText, Snapshot
from ui.cli import output
from ui.cli.arguments import ask_about_project, completer, text_or_stdin
from ui.cli.attach.keys import DetachKey
from ui.cli.command import Group
from ui.cli.commands.project import complete_project
from ui.cli.core import ask, connection, require_person
from ui.cli.diffs import show_changes, show_patch
from ui.cli.output import Coloured
from ui.cli.tables import session_table
from ui.cli.wording import clock, session_state
from ui.states import base_name

_session = click.argument(
    "name",
    metavar="SESSION",
    shell_complete=completer(sessions.ListSessions(), lambda found: [(each.id, each.title) for each in found]),
)


@click.group(cls=Group)
def session() -> None:
    """Start agents, talk to them and review their work.

    SESSION is an id, or a start of one that is unique. A TEXT of - is read from stdin.
    """


@session.command()
@click.argument("project", shell_complete=complete_project)
@click.option(
    "--harness",
    metavar="H",
    shell_complete=completer(ListHarnesses(), lambda found: [(each.name, each.title) for each in found]),
    help="By default the sessions.harness setting, or else the first agent installed.",
)
@click.option("--prompt", callback=text_or_stdin, help="The agent's first message.")
@click.option("--base", metavar="REF", help="Where to start; by default the repository's HEAD.")
@click.option("--branch", metavar="NAME", help="The new branch; by default icode/ and the session's id.")
@click.option("--model", metavar="M", help="Passed on to the agent.")
def new(
    project: str, harness: str | None, prompt: str | None, base: str | None, branch: str | None, model: str | None
) -> None:
    """Start a harness in a new worktree, on a new branch."""
    request = partial(sessions.NewSession, harness=harness, prompt=prompt, base=base, branch=branch, model=model)
    output.answer(ask_about_project(project, request, "Making the worktree"), _show)


@session.command("list")
@click.argument("project", required=False, shell_complete=complete_project)
def list_sessions(project: str | None) -> None:
    """List the sessions, of all projects or of one."""
    found = ask_about_project(project, sessions.ListSessions) if project else ask(sessions.ListSessions())
    output.answer(found, lambda _: session_table(found, ask(ListProjects())))


@session.command()
@_session
def show(name: str) -> None:
    """Show one session."""
    output.answer(ask(sessions.ShowSession(name)), _show)


@session.command()
@_session
@click.argument("title", callback=text_or_stdin)
def rename(name: str, title: str) -> None:
    """Give a session a title."""
    output.answer(ask(sessions.RenameSession(name, title)), _show_briefly)


@session.command()
@_session
@click.option("--stat", is_flag=True, help="Only the list of files.")
def diff(name: str, stat: bool) -> None:
    """Show all changes against the base, committed or not."""
    changes = ask(ListChanges(name), "Comparing")
    output.answer(changes, show_changes)
    if changes.files and not (stat or output.mode.json):
        show_patch(ask(ReadPatch(name), "Comparing"))


@session.command()
@_session
@click.option("--all", "-a", "everything", is_flag=True, help="Stage every change first, new files too.")
@click.option("--message", "-m", required=True, callback=text_or_stdin, help="The commit message.")
def commit(name: str, everything: bool, message: str) -> None:
    """Commit what is staged, with your hooks and signing."""

    def describe(made: Commit) -> None:
        output.say(made.output)

    output.answer(ask(CommitSession(name, message, everything), "Committing"), describe)


@session.command()
@_session
@click.argument("text", callback=text_or_stdin)
def send(name: str, text: str) -> None:
    """Type TEXT and Enter into a session.

    It is held while the agent is busy, shows a dialog or may hold a half-typed draft of yours.
    """
    output.answer(ask(sessions.SendMessage(name, text), "Sending"), _show_message)


@session.command()
@_session
@click.argument("message")
def release(name: str, message: str) -> None:
    """Send a message that only a possible draft holds."""
    output.answer(ask(sessions.ReleaseMessage(name, message), "Sending"), _show_message)


@session.command()
@_session
@click.argument("message")
def unsend(name: str, message: str) -> None:
    """Drop a held message, or dismiss an unconfirmed one."""
    output.answer(ask(sessions.CancelMessage(name, message)), _show_message)


@session.command()
@_session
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
@_session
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
@_session
def stop(name: str) -> None:
    """End a session's processes. Its worktree stays."""
    output.answer(ask(sessions.StopSession(name), "Stopping"), _show_briefly)


@session.command()
@_session
def restart(name: str) -> None:
    """Start the harness afresh in the same worktree."""
    output.answer(ask(sessions.RestartSession(name), "Restarting"), _show_briefly)


def _show(shown: Session) -> None:
    output.fields(
        {
            "Session": shown.id,
            "Title": shown.title,
            "State": session_state(shown),
            "Detail": shown.detail,
            "Notice": Coloured(shown.notice, "yellow") if shown.notice else None,
            "Harness": shown.harness_title,
            "Model": shown.model,
            "Prompts": Coloured("△ bypassed", "red") if shown.bypass_permissions else None,
            "Project": shown.project,
            "Branch": f"{shown.branch}, from {base_name(shown)}",
            "Worktree": shown.worktree,
            "Process": f"{shown.pid} (incarnation {shown.incarnation})" if shown.pid else None,
            "Created": clock(shown.created_at),
            "Messages": "\n".join(f"{_message_state(each)}\n  {each.text[:200]}" for each in shown.messages),
        }
    )


def _show_briefly(shown: Session) -> None:
    output.say(f"{shown.id}  ", session_state(shown), f"  {shown.title}")


def _message_state(message: Message) -> str:
    return " · ".join(filter(None, [f"{message.id}  {message.status.capitalize()}", message.reason]))


def _show_message(message: Message) -> None:
    output.say(_message_state(message))
    if message.releasable:
        output.note(f"If there is no draft: icode session release {message.session} {message.id}")


def _show_screen(screen: ScreenText) -> None:
    output.say(screen.text.rstrip("\n"))
    if screen.truncated:
        output.note("Earlier output is no longer kept.")

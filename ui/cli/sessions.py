"""What the commands about a session share."""

import shlex

import click

from protocol.errors import IcodeError
from protocol.machine import PORTS_PER_BLOCK
from protocol.messages import to_json
from protocol.sessions import Failure, ListSessions, Message, Session
from ui.cli import output
from ui.cli.arguments import completer
from ui.cli.output import Coloured
from ui.cli.wording import clock, session_state
from ui.words.sessions import base_name, terminal_look

complete_session = completer(ListSessions(removed_too=True), lambda found: [(each.id, each.title) for each in found])
session_argument = click.argument("name", metavar="SESSION", shell_complete=complete_session)


def show_session(shown: Session) -> None:
    output.fields(
        {
            "Session": shown.id,
            "Title": shown.title,
            "State": session_state(shown),
            "Detail": shown.detail,
            "Notice": Coloured(shown.notice, "yellow") if shown.notice else None,
            "Setup": Coloured(_skipped_setup(shown), "yellow") if shown.setup_skipped else None,
            "Harness": shown.harness_title,
            "Model": shown.model,
            "Prompts": Coloured("△ bypassed", "red") if shown.bypass_permissions else None,
            "Project": shown.project,
            "Branch": f"{shown.branch}, from {base_name(shown)}",
            "Worktree": shown.worktree,
            "Ports": f"{shown.port} to {shown.port + PORTS_PER_BLOCK - 1}" if shown.state != "removed" else None,
            "Terminals": "\n".join(f"{each.id}  {each.title} · {terminal_look(each).word}" for each in shown.terminals),
            "Kept until": clock(shown.kept_until) if shown.kept_until else None,
            "Process": f"{shown.pid} (incarnation {shown.incarnation})" if shown.pid else None,
            "Created": clock(shown.created_at),
            "Messages": "\n".join(f"{message_state(each)}\n  {each.text[:200]}" for each in shown.messages),
        }
    )


def _skipped_setup(shown: Session) -> str:
    approve = f"icode project approve {shown.project} --worktree {shlex.quote(shown.worktree)}"
    return (
        f"Skipped, since its command is not approved. To see it and run it:\n{approve}\nicode session setup {shown.id}"
    )


def show_briefly(shown: Session) -> None:
    output.say(f"{shown.id}  ", session_state(shown), f"  {shown.title}")
    output.warn([shown.notice] if shown.notice else [])


def message_state(message: Message) -> str:
    return " · ".join(filter(None, [f"{message.id}  {message.status.capitalize()}", message.reason]))


def answer_for_several(done: list[Session], failed: list[Failure], nothing: str) -> None:
    """If any has failed, the error names those and lists the others as `done`."""

    def describe(_: object) -> None:
        for session in done:
            show_briefly(session)
        if not (done or failed):
            output.note(nothing)

    if not (failed and output.mode.json):
        output.answer(done, describe)
    if failed:
        reasons = "".join(f"\n{each.session}: {each.message} [{each.code}]" for each in failed)
        summary = f"{len(failed)} of {len(failed) + len(done)} failed.{reasons}"
        raise IcodeError("SOME_FAILED", summary, failed=to_json(failed), done=to_json(done))

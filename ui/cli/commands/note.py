import click

from protocol import notes
from protocol.changes import Subject
from protocol.notes import Note
from ui.cli import output
from ui.cli.arguments import line_numbers, text_or_stdin
from ui.cli.command import Group
from ui.cli.core import ask
from ui.cli.sessions import session_argument
from ui.words.sessions import note_place


@click.group(cls=Group)
def note() -> None:
    """Leave notes on lines of a session's changes, and send them to its agent."""


@note.command()
@session_argument
@click.argument("path")
@click.argument("lines", callback=line_numbers)
@click.argument("text", callback=text_or_stdin)
@click.option("--removed", is_flag=True, help="The lines are those of the file at the base.")
def add(name: str, path: str, lines: list[int], text: str, removed: bool) -> None:
    """Add a note on LINES, such as 12 or 12-15."""
    anchor = ask(notes.AnchorLines(name, Subject(path), "before" if removed else "after", min(lines), max(lines)))
    output.answer(ask(notes.AddNote(name, anchor, text)), lambda added: _show([added]))


@note.command("list")
@session_argument
def list_notes(name: str) -> None:
    """List the notes, with where their lines are now."""
    output.answer(ask(notes.ListNotes(name)), _show)


@note.command()
@session_argument
@click.argument("note_id", metavar="NOTE")
@click.argument("text", callback=text_or_stdin)
def edit(name: str, note_id: str, text: str) -> None:
    """Change a note's text. One that was sent becomes a draft again."""
    output.answer(ask(notes.EditNote(name, note_id, text)), lambda edited: _show([edited]))


@note.command()
@session_argument
@click.argument("ids", metavar="NOTE...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Bring them back instead.")
def remove(name: str, ids: tuple[str, ...], undo: bool) -> None:
    """Remove notes."""
    done = "Brought back" if undo else "Removed"
    output.answer(
        ask(notes.RemoveNotes(name, list(ids), undo)), lambda found: output.say(f"{done} {', '.join(found)}.")
    )


@note.command()
@session_argument
def send(name: str) -> None:
    """Send all drafts as one message. It is held while the agent is busy."""
    output.answer(ask(notes.SendNotes(name), "Sending"), _show)


def _show(found: list[Note]) -> None:
    rows = (
        [
            each.id,
            each.status,
            note_place(each.path, each.side, each.first, each.last) + " (outdated)" * each.outdated,
            each.text,
        ]
        for each in found
    )
    output.table(["Note", "Status", "Lines", "Text"], rows, empty="No notes.")
    for reason in dict.fromkeys(each.reason for each in found if each.reason):
        output.note(reason)

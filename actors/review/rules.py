"""What the agent is told of notes, and what has become of them. Pure rules."""

from bisect import bisect_right
from typing import cast

from actors.review.table import Batch, NoteRecord
from actors.tasks.record import TaskRecord
from protocol.errors import IcodeError
from protocol.notes import MAX_ALL_CHARACTERS, MAX_NOTES, Note, NoteStatus
from protocol.sessions import MAX_PROMPT_BYTES

Fate = tuple[NoteStatus, str]  # with its reason
DRAFT: Fate = "draft", ""


def require_room(notes: list[NoteRecord]) -> None:
    """For a session's notes as they would be. They are always listed in one answer."""
    characters = sum(len(note.text) + len(note.anchor.quote) + len(note.anchor.path) for note in notes)
    if len(notes) > MAX_NOTES or characters > MAX_ALL_CHARACTERS:
        message = f"A session holds {MAX_NOTES} notes at most, of {MAX_ALL_CHARACTERS:,} characters in all."
        raise IcodeError("TOO_MANY_NOTES", message, "Clear the sent ones.")


def note_view(record: NoteRecord, found: int | None, fate: Fate) -> Note:
    """`found` is where the file has its lines now."""
    anchor = record.anchor
    first = found if found and anchor.side == "after" else anchor.first
    outdated = (found is None) == (anchor.side == "after")
    last = first + len(anchor.lines) - 1
    return Note(
        record.id, anchor.path, anchor.side, first, last, outdated, anchor.quote, record.text, *fate, record.created_at
    )


def for_one_message(drafts: list[Note]) -> list[Note]:
    """The first ones, as many as fit."""

    def size(count: int) -> int:
        return len(message_for(drafts[:count]).encode(errors="replace"))

    return drafts[: bisect_right(range(1, len(drafts) + 1), MAX_PROMPT_BYTES, key=size)]


def message_for(notes: list[Note]) -> str:
    """It begins with our own words, since an agent takes a leading / or ! for a command."""
    ordered = sorted(notes, key=lambda note: (note.path, note.first))
    heading = "I have reviewed your changes. Please address " + ("these notes." if notes[1:] else "this note.")
    return "\n\n".join([heading, *(_paragraph(number, note) for number, note in enumerate(ordered, start=1))])


def _paragraph(number: int, note: Note) -> str:
    lines = str(note.first) if note.first == note.last else f"{note.first}-{note.last}"
    aside = " (removed lines)" if note.side == "before" else " (these lines have changed since)" * note.outdated
    quote = (f"> {line}".rstrip() for line in note.quote.split("\n"))
    return "\n".join([f"{number}. {note.path}:{lines}{aside}", *quote, note.text])


def fate_of(batch: Batch, messages: list[dict[str, str]], task: TaskRecord | None) -> Fate:
    """What never reached the agent's terminal is a draft again."""
    told = [
        each
        for each in (task.attempts if task else ())
        if batch.text in each.prompt and not (each.ended_at and each.ended_at < batch.at)
    ]
    if messages:
        status, reason = messages[-1]["status"], messages[-1]["reason"]
        return DRAFT if status == "cancelled" else (cast(NoteStatus, status), reason)
    if told and told[-1].status in ("queued", "dispatching"):
        return "held", "The task waits for a slot." if told[-1].status == "queued" else "The agent is starting."
    if told and not told[-1].started_at:
        return DRAFT
    return ("sent", "") if told or batch.handed_over else DRAFT

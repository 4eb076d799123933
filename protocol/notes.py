"""The person's review of a session: notes on lines, viewed marks, and the last review."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from protocol.changes import Side, Subject
from protocol.messages import Request

MAX_NOTES = 200  # of a session
MAX_ALL_CHARACTERS = 500_000  # of those, with quotes and paths. JSON takes up to six bytes for one, and a frame 4 MiB
MAX_NOTE_CHARACTERS = 10_000
MAX_NOTE_LINES = 1000

NoteStatus = Literal["draft", "held", "sent", "delivered", "unconfirmed"]


@frozen
class Anchor:
    """All that is needed to find some lines again. Lines stand as short hashes."""

    path: str
    side: Side  # "before" for lines that were removed
    first: int
    quote: str  # their text, cut if it is long
    lines: list[str]
    above: list[str]  # the nearest first
    below: list[str]
    rival: int  # how many neighbours matched at the best other place with these lines; -1 if there was none
    twins: int  # places where all neighbours matched, this one too
    twin: int  # which of them this was


@frozen
class AnchorLines(Request[Anchor]):
    """Apart from AddNote, so that the file may change while the note is written. Gives DIFF_CHANGED."""

    session: str
    subject: Subject
    side: Side
    first: int
    last: int
    version: str | None = None


@frozen
class Note:
    id: str
    path: str
    side: Side
    first: int  # where its lines are in the file now; where they were, if they are gone
    last: int
    outdated: bool  # its lines have changed, or removed ones are back
    quote: str
    text: str
    status: NoteStatus
    reason: str  # why it is held or unconfirmed
    created_at: datetime


@frozen
class AddNote(Request[Note]):
    session: str
    anchor: Anchor
    text: str


@frozen
class EditNote(Request[Note]):
    """One that was sent becomes a draft again."""

    session: str
    note: str
    text: str


@frozen
class RemoveNotes(Request[list[str]]):
    session: str
    notes: list[str]
    undo: bool = False


@frozen
class ListNotes(Request[list[Note]]):
    session: str


@frozen
class SendNotes(Request[list[Note]]):
    """The drafts that fit one message, to the session or its task. That counts as a review."""

    session: str


@frozen
class ListViewed(Request[list[str]]):
    """The versions of the diffs that are marked."""

    session: str


@frozen
class MarkViewed(Request[None]):
    session: str
    version: str
    viewed: bool = True


@frozen
class MarkReviewed(Request[None]):
    """The scope `review` begins here."""

    session: str

"""Conversations with Mira, and what only she asks of the core."""

from datetime import datetime
from typing import Literal

from attrs import Factory, frozen

from protocol.messages import Request, Subscription
from protocol.needs import Need
from protocol.removal import Refusal
from protocol.tasks import NewTask, Recommendation, Task

MAX_MESSAGE = 20_000  # characters
MAX_PREFERENCES, MAX_PREFERENCE = 50, 300

Stage = Literal["preparing", "thinking", "writing", "reading", "acting", "stopping"]


@frozen
class Deed:
    """One of her actions, and what came of it. It is `unknown` if a crash came between its start and its result."""

    type: str
    summary: str
    status: Literal["planned", "running", "done", "failed", "skipped", "unknown"] = "planned"
    result: str = ""
    address: str | None = None  # in the control room
    task: str | None = None
    writes: bool = True


@frozen
class Turn:
    """With `without_model`, `error` says why, and iCode has made the reply from `needs`."""

    id: str
    conversation: str
    text: str  # the person's
    at: datetime
    status: Literal["running", "answered", "without_model", "invalid", "failed", "stopped"] = "running"
    reply: str = ""  # Markdown; of an invalid answer, its plain text
    actions: list[Deed] = Factory(list)
    error: Refusal | None = None
    needs: list[Need] = Factory(list)
    seam: str | None = None  # why the harness's own conversation began anew here
    harness: str | None = None


@frozen
class Run:
    """The turn under way."""

    turn: str
    conversation: str
    since: datetime
    stage: Stage = "preparing"
    thinking_tokens: int = 0
    reply: str = ""  # as far as it is written


@frozen
class Tell(Request[Turn]):
    """Begins a turn, by default in the conversation that was last used. Gives MIRA_BUSY."""

    text: str
    conversation: str | None = None
    new: bool = False


@frozen
class FollowTurn(Subscription[Run | Turn]):
    """Its run as it changes, and last the turn."""

    turn: str


@frozen
class StopTurn(Request[Turn | None]):
    """Answers once its harness has ended. None if no turn was under way."""


@frozen
class Presence:
    name: str
    run: Run | None
    unread: int  # replies
    trouble: str | None  # the code of the error that ended her last turn


@frozen
class WatchPresence(Subscription[Presence]):
    pass


@frozen
class Readiness:
    harness: str | None  # its title
    problem: Refusal | None


@frozen
class CheckReadiness(Request[Readiness]):
    pass


@frozen
class Conversation:
    id: str
    title: str
    active_at: datetime


@frozen
class ListConversations(Request[list[Conversation]]):
    """The latest 200, the latest first."""


@frozen
class BeginConversation(Request[Conversation]):
    pass


@frozen
class Transcript:
    conversation: Conversation | None  # None before the first
    turns: list[Turn]  # some of them, the oldest first
    earlier: bool  # there are turns before those
    older: str | None  # the conversations on either side
    newer: str | None


@frozen
class ReadTranscript(Request[Transcript]):
    conversation: str | None = None  # by default the one that was last used
    before: str | None = None  # a turn


@frozen
class WatchTranscript(Subscription[Transcript]):
    conversation: str | None = None
    before: str | None = None


@frozen
class MarkRepliesRead(Request[None]):
    pass


@frozen
class Preference:
    id: str
    text: str


@frozen
class ListPreferences(Request[list[Preference]]):
    pass


@frozen
class Remember(Request[Preference]):
    text: str


@frozen
class Forget(Request[Preference]):
    preference: str


@frozen
class Submit(Request[Task]):
    """A task of Mira's. The auto-dispatch policy queues it, or leaves it as a proposal."""

    task: NewTask
    turn: str
    large: bool = False  # by her own judgment
    risky: bool = False


@frozen
class Recommend(Request[Task]):
    task: str
    recommendation: Recommendation

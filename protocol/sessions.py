"""Sessions. A `session` argument is an id or a unique start of one."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from protocol.messages import Request

State = Literal["preparing", "starting", "live", "exited", "unavailable"]
Activity = Literal["unknown", "idle", "working", "waiting", "done", "failed"]
Question = Literal["permission", "question", "plan", "auth"]
MessageStatus = Literal["held", "sent", "delivered", "unconfirmed", "cancelled"]

MAX_PROMPT_BYTES = 100_000  # Linux refuses an argument of 128 KiB


@frozen
class Message:
    """Text on its way to an agent. It is `sent` once typed, and `delivered` once the agent reports the prompt."""

    id: str
    session: str
    text: str
    status: MessageStatus
    reason: str  # why it is held or unconfirmed
    releasable: bool  # only a possible draft holds it, so ReleaseMessage would send it
    created_at: datetime


@frozen
class Session:
    id: str
    project: str
    title: str
    harness: str
    harness_title: str
    model: str | None
    bypass_permissions: bool  # of the running incarnation
    branch: str
    worktree: str
    worktree_state: Literal["ok", "missing"]
    base_branch: str | None  # a full ref
    start_commit: str
    state: State
    pid: int | None
    incarnation: int  # 0 before the first start
    exit_code: int | None
    stopped: bool  # it exited because the person stopped it
    activity: Activity
    tool: str | None  # while working
    waiting_for: Question | None
    detail: str  # the question while waiting, the last message when done, the error when failed
    unread: bool
    since: datetime  # when the state or the activity last changed
    notice: str | None  # something about this run that the person should know
    conversation: str | None  # the harness's own id
    messages: list[Message]  # those held, sent or unconfirmed
    created_at: datetime


@frozen
class NewSession(Request[Session]):
    project: str
    harness: str | None = None  # by default the `sessions.harness` setting, or else the first agent installed
    prompt: str | None = None
    base: str | None = None
    branch: str | None = None
    model: str | None = None


@frozen
class ListSessions(Request[list[Session]]):
    project: str | None = None


@frozen
class ShowSession(Request[Session]):
    session: str


@frozen
class RenameSession(Request[Session]):
    session: str
    title: str


@frozen
class StopSession(Request[Session]):
    session: str


@frozen
class RestartSession(Request[Session]):
    """A new incarnation and a new conversation, in the same worktree."""

    session: str


@frozen
class MarkSeen(Request[None]):
    session: str


@frozen
class SendMessage(Request[Message]):
    session: str
    text: str


@frozen
class ReleaseMessage(Request[Message]):
    """The person says that the terminal holds no draft. A busy or waiting agent still holds the message."""

    session: str
    message: str


@frozen
class CancelMessage(Request[Message]):
    """Drops a held message, or dismisses an unconfirmed one."""

    session: str
    message: str

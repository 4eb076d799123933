"""When text may be typed into an agent's terminal, and what became of it. Pure rules.

Enter on a dialog approves it, and a paste would join a half-typed draft. So every doubt holds the message.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from attrs import evolve, frozen

from actors.harnesses.adapter import Adapter
from actors.sessions.record import Draft, Outgoing, Record
from actors.toolkit.ids import new_id
from actors.toolkit.spans import is_within
from actors.toolkit.text import printable
from protocol.errors import IcodeError
from protocol.host import Key
from protocol.sessions import MAX_PROMPT_BYTES, MessageStatus

CONFIRM_WITHIN = timedelta(seconds=15)
# An agent that should report and has not is at a sign-in or consent screen, or is merely slow.
SILENT_AFTER = timedelta(seconds=15)
MAX_OPEN = 20


@frozen
class Hold:
    reason: str
    releasable: bool = False


def checked_text(text: str) -> str:
    if len(text.encode(errors="replace")) > MAX_PROMPT_BYTES:
        raise IcodeError(
            "TEXT_TOO_LONG", f"The text is over {MAX_PROMPT_BYTES:,} bytes.", "Put it in a file and name the file."
        )
    return printable(text).strip("\n")


def outgoing(text: str, sender: str, now: datetime) -> Outgoing:
    if not (text := checked_text(text)).strip():
        raise IcodeError("BAD_VALUE", "The message is empty.", "To press Enter alone, use the terminal.")
    return Outgoing(new_id("msg"), sender, text, now)


def require_open(record: Record, id: str) -> Outgoing:
    for message in record.messages:
        if message.id == id:
            return message
    raise IcodeError("MESSAGE_NOT_FOUND", f"No message {id[:100]!r} is waiting.", "See `icode session show`.")


def require_room(record: Record) -> None:
    if len(record.messages) >= MAX_OPEN:
        raise IcodeError("TOO_MANY_MESSAGES", f"{MAX_OPEN} messages are waiting.", "Cancel some first.")


def warms_up(record: Record, now: datetime) -> bool:
    ready_by = _ready_by(record)
    return ready_by is not None and is_within(ready_by - record.since, record.since, now)


def hold(record: Record, message: Outgoing, now: datetime) -> Hold | None:
    """Why a held message cannot go now."""
    earlier = record.messages[: record.messages.index(message)]
    activity = record.agent.activity
    if activity == "waiting":
        return Hold("The agent shows a dialog, which Enter would answer.")
    if activity == "working":
        return Hold("The agent is working.")
    if any(each.open and each.status in ("held", "sent") for each in earlier):
        return Hold("An earlier message goes first.")
    if activity == "unknown" and message.sender != "person":
        return Hold("The agent's activity is unknown.")
    if warms_up(record, now):
        return Hold("The agent is still starting.")
    if _is_silent(record):
        return Hold("The agent has not reported yet, and may show a dialog that Enter would answer.", releasable=True)
    if not record.run.draft.empty:
        return Hold("The terminal may hold a draft or a menu.", releasable=True)
    return None


def released(record: Record) -> Record:
    """The person has looked, and vouches for what iCode cannot see."""
    warm_up = 0.0 if _is_silent(record) else record.run.warm_up
    return evolve(record, run=evolve(record.run, draft=Draft(), warm_up=warm_up, stalled=None))


def has_stalled(record: Record, now: datetime) -> bool:
    """True until the screen that it stalled on is recorded. Someone who has typed in it has seen that."""
    return _may_stall(record) and not warms_up(record, now)


def keystrokes(message: Outgoing, adapter: Adapter) -> str:
    """To an agent, Enter after a backslash is a line break, and Enter after @name picks a file from a menu."""
    unfinished = message.text.endswith("\\") or message.text.split()[-1].startswith("@")
    return f"{message.text} " if unfinished and adapter.read_hook else message.text


def next_to_send(record: Record, now: datetime) -> Outgoing | None:
    held = next((message for message in record.messages if message.status == "held"), None)
    return held if held and not hold(record, held, now) else None


def next_deadline(record: Record, now: datetime) -> datetime | None:
    """When time alone will change something."""
    deadlines = [each.sent_at + CONFIRM_WITHIN for each in record.messages if each.status == "sent" and each.sent_at]
    if (ready_by := _ready_by(record)) and (_may_stall(record) or (record.messages and now < ready_by)):
        deadlines.append(ready_by)
    return min(deadlines, default=None)


def after_keys(record: Record, adapter: Adapter, keys: str) -> Record:
    """Keys on a dialog answer it, and are no draft."""
    draft, working = record.run.draft, record.agent.activity == "working"
    for key in "" if record.agent.activity == "waiting" else keys:
        escaped, draft = draft.escaped, evolve(draft, escaped=False)
        match key:
            case Key.TEXT:
                draft = evolve(draft, length=draft.length + 1)
            case Key.ERASE:
                draft = evolve(draft, length=max(draft.length - 1, 0))
            case Key.EDIT:
                draft = evolve(draft, edited=True)
            case Key.MOVE if draft.length:  # erasing may now miss
                draft = evolve(draft, edited=True)
            case Key.ESCAPE | Key.CANCEL if working:
                draft = evolve(draft, edited=draft.edited or (adapter.restores_prompt and not record.agent.used_tool))
            case Key.ESCAPE:
                draft = evolve(draft, edited=draft.edited or escaped, escaped=True)
            case Key.CANCEL if not (draft.edited or draft.submitted):  # else it may only have closed a menu
                draft = Draft()
            case Key.ENTER:
                # Enter may only have opened a menu or a new line. Only an agent with hooks would ever say otherwise.
                draft = Draft(submitted=not draft.empty and _has_hooks(record))
    return evolve(record, run=evolve(record.run, draft=draft, touched=True, stalled=None))


def after_typed(record: Record, id: str, at: datetime) -> Record:
    """The host has typed a message. Where nothing can confirm it, "sent" is its last status."""
    confirmable = record.run.hooked or record.agent.activity != "unknown"
    record = _change(record, lambda each: each.id == id, status="sent", sent_at=at, open=confirmable)
    run = evolve(record.run, touched=True, told_blindly=not confirmable, draft=Draft(submitted=_has_hooks(record)))
    return evolve(record, run=run)


def after_prompt(record: Record, prompt: str) -> Record:
    """Agents wrap and trim pasted text, so a late confirmation is known by how the message begins."""

    def confirms(message: Outgoing) -> bool:
        if message.status == "unconfirmed" and message.sent_at:
            return "".join(message.text.split())[:40] in "".join(prompt.split())
        return message.status == "sent"

    record = _change(record, confirms, status="delivered", reason="", open=False)
    return after_box_emptied(record) if record.agent.activity == "working" else record


def after_turn_began(record: Record) -> Record:
    return after_box_emptied(record) if _has_hooks(record) else after_prompt(record, "")


def after_box_emptied(record: Record) -> Record:
    return evolve(record, run=evolve(record.run, draft=evolve(record.run.draft, submitted=False)))


def after_time(record: Record, now: datetime) -> Record:
    def overdue(message: Outgoing) -> bool:
        sent_at = message.sent_at if message.status == "sent" else None
        return sent_at is not None and not is_within(CONFIRM_WITHIN, sent_at, now)

    return _change(record, overdue, status="unconfirmed", reason="It was typed, but the agent reported no prompt.")


def after_exit(record: Record) -> Record:
    """Nothing is carried over into another conversation, and no text is dropped unseen."""
    reasons = {"held": "The session ended before it was typed.", "sent": "The session ended before confirming it."}
    for status, reason in reasons.items():
        record = _change(record, _has_status(status), status="unconfirmed", reason=reason, sent_at=None)
    return record


def closed(record: Record, id: str, status: MessageStatus, reason: str = "") -> Record:
    return _change(record, lambda each: each.id == id, status=status, reason=reason, open=status == "unconfirmed")


def _has_status(status: str) -> Callable[[Outgoing], bool]:
    return lambda message: message.status == status


def _has_hooks(record: Record) -> bool:
    return record.run.hooked and record.agent.heard


def _is_silent(record: Record) -> bool:
    return record.run.hooked and record.run.warm_up > 0 and not record.agent.heard


def _may_stall(record: Record) -> bool:
    return _is_silent(record) and not record.run.touched and record.run.stalled is None


def _ready_by(record: Record) -> datetime | None:
    if not record.run.warm_up:
        return None
    awaited = (record.run.hooked or record.run.resumes) and not record.agent.heard
    return record.since + timedelta(seconds=record.run.warm_up) + (SILENT_AFTER if awaited else timedelta())


def _change(record: Record, which: Callable[[Outgoing], bool], **values: Any) -> Record:
    changed = (evolve(each, **values) if each.open and which(each) else each for each in record.messages)
    return evolve(record, messages=tuple(changed))

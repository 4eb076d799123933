"""What a session's record says of the attempt that runs in it. Pure rules.

Only a turn's end or the process's exit ends an attempt. Silence and an interrupt never do.
"""

from datetime import datetime, timedelta

from attrs import frozen

from actors.harnesses.catalog import built_in_or_command
from actors.sessions import delivery
from actors.sessions.record import Ending, Record
from actors.tasks.record import AttemptRecord
from actors.toolkit.spans import is_within
from protocol.tasks import Status, Wait

LAST_HOOK_WITHIN = timedelta(seconds=1)  # it brings the last message, or shows that a failure was a limit
IDLE_AFTER = timedelta(seconds=30)  # a prompt that has begun no turn by then will not, as with a slash command
NO_PLAN = "Its agent has stopped without saving a plan."
STOPPED = "Its session was stopped."


@frozen
class Verdict:
    status: Status
    waits_for: Wait | None = None
    text: str = ""  # the note of a wait, or the summary of an end
    resets_at: datetime | None = None
    stands_until: datetime | None = None  # when time alone changes it


def verdict(attempt: AttemptRecord, session: Record, now: datetime, *, lacks_plan: bool) -> Verdict:
    if session.state in ("preparing", "setting_up", "starting") or session.owes_setup:
        return Verdict("dispatching" if attempt.status == "dispatching" else "running")
    if session.state == "setup_failed":
        return Verdict("failed", text=session.setup_failure)
    if session.state == "removed":
        return Verdict("failed", text="Its checkout was removed.")
    found = _of_turn(session, now)
    if attempt.block and found.status != "failed" and found.waits_for not in ("dialog", "limited"):
        found = Verdict("waiting", "blocked", attempt.block.reason, stands_until=found.stands_until)
    elif found.status == "completed" and lacks_plan:
        found = Verdict("waiting", "plan", found.text or NO_PLAN)
    stopped = session.state == "exited" and session.run.stopped and not session.run.interrupted
    return Verdict("failed", text=STOPPED) if stopped and found.status == "waiting" else found


def _of_turn(session: Record, now: datetime) -> Verdict:
    ending = session.turn.ending
    if ending is None or ending.turn != session.turn.number or ending.followed:
        return _live(session, now) if session.running else _without_process(session)
    if session.running and not _is_settled(ending, session) and is_within(LAST_HOOK_WITHIN, ending.at, now):
        return Verdict("running", stands_until=ending.at + LAST_HOOK_WITHIN)
    return _ended(ending)


def _is_settled(ending: Ending, session: Record) -> bool:
    if not session.run.hooked:
        return True
    return session.agent.turn_ended and bool(ending.text) and ending.outcome != "failed"


def _ended(ending: Ending) -> Verdict:
    if ending.outcome == "limited":
        # A reset that was past when the agent named it is wrong, and would have it resumed again and again.
        resets_at = ending.resets_at if ending.resets_at and ending.resets_at > ending.at else None
        return Verdict("waiting", "limited", ending.text or "Its agent has reached a usage limit.", resets_at)
    if ending.outcome == "failed":
        return Verdict("failed", text=ending.text or "Its agent's turn failed.")
    return Verdict("completed", text=ending.text)


def _live(session: Record, now: datetime) -> Verdict:
    agent, turn = session.agent, session.turn
    if agent.activity == "waiting":
        return Verdict("waiting", "dialog", agent.detail or "Its agent shows a dialog.")
    if session.run.stalled is not None and not agent.heard:
        return Verdict("waiting", "dialog", session.run.stalled)
    if turn.under_way:
        return Verdict("running")
    if stuck := _stuck_message(session, now):
        return Verdict("waiting", "message", f"Its agent has not got the message. {stuck}")
    if any(message.status in ("held", "sent") for message in session.messages):
        deadline = delivery.next_deadline(session, now)  # it stays in the past while the host does not answer
        return Verdict("running", stands_until=deadline if deadline and deadline > now else None)
    if agent.activity == "unknown":
        return Verdict("running")
    if turn.began == turn.number and not (turn.ending and turn.ending.turn == turn.number):
        return Verdict("running", "interrupted", "Its agent was interrupted, and waits for a prompt.")
    if is_within(IDLE_AFTER, active_at := max(session.since, session.active_at), now):
        return Verdict("running", stands_until=active_at + IDLE_AFTER)
    return Verdict("running", "interrupted", "Its agent is idle, and waits for a prompt.")


def _stuck_message(session: Record, now: datetime) -> str | None:
    for message in session.messages:
        hold = delivery.hold(session, message, now) if message.status == "held" else None
        if hold and hold.releasable:
            return hold.reason
    latest = session.messages[-1] if session.messages else None
    unheard = latest and latest.status == "unconfirmed" and session.turn.began != session.turn.number
    return latest.reason if latest and unheard else None


def _without_process(session: Record) -> Verdict:
    run, title = session.run, built_in_or_command(session.harness).title
    if session.state == "asleep":
        return Verdict("waiting", "asleep", run.notice or "Its agent was put to sleep. A message wakes it.")
    if run.interrupted:
        return Verdict("failed", text=f"{title} was ended with the terminal host, or by the system.")
    if run.stopped:
        return Verdict("failed", text=STOPPED)
    if run.exit_code != 0:
        ended = run.notice if run.exit_code is None else f"{title} exited with code {run.exit_code}."
        return Verdict("failed", text=ended or f"{title} has ended.")
    if any(message.status == "unconfirmed" and not message.sent_at for message in session.messages):
        return Verdict("failed", text=f"{title} exited before it got the message.")
    unread = f"{title} does not report what it reads, so it may have missed your message." * run.told_blindly
    return Verdict("completed", text=session.agent.detail or unread)

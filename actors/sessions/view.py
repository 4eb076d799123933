"""A session as clients see it."""

from datetime import datetime

from actors.harnesses.catalog import built_in_or_command
from actors.sessions import delivery
from actors.sessions.record import Outgoing, Record
from protocol.sessions import Message, Session, State


def session_view(
    record: Record, now: datetime, *, confirmed: bool, missing: bool, notice: str | None = None
) -> Session:
    """`confirmed`: the host, which still answers, has vouched for the record. Nothing stored proves that it runs."""
    state: State = record.state if confirmed or record.state in ("preparing", "exited") else "unavailable"
    known = state != "unavailable"
    agent, run = record.agent, record.run
    harness_title = built_in_or_command(record.harness).title
    return Session(
        id=record.id,
        project=record.project,
        title=record.title or f"{harness_title} {record.id.partition('_')[2][:4]}",
        harness=record.harness,
        harness_title=harness_title,
        model=record.model,
        bypass_permissions=run.bypass_permissions,
        branch=record.checkout.branch,
        worktree=record.checkout.path,
        worktree_state="missing" if missing else "ok",
        base_branch=record.checkout.base.branch,
        start_commit=record.checkout.base.start_commit,
        state=state,
        pid=run.pid,
        incarnation=run.incarnation,
        exit_code=run.exit_code,
        stopped=run.stopped and state == "exited",
        activity=agent.activity if known else "unknown",
        tool=agent.tool if known and agent.activity == "working" else None,
        waiting_for=agent.waiting_for if known else None,
        detail=agent.detail if known else "",
        unread=agent.unread and known,
        since=record.since,
        notice=notice or run.notice,
        conversation=agent.conversation,
        messages=[message_view(record, message, now) for message in record.messages],
        created_at=record.created_at,
    )


def message_view(record: Record, message: Outgoing, now: datetime) -> Message:
    hold = delivery.hold(record, message, now) if message.status == "held" else None
    return Message(
        id=message.id,
        session=record.id,
        text=message.text,
        status=message.status,
        reason=hold.reason if hold else message.reason,
        releasable=bool(hold and hold.releasable),
        created_at=message.created_at,
    )

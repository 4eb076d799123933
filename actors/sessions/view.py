"""A session as clients see it."""

from datetime import datetime

from actors.harnesses.activity import MAX_DETAIL
from actors.harnesses.catalog import built_in_or_command
from actors.sessions import delivery, sleep
from actors.sessions.record import Outgoing, Record, Side
from actors.toolkit.text import shorten
from protocol.sessions import CUT_OFF, Message, Session, SideTerminal, State


def session_view(
    record: Record, now: datetime, *, confirmed: bool, missing: bool, notice: str | None = None
) -> Session:
    """`confirmed`: the host, which still answers, has vouched for the record. Nothing stored proves that it runs."""
    state: State = "preparing" if record.state == "setting_up" else record.state
    state = "unavailable" if record.running and not confirmed else state
    known = state != "unavailable"
    agent, run = record.agent, record.run
    adapter = built_in_or_command(record.harness)
    harness_title = adapter.title
    stalled = state == "live" and run.stalled is not None and not agent.heard
    details = {"setup_failed": record.setup_failure, "unavailable": ""}
    cut_off = record.turn.cut_off and not (record.task or record.side)  # a task's attempt fails, and says why
    notices = [notice or run.notice, CUT_OFF * cut_off, *record.remarks, record.turn.problem, record.turn.half_rewound]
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
        worktree_state="missing" if missing and state != "removed" else "ok",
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
        detail=(run.stalled or "") if stalled else details.get(state, shorten(agent.detail, MAX_DETAIL)),
        unread=agent.unread and known,
        since=record.since,
        notice="\n".join(filter(None, notices)) or None,
        conversation=agent.conversation,
        messages=[message_view(record, message, now) for message in record.messages],
        created_at=record.created_at,
        stalled=stalled,
        half_rewound=bool(record.turn.half_rewound),
        port=record.port,
        background=agent.background if known else 0,
        interrupted=record.interrupted,
        cut_off=cut_off,
        resumable=sleep.is_resumable(record, adapter),
        setup_skipped=record.setup_skipped,
        removing=record.removing,
        checkpoints_taken=record.turn.saved,
        kept_until=record.kept_until,
        parent=record.side.parent if record.side else None,
        task=record.task,
        supervisor=record.supervises,
        scratch=bool(record.job and record.job.role == "landing"),
        resets_at=agent.resets_at if known and agent.activity == "limited" else None,
        usage=record.meter.total,
        target=record.checkout.target,
    )


def side_view(side: Side, shown: Session) -> SideTerminal:
    return SideTerminal(
        shown.id, side.kind, shown.title, shown.state, shown.incarnation, shown.exit_code, shown.stopped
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

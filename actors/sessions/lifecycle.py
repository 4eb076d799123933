"""How the host's facts change a session, and which of the changes are events. Pure rules."""

from datetime import UTC, datetime, timedelta

import jiter
from attrs import evolve

from actors.harnesses import activity
from actors.harnesses.activity import Agent
from actors.harnesses.adapter import Adapter
from actors.harnesses.signals import Prompted, Ready, Status
from actors.harnesses.status import read_status
from actors.sessions import delivery
from actors.sessions.record import Draft, Record, Run
from actors.store.events import NewEvent
from actors.toolkit.text import one_line
from protocol.host import Entry, TerminalInfo

MAX_TITLE = 80
REFUSES_WITHIN = timedelta(seconds=30)  # a later exit is no verdict on the command line
ACTIVE_PRECISION = timedelta(seconds=10)  # so that typing does not redraw every list


def restarting(record: Record, now: datetime) -> Record:
    return evolve(record, state="starting", run=Run(record.run.incarnation), agent=Agent(), since=now)


def started(record: Record, terminal: TerminalInfo, now: datetime) -> Record:
    """The first prompt counts as a draft until its turn begins: the agent reports idle before that."""
    run = evolve(
        record.run,
        incarnation=terminal.incarnation,
        pid=terminal.pid,
        started_at=terminal.started_at,
        draft=Draft(submitted=record.run.hooked and bool(record.run.prompt)),
    )
    return evolve(record, state="live", run=run, since=now, active_at=now)


def ended(record: Record, now: datetime, notice: str | None) -> Record:
    """Without an exit status: it could not start, or its host is gone."""
    run = evolve(record.run, pid=None, notice=notice)
    agent = activity.after_exit(record.agent, None)
    return delivery.after_exit(evolve(record, state="exited", run=run, agent=agent, since=now))


def after_gap(record: Record) -> Record:
    """The journal overflowed, so what was known may be false, and anything may have been typed."""
    known = record.agent
    agent = Agent(conversation=known.conversation, sends_status=known.sends_status, latest_hook=known.latest_hook)
    return evolve(record, agent=agent, run=evolve(record.run, draft=Draft(edited=True)))


def after_entry(record: Record, adapter: Adapter, entry: Entry) -> Record:
    if record.state != "live" or entry.number <= record.run.position:
        return record
    at = time_of(entry)
    after = _interpret(evolve(record, run=evolve(record.run, position=entry.number)), adapter, entry, at)
    was, now = record.agent.activity, after.agent.activity
    if now == "working" and was not in ("working", "waiting"):
        after = delivery.after_turn_began(after)
    if after.agent.sends_status or now == "working" or (entry.kind == "cursor" and adapter.ready_at_cursor):
        after = evolve(after, run=evolve(after.run, warm_up=0.0))
    if now != was:
        after = evolve(after, since=at)
    worked = entry.kind in ("keys", "delivery") or "working" in (was, now)
    return evolve(after, active_at=at) if worked and at > record.active_at + ACTIVE_PRECISION else after


def events_between(before: Record, after: Record, at: datetime) -> list[NewEvent]:
    found: list[tuple[str, dict[str, object]]] = []
    if before.state == "preparing" != after.state:
        found.append(("session.created", {"harness": after.harness, "branch": after.checkout.branch}))
    if after.run.incarnation != before.run.incarnation:
        found.append(("session.started", {"incarnation": after.run.incarnation}))
    if after.agent.activity not in (before.agent.activity, "unknown"):
        found.append(("session.activity", {"activity": after.agent.activity, "detail": after.agent.detail}))
    if after.state == "exited" != before.state:
        found.append(("session.exited", {"exit_code": after.run.exit_code, "stopped": after.run.stopped}))
    statuses = {message.id: message.status for message in before.messages}
    found += [
        (f"message.{message.status}", {"message": message.id})
        for message in after.messages
        if message.status not in (statuses.get(message.id), "held")
    ]
    return [NewEvent(kind, after.project, after.id, details, at) for kind, details in found]


def time_of(entry: Entry) -> datetime:
    return datetime.fromtimestamp(entry.at, UTC)


def title_from(prompt: str) -> str:
    return one_line(prompt.strip().partition("\n")[0], MAX_TITLE)


def _interpret(record: Record, adapter: Adapter, entry: Entry, at: datetime) -> Record:
    match entry.kind:
        case "status" if status := read_status(entry.text):
            return evolve(record, agent=activity.after_status(record.agent, status))
        case "foreground" if record.agent.activity in ("working", "waiting", "idle"):
            return evolve(record, agent=activity.after_status(record.agent, Status("unknown")))
        case "hook":
            return _after_hook(record, adapter, entry)
        case "keys":
            return delivery.after_keys(record, adapter, entry.text)
        case "delivery":
            return delivery.after_typed(record, entry.text, at)
        case "exit":
            return _after_exit(record, adapter, int(entry.text) if entry.text else None, at)
    return record


def _after_hook(record: Record, adapter: Adapter, entry: Entry) -> Record:
    try:
        payload = jiter.from_json(entry.text.encode(), partial_mode="trailing-strings")  # it may have been cut short
    except ValueError:
        return record
    hook = adapter.read_hook(payload) if adapter.read_hook and isinstance(payload, dict) else None
    if hook is None:
        return record
    after = evolve(record, agent=activity.after_hook(record.agent, hook, entry.clock))
    match hook.signal:
        case Prompted(text):  # true however late it comes
            return delivery.after_prompt(evolve(after, title=after.title or title_from(text)), text)
        case Ready() if record.agent.conversation not in (None, after.agent.conversation):
            return delivery.after_prompt(delivery.after_box_emptied(after), "")  # a command such as /clear
    return after


def _after_exit(record: Record, adapter: Adapter, exit_code: int | None, at: datetime) -> Record:
    run = record.run
    failed = bool(exit_code) and not run.stopped
    at_once = failed and not (record.agent.heard or run.touched) and at < record.since + REFUSES_WITHIN
    if at_once and run.launch + 1 < run.launches and exit_code and exit_code < 128:
        return evolve(record, state="starting", run=Run(run.incarnation, run.prompt, run.launch + 1), since=at)
    if failed and adapter.agent:
        agent = activity.after_exit(record.agent, "failed", f"{adapter.title} exited with code {exit_code}.")
    elif exit_code == 0 and adapter.agent and not (adapter.read_hook or run.stopped or record.agent.phase == "failed"):
        agent = activity.after_exit(record.agent, "done")
    else:
        agent = activity.after_exit(record.agent, None)
    run = evolve(run, pid=None, exit_code=exit_code, notice=None)
    return delivery.after_exit(evolve(record, state="exited", run=run, agent=agent, since=at))

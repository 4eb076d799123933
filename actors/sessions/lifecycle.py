"""How the host's facts change a session, and which of the changes are events. Pure rules."""

from datetime import UTC, datetime, timedelta

from attrs import evolve

from actors.harnesses import activity
from actors.harnesses.activity import Agent
from actors.harnesses.adapter import Adapter
from actors.harnesses.hooks import read_payload
from actors.harnesses.signals import Prompted, Ready, Status
from actors.harnesses.status import read_status
from actors.sessions import delivery, metering, sleep, turns
from actors.sessions.record import Draft, Record, Run
from actors.store.events import NewEvent
from actors.toolkit.text import one_line
from protocol.host import Entry, TerminalInfo

MAX_TITLE = 80
REFUSES_WITHIN = timedelta(seconds=30)  # a later exit is no verdict on the command line
ENDED_BY_SYSTEM = (129, 143)  # SIGHUP and SIGTERM
ACTIVE_PRECISION = timedelta(seconds=10)  # so that typing does not redraw every list


def restarting(record: Record, now: datetime) -> Record:
    run, turn = Run(record.run.incarnation), evolve(record.turn, cut_off=False)
    return evolve(record, state="starting", run=run, agent=Agent(), turn=turn, since=now, remarks=())


def started(record: Record, terminal: TerminalInfo, now: datetime) -> Record:
    """The first prompt counts as a draft until its turn begins: the agent reports idle before that."""
    run = evolve(
        record.run,
        incarnation=terminal.incarnation,
        pid=terminal.pid,
        started_at=terminal.started_at,
        draft=Draft(submitted=record.run.hooked and bool(record.run.prompt)),
    )
    turn = evolve(record.turn, number=record.turn.number + bool(run.prompt))
    live = evolve(record, state="live", run=run, turn=turn, since=now, active_at=now)
    return turns.after_prompt(live, run.prompt or "")


def ended(record: Record, now: datetime, notice: str | None) -> Record:
    """Without an exit status: it could not start, or its host is gone."""
    run = evolve(record.run, pid=None, notice=notice)
    agent = activity.after_exit(record.agent, None)
    after = turns.after_change(record, _without_process(evolve(record, run=run, agent=agent), now))
    return metering.after_change(record, after)


def host_lost(record: Record, now: datetime) -> Record:
    run = record.run
    lost = evolve(record, run=evolve(run, interrupted=run.interrupted or not run.stopped))
    return ended(lost, now, None if run.stopped else "Its terminal host ended, so its exit code is unknown.")


def after_gap(record: Record) -> Record:
    """Entries are missing, so what was known may be false, and anything may have been typed."""
    known = record.agent
    agent = Agent(sends_status=known.sends_status, latest_hook=known.latest_hook)
    agent = evolve(agent, conversation=known.conversation, spoken=known.conversation is not None)
    return evolve(record, agent=agent, run=evolve(record.run, draft=Draft(edited=True)))


def caught_up(record: Record, terminals: list[TerminalInfo], now: datetime) -> Record:
    """The host may run a later incarnation: the record of its start was cut short, or this one is a backup's."""
    for terminal in terminals:
        if terminal.session == record.id and terminal.incarnation > record.run.incarnation:
            known = record if record.state == "starting" else restarting(record, now)
            return started(known, terminal, now)
    return record


def after_entry(record: Record, adapter: Adapter, entry: Entry) -> Record:
    if record.state != "live" or entry.number <= record.run.position:
        return record
    at = time_of(entry)
    after = _interpret(evolve(record, run=evolve(record.run, position=entry.number)), adapter, entry, at)
    after = metering.after_change(record, turns.with_ending(record, turns.after_change(record, after), at))
    was, now = record.agent.activity, after.agent.activity
    if now == "working" and was not in ("working", "waiting"):
        after = delivery.after_turn_began(after)
    if after.agent.sends_status or now == "working" or (entry.kind == "cursor" and adapter.ready_at_cursor):
        after = evolve(after, run=evolve(after.run, warm_up=0.0))
    if now != was:
        after = evolve(after, since=at)
    worked = entry.kind in ("keys", "delivery") or "working" in (was, now)
    return evolve(after, active_at=at) if worked and at > record.active_at + ACTIVE_PRECISION else after


def failed_without_a_word(before: Record, after: Record) -> bool:
    return after.running and after.agent.activity == "failed" != before.agent.activity and not after.agent.outcome


def after_error_shown(record: Record, error: str, at: datetime) -> Record:
    return turns.with_ending(record, evolve(record, agent=activity.after_error_shown(record.agent, error, at)), at)


def events_between(before: Record, after: Record, at: datetime) -> list[NewEvent]:
    if after.side:
        return []
    found: list[tuple[str, dict[str, object]]] = []
    if before.state == "preparing" != after.state:
        found.append(("session.created", {"harness": after.harness, "branch": after.checkout.branch}))
    if after.run.incarnation != before.run.incarnation:
        found.append(("session.started", {"incarnation": after.run.incarnation}))
    if after.agent.activity not in (before.agent.activity, "unknown"):
        found.append(("session.activity", {"activity": after.agent.activity, "detail": after.agent.detail}))
    if after.state == "setup_failed" != before.state:
        found.append(("session.setup_failed", {"detail": after.setup_failure}))
    if after.state == "asleep" and before.state not in ("asleep", "removed"):
        found.append(("session.asleep", {}))
    if after.state == "exited" and before.active:
        found.append(("session.exited", {"exit_code": after.run.exit_code, "stopped": after.run.stopped}))
    if growth := metering.growth(before, after):
        found.append(("session.usage", growth))
    statuses = {message.id: message.status for message in before.messages}
    found += [
        (f"message.{message.status}", {"message": message.id})
        for message in after.messages
        if message.status not in (statuses.get(message.id), "held")
    ]
    return [NewEvent(kind, after.project, after.id, details, at, after.task) for kind, details in found]


def session_event(kind: str, record: Record, **details: str) -> NewEvent:
    details = {"branch": record.checkout.branch, **details}
    return NewEvent(kind, record.project, record.id, details, task=record.task)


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
        case "closing":
            return evolve(record, run=evolve(record.run, stopped=True, interrupted=not record.run.stopped))
        case "exit":
            return _after_exit(record, adapter, int(entry.text) if entry.text else None, at)
    return record


def _after_hook(record: Record, adapter: Adapter, entry: Entry) -> Record:
    hook = adapter.read_hook(read_payload(entry.text)) if adapter.read_hook else None
    if hook is None:
        return record
    after = evolve(record, agent=activity.after_hook(record.agent, hook, entry.clock, time_of(entry)))
    match hook.signal:
        case Prompted(text):  # true however late it comes
            titled = evolve(after, title=after.title or title_from(text))
            return delivery.after_prompt(turns.after_reported_prompt(titled, text), text)
        case Ready() if record.agent.conversation not in (None, after.agent.conversation):
            return delivery.after_prompt(delivery.after_box_emptied(after), "")  # a command such as /clear
    return after


def _after_exit(record: Record, adapter: Adapter, exit_code: int | None, at: datetime) -> Record:
    run = record.run
    failed = bool(exit_code) and not run.stopped
    # An agent may report before it finds out that it has no such conversation.
    unready = not record.agent.heard or (run.resumes and run.warm_up > 0)
    if failed and unready and not run.touched and at < record.since + REFUSES_WITHIN and (exit_code or 0) < 128:
        if run.launch + 1 < run.launches:
            again = Run(run.incarnation, run.prompt, run.launch + 1, resumes=run.resumes, home=run.home)
            agent = Agent(conversation=record.agent.conversation, spoken=record.agent.spoken)
            return evolve(record, state="starting", run=again, agent=agent, since=at)
        if run.resumes:
            return delivery.after_exit(sleep.not_resumed(record, adapter, at))
    if failed and adapter.agent:
        agent = activity.after_exit(record.agent, "failed", f"{adapter.title} exited with code {exit_code}.")
    elif exit_code == 0 and adapter.agent and not (adapter.read_hook or run.stopped or record.agent.phase == "failed"):
        agent = activity.after_exit(record.agent, "done")
    else:
        agent = activity.after_exit(record.agent, None)
    # At a logout or a shutdown the system may signal the agent before it signals the host.
    interrupted = run.interrupted or (failed and exit_code in ENDED_BY_SYSTEM)
    run = evolve(run, pid=None, exit_code=exit_code, notice=None, interrupted=interrupted)
    return _without_process(evolve(record, run=run, agent=agent), at)


def _without_process(record: Record, now: datetime) -> Record:
    return delivery.after_exit(evolve(record, state="asleep" if record.run.sleeping else "exited", since=now))

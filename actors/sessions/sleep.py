"""What sleeping and waking mean for a session, and when an idle one may be put to sleep. Pure rules."""

from datetime import datetime, timedelta

from attrs import evolve

from actors.harnesses.activity import Agent
from actors.harnesses.adapter import Adapter
from actors.sessions.record import Record, Run


def is_resumable(record: Record, adapter: Adapter) -> bool:
    return adapter.resumes and record.agent.spoken and record.agent.conversation is not None


def waking(record: Record, adapter: Adapter, now: datetime) -> Record:
    """It resumes by the conversation's exact id, or else begins a new one and says so if anything is lost by that."""
    run, agent = record.run, record.agent
    woken = evolve(record, state="starting", run=Run(run.incarnation), agent=Agent(), since=now, remarks=())
    if is_resumable(record, adapter):
        # A launch that had to do without hooks is not repeated: the CLI may have been upgraded since.
        resuming = Run(run.incarnation, launch=run.launch if run.hooked else 0, resumes=True, home=run.home)
        return evolve(woken, run=resuming, agent=Agent(conversation=agent.conversation, spoken=True))
    nothing_said = (run.hooked and agent.heard) or not (run.prompt or run.touched)
    if adapter.agent and not nothing_said:
        why = "never named its conversation" if adapter.resumes else "cannot resume a conversation"
        return evolve(woken, remarks=(f"{adapter.title} {why}, so this is a new one.",))
    return woken


def not_resumed(record: Record, adapter: Adapter, now: datetime) -> Record:
    notice = f"{adapter.title} could not resume the conversation {record.agent.conversation}; its terminal says why."
    agent = Agent(conversation=record.agent.conversation, spoken=True)
    return evolve(
        record, state="asleep", run=evolve(record.run, pid=None, notice=notice, launch=0), agent=agent, since=now
    )


def falls_asleep_at(record: Record, adapter: Adapter, after: timedelta) -> datetime | None:
    """Never while ending the process would lose anything: a turn, a draft, a message, a job or the conversation."""
    agent = record.agent
    resting = record.state == "live" and agent.activity in ("idle", "done", "failed") and not agent.background
    if resting and is_resumable(record, adapter) and record.run.draft.empty and not record.messages:
        return max(record.since, record.active_at) + after
    return None

"""How a task's prompt reaches a session, whatever state that is in. Pure rules."""

from datetime import datetime

from attrs import evolve

from actors.harnesses.adapter import Adapter
from actors.sessions import delivery, lifecycle, sleep
from actors.sessions.commands import Prompt
from actors.sessions.record import Record


def is_due(record: Record, ticket: str | None) -> bool:
    """A prompt is handed over once, and again only if the conversation that it was meant for could not be resumed."""
    return ticket is None or record.job is None or record.job.ticket != ticket or _was_not_resumed(record)


def handed_over(record: Record, adapter: Adapter, prompt: Prompt, now: datetime) -> Record:
    """One save holds both the ticket and the prompt, so a crash neither drops nor repeats it."""
    job = record.job and evolve(record.job, ticket=prompt.ticket or record.job.ticket, shelved=False)
    record = evolve(record, job=job, turn=evolve(record.turn, number=record.turn.number + 1))
    if record.state in ("setting_up", "setup_failed"):
        return evolve(record, run=evolve(record.run, prompt=prompt.recap))
    if not record.running:
        record = evolve(record, messages=tuple(evolve(each, open=False) for each in record.messages))
        if prompt.afresh or _was_not_resumed(record) or not sleep.is_resumable(record, adapter):
            restarted = lifecycle.restarting(record, now)
            return evolve(restarted, run=evolve(restarted.run, prompt=prompt.recap))
        record = sleep.waking(record, adapter, now)
    return evolve(record, messages=(*record.messages, delivery.outgoing(prompt.text, "person", now)))


def _was_not_resumed(record: Record) -> bool:
    untold = any(message.status == "unconfirmed" for message in record.messages)
    return untold and record.state == "asleep" and record.run.resumes and not record.run.sleeping

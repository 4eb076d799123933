"""How a task's prompt reaches a session, whatever state that is in. Pure rules."""

from datetime import datetime

from attrs import evolve

from actors.harnesses.adapter import Adapter
from actors.sessions import delivery, lifecycle, sleep
from actors.sessions.commands import Prompt
from actors.sessions.record import AWAITING_SETUP, SETUP_NOT_BEGUN, Record


def is_due(record: Record, ticket: str | None) -> bool:
    """A prompt is handed over once, and again only if the conversation that it was meant for could not be resumed."""
    return ticket is None or record.job is None or record.job.ticket != ticket or bool(_untold(record))


def handed_over(record: Record, adapter: Adapter, prompt: Prompt, now: datetime) -> Record:
    """One save holds both the ticket and the prompt, so a crash neither drops nor repeats it."""
    job = record.job and evolve(record.job, ticket=prompt.ticket or record.job.ticket, shelved=False)
    record = evolve(record, job=job, turn=evolve(record.turn, number=record.turn.number + 1))
    if record.state in AWAITING_SETUP:
        failure = SETUP_NOT_BEGUN if record.state == "setup_failed" else ""
        return evolve(record, run=evolve(record.run, prompt=prompt.recap), setup_failure=failure)
    if not record.running:
        untold = _untold(record)
        record = evolve(record, messages=tuple(evolve(each, open=False) for each in record.messages))
        if prompt.afresh or untold or not sleep.is_resumable(record, adapter):
            missed = [text for text in untold if text != prompt.text and text not in prompt.recap]
            restarted = lifecycle.restarting(record, now)
            return evolve(restarted, run=evolve(restarted.run, prompt="\n\n".join([prompt.recap, *missed])))
        record = sleep.waking(record, adapter, now)
    return evolve(record, messages=(*record.messages, delivery.outgoing(prompt.text, prompt.sender, now)))


def _untold(record: Record) -> list[str]:
    """The messages for a conversation that could not be resumed."""
    failed = record.state == "asleep" and record.run.resumes and not record.run.sleeping
    return [message.text for message in record.messages if failed and message.status == "unconfirmed"]

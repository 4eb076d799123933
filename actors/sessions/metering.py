"""When a session's usage is to be read, and what a reading adds to it. Pure rules."""

from attrs import evolve

from actors.sessions.record import Meter, Record
from protocol.sessions import Usage


def after_change(before: Record, after: Record) -> Record:
    """A reading is owed after a turn, at exit, and for a conversation that the agent has left."""
    conversation, meter = before.agent.conversation, after.meter
    turn_ended = before.turn.under_way and not after.turn.under_way
    left = conversation != after.agent.conversation or (before.running and not after.running)
    if not (conversation and before.agent.spoken and (turn_ended or left)):
        return after
    return evolve(after, meter=evolve(meter, owed=meter.owed | {conversation: meter.owed.get(conversation, 0) + 1}))


def after_reading(record: Record, conversation: str, asked: int, total: Usage) -> Record:
    """A total never falls, though its transcript may be lost. One asked for again meanwhile stays owed."""
    meter, known = record.meter, record.meter.counted.get(conversation, Usage())
    cost = max(known.cost or 0, total.cost or 0) or None
    total = Usage(max(known.input_tokens, total.input_tokens), max(known.output_tokens, total.output_tokens), cost)
    counted = meter.counted | ({conversation: total} if total != known else {})
    owed = {each: times for each, times in meter.owed.items() if (each, times) != (conversation, asked)}
    return evolve(record, meter=Meter(counted, owed))


def growth(before: Record, after: Record) -> dict[str, object] | None:
    """The details of its event."""
    was, now = before.meter.total or Usage(), after.meter.total or Usage()
    if was == now:
        return None
    return {
        "harness": after.harness,
        "input_tokens": now.input_tokens - was.input_tokens,
        "output_tokens": now.output_tokens - was.output_tokens,
        "cost": round((now.cost or 0) - (was.cost or 0), 9) or None,
    }

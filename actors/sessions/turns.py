"""A session's turns: how the last one ended, and the checkpoint that is owed at the start and after each."""

from datetime import datetime

from attrs import evolve

from actors.sessions.record import Ending, Record
from actors.toolkit.text import printable, shorten

MAX_PROMPT = 4000
IN_TURN = ("working", "waiting")


def after_prompt(record: Record, prompt: str) -> Record:
    return evolve(record, turn=evolve(record.turn, prompt=shorten(printable(prompt).strip(), MAX_PROMPT)))


def after_reported_prompt(record: Record, prompt: str) -> Record:
    return after_prompt(evolve(record, turn=evolve(record.turn, prompts=(record.turn.prompts or 0) + 1)), prompt)


def after_change(before: Record, after: Record) -> Record:
    """A dialog at start-up is no turn. Turns that ended while no core ran share one checkpoint."""
    was, now, turn = before.agent.activity, after.agent.activity, after.turn
    if now == "working":
        turn = evolve(turn, aside=turn.aside or not turn.under_way)
        if turn.aside and _is_work(after):
            turn = evolve(turn, number=turn.number + 1, began=turn.number + 1, aside=False)
        return evolve(after, turn=evolve(turn, under_way=True, cut_off=False, half_rewound=""))
    if (turn.under_way and now not in IN_TURN) or (was != now and now in ("done", "failed") and not after.running):
        prompts = shorten("\n\n".join(filter(None, [turn.due_prompt, turn.prompt])), MAX_PROMPT)
        finished = after.running and now in ("done", "failed")
        cut_off = turn.cut_off or (turn.under_way and after.run.interrupted and not finished)
        turn = evolve(turn, prompts=turn.prompts and turn.prompts - 1, cut_off=cut_off)
        return evolve(after, turn=evolve(turn, prompt="", under_way=False, due="turn", due_prompt=prompts))
    return after


def with_ending(before: Record, after: Record, at: datetime) -> Record:
    """A hook may come after the status that ended the turn, with the last message or the real cause."""
    agent, turn = after.agent, after.turn
    outcome = "limited" if agent.limited else agent.activity  # a limit may come with a dialog
    if not after.running or (outcome != "done" and outcome != "failed" and outcome != "limited"):
        return after
    if turn.aside and turn.number == turn.began:
        return after
    if turn.ending and turn.ending.turn == turn.number:
        ending = evolve(turn.ending, outcome=outcome, text=agent.outcome, resets_at=agent.resets_at)
    elif outcome != before.agent.activity and not (agent.limited and before.agent.limited):
        ending = Ending(turn.number, outcome, agent.outcome, at, agent.resets_at, _awaits_message(after))
    else:
        return after
    return evolve(after, turn=evolve(turn, ending=ending))


def after_cancelled_message(record: Record) -> Record:
    if (ending := record.turn.ending) and ending.followed and not _awaits_message(record):
        return evolve(record, turn=evolve(record.turn, ending=evolve(ending, followed=False)))
    return record


def after_persons_step(record: Record, now: datetime, *, checkpointed: bool) -> Record:
    return evolve(record, active_at=now, turn=evolve(record.turn, saved=record.turn.saved + checkpointed))


def _is_work(record: Record) -> bool:
    turn = record.turn
    return turn.prompts != 0 or not record.run.hooked or record.agent.used_tool or turn.number > turn.began


def _awaits_message(record: Record) -> bool:
    return any(message.open and message.status in ("held", "sent") for message in record.messages)

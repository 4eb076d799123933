"""A session's turns: how the last one ended, and the checkpoint that is owed at the start and after each."""

from datetime import datetime

from attrs import evolve

from actors.projects.service import Projects
from actors.sessions.record import Ending, Record, require_usable
from actors.targets.service import Targets
from actors.targets.target import Target
from actors.toolkit.text import printable, shorten
from protocol.checkpoints import TakeCheckpoint
from protocol.errors import IcodeError, Unreachable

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
        return evolve(after, turn=evolve(turn, under_way=True, half_rewound=""))
    if (turn.under_way and now not in IN_TURN) or (was != now and now in ("done", "failed") and not after.running):
        prompts = shorten("\n\n".join(filter(None, [turn.due_prompt, turn.prompt])), MAX_PROMPT)
        turn = evolve(turn, prompts=turn.prompts and turn.prompts - 1)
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


def _is_work(record: Record) -> bool:
    turn = record.turn
    return turn.prompts != 0 or not record.run.hooked or record.agent.used_tool or turn.number > turn.began


def _awaits_message(record: Record) -> bool:
    return any(message.open and message.status in ("held", "sent") for message in record.messages)


async def require_between_turns(record: Record, target: Target) -> None:
    """For what changes the files under the agent's hands."""
    require_usable(record)
    if record.running:
        await target.host.terminals()  # without the host, a turn may have begun unseen
    if record.agent.activity in IN_TURN or record.state == "setting_up":
        doing = "being set up" if record.state == "setting_up" else "in the middle of a turn"
        raise IcodeError("SESSION_BUSY", f"{record.id} is {doing}.", "Wait for that, or interrupt it.")


class Checkpointer:
    def __init__(self, targets: Targets, projects: Projects) -> None:
        self._targets = targets
        self._projects = projects

    async def settle(self, record: Record) -> Record:
        """Takes the checkpoint that is due. A failure is told and holds up nothing, but a lost link leaves it due."""
        turn, problem = record.turn, None
        if turn.due is None:
            return record
        for checkout in (record.checkout, *record.also):
            try:
                if (await self._projects.recipe(await self._projects.of(checkout))).checkpoints:
                    await self._targets.call(TakeCheckpoint(checkout, turn.due, turn.due_prompt or None))
            except Unreachable:
                raise
            except IcodeError as error:
                if error.code != "WORKTREE_MISSING":
                    where = "" if checkout == record.checkout else f" of {checkout.path}"
                    problem = problem or f"The last checkpoint{where} was not taken. {error}"
        return evolve(record, turn=evolve(turn, due=None, due_prompt="", saved=turn.saved + 1, problem=problem))

"""What is done to a session's files between two turns: the checkpoint that is due, and the person's own steps."""

from attrs import evolve

from actors.projects.service import Projects
from actors.sessions.record import Record, require_usable
from actors.sessions.turns import IN_TURN
from actors.targets.service import Targets
from actors.targets.target import Target
from protocol.checkpoints import TakeCheckpoint
from protocol.errors import IcodeError, Unreachable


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

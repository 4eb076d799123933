"""A checkout's work as commits, for whatever reviews, publishes or lands it."""

from attrs import evolve

from actors.sessions.reach import Reach
from actors.sessions.record import Record
from actors.tasks.record import TaskRecord
from protocol.checkout_landing import ReadWork, Work
from protocol.checkout_review import CommitCheckout
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.removal import InspectRemoval


class Works(Reach):
    async def settled(self, session: str) -> Work:
        work = await self.ask(session, ReadWork)
        if work.operation:
            message = f"{session} is in the middle of a {work.operation}."
            raise IcodeError("OPERATION_UNDER_WAY", message, "Continue or abort that first.")
        return work

    async def require_whole(self, session: str, work: Work) -> None:
        """Before its commits leave it: they must not need, or leave behind, what is only there."""
        if work.stranded:
            message = f"{session} has work in {first_few(work.stranded)}, which is a repository of its own."
            raise IcodeError("WORKTREE_DIRTY", message, "Commit and push in a submodule. Ignore or move any other.")
        if work.has_submodules and (own := (await self.ask(session, InspectRemoval)).facts.submodule_commits):
            message = f"{session} has commits in {', '.join(own)} that are nowhere else."
            raise IcodeError("UNPUSHED_COMMITS", message, "Push them from that submodule first.")

    async def committed(self, session: str, message: str) -> Work:
        """With the person's hooks."""
        if not (work := await self.settled(session)).uncommitted:
            return work
        await self.alter(session, lambda where: CommitCheckout(where, message, "everything"))
        return await self.settled(session)


def require_reviewed(task: TaskRecord, project: str, work: Work) -> None:
    """A verdict belongs to one commit."""
    if task.gated and (work.uncommitted or not task.verdict or task.verdict.commits.get(project) != work.head):
        message = f"{task.id} has changed since its review gate passed."
        raise IcodeError("GATE_NOT_PASSED", message, f"Run that again with `icode task gate {task.id}`.", task=task.id)


def on_base(branch: str, record: Record) -> Record:
    """Its work is then measured from another branch: a remote's copy of its base, or where it has landed."""
    return evolve(record, checkout=evolve(record.checkout, base=evolve(record.checkout.base, branch=branch)))

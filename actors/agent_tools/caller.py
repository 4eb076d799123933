"""Whom a token stands for."""

from contextlib import suppress
from typing import Literal

from attrs import frozen

from actors.gates.passage import Passage
from actors.sessions.record import Record
from actors.tasks.service import Tasks
from protocol.errors import IcodeError
from protocol.tasks import ShowTask

AgentRole = Literal["agent", "supervisor", "pr_reviewer", "gate"]


@frozen
class Caller:
    role: AgentRole
    record: Record  # of its session; for a gate, of its task's
    passage: Passage | None = None

    @classmethod
    def of(cls, record: Record) -> "Caller":
        role = record.job.role if record.job else "agent"
        return cls(role if role == "supervisor" or role == "pr_reviewer" else "agent", record)

    async def task_named(self, name: str, tasks: Tasks) -> str | None:
        """Its id, if the caller may read it: an agent its own, and a supervisor those of its project."""
        with suppress(IcodeError):
            task = await tasks.show(ShowTask(name))
            if task.id == self.record.task or (self.role == "supervisor" and task.project == self.record.project):
                return task.id
        return None

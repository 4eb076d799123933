"""Whom a token stands for."""

from contextlib import suppress
from typing import Literal

from attrs import frozen

from actors.sessions.record import Record
from actors.tasks.service import Tasks
from protocol.errors import IcodeError
from protocol.tasks import ShowTask

AgentRole = Literal["agent", "supervisor"]


@frozen
class Caller:
    role: AgentRole
    record: Record  # of its session

    @classmethod
    def of(cls, record: Record) -> "Caller":
        return cls("supervisor" if record.supervises else "agent", record)

    async def task_named(self, name: str, tasks: Tasks) -> str | None:
        """Its id, if the caller may read it: an agent its own, and a supervisor those of its project."""
        with suppress(IcodeError):
            task = await tasks.show(ShowTask(name))
            if task.id == self.record.task or (self.role == "supervisor" and task.project == self.record.project):
                return task.id
        return None

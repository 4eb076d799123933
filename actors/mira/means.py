"""What Mira's actions work with."""

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import frozen

from actors.projects.service import Projects
from actors.targets.target import Target
from protocol.checkout_files import Committed
from protocol.errors import IcodeError
from protocol.messages import Request, Subscription
from protocol.server import Handler
from protocol.tasks import ShowTask

T = TypeVar("T")


@frozen
class Means:
    """Her requests pass through the core's table of roles, like anyone's."""

    handlers: Mapping[type, Handler]
    projects: Projects
    target: Target
    turn: str

    async def call(self, request: Request[T]) -> T:
        result: T = await self.handlers[type(request)](request)
        return result

    async def items(self, subscription: Subscription[T]) -> list[T]:
        found: list[Any] = []

        async def take(item: T) -> None:
            found.append(item)

        await self.handlers[type(subscription)](subscription, take)
        return found

    async def session_of(self, task: str) -> str:
        if (session := (await self.call(ShowTask(task))).session) is None:
            raise IcodeError("NO_CHECKOUT", f"{task} has not started, and has no checkout.")
        return session

    async def committed(self, name: str) -> Committed:
        project = await self.projects.find(name)
        return Committed(project.path, (await self.projects.recipe(project)).base)

"""What Mira's actions work with."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from attrs import frozen

from actors.projects.service import Projects
from actors.targets.service import Targets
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
    targets: Targets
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

    async def of_committed(self, name: str, request: Callable[[Committed], Request[T]]) -> T:
        project = await self.projects.find(name)
        committed = Committed(project.path, (await self.projects.recipe(project)).base)
        return await self.targets.of(project).call(request(committed))

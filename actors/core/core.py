"""The core as its daemon sees it: whom it admits, and with which handlers."""

from functools import partial

from actors.core.access import Route, handlers_for
from actors.core.agents import AgentGate
from actors.core.examining import examine_guests
from actors.core.mira import confine
from actors.core.parts import Parts
from actors.core.routes import routes_of
from actors.demo.fence import keep_inside
from actors.store.store import Store
from actors.toolkit.supervisor import Supervisor
from protocol import system
from protocol.daemon import Daemon
from protocol.server import Handlers


class Core:
    def __init__(self, daemon: Daemon, store: Store, supervisor: Supervisor) -> None:
        self._daemon = daemon
        self._parts = Parts(daemon.endpoint.profile, store, supervisor)
        own = {
            system.ListCrashes: Route(self._crashes),
            system.StopCore: Route(self._stop),
            system.ExamineGuests: Route(partial(examine_guests, self._parts)),
        }
        self._agents = AgentGate(self._parts, {**routes_of(self._parts), **own})
        fence = keep_inside if daemon.endpoint.profile.is_demo else None
        self._persons = handlers_for(self._agents.routes, "person", fence)
        self._parts.mira.handlers = handlers_for(self._agents.routes, "mira", partial(confine, self._parts))

    async def start(self) -> None:
        await self._parts.start(self._agents.serve)

    def admit(self, secret: str) -> Handlers | None:
        return self._persons if self._daemon.is_secret(secret) else None

    async def _crashes(self, _: system.ListCrashes) -> list[system.Crash]:
        return list(self._parts.supervisor.crashes)

    async def _stop(self, request: system.StopCore) -> list[str] | None:
        missed = await self._parts.lifetime.stop_hosts() if request.everything else None
        self._daemon.stop()
        return missed

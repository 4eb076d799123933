"""All targets of this core, and the requests about them. A guest's link starts when the guest is first needed."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol, TypeVar, cast

from attrs import evolve

from actors.settings.rules import SLOTS
from actors.store.store import Store
from actors.targets import table
from actors.targets.guest import Guest, Surroundings
from actors.targets.host_link import AgentHandler
from actors.targets.target import LocalTarget, Target
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Supervisor
from protocol.checkout import Checkout
from protocol.errors import DiskFull, IcodeError
from protocol.machine import ReadEnvironment
from protocol.messages import Request
from protocol.profile import Profile
from protocol.server import Emit
from protocol.targets import LOCAL, ConnectTarget, ListTargets, SetTargetSlots, TargetInfo, checked_target
from wsl_relay.launchers import list_distros, list_ssh_hosts

T = TypeVar("T")

log = logging.getLogger(__name__)


class Placed(Protocol):
    """A project or a checkout."""

    @property
    def target(self) -> str: ...


class OnCheckout(Protocol[T]):
    """A request that has a checkout."""

    _answer: T

    @property
    def checkout(self) -> Checkout: ...


class Targets:
    _serve_agent: AgentHandler

    def __init__(self, profile: Profile, store: Store, changed: Pulse, supervisor: Supervisor) -> None:
        self.local = LocalTarget(profile)
        self._store, self._changed, self._supervisor = store, changed, supervisor
        self._guests: dict[str, Guest] = {}
        self._homes: dict[str, str] = {}  # as of the start
        self._in_use: list[str] = []  # likewise
        self._chores: dict[str, Callable[[Target], Awaitable[None]]] = {}

    async def load(self, serve_agent: AgentHandler) -> None:
        self._serve_agent = serve_agent
        known = await self._store.read(table.load_all)
        self._homes = {name: info.folder for name, info in known.items() if info.folder}
        self._in_use = [name for name, info in known.items() if info.projects]

    def start(self) -> None:
        self._supervisor.start("host link", partial(self.local.run, self._serve_agent))
        self._do_chores(self.local)
        for name in self._in_use:
            self.named(name)

    @property
    def all(self) -> list[Target]:
        """Those that have been needed."""
        return [self.local, *self._guests.values()]

    @property
    def cut_off(self) -> frozenset[str]:
        return frozenset(name for name, guest in self._guests.items() if not guest.connected)

    @property
    def troubled(self) -> list[TargetInfo]:
        return [guest.info for guest in self._guests.values() if guest.info.state != "connected"]

    def of(self, placed: Placed) -> Target:
        return self.named(placed.target)

    async def call(self, request: OnCheckout[T]) -> T:
        return await self.of(request.checkout).call(cast(Request[T], request))

    def named(self, name: str) -> Target:
        return self.local if name == LOCAL else self._guest(name)

    async def reach(self, typed: str, *, insist: bool = True) -> Target:
        """For a name that the person gives. It is connected, at once."""
        if (name := checked_target(typed)) != LOCAL:
            await (self._guest(name).connect() if insist else self._guest(name).connect_if_harmless())
        return self.named(name)

    async def when_connected(self, target: Target, what: str, work: Callable[[], Awaitable[None]]) -> None:
        """Now if it is connected. Otherwise, or if the link is lost or a disk is full, in the background later."""
        try:
            if target.connected:
                return await work()
        except IcodeError as error:
            if not (isinstance(error, DiskFull) or target.has_cut_short(error)):
                raise
        return self.in_background(target, what, work)

    def in_background(self, target: Target, what: str, work: Callable[[], Awaitable[None]]) -> None:
        async def persist() -> None:
            try:
                await target.persist(work)
            except DiskFull:
                raise  # for the supervisor, which starts it again
            except IcodeError as error:  # as when its project has been abandoned
                log.warning("the %s was given up: %s", what, error)

        self._supervisor.start(what, persist)

    def at_each_connection(self, what: str, work: Callable[[Target], Awaitable[None]]) -> None:
        """Say this before `start`. For `local` that is once."""
        self._chores[what] = work

    async def known(self) -> list[TargetInfo]:
        return [self._as_it_is(stored) for stored in (await self._store.read(table.load_all)).values()]

    async def listed(self, _: ListTargets) -> list[TargetInfo]:
        known = await self._store.read(table.load_all)
        distros = await list_distros((await self.local.call(ReadEnvironment())).variables)
        offered = [*(f"wsl:{name}" for name in distros), *(f"ssh:{name}" for name in await list_ssh_hosts())]
        names = dict.fromkeys([*known, *map(checked_target, offered)])
        return [self._as_it_is(known.get(name) or TargetInfo(name, "idle")) for name in names]

    async def connect(self, request: ConnectTarget, emit: Emit[TargetInfo]) -> None:
        if (name := checked_target(request.target)) != LOCAL:
            await self._guest(name).connect(emit)
        await emit(await self._show(name))

    async def set_slots(self, request: SetTargetSlots) -> TargetInfo:
        name, slots = checked_target(request.target), SLOTS.typed("slots", request.slots) if request.slots else None
        await self._store.write(table.set_slots, name, slots)
        self._changed.notify()
        return await self._show(name)

    async def _show(self, name: str) -> TargetInfo:
        return self._as_it_is((await self._store.read(table.load_all))[name])

    def _as_it_is(self, stored: TargetInfo) -> TargetInfo:
        if stored.name == LOCAL:
            return evolve(stored, state="connected", detail="This machine", folder=str(self.local.home))
        guest = self._guests.get(stored.name)
        return evolve(stored, state=guest.info.state, detail=guest.info.detail) if guest else stored

    def _do_chores(self, target: Target) -> None:
        for what, work in self._chores.items():
            self._supervisor.start(f"{what} on {target.name}", partial(work, target))

    def _guest(self, name: str) -> Guest:
        if name not in self._guests:
            around = Surroundings(self._store, self.local, self._changed, self._supervisor, self._do_chores)
            guest = self._guests[name] = Guest(name, self._homes.get(name, ""), around)
            self._supervisor.start(f"link to {name}", partial(guest.run, self._serve_agent))
        return self._guests[name]

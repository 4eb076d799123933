"""The actor that keeps the link to one guest."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import Literal, TypeVar

import trio
from attrs import evolve, frozen

from actors.store.store import Store
from actors.targets import table
from actors.targets.forwards import Forwards
from actors.targets.host_link import AgentHandler, HostLink
from actors.targets.target import Target
from actors.toolkit.mailbox import first_of
from actors.toolkit.pulse import Pulse
from actors.toolkit.supervisor import Backoff, Supervisor
from protocol.connection import Connection, connection_over, sole_error
from protocol.endpoint import Card
from protocol.errors import IcodeError, Unreachable
from protocol.machine import ProbeProgram, ReadEnvironment
from protocol.messages import Request, Subscription
from protocol.server import Emit, explain
from protocol.targets import TargetInfo
from wsl_relay import calls
from wsl_relay.launchers import launcher_for
from wsl_relay.link import Link, open_link
from wsl_relay.mux import PATIENCE_SECONDS, QUIET_SECONDS, SILENT, Channel, Mux

T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30.0
# Longer than it takes to notice a silent link, so that a host is only ever called hung on a link that lives.
ANSWER_SECONDS = QUIET_SECONDS + PATIENCE_SECONDS + 10
GLANCE_SECONDS = 4

_STOPPING = IcodeError("TARGET_UNREACHABLE", "iCode's core is stopping.")


@frozen
class Surroundings:
    store: Store
    local: Target  # in whose login environment the launchers run
    changed: Pulse
    supervisor: Supervisor
    on_connection: Callable[[Target], None]


class Guest(Target):
    def __init__(self, name: str, home: str, around: Surroundings) -> None:
        self.name, self.home = name, PurePosixPath(home)
        self.host = HostLink(self.call, self._connect_host, ANSWER_SECONDS)
        self.info = TargetInfo(name, "connecting", "Connecting")
        self._around = around
        self._forwards = Forwards(self._open, around.supervisor)
        self._mux: Mux | None = None
        self._problem: IcodeError | None = None  # with one, callers are refused and do not wait for an attempt
        self._alone = False  # after a silence, a connection that ssh shares may be the dead one
        self._glance_until = trio.current_time() + GLANCE_SECONDS
        self._moved, self._wanted = Pulse(), Pulse()

    @property
    def connected(self) -> bool:
        return bool(self._mux and not self._mux.lost)

    @property
    def ahead(self) -> float:
        return self._mux.ahead if self._mux else 0.0

    async def call(self, request: Request[T]) -> T:
        mux = await self._link()
        with self._over(mux):
            return await calls.call(mux, request)

    async def subscribe(self, subscription: Subscription[T], emit: Emit[T]) -> None:
        mux = await self._link()
        with self._over(mux):
            await calls.subscribe(mux, subscription, emit)

    async def until_connected(self) -> None:
        while not self.connected:
            await self._moved.next().wait()

    async def local_port(self, port: int) -> int:
        """WSL forwards its ports itself."""
        return port if self.name.startswith("wsl:") else await self._forwards.local_port(port)

    async def glance(self) -> bool:
        """A core that has just started gives its first attempt a moment."""
        with trio.move_on_at(self._glance_until):
            await self._until_settled()
        return self.connected

    async def connect(self, tell: Callable[[TargetInfo], Awaitable[None]] | None = None) -> None:
        """The person is asking, so a pause is cut short. It gives the attempt's own error."""
        earlier = self._problem
        self._wanted.notify()
        while not self.connected:
            moved = self._moved.next()
            if self._problem and (self._problem is not earlier or self._problem is _STOPPING):
                raise IcodeError.from_json(self._problem.to_json())
            if tell and self.info.state == "connecting":
                await tell(self.info)
            await moved.wait()

    async def connect_if_harmless(self) -> None:
        """For what the person does in passing, such as typing a path. A refused key must not be offered at each key."""
        await self._until_settled()
        if self._problem and (self.info.state == "unreachable" or not self._problem.details.get("retryable")):
            raise self._refusal(self._problem)
        await self.connect()

    async def run(self, serve_agent: AgentHandler) -> None:
        backoff, asked = Backoff(FIRST_PAUSE, LONGEST_PAUSE), False
        try:
            while True:
                try:
                    with sole_error():
                        problem = await self._stay_linked(serve_agent, asked=asked)
                except Exception as error:  # those who wait must hear of a crash too
                    problem = explain(error)
                retryable = bool(problem.details.get("retryable"))
                self._alone = bool(problem.details.get("silent")) or (self._alone and retryable)
                again = retryable and await self._around.store.read(table.holds_projects, self.name)
                self._lose(problem, "unreachable" if again else "failed")
                wanted = self._wanted.next()
                await (first_of(wanted.wait, backoff.wait) if again else wanted.wait())
                if asked := wanted.is_set():
                    self._tell("Connecting")
        finally:
            self._lose(_STOPPING, "failed")  # or a shielded caller would wait for ever, and the core with it

    async def _stay_linked(self, serve_agent: AgentHandler, *, asked: bool) -> IcodeError:
        """Gives why the link was lost. One who has `asked` may just have started an ssh-agent."""
        login = await self._around.local.call(ReadEnvironment(refresh=asked))
        launcher = launcher_for(self.name, login.variables, alone=self._alone)
        profile = await self._around.store.read(table.guest_profile, self.name)
        async with open_link(self.name, launcher, profile, self._tell) as link:
            mux = Mux(link.pipe)
            await first_of(mux.run, partial(self._serve, mux, link, serve_agent))
            return self._lost(f"{mux.lost}. {link.complaint()}", silent=mux.lost == SILENT)

    async def _serve(self, mux: Mux, link: Link, serve_agent: AgentHandler) -> None:
        with self._over(mux):
            if (await calls.call(mux, ProbeProgram("git"))).status == "missing":
                remedy = "Install it there, as with `sudo apt install git`."
                raise IcodeError("GUEST_UNFIT", f"{self.name} has no git.", remedy)
        await self._around.store.write(table.set_home, self.name, link.home)
        self.home, self._mux, self._problem = PurePosixPath(link.home), mux, None
        self.host.lose(None)
        self._show(TargetInfo(self.name, "connected", link.system))
        self._around.on_connection(self)
        await self.host.run(serve_agent)
        await trio.sleep_forever()  # its host was stopped, and the core is about to be

    async def _link(self) -> Mux:
        await self._until_settled()
        if self._problem:
            raise self._refusal(self._problem)
        assert self._mux
        return self._mux

    async def _until_settled(self) -> None:
        while not (self.connected or self._problem):
            await self._moved.next().wait()

    def _lose(self, problem: IcodeError, state: Literal["unreachable", "failed"]) -> None:
        self._mux, self._problem = None, problem
        self.host.lose(self._refusal(problem))
        self._show(TargetInfo(self.name, state, str(problem)))

    def _connect_host(self, card: Card, patience: float) -> AbstractAsyncContextManager[Connection]:
        return connection_over(self._open(calls.HOST), "host", card, patience)

    def _open(self, purpose: str) -> Channel:
        if not self._mux:
            raise self._lost("was closed.")
        return self._mux.open(purpose)

    @contextmanager
    def _over(self, mux: Mux) -> Iterator[None]:
        try:
            yield
        except trio.BrokenResourceError:
            raise self._lost(f"{mux.lost or 'gave no answer'}.") from None

    def _lost(self, why: str, *, silent: bool = False) -> IcodeError:
        message = f"The link to {self.name} {why}".strip()
        return Unreachable("TARGET_UNREACHABLE", message, retryable=True, target=self.name, silent=silent)

    def _refusal(self, problem: IcodeError) -> IcodeError:
        remedy = f"{problem.remedy} `icode target connect {self.name}` tries again now.".strip()
        return Unreachable("TARGET_UNREACHABLE", problem.message, remedy, retryable=True, target=self.name)

    def _tell(self, step: str) -> None:
        self._show(evolve(self.info, state="connecting", detail=step))

    def _show(self, info: TargetInfo) -> None:
        self.info = info
        self._moved.notify()
        self._around.changed.notify()

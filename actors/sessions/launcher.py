"""Works out the process that a session's next incarnation will be."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable

from attrs import evolve

from actors.harnesses.adapter import Adapter, Context, Launch, Place
from actors.harnesses.catalog import Catalogs
from actors.harnesses.command import in_order
from actors.projects.mcp_servers import McpServers
from actors.projects.service import Projects
from actors.sessions.equipment import Equipment, equip
from actors.sessions.record import Record, Run
from actors.targets.service import Targets
from protocol.checkout import LocateCheckout
from protocol.errors import IcodeError, Unreachable
from protocol.host import InstallHelpers, Spawn
from protocol.machine import ReadEnvironment

TERMINAL = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Launcher:
    def __init__(
        self,
        targets: Targets,
        harnesses: Catalogs,
        projects: Projects,
        servers: McpServers,
        load_tools: Callable[[], Awaitable[None]],
    ) -> None:
        self._targets = targets
        self._harnesses = harnesses
        self._projects = projects
        self._servers = servers
        self._load_tools = load_tools

    async def plan(self, record: Record) -> tuple[Run, Spawn]:
        """The run to record, and the request that starts it."""
        target, harnesses = self._targets.of(record.checkout), self._harnesses.of(record.checkout)
        git = await target.call(LocateCheckout(record.checkout))
        side, login = record.side, await target.call(ReadEnvironment())
        adapter = in_order(login, side.lines) if side and side.lines else await harnesses.find(record.harness)
        program = await harnesses.locate(adapter)
        login = await target.call(ReadEnvironment())  # looking for the program may have read it anew
        # A conversation is only found where it was stored, whatever the login environment says by now.
        inherited = {name: value for name, value in (login.variables | record.run.home).items() if value is not None}
        helpers = await target.host.call(InstallHelpers())
        bypass = adapter.has_permissions and (await self._projects.find(record.project)).bypass_permissions
        resumed = record.agent.conversation if record.run.resumes else None
        inherited |= {"ICODE_PORT": str(record.port), "ICODE_PROJECT_ROOT": record.checkout.repository}
        equipment = Equipment()
        if adapter.takes_servers:
            equipment = equip(record, helpers, await self._servers.of(record.project), inherited)
            if record.has_tools:
                await self._load_tools()  # or its first turn would not wait for them
        inherited |= equipment.variables
        context = Context(record.checkout, git, helpers, inherited, record.run.prompt, record.model, bypass, resumed)
        also, unreached = await self._further_places(record)
        reminder = record.job.reminder if record.job else None
        context = evolve(context, briefing=record.briefing, reminder=reminder, read_only=record.read_only, also=also)
        equipped = _equipped_launches(adapter, context, equipment)
        launches = [*equipped, *adapter.launches(context)]
        launch = launches[min(record.run.launch, len(launches) - 1)]
        notice = "\n".join([*equipment.notices, *unreached]) or None
        if login.problem:
            notice = (
                f"{login.problem} This lacks what its rc files set. Mend that, and run `icode harness list --refresh`."
            )
        if equipment.servers and record.run.launch >= len(equipped):
            notice = f"{adapter.title} would not start with iCode's MCP servers, and runs without them."
        if record.run.launch and not launch.hooked:
            notice = f"{adapter.title} refused iCode's options and runs without them, so its activity may be unknown."
        if adapter.trust:
            try:
                for place in context.places:
                    await target.call(adapter.trust(place))
            except IcodeError as error:
                notice = notice or f"{adapter.title} may ask whether to trust this folder. {error}"

        environment = {
            **inherited,
            **TERMINAL,
            **launch.environment,
            "PWD": record.checkout.path,  # OpenCode obeys it over the real working directory
            "PATH": login.path_with(helpers.bin),
        }
        token = secrets.token_hex(32) if adapter.agent or (side and side.lines) else None
        if token:
            session = side.parent if side else record.id
            environment |= {"ICODE_SESSION": session, "ICODE_SOCKET": helpers.socket, "ICODE_TOKEN": token}
        run = evolve(
            record.run,
            launches=len(launches),
            hooked=launch.hooked,
            warm_up=adapter.warm_up,
            token_hash=token and hash_token(token),
            bypass_permissions=bypass,
            home={name: inherited.get(name) for name in adapter.home_variables},
            notice=notice,
        )
        argv = (program, *launch.arguments)
        return run, Spawn(record.id, argv, record.checkout.path, environment, token, after=record.run.incarnation)

    async def _further_places(self, record: Record) -> tuple[list[Place], list[str]]:
        """And a notice for each that is gone."""
        places, notices = [], []
        for checkout in record.also:
            try:
                places.append(Place(checkout, await self._targets.call(LocateCheckout(checkout))))
            except Unreachable:
                raise
            except IcodeError as error:
                notices.append(f"It cannot work in {checkout.path}. {error}")
        return places, notices


def _equipped_launches(adapter: Adapter, context: Context, equipment: Equipment) -> list[Launch]:
    """They come before the plain ones, since a policy or a server of the same name may make the agent refuse them."""
    if not equipment.servers:
        return []
    context = evolve(context, servers=equipment.servers)
    return [launch for launch in adapter.launches(context) if launch.hooked]

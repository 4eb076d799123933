"""Which harnesses there are, and which of them a target has."""

import trio

from actors.harnesses.adapter import Adapter
from actors.harnesses.claude import CLAUDE
from actors.harnesses.codex import CODEX
from actors.harnesses.command import SHELL, from_command, wsl_shell
from actors.harnesses.opencode import OPENCODE
from actors.harnesses.scripted import SCRIPTED_AGENT
from actors.settings.file import SettingsFile
from actors.targets.service import Placed, Targets
from actors.targets.target import Target
from protocol.errors import IcodeError
from protocol.harnesses import HarnessInfo, ListHarnesses
from protocol.machine import Probe, ProbeProgram, ReadEnvironment
from protocol.profile import Profile
from protocol.targets import LOCAL
from wsl_relay.launchers import list_distros

# In the order in which a default is picked.
BUILT_IN = {
    adapter.name: adapter
    for adapter in (
        CLAUDE,
        CODEX,
        OPENCODE,
        SHELL,
    )
}
IN_A_DEMO = {adapter.name: adapter for adapter in (SCRIPTED_AGENT, SHELL)}


def built_in_or_command(name: str) -> Adapter:
    """Enough to read the reports of a running session, whatever the settings say by now."""
    if name.startswith("wsl:"):
        return wsl_shell(name.removeprefix("wsl:"))
    return BUILT_IN.get(name) or IN_A_DEMO.get(name) or from_command(name, [name])


class Harnesses:
    """Those of one target."""

    def __init__(self, settings: SettingsFile, target: Target) -> None:
        self._settings = settings
        self.target = target
        self._built_in = IN_A_DEMO if Profile.current().is_demo else BUILT_IN
        self._available: dict[str | None, Probe] = {}  # by program; other results are never kept
        self._distros: list[str] | None = None

    @property
    def _where(self) -> str:
        return "" if self.target.name == LOCAL else f" on {self.target.name}"

    async def describe(self, *, refresh: bool = False) -> list[HarnessInfo]:
        if refresh:
            self._available.clear()
            self._distros = None
            await self.target.call(ReadEnvironment(refresh=True))
        adapters = await self._adapters() | await self._wsl_shells()
        probes: dict[str, Probe] = {}

        async def probe(adapter: Adapter) -> None:
            found = self._available.get(adapter.program) or await self._probe(adapter, adapter.version_arguments)
            probes[adapter.name] = found
            if found.status == "available":
                self._available[adapter.program] = found

        async with trio.open_nursery() as nursery:
            for adapter in adapters.values():
                nursery.start_soon(probe, adapter)
        default = await self._default_name()
        return [_info(adapter, probes[name], name == default) for name, adapter in adapters.items()]

    async def find(self, name: str | None) -> Adapter:
        name = name or await self._default_name()
        if name is None:
            raise IcodeError(
                "HARNESS_MISSING",
                f"No agent is installed{self._where}.",
                f"Install one, for example with `{CLAUDE.install}`, or choose the harness `shell`.",
            )
        adapters = await self._adapters() | (await self._wsl_shells() if name.startswith("wsl:") else {})
        if name not in adapters:
            raise IcodeError(
                "UNKNOWN_HARNESS",
                f"There is no harness {name[:100]!r}.",
                f"Choose one of {', '.join(adapters)}, or define it in config.toml.",
            )
        return adapters[name]

    async def first_installed(self, names: list[str]) -> str | None:
        """Of built-in ones. That of a new session comes first."""
        usual = (await self._settings.current()).get("sessions.harness")
        for name in sorted(names, key=lambda name: name != usual):
            if name in self._built_in and (await self._probe(self._built_in[name])).status == "available":
                return name
        return None

    async def locate(self, adapter: Adapter) -> str:
        """The path of its program."""
        probe = await self._probe(adapter)
        if not probe.path:  # it may have been installed since the environment was read
            await self.target.call(ReadEnvironment(refresh=True))
            probe = await self._probe(adapter)
        if probe.path and probe.status == "available":
            return probe.path
        if probe.status == "missing":
            remedy = f"Install it with `{adapter.install}`." if adapter.install else "Install it, or mend config.toml."
            raise IcodeError(
                "HARNESS_MISSING", f"{adapter.program} is not on your login shell's PATH{self._where}.", remedy
            )
        raise IcodeError(
            "PROBE_FAILED", f"iCode could not look for {adapter.title}: {probe.problem}", "Try again.", retryable=True
        )

    async def _adapters(self) -> dict[str, Adapter]:
        commands = (await self._settings.current()).commands()
        return self._built_in | {name: from_command(name, command) for name, command in commands.items()}

    async def _wsl_shells(self) -> dict[str, Adapter]:
        if self._distros is None and self.target.name == LOCAL and self._built_in is not IN_A_DEMO:
            self._distros = await list_distros((await self.target.call(ReadEnvironment())).variables)
        return {shell.name: shell for shell in map(wsl_shell, self._distros or ())}

    async def _default_name(self) -> str | None:
        if chosen := (await self._settings.current()).get("sessions.harness"):
            return str(chosen)
        for adapter in (await self._adapters()).values():
            if adapter.agent and (await self._probe(adapter)).status == "available":
                return adapter.name
        return None

    async def _probe(self, adapter: Adapter, version_arguments: tuple[str, ...] = ()) -> Probe:
        program = adapter.program or (await self.target.call(ReadEnvironment())).shell
        return await self.target.call(ProbeProgram(program, version_arguments))


class Catalogs:
    """The harnesses of each target."""

    def __init__(self, settings: SettingsFile, targets: Targets) -> None:
        self._settings, self._targets = settings, targets
        self._known: dict[Target, Harnesses] = {}

    def of(self, placed: Placed) -> Harnesses:
        return self.on(self._targets.of(placed))

    def on(self, target: Target) -> Harnesses:
        return self._known.setdefault(target, Harnesses(self._settings, target))

    async def describe(self, request: ListHarnesses) -> list[HarnessInfo]:
        target = await self._targets.reach(request.target, insist=request.refresh)
        return await self.on(target).describe(refresh=request.refresh)


def _info(adapter: Adapter, probe: Probe, default: bool) -> HarnessInfo:
    return HarnessInfo(
        name=adapter.name,
        title=adapter.title,
        status=probe.status,
        version=probe.version,
        path=probe.path,
        problem=probe.problem,
        install=adapter.install,
        agent=adapter.agent,
        takes_prompt=adapter.takes_prompt,
        takes_model=adapter.takes_model,
        default=default,
    )

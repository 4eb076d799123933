"""Answers the requests of protocol.machine for the machine that it runs on."""

import trio

from hostd.machine.claude_trust import trust_folder
from hostd.machine.editor import open_editor
from hostd.machine.folders import complete_folder
from hostd.machine.headless import follow_headless, run_headless
from hostd.machine.images import store_image
from hostd.machine.listening import list_listening, watch_listening
from hostd.machine.login import read_environment
from hostd.machine.ports import find_block
from hostd.machine.probes import probe
from hostd.machine.processes import end_tree, runs, strangers
from hostd.machine.transcripts import read_usage
from protocol.images import StoreImage
from protocol.machine import (
    EndProcess,
    Environment,
    FindPortBlock,
    FindStrangers,
    FollowHeadless,
    ListFolders,
    ListListening,
    OpenEditor,
    Printed,
    Probe,
    ProbeProgram,
    ProcessRuns,
    Ran,
    ReadEnvironment,
    ReadUsage,
    RunHeadless,
    TrustForClaude,
    WatchListening,
)
from protocol.projects import Folder
from protocol.server import Emit, Handlers
from protocol.sessions import Usage


class Machine:
    def __init__(self) -> None:
        self._environment: Environment | None = None
        self._asking = trio.Lock()
        self.handlers: Handlers = {
            ReadEnvironment: lambda request: self.environment(request.refresh),
            ProbeProgram: self._probe,
            TrustForClaude: self._trust_for_claude,
            ReadUsage: self._read_usage,
            ListFolders: self._list_folders,
            StoreImage: store_image,
            ProcessRuns: lambda request: trio.to_thread.run_sync(runs, request.pid, request.started_at),
            EndProcess: lambda request: end_tree(request.pid, request.started_at),
            FindStrangers: self._find_strangers,
            FindPortBlock: lambda request: trio.to_thread.run_sync(find_block, request.taken),
            ListListening: lambda request: list_listening(request.pid, request.started_at),
            WatchListening: lambda request, emit: watch_listening(request.pid, request.started_at, emit),
            OpenEditor: self._open_editor,
            RunHeadless: self._run_headless,
            FollowHeadless: self._follow_headless,
        }

    async def environment(self, refresh: bool = False) -> Environment:
        """Callers that arrive while the shell is being asked share its answer."""
        known = self._environment
        if known and not refresh:
            return known
        async with self._asking:
            if self._environment is None or self._environment is known:
                self._environment = await read_environment()
            return self._environment

    async def _probe(self, request: ProbeProgram) -> Probe:
        return await probe(request.program, request.version_arguments, await self.environment())

    async def _trust_for_claude(self, request: TrustForClaude) -> None:
        await trio.to_thread.run_sync(trust_folder, request.folder, (await self.environment()).variables)

    async def _read_usage(self, request: ReadUsage) -> Usage:
        return await read_usage(request, await self.environment())

    async def _find_strangers(self, request: FindStrangers) -> list[int]:
        ours = [(root.pid, root.started_at) for root in request.ours]
        return await trio.to_thread.run_sync(strangers, request.pids, ours, request.port)

    async def _list_folders(self, request: ListFolders) -> list[Folder]:
        return await trio.to_thread.run_sync(complete_folder, request.text, abandon_on_cancel=True)

    async def _follow_headless(self, request: FollowHeadless, emit: Emit[Printed | Ran]) -> None:
        await follow_headless(request.run, await self.environment(), emit)

    async def _run_headless(self, request: RunHeadless) -> Ran:
        return await run_headless(request, await self.environment())

    async def _open_editor(self, request: OpenEditor) -> str:
        return await open_editor(request.path, request.command, await self.environment(), request.target)

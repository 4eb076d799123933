"""Answers the MCP bridge."""

import gc
from functools import cache
from importlib import import_module

import trio

from actors.agent_tools.caller import Caller
from actors.agent_tools.means import ToolMeans
from protocol.importing import settle_imports
from protocol.tools import ToolsAnswer, UseTools


async def load_tools() -> None:
    """MCP's types take 12 MiB with pydantic, so they are loaded only once an agent is to get the tools."""
    await trio.to_thread.run_sync(_load)


@cache
def _load() -> None:
    import_module("actors.agent_tools.server")
    gc.collect()
    settle_imports()


class AgentTools:
    def __init__(self, means: ToolMeans) -> None:
        self._means = means

    async def use(self, request: UseTools, caller: Caller) -> ToolsAnswer:
        await load_tools()
        from actors.agent_tools.server import answer

        return ToolsAnswer(await answer(request.message, caller, self._means))

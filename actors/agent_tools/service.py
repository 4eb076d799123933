"""Answers the MCP bridge."""

import gc
from functools import cache
from importlib import import_module

import trio

from actors.agent_tools.caller import Caller
from actors.agent_tools.means import ToolMeans
from protocol.tools import ToolsAnswer, UseTools


async def load_tools() -> None:
    """The SDK takes a second and 40 MB, so it is loaded only once an agent is to get the tools."""
    await trio.to_thread.run_sync(_load)


@cache
def _load() -> None:
    import_module("actors.agent_tools.server")
    gc.collect()
    gc.freeze()  # as at the core's start


class AgentTools:
    def __init__(self, means: ToolMeans) -> None:
        self._means = means

    async def use(self, request: UseTools, caller: Caller) -> ToolsAnswer:
        await load_tools()
        from actors.agent_tools.server import exchange

        return ToolsAnswer(await exchange(request, caller, self._means))

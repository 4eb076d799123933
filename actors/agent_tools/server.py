"""Speaks MCP, through the official SDK. Each exchange is a whole conversation, so nothing outlives it."""

import inspect
import json
from typing import Any

import anyio
import pydantic
import trio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

from actors.agent_tools.caller import Caller
from actors.agent_tools.means import ToolMeans
from actors.agent_tools.tools import Tool, tools_for
from actors.harnesses.servers import OWN_SERVER
from protocol import VERSION
from protocol.errors import IcodeError
from protocol.messages import to_json
from protocol.server import explain
from protocol.tools import UseTools


async def exchange(request: UseTools, caller: Caller, means: ToolMeans) -> dict[str, Any]:
    try:
        asked = [types.JSONRPCRequest.model_validate(each) for each in (request.opening, request.message) if each]
    except pydantic.ValidationError:
        asked = []
    if not asked:
        raise IcodeError("BAD_REQUEST", "That is not a JSON-RPC request.")
    server = _server(caller, means)
    ask, questions = anyio.create_memory_object_stream[SessionMessage | Exception]()
    answering, answers = anyio.create_memory_object_stream[SessionMessage]()
    async with ask, answers, trio.open_nursery() as nursery:
        nursery.start_soon(server.run, questions, answering, server.create_initialization_options())
        for message in asked:
            await ask.send(SessionMessage(message))
            answer = await answers.receive()
        nursery.cancel_scope.cancel()
    return answer.message.model_dump(mode="json", by_alias=True, exclude_unset=True)


def _server(caller: Caller, means: ToolMeans) -> Server[Any]:
    tools = tools_for(caller)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools.values()])

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in tools:
                raise IcodeError("FORBIDDEN", f"You have no tool {call.name[:100]!r}.", f"Use {', '.join(tools)}.")
            result = await _parsed(tools[call.name], call.arguments or {}).run(caller, means)
        except Exception as failure:
            error = explain(failure)
            return types.CallToolResult(content=[types.TextContent(text=f"{error.code}: {error}")], is_error=True)
        text = result if isinstance(result, str) else json.dumps(to_json(result), ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text.encode(errors="replace").decode())])

    briefing = caller.record.briefing
    return Server(OWN_SERVER, version=VERSION, instructions=briefing, on_list_tools=list_tools, on_call_tool=call_tool)


def _described(tool: type[Tool]) -> types.Tool:
    schema = {key: value for key, value in tool.model_json_schema().items() if key not in ("title", "description")}
    hints = types.ToolAnnotations(read_only_hint=tool.reads_only, destructive_hint=False, open_world_hint=False)
    return types.Tool(name=tool.name, description=inspect.getdoc(tool), input_schema=schema, annotations=hints)


def _parsed(tool: type[Tool], arguments: dict[str, Any]) -> Tool:
    try:
        return tool.model_validate(arguments)
    except pydantic.ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise IcodeError("BAD_VALUE", f"The arguments do not fit. {faults}.") from None

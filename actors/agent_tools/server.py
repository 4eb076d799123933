"""Answers one MCP request, and remembers nothing: the caller's token says all that an answer depends on.

It takes only the types from the official SDK, whose server would cost the core 30 MiB more.
"""

import inspect
import json
from typing import Any

import mcp_types as types
import pydantic
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION, MODERN_PROTOCOL_VERSIONS

from actors.agent_tools.caller import Caller
from actors.agent_tools.means import ToolMeans
from actors.agent_tools.tools import Tool, tools_for
from actors.harnesses.servers import OWN_SERVER
from protocol import VERSION
from protocol.errors import IcodeError
from protocol.messages import to_json
from protocol.server import explain

Json = dict[str, Any]

SERVER = types.Implementation(name=OWN_SERVER, version=VERSION)
CAPABILITIES = types.ServerCapabilities(tools=types.ToolsCapability(list_changed=False))
ONLY_MODERN = {"result_type", "ttl_ms", "cache_scope"}  # fields of a result


async def answer(message: Json, caller: Caller, means: ToolMeans) -> Json:
    """In the modern versions of MCP each request names its version. The older ones agree on one in `initialize`."""
    try:
        request = types.JSONRPCRequest.model_validate(message)
    except pydantic.ValidationError:
        raise IcodeError("BAD_REQUEST", "That is not a JSON-RPC request.") from None
    params = request.params or {}
    try:
        meta: Json = dict(types.RequestParams.model_validate(params).meta or {})
        modern = types.PROTOCOL_VERSION_META_KEY in meta and request.method != "initialize"
        outcome = (modern and _fault_in(meta)) or await _serve(request.method, params, caller, means, modern=modern)
    except pydantic.ValidationError as error:
        outcome = types.ErrorData(code=types.INVALID_PARAMS, message=_faults(error))
    if isinstance(outcome, types.ErrorData):
        return _on_the_wire(types.JSONRPCError(jsonrpc="2.0", id=request.id, error=outcome))
    if modern:
        outcome.meta = {types.SERVER_INFO_META_KEY: _on_the_wire(SERVER)}
    result = _on_the_wire(outcome, without=None if modern else ONLY_MODERN)
    return _on_the_wire(types.JSONRPCResponse(jsonrpc="2.0", id=request.id, result=result))


def _fault_in(meta: Json) -> types.ErrorData | None:
    version = meta[types.PROTOCOL_VERSION_META_KEY]
    types.ClientCapabilities.model_validate(meta.get(types.CLIENT_CAPABILITIES_META_KEY))
    if version in MODERN_PROTOCOL_VERSIONS:
        return None
    choice = types.UnsupportedProtocolVersionErrorData(supported=list(MODERN_PROTOCOL_VERSIONS), requested=version)
    return types.ErrorData(
        code=types.UNSUPPORTED_PROTOCOL_VERSION, message="Unsupported protocol version", data=_on_the_wire(choice)
    )


async def _serve(
    method: str, params: Json, caller: Caller, means: ToolMeans, *, modern: bool
) -> types.Result | types.ErrorData:
    briefing = caller.record.briefing
    match method:
        case "initialize":
            wanted = types.InitializeRequestParams.model_validate(params).protocol_version
            version = wanted if wanted in HANDSHAKE_PROTOCOL_VERSIONS else LATEST_HANDSHAKE_VERSION
            return types.InitializeResult(
                protocol_version=version, capabilities=CAPABILITIES, server_info=SERVER, instructions=briefing
            )
        case "ping" if not modern:
            return types.EmptyResult()
        case "server/discover" if modern:
            return types.DiscoverResult(
                supported_versions=list(MODERN_PROTOCOL_VERSIONS), capabilities=CAPABILITIES, instructions=briefing
            )
        case "tools/list":
            return types.ListToolsResult(tools=[_described(tool) for tool in tools_for(caller).values()])
        case "tools/call":
            return await _call(types.CallToolRequestParams.model_validate(params), caller, means)
    return types.ErrorData(code=types.METHOD_NOT_FOUND, message="Method not found")


async def _call(call: types.CallToolRequestParams, caller: Caller, means: ToolMeans) -> types.CallToolResult:
    tools = tools_for(caller)
    try:
        if call.name not in tools:
            raise IcodeError("FORBIDDEN", f"You have no tool {call.name[:100]!r}.", f"Use {', '.join(tools)}.")
        result = await _parsed(tools[call.name], call.arguments or {}).run(caller, means)
    except Exception as failure:
        error = explain(failure)
        return types.CallToolResult(content=[types.TextContent(text=f"{error.code}: {error}")], is_error=True)
    text = result if isinstance(result, str) else json.dumps(to_json(result), ensure_ascii=False)
    return types.CallToolResult(content=[types.TextContent(text=text.encode(errors="replace").decode())])


def _described(tool: type[Tool]) -> types.Tool:
    schema = {key: value for key, value in tool.model_json_schema().items() if key not in ("title", "description")}
    hints = types.ToolAnnotations(read_only_hint=tool.reads_only, destructive_hint=False, open_world_hint=False)
    return types.Tool(name=tool.name, description=inspect.getdoc(tool), input_schema=schema, annotations=hints)


def _parsed(tool: type[Tool], arguments: Json) -> Tool:
    try:
        return tool.model_validate(arguments)
    except pydantic.ValidationError as error:
        raise IcodeError("BAD_VALUE", f"The arguments do not fit. {_faults(error)}.") from None


def _faults(error: pydantic.ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, each['loc'])) or error.title}: {each['msg']}" for each in error.errors())


def _on_the_wire(model: pydantic.BaseModel, without: set[str] | None = None) -> Json:
    return model.model_dump(by_alias=True, exclude_none=True, exclude=without)

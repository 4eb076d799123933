"""iCode answers MCP as the official SDK's server does, in every version, and the SDK's client can use it."""

import json
import sys
from types import SimpleNamespace

import anyio
import mcp_types as types
import psutil
import pytest
import trio
from mcp import Client, StdioServerParameters
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from actors.agent_tools import server
from actors.agent_tools.tools import tools_for
from protocol import VERSION
from tests.actors.agent_tools.test_tools import bridge_command

CALLER = SimpleNamespace(role="agent", record=SimpleNamespace(task="tsk_1", briefing="Be brief."))
ASKED = [
    ("ping", {}),
    ("server/discover", {}),
    ("tools/list", {}),
    ("tools/call", {"name": "no_such_tool"}),
    ("tools/call", {"name": "set_plan", "arguments": {"plan": None}}),
    ("tools/call", {"name": "set_plan", "arguments": []}),
    ("tools/call", {}),
    ("prompts/list", {}),
    ("no/such", {}),
]


def opened(version):
    about = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    return [("initialize", about), *ASKED, ("tools/list", None), ("tools/list", {"_meta": 7}), ("initialize", {})]


def enveloped(version, capabilities=True):
    meta = {types.PROTOCOL_VERSION_META_KEY: version} | (
        {types.CLIENT_CAPABILITIES_META_KEY: {}} if capabilities else {}
    )
    return [(method, params | {"_meta": meta}) for method, params in ASKED]


CONVERSATIONS = {
    **{version: opened(version) for version in HANDSHAKE_PROTOCOL_VERSIONS},
    **{version: enveloped(version) for version in MODERN_PROTOCOL_VERSIONS},
    "an unknown handshake": opened("2099-01-01"),
    "an unknown version": enveloped("2099-01-01"),
    "a version that is no text": enveloped(7),
    "no capabilities": enveloped(MODERN_PROTOCOL_VERSIONS[0], capabilities=False),
}


def official_server():
    async def list_tools(*_):
        return types.ListToolsResult(tools=[server._described(tool) for tool in tools_for(CALLER).values()])

    async def call_tool(_, call):
        return await server._call(call, CALLER, None)

    return Server("icode", version=VERSION, instructions="Be brief.", on_list_tools=list_tools, on_call_tool=call_tool)


def binding(answer):
    """The wording of an error is each server's own."""
    if error := answer.get("error"):
        data = error["data"] if error["code"] == types.UNSUPPORTED_PROTOCOL_VERSION else None
        return answer | {"error": (error["code"], data)}
    return answer


@pytest.mark.parametrize("conversation", CONVERSATIONS.values(), ids=CONVERSATIONS)
async def test_each_answer_is_that_of_the_official_server(conversation):
    official = official_server()
    ask, questions = anyio.create_memory_object_stream()
    answering, answers = anyio.create_memory_object_stream()
    async with ask, answers, trio.open_nursery() as nursery:
        nursery.start_soon(official.run, questions, answering, official.create_initialization_options())
        for id, (method, params) in enumerate(conversation):
            message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            await ask.send(SessionMessage(types.JSONRPCRequest(**message)))
            expected = (await answers.receive()).message.model_dump(mode="json", by_alias=True, exclude_unset=True)
            assert binding(await server.answer(message, CALLER, None)) == binding(expected), message
        nursery.cancel_scope.cancel()


def test_the_core_never_loads_the_official_server(sandbox):
    loaded = sandbox.run(sys.executable, "-P", "-c", "import sys, actors.agent_tools.server; print(*sys.modules)")
    assert {"mcp", "mcp_types", "mcp_types.methods"}.intersection(loaded.stdout.split()) == {"mcp_types"}


def test_the_official_client_uses_the_tools_with_a_handshake_and_without(desk):
    task = desk.working("Fix it; hold")
    agent = psutil.Process(desk.session(task).pid)
    command, *args = bridge_command(agent)

    async def use(mode):
        async with Client(StdioServerParameters(command=command, args=args, env=agent.environ()), mode=mode) as client:
            assert "set_title" in [tool.name for tool in (await client.list_tools()).tools]
            assert (await client.call_tool("set_title", {})).is_error
            context = json.loads((await client.call_tool("get_context")).content[0].text)
            return client.protocol_version, context["task"]["id"]

    assert trio.run(use, "legacy") == (HANDSHAKE_PROTOCOL_VERSIONS[-1], task.id)
    assert trio.run(use, "auto") == (MODERN_PROTOCOL_VERSIONS[-1], task.id)

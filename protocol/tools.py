"""What the MCP bridge asks of the core."""

from typing import Any

from attrs import frozen

from protocol.messages import Request


@frozen
class ToolsAnswer:
    message: dict[str, Any]  # a JSON-RPC response


@frozen
class UseTools(Request[ToolsAnswer]):
    message: dict[str, Any]  # a JSON-RPC request

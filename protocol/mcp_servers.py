"""A project's own MCP servers, which its agents get from their next start on."""

from typing import Literal

from attrs import Factory, field, frozen

from protocol.messages import Request

MAX_IMPORT_BYTES = 1_000_000


@frozen
class McpServer:
    """As it is listed: the values of variables and headers never leave the core."""

    name: str
    transport: Literal["stdio", "http"]
    command: list[str]  # the program and its arguments; empty for http
    url: str | None  # without its password and the values of its query
    env: list[str]
    headers: list[str]


@frozen
class ListMcpServers(Request[list[McpServer]]):
    """By name."""

    project: str


@frozen
class AddMcpServer(Request[McpServer]):
    """Either `command` with `env`, or `url` with `headers`. Gives BAD_VALUE or MCP_SERVER_EXISTS.

    ${NAME} and ${NAME:-default} in any of them are filled in from the agent's environment at each start.
    """

    project: str
    name: str
    command: list[str] = Factory(list)
    url: str | None = field(default=None, repr=False)
    env: dict[str, str] = field(factory=dict, repr=False)
    headers: dict[str, str] = field(factory=dict, repr=False)
    replace: bool = False


@frozen
class RemoveMcpServer(Request[McpServer]):
    """Gives MCP_SERVER_NOT_FOUND."""

    project: str
    name: str


@frozen
class Skipped:
    name: str
    reason: str


@frozen
class Imported:
    added: list[McpServer]
    skipped: list[Skipped]  # disabled, not valid, or there already


@frozen
class ImportMcpServers(Request[Imported]):
    """`text` is a JSON file with an `mcpServers` object. Gives BAD_VALUE if it is none."""

    project: str
    text: str = field(repr=False)
    replace: bool = False

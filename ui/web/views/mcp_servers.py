"""A project's own MCP servers, in its settings."""

from functools import partial

from protocol.errors import IcodeError
from protocol.mcp_servers import AddMcpServer, ImportMcpServers, ListMcpServers, McpServer, RemoveMcpServer
from protocol.typed_words import split_words
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Toast
from ui.web.components.forms import Field, Values, labelled
from ui.web.components.modal import FormDialog, confirm
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import Window
from ui.words.basics import count
from ui.words.sessions import server_address

FILLED_IN = "${NAME} is filled in from your login shell's environment, which keeps a secret out of iCode's database."


class McpServers(Box):
    def __init__(self, window: Window, project: str) -> None:
        super().__init__()
        self._window = window
        self._core = window.core
        self._project = project
        with self:
            with Box("line"):
                Box("dim small grow", "The project's agents get these from their next start on")
                Button("Import", self._import).set(aria_label="Import MCP servers")
                Button("Add", self._add).set(aria_label="Add an MCP server")
            self._feed = Feed(self._core)
            self._rows = Rows("MCP servers", "leftovers")

    def refresh(self) -> None:
        self._feed.follow(("attended", self._window.attended), self._read)

    def commands(self) -> list[Command]:
        return [Command("Add an MCP server", self._add), Command("Import MCP servers", self._import)]

    async def _read(self) -> None:
        self._rows.show([self._row(each) for each in await self._core.call(ListMcpServers(self._project))])

    def _row(self, server: McpServer) -> Row:
        async def remove() -> None:
            await self._core.call(RemoveMcpServer(self._project, server.name))
            await self._read()

        name, given = server.name, " ".join([*server.env, *server.headers])
        ask = partial(
            confirm, f"Remove {name}?", "Its definition is not kept. Running agents keep it.", "Remove", remove
        )
        about = server_address(server) + (f" · with {given}" if given else "")
        return Row(
            name, [[Span(name, "strong")], [Span(about, "dim")]], actions=[Action("Remove", f"Remove {name}", ask)]
        )

    def _add(self) -> None:
        async def add(values: Values) -> None:
            await self._core.call(_request(self._project, values))
            await self._read()

        with FormDialog("Add an MCP server", add).body("Add server"):
            with labelled("Name"):
                Field("name", required=True, autofocus=True)
            with labelled("Command or URL"):
                Field("address", required=True, placeholder="db-mcp --read-only").classes("code")
            with labelled("Variables or headers"):
                example = "KEY=value for a command, or Key: value for a URL; one a line"
                Field("pairs", lines=2, placeholder=example, spellcheck="false").classes("code")
            Box("dim", FILLED_IN, tag="p")

    def _import(self) -> None:
        async def read(values: Values) -> None:
            result = await self._core.call(ImportMcpServers(self._project, values["text"]))
            skipped = [f"{each.name} was skipped. {each.reason}" for each in result.skipped[:10]]
            Toast("\n".join([f"Added {count(len(result.added), 'server')}.", *skipped]), lasting=bool(skipped))
            await self._read()

        with FormDialog("Import MCP servers", read).body("Import"), labelled("The text of an mcpServers file"):
            example = '{"mcpServers": {"db": {"command": "db-mcp"}}}'
            Field("text", lines=8, required=True, autofocus=True, placeholder=example, spellcheck="false").classes(
                "code"
            )


def _request(project: str, values: Values) -> AddMcpServer:
    name, address = values["name"].strip(), values["address"].strip()
    remote = address.startswith(("http://", "https://"))
    separator, lines = ":" if remote else "=", [line for line in values["pairs"].splitlines() if line.strip()]
    if not all(separator in line for line in lines):
        raise IcodeError("BAD_VALUE", f"Put {separator} between each key and its value.")
    pairs = {key.strip(): value.strip() for key, _, value in (line.partition(separator) for line in lines)}
    if remote:
        return AddMcpServer(project, name, url=address, headers=pairs)
    try:
        return AddMcpServer(project, name, split_words(address), env=pairs)
    except ValueError as error:
        raise IcodeError("BAD_VALUE", f"The command cannot be read: {error}.") from None

"""`icode project mcp`."""

from typing import BinaryIO

import click

from protocol.errors import IcodeError
from protocol.mcp_servers import (
    MAX_IMPORT_BYTES,
    AddMcpServer,
    Imported,
    ImportMcpServers,
    ListMcpServers,
    McpServer,
    RemoveMcpServer,
)
from ui.cli import output
from ui.cli.arguments import ask_about_project, project_argument
from ui.cli.command import Group
from ui.words.sessions import server_address

_replace = click.option("--replace", is_flag=True, help="Replace a server of the same name.")


@click.group(cls=Group)
def mcp() -> None:
    """Give the project's agents more MCP servers, from their next start on."""


@mcp.command()
@project_argument
@click.argument("server", metavar="NAME")
@click.argument("command", nargs=-1)
@click.option("--url", help="Of a server that speaks HTTP, instead of a command.")
@click.option("--env", multiple=True, metavar="KEY=VALUE", help="A variable for the command.")
@click.option("--header", multiple=True, metavar="'KEY: VALUE'", help="A header for the URL.")
@_replace
def add(
    name: str,
    server: str,
    command: tuple[str, ...],
    url: str | None,
    env: tuple[str, ...],
    header: tuple[str, ...],
    replace: bool,
) -> None:
    """Add one. Put -- before its COMMAND. ${NAME} is filled in from the agent's environment."""
    variables = _pairs(env, "=", "--env")
    headers = {key: value.strip() for key, value in _pairs(header, ":", "--header").items()}
    added = ask_about_project(name, lambda id: AddMcpServer(id, server, [*command], url, variables, headers, replace))
    output.answer(added, lambda _: output.say(f"Added {added.name}. Agents get it from their next start on."))


@mcp.command()
@project_argument
@click.argument("server", metavar="NAME")
def remove(name: str, server: str) -> None:
    """Remove one. Running agents keep it."""
    removed = ask_about_project(name, lambda id: RemoveMcpServer(id, server))
    output.answer(removed, lambda _: output.say(f"Removed {removed.name}."))


@mcp.command("list")
@project_argument
def list_servers(name: str) -> None:
    """List them, without the values of their variables and headers."""
    output.answer(ask_about_project(name, ListMcpServers), _table)


@mcp.command("import")
@project_argument
@click.argument("file", type=click.File("rb"))
@_replace
def import_file(name: str, file: BinaryIO, replace: bool) -> None:
    """Add those of a JSON file with an mcpServers object, such as .mcp.json."""
    if len(content := file.read(MAX_IMPORT_BYTES + 1)) > MAX_IMPORT_BYTES:
        raise IcodeError("BAD_VALUE", f"The file is over {MAX_IMPORT_BYTES:,} bytes.")
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise IcodeError("BAD_VALUE", "The file is not UTF-8.", "Save it as that.") from None

    def describe(result: Imported) -> None:
        _table(result.added, "Nothing was added.")
        output.warn(f"{each.name} was skipped. {each.reason}" for each in result.skipped)

    output.answer(ask_about_project(name, lambda id: ImportMcpServers(id, text, replace)), describe)


def _pairs(texts: tuple[str, ...], separator: str, option: str) -> dict[str, str]:
    if not all(separator in text for text in texts):
        raise click.BadParameter(f"Put {separator} between the key and the value.", param_hint=f"'{option}'")
    return {key.strip(): value for key, _, value in (text.partition(separator) for text in texts)}


def _table(servers: list[McpServer], empty: str = "No servers. Add one with `icode project mcp add`.") -> None:
    rows = [[each.name, server_address(each), " ".join([*each.env, *each.headers])] for each in servers]
    output.table(["Server", "Command or URL", "With"], rows, empty=empty)

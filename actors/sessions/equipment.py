"""The MCP servers that a session's next launch gets: iCode's own, and its project's. Pure rules."""

import json
import shlex
from collections.abc import Mapping

from attrs import Factory, frozen

from actors.harnesses.servers import OWN_SERVER, Program, Remote, Server
from actors.projects.mcp_rules import Definition, filled_in
from actors.sessions.record import Record
from protocol.host import Helpers

# What a project's server is told of its checkout, even by an agent that passes on almost nothing.
SHARED = ("ICODE_PORT", "ICODE_PROJECT_ROOT")


@frozen
class Equipment:
    servers: list[Server] = Factory(list)
    variables: dict[str, str] = Factory(dict)  # for the agent's environment
    notices: list[str] = Factory(list)


def equip(
    record: Record, helpers: Helpers, defined: Mapping[str, Definition], environment: Mapping[str, str]
) -> Equipment:
    found = Equipment()
    if record.has_tools and helpers.bridge:
        found.servers.append(Program(OWN_SERVER, tuple(helpers.bridge), ("ICODE_TOKEN",)))
    elif record.has_tools:
        found.notices.append("It lacks iCode's tools, since the terminal host is older. Run `icode host restart`.")
    for number, (name, definition) in enumerate(defined.items()):
        try:
            server = filled_in(definition, environment)
        except KeyError as unset:
            found.notices.append(f"It lacks the MCP server {name}, since {unset.args[0]} is not set.")
            continue
        variable = f"ICODE_MCP_{number}"
        if server.url:
            headers = {header: f"{variable}_{index}" for index, header in enumerate(server.headers)}
            found.variables.update({headers[header]: value for header, value in server.headers.items()})
            found.servers.append(Remote(name, server.url, headers))
        elif helpers.windows:
            found.variables[variable] = json.dumps({"command": server.command, "env": server.env})
            found.servers.append(Program(name, (*helpers.windows.serve, variable), (variable, *SHARED)))
        else:
            exports = [f"export {key}={shlex.quote(value)}" for key, value in server.env.items()]
            found.variables[variable] = "; ".join([*exports, f"exec {shlex.join(server.command)}"])
            found.servers.append(Program(name, ("/bin/sh", "-c", f'eval "${variable}"'), (variable, *SHARED)))
    return found

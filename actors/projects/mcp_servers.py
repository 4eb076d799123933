"""Adding, removing and listing a project's MCP servers."""

from actors.projects import mcp_rules
from actors.projects.mcp_rules import MAX_SERVERS, Definition, listed
from actors.projects.service import Projects
from actors.store import events
from actors.store.columns import from_column, to_column
from actors.store.events import NewEvent
from actors.store.store import Db, Store, rows
from protocol.errors import IcodeError
from protocol.mcp_servers import (
    AddMcpServer,
    Imported,
    ImportMcpServers,
    ListMcpServers,
    McpServer,
    RemoveMcpServer,
    Skipped,
)


class McpServers:
    def __init__(self, store: Store, projects: Projects) -> None:
        self._store = store
        self._projects = projects

    async def of(self, project: str) -> dict[str, Definition]:
        return await self._store.read(_load, project)

    async def all(self, request: ListMcpServers) -> list[McpServer]:
        found = await self.of((await self._projects.find(request.project)).id)
        return [listed(name, server) for name, server in found.items()]

    async def add(self, request: AddMcpServer) -> McpServer:
        project = await self._projects.find(request.project)
        server = mcp_rules.checked(request.name, Definition(request.command, request.url, request.env, request.headers))
        return await self._store.write(_add, project.id, request.name, server, request.replace)

    async def remove(self, request: RemoveMcpServer) -> McpServer:
        return await self._store.write(_remove, (await self._projects.find(request.project)).id, request.name)

    async def import_file(self, request: ImportMcpServers) -> Imported:
        project = await self._projects.find(request.project)
        found, skipped = mcp_rules.read_file(request.text)

        def add_all(db: Db) -> Imported:
            result = Imported([], skipped)
            for name, server in found.items():
                try:
                    result.added.append(_add(db, project.id, name, server, request.replace))
                except IcodeError as refusal:
                    result.skipped.append(Skipped(name, refusal.message))
            return result

        return await self._store.write(add_all)


def _load(db: Db, project: str) -> dict[str, Definition]:
    found = rows(db, "SELECT name, server FROM mcp_servers WHERE project = ? ORDER BY name", project)
    return {row["name"]: from_column(row["server"], Definition) for row in found}


def _add(db: Db, project: str, name: str, server: Definition, replace: bool) -> McpServer:
    known = [row["name"] for row in rows(db, "SELECT name FROM mcp_servers WHERE project = ?", project)]
    if name in known and not replace:
        raise IcodeError("MCP_SERVER_EXISTS", f"The project has a server {name} already.", "Remove or replace it.")
    if name not in known and len(known) >= MAX_SERVERS:
        raise IcodeError("BAD_VALUE", f"A project has at most {MAX_SERVERS} MCP servers.")
    db.execute("REPLACE INTO mcp_servers VALUES (?, ?, ?)", (project, name, to_column(server)))
    events.append(db, NewEvent("project.mcp_added", project, details={"name": name}))
    return listed(name, server)


def _remove(db: Db, project: str, name: str) -> McpServer:
    if (server := _load(db, project).get(name)) is None:
        message = f"The project has no MCP server {name[:100]!r}."
        raise IcodeError("MCP_SERVER_NOT_FOUND", message, "See `icode project mcp list`.")
    db.execute("DELETE FROM mcp_servers WHERE project = ? AND name = ?", (project, name))
    events.append(db, NewEvent("project.mcp_removed", project, details={"name": name}))
    return listed(name, server)

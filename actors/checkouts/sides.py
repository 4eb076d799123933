"""The terminals that run in a checkout beside its agent. Each is a session of its own, with a parent."""

import shlex
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import cast

import trio

from actors.harnesses.activity import Agent
from actors.projects.service import Projects
from actors.sessions import table
from actors.sessions.actor import SessionActor
from actors.sessions.commands import Perform, Restart, Start, Stop, Sync
from actors.sessions.record import Record, Run, Side, require_usable
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.store.store import Store
from actors.targets.host_link import PROCESS_SECONDS
from actors.targets.service import Targets
from actors.toolkit.ids import new_id
from actors.toolkit.text import last_lines
from protocol import workspace
from protocol.errors import IcodeError
from protocol.host import ForgetTerminal
from protocol.machine import Listening, ListListening, OpenEditor, WatchListening
from protocol.recipes import RECIPE_FILE, Recipe
from protocol.server import Emit
from protocol.sessions import Session, SideKind
from protocol.terminal import ReadScreen

MAX_SHELLS = 8


def command_of(recipe: Recipe, kind: SideKind, record: Record) -> str | None:
    """Refuses one that awaits approval, where the recipe itself only leaves it out."""
    if recipe.unapproved and kind in recipe.unapproved.commands:
        raise IcodeError(
            "NOT_APPROVED",
            f"The {kind} command in {RECIPE_FILE} is not approved as it stands.",
            f"See it with `icode project approve {record.project} --worktree {shlex.quote(record.checkout.path)}`.",
        )
    return cast(str | None, getattr(recipe, kind))


def no_command(kind: SideKind, record: Record) -> IcodeError:
    remedy = f"Set one with `icode project set {record.project} {kind} COMMAND`."
    return IcodeError("NO_COMMAND", f"The project has no {kind} command.", remedy)


class SideTerminals:
    def __init__(self, store: Store, targets: Targets, projects: Projects, roster: Roster, settings: SettingsFile):
        self._store = store
        self._targets = targets
        self._projects = projects
        self._roster = roster
        self._settings = settings

    async def open(self, request: workspace.OpenTerminal) -> Session:
        parent, kind = self._roster.owner(request.session), request.kind
        require_usable(parent.record)
        lines = []
        if kind != "shell":
            if not (command := command_of(await self.recipe(parent.record), kind, parent.record)):
                raise no_command(kind, parent.record)
            lines = [command]
        return self._roster.view(await self.start(parent, kind, lines))

    async def close(self, request: workspace.CloseTerminal) -> Session:
        actor = self._roster.find(request.terminal)
        if not actor.record.side:
            raise IcodeError("BAD_VALUE", f"{actor.record.id} is a session.", "Stop or remove it instead.")
        parent = self._roster.owner(actor.record.id)
        await parent.mailbox.ask(Perform(lambda _: self.drop(actor)))
        return self._roster.view(parent)

    async def ports(self, request: workspace.ListPorts) -> Listening:
        owner = self._roster.find(request.session)
        runs = [actor.record.run for actor in self._roster.family(owner)]
        found = [await owner.target.call(ListListening(run.pid, run.started_at)) for run in runs if run.pid]
        return await _reachable(owner, sorted({port for each in found for port in each.ports}))

    async def watch_ports(self, request: workspace.WatchPorts, emit: Emit[Listening]) -> None:
        actor = self._roster.find(request.session)
        run = actor.record.run

        async def tell(listening: Listening) -> None:
            await emit(await _reachable(actor, listening.ports))

        await (
            actor.target.subscribe(WatchListening(run.pid, run.started_at), tell) if run.pid else tell(Listening([]))
        )

    async def open_editor(self, request: workspace.OpenInEditor) -> str:
        record = self._roster.owner(request.session).record
        require_usable(record)
        command = (await self._settings.current()).get("editor.command")
        return await self._targets.local.call(OpenEditor(record.checkout.path, command, record.checkout.target))

    async def recipe(self, record: Record) -> Recipe:
        return await self._projects.recipe(await self._projects.find(record.project), record.checkout.path)

    async def has_command(self, record: Record, kind: SideKind) -> bool:
        """Approved or not."""
        try:
            return bool(command_of(await self.recipe(record), kind, record))
        except IcodeError:
            return True

    def of_kind(self, parent: SessionActor, kind: SideKind) -> list[SessionActor]:
        return [actor for actor in self._roster.sides(parent) if actor.record.side and actor.record.side.kind == kind]

    async def start(self, parent: SessionActor, kind: SideKind, lines: list[str]) -> SessionActor:
        return cast(SessionActor, await parent.mailbox.ask(Perform(partial(self._start, parent, kind, lines))))

    async def restart_shell(self, actor: SessionActor) -> None:
        async def restart(parent: Record) -> None:
            require_usable(parent)
            await actor.mailbox.ask(Restart())

        await self._roster.owner(actor.record.id).mailbox.ask(Perform(restart))

    async def failure(self, actor: SessionActor) -> str | None:
        """Waits for a command's end. None if it succeeded, and otherwise what it said last."""
        record = await actor.until(lambda record: not record.active)
        if record.run.exit_code == 0:
            return None
        ending = "was stopped" if record.run.stopped else f"exited with code {record.run.exit_code}"
        said = ""
        with suppress(IcodeError):
            said = last_lines((await actor.target.host.call(ReadScreen(record.id))).text)
        return f"{record.title} {'was cut short' if record.run.exit_code is None else ending}.\n{said}".strip()

    async def drop(self, actor: SessionActor) -> None:
        """Ends a session's or a side terminal's processes, and drops its screen and its record."""
        await actor.mailbox.ask(Stop())
        with trio.CancelScope(shield=True):
            with suppress(IcodeError):  # the host then keeps a screen that nobody asks for
                await actor.target.host.call(ForgetTerminal(actor.record.id), PROCESS_SECONDS)
            self._roster.drop(actor.record.id)
            await self._store.conclude(table.delete, actor.record)

    async def _start(self, parent: SessionActor, kind: SideKind, lines: list[str], record: Record) -> SessionActor:
        if kind != "teardown":
            require_usable(record)
        earlier = self.of_kind(parent, kind)
        if kind == "shell" and len(earlier) >= MAX_SHELLS:
            raise IcodeError("TOO_MANY_TERMINALS", f"The session has {MAX_SHELLS} extra shells.", "Close one first.")
        for actor in [] if kind == "shell" else earlier:
            await actor.mailbox.ask(Sync())
            if actor.record.running:
                return actor
            await self.drop(actor)
        side = _side_record(record, Side(record.id, kind, tuple(lines)))
        await self._store.write(table.save, side)
        actor = self._roster.add(side)
        try:
            await actor.mailbox.ask(Start())
        except IcodeError:
            if not actor.record.running:
                await self.drop(actor)
            raise
        return actor


async def _reachable(actor: SessionActor, ports: list[int]) -> Listening:
    return Listening(ports, [await actor.target.local_port(port) for port in ports])


def _side_record(parent: Record, side: Side) -> Record:
    now = datetime.now(UTC)
    return Record(
        id=new_id("trm"),
        project=parent.project,
        checkout=parent.checkout,
        port=parent.port,
        title=side.kind.capitalize(),
        harness="shell",
        model=None,
        state="exited",  # until its actor has written the intent to start
        run=Run(),
        agent=Agent(),
        since=now,
        active_at=now,
        created_at=now,
        side=side,
    )

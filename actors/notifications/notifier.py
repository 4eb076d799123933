"""The actor that turns news into notifications, and the requests about them."""

import subprocess
import sys
from datetime import UTC, datetime
from functools import partial

import trio
from attrs import evolve

from actors.attention.overview import Attention
from actors.notifications import rules, table
from actors.notifications.desktop import Desktop
from actors.notifications.rules import Banner
from actors.projects.service import Projects
from actors.sessions.roster import Roster
from actors.settings.file import SettingsFile
from actors.store import events
from actors.store.store import Store
from actors.toolkit.pulse import Pulse, emit_changes
from actors.toolkit.supervisor import Supervisor
from protocol.notifications import Held, HoldFocus, ListNotifications, MarkRead, Notifications, WatchNotifications
from protocol.server import Emit

SETTLE_SECONDS = 1  # an agent's hook brings the real question or the last message a moment after its status
NO_DESKTOP = "The desktop did not take the last notification. If iCode was started outside it, run `icode stop` there."


class Notifier:
    def __init__(
        self,
        store: Store,
        projects: Projects,
        roster: Roster,
        attention: Attention,
        settings: SettingsFile,
        changed: Pulse,
        supervisor: Supervisor,
    ) -> None:
        self._store = store
        self._projects = projects
        self._roster = roster
        self._attention = attention
        self._settings = settings
        self._changed = changed
        self._revised = Pulse()
        self._focused = 0  # windows
        self._problem: str | None = None
        self._desktop = Desktop(lambda banner: supervisor.start("notification", partial(self._open, banner)))

    async def run(self) -> None:
        while True:
            changed = self._changed.next()
            banners = await self._store.write(table.take_in, await self._sighting(), datetime.now(UTC))
            self._revised.notify()
            for banner in banners:
                self._problem = None if await self._desktop.show(banner) else NO_DESKTOP
                self._revised.notify()
            await changed.wait()

    async def all(self, _: ListNotifications | WatchNotifications) -> Notifications:
        name, entries = (await self._settings.current()).get("mira.name"), await self._store.read(table.newest)
        return Notifications([evolve(entry, sender=name) if entry.task else entry for entry in entries], self._problem)

    async def watch(self, request: WatchNotifications, emit: Emit[Notifications]) -> None:
        await emit_changes(partial(self.all, request), emit, self._revised)

    async def mark_read(self, request: MarkRead) -> None:
        await self._store.write(table.mark_read, request.ids)
        self._revised.notify()

    async def hold_focus(self, _: HoldFocus, emit: Emit[Held]) -> None:
        self._focused += 1
        try:
            await emit(Held())
            await trio.sleep_forever()
        finally:
            self._focused -= 1

    async def _sighting(self) -> table.Sighting:
        begun, last_event = datetime.now(UTC), await self._store.read(events.last_id)
        await trio.sleep(SETTLE_SECONDS)
        settings = await self._settings.current()
        quiet = rules.is_quiet(settings.get("notifications.quiet_hours"), datetime.now().astimezone().time())
        wanted = settings.get("notifications.desktop") and not (quiet or self._focused)
        names = {project.id: project.name for project in await self._projects.managed()}
        needs, sessions = await self._attention.current_needs(), {each.id: each for each in self._roster.views()}
        return table.Sighting(
            begun, last_event, needs, sessions, names, settings.get("notifications.per_hour") * wanted
        )

    async def _open(self, banner: Banner) -> None:
        """In the window or the browser, whichever was last used. With no interface running, this is one."""
        await self._store.write(table.mark_clicked, banner)
        self._revised.notify()
        command = [sys.executable, "-P", "-m", "ui.web", f"--page={banner.address}"]
        await trio.run_process(command, stdout=subprocess.DEVNULL, check=False)  # it prints a link that signs in

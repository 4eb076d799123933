"""The frame of every page: the rail, the banners, the keys, and the view that the address names."""

import gc
from functools import partial
from typing import NamedTuple

from attrs import evolve
from nicegui import ui

from protocol.pages import need_address
from ui.web import commands
from ui.web.commands import Command, on_key
from ui.web.components.basics import Badge, Box, Toast, act, empty
from ui.web.components.browser import Browser
from ui.web.core_link import CoreLink
from ui.web.dashboard.view import DashboardView
from ui.web.dialogs.add_project import AddProjectDialog
from ui.web.dialogs.keys import show_keys
from ui.web.dialogs.new_session import new_session
from ui.web.dialogs.palette import Palette
from ui.web.dialogs.schedule_form import new_schedule
from ui.web.dialogs.task_forms import new_task
from ui.web.mira.places import MiraDrawer, MiraView
from ui.web.mira.presence import Face
from ui.web.settings.keys import THEMES
from ui.web.settings.view import SettingsView, settings_commands
from ui.web.views.absent import find_removed
from ui.web.views.banners import Banners
from ui.web.views.diagnostics import DiagnosticsView
from ui.web.views.notifications import Bell
from ui.web.views.project import ProjectView
from ui.web.views.project_actions import open_project, project_actions
from ui.web.views.projects import ProjectsView
from ui.web.views.schedules import SchedulesView, ScheduleView, find_schedules
from ui.web.views.task import TaskView
from ui.web.views.task_commands import find_tasks, task_commands
from ui.web.views.tasks import TasksView
from ui.web.views.workspace import WorkspaceView
from ui.web.window import DIAGNOSTICS, View, Window
from ui.web.wording import general as wording
from ui.words.sessions import session_look


class Place(NamedTuple):
    title: str
    address: str
    icon: str
    view: type[View]


HOME = Place("Projects", "/", "projects", ProjectsView)
TASKS = Place("Tasks", "/tasks", "tasks", TasksView)
SCHEDULES = Place("Schedules", "/schedules", "schedules", SchedulesView)
RAIL = (
    HOME,
    TASKS,
    SCHEDULES,
    Place("Dashboard", "/dashboard", "dashboard", DashboardView),
    Place("Sessions", "/sessions", "sessions", WorkspaceView),
    Place("Settings", "/settings", "settings", SettingsView),
)
MIRA = Place("Mira", "/mira", "", MiraView)
PROJECT = Place("Projects", "/projects", "projects", ProjectView)
DIAGNOSIS = Place("Settings", DIAGNOSTICS, "settings", DiagnosticsView)


class NotFoundView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        with self, empty("There is nothing at this address", "The link may be from another version of iCode."):
            Box("button", "Go to Projects", tag="a", href="/")


class Shell:
    def __init__(self, core: CoreLink, *, address: str, origin: str, key: str) -> None:
        self._core = core
        self._client = ui.context.client
        self._browser = Browser(key=key, shortcuts=commands.SHORTCUTS, before_typing=commands.BEFORE_TYPING)
        self._window = Window(core, self._browser, origin, address, self._redraw, self._open_palette)
        self._view: View | None = None
        self._drawer: MiraDrawer | None = None
        with Box("shell"):
            with Box("rail", tag="nav", aria_label="Views"):
                self._links = {place: Box("", place.title, tag="a", href=place.address) for place in RAIL}
                for place, link in self._links.items():
                    link.set(data_icon=place.icon)
                with self._links[HOME]:
                    self._badge = Badge("need")
                with self._links[TASKS]:
                    self._tasks_badge = Badge("need")
                self._face = Face(self._window).move(target_index=len(RAIL) - 1)
                self._bell = Bell(self._window).move(target_index=len(RAIL))
            with Box("stage", tag="main") as self._stage:
                self._banners = Banners(core)
        self._browser.on("address", lambda event: self._window.arrive(event.args))
        self._browser.on("attention", lambda event: self._attend(event.args))
        self._browser.on("shortcut", lambda event: self._press(*event.args))
        self._browser.on("gone", self._close)
        # A window that is closed may not get to say that it has lost the focus.
        self._client.on_disconnect(partial(self._attend, False))
        self._client.on_connect(self._browser.ask_attention)
        core.listeners.add(self._redraw)
        self._client.on_delete(lambda: core.listeners.discard(self._redraw))
        self._redraw()

    def _close(self) -> None:
        """NiceGUI would keep the page for a reconnection, and with it all that it watches."""
        self._client.delete()
        gc.collect()  # pages are cycles; left alone, those of many reloads would pile up

    async def _attend(self, attended: bool) -> None:
        self._window.attended = attended
        self._redraw()
        if attended:
            await self._core.refresh_theme()

    async def _press(self, shortcut: str, hold: int | None) -> None:
        if shortcut == commands.PALETTE:
            self._open_palette()
        elif command := next((command for command in self._commands() if command.shortcut == shortcut), None):
            await act(command.run)
        elif shortcut == commands.QUICK_OPEN:
            Toast("Open a session or a task first. Its files are the ones to choose from.")
        if hold:
            self._browser.release_keys(hold)

    def _open_palette(self) -> None:
        Palette(self._browser, self._commands(), self._look_up)

    async def _look_up(self, text: str) -> list[Command]:
        return [each for find in (find_tasks, find_schedules, find_removed) for each in await find(self._window, text)]

    def _redraw(self) -> None:
        if self._stage.is_deleted:
            return
        core, overview = self._core, self._core.overview
        needs = len(overview.needs) + overview.more_needs
        section = "/" + self._window.address.lstrip("/").partition("/")[0]
        here = next((place for place in (*RAIL, MIRA, PROJECT, DIAGNOSIS) if place.address == section), None)
        for place, link in self._links.items():
            link.set(aria_current="page" if here and place.title == here.title else None)
        self._badge.show(needs)
        self._tasks_badge.show(sum(bool(need.task or need.harness) for need in overview.needs))
        self._banners.refresh()
        self._bell.refresh()
        self._face.set(aria_current="page" if here == MIRA else None).refresh()
        if self._drawer and not self._drawer.is_deleted:
            self._drawer.refresh()
        self._stage.set(data_stale=None if core.state == "connected" else "")

        kind = TaskView if self._window.task else here.view if here else NotFoundView
        if kind is SchedulesView and self._window.address.rstrip("/") != section:
            kind = ScheduleView
        with self._stage:
            if self._view is None or type(self._view) is not kind:
                if self._view:
                    self._view.delete()
                self._window.project = None
                self._view = kind(self._window)
            self._view.refresh()

        subject = self._view.subject or (here.title if here else "Not found")
        self._browser.set(theme=core.theme, page_title=f"{f'({needs}) ' if needs else ''}{subject} · iCode")
        self._browser.set(address=self._window.address)

    def _commands(self) -> list[Command]:
        window, overview = self._window, self._core.overview
        names = {row.project.id: row.project.label for row in overview.projects}
        return [
            on_key(commands.NEXT_NEED, self._jump_to_need),
            evolve(on_key(commands.MIRA, self._talk), title=f"Talk to {window.mira.name}"),
            on_key(commands.NEW_TASK, partial(new_task, window)),
            on_key(commands.NEW_SESSION, partial(new_session, window)),
            on_key(commands.ADD_PROJECT, partial(AddProjectDialog, window)),
            *(self._view.commands() if self._view else []),
            *(Command(f"Go to {place.title}", partial(window.go, place.address)) for place in RAIL if place != TASKS),
            Command(f"Go to {window.mira.name}", partial(window.go, MIRA.address)),
            Command("Go to Diagnostics", partial(window.go, DIAGNOSTICS), "Health, processes and a report to copy"),
            on_key(commands.TASKS, partial(window.go, TASKS.address)),
            on_key(commands.NOTIFICATIONS, self._bell.open),
            *task_commands(window),
            *([Command("New schedule", partial(new_schedule, window))] if overview.projects else []),
            *(Command(row.project.label, partial(open_project, window, row), "Project") for row in overview.projects),
            *(
                Command(
                    session.title,
                    partial(window.open_session, session.id),
                    f"{names.get(session.project)} · {session.harness_title} · {session_look(session).word}",
                )
                for session in reversed(overview.sessions)
                if not session.task  # the palette finds its task
            ),
            *(
                Command(action.name, action.run)
                for row in overview.projects
                for action in project_actions(window, row.project)
            ),
            *(Command(f"Theme: {title}", partial(self._core.set_theme, theme)) for theme, title in THEMES.items()),
            *settings_commands(window),
            *self._banners.commands(),
            *([on_key(commands.UNDO, toast.undo)] if (toast := Toast.on_show()) and toast.undo else []),
            on_key(commands.HELP, show_keys),
        ]

    def _talk(self) -> None:
        if isinstance(self._view, MiraView):
            self._view.talk.focus()
        else:
            self._drawer = MiraDrawer(self._window)

    def _jump_to_need(self) -> None:
        if need := wording.next_need(self._core.overview.needs, self._window.task or self._window.session):
            self._window.go(need_address(need))
        else:
            Toast("Nothing needs you.")

"""Tasks: the open ones, the board, the inbox, landings, History and the archive."""

from functools import partial

from protocol.pages import BOARD, INBOX, LANDINGS, SHELF_ADDRESSES
from protocol.tasks import Selection, Shelf
from ui.web import commands
from ui.web.commands import Command, on_key
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.forms import Field
from ui.web.components.tabs import Tabs
from ui.web.dialogs.task_forms import new_task
from ui.web.spans import Span
from ui.web.views.open_tasks import OpenTasks
from ui.web.views.queue_holds import QueueHolds
from ui.web.views.task_commands import archive_finished, toggle_pause
from ui.web.views.task_list import TaskList
from ui.web.window import View, Window
from ui.web.wording import tasks as task_wording
from ui.web.workflow.board import Board
from ui.web.workflow.forms import new_planned_task, quick_start
from ui.web.workflow.inbox import InboxList
from ui.web.workflow.land import choose_landing
from ui.web.workflow.landings import LandingList

PAGE = 50
SHELVES = {address: shelf for shelf, address in SHELF_ADDRESSES.items()}
OPEN, HISTORY, ARCHIVED = SHELF_ADDRESSES.values()
TITLES = {OPEN: "Open", BOARD: "Board", INBOX: "Inbox", LANDINGS: "Landings", HISTORY: "History", ARCHIVED: "Archived"}
VIEWS: dict[str, type[OpenTasks | Board | InboxList | LandingList]] = {
    OPEN: OpenTasks,
    BOARD: Board,
    INBOX: InboxList,
    LANDINGS: LandingList,
}
WHEN_EMPTY: dict[Shelf, tuple[str, str]] = {
    "history": ("No finished tasks", "Those that you accept, reject or cancel stay here for seven days."),
    "archived": ("Nothing is archived", "An archived task leaves all counts and needs. Restore brings it back whole."),
}


class TasksView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._search = ""
        with self:
            with Box("bar project wraps"):
                Box("", "Tasks", tag="h1")
                self._tabs = Tabs("Tasks", window.go)
                self._slots = Box("dim grow cut slots")
                with Box("line tools"):
                    self._field = Field("search", type="search", placeholder="Search", aria_label="Search the tasks")
                    self._pause = Button("Pause queue", partial(toggle_pause, self.core))
                    self._archive = Button("Archive all finished", partial(archive_finished, self.core))
                    self._land = Button("Land…", partial(choose_landing, window))
                    self._quick = Button("Quick start", partial(quick_start, window))
                    self._planned = Button("New planned task", partial(new_planned_task, window), "primary")
                    self._new = Button("New task", partial(new_task, window), "primary")
            self._holds = QueueHolds(self.core)
            self._page = Region("page", role="tabpanel")
        self._field.on(
            "input", lambda event: self._find(event.args), throttle=0.15, js_handler="(e) => emit(e.target.value)"
        )

    def refresh(self) -> None:
        overview, queue = self.core.overview, self.core.overview.queue
        here = self.window.address if self.window.address in TITLES else OPEN
        counts = {OPEN: sum(row.tasks for row in overview.projects), HISTORY: queue.counts.get("finished", 0)}
        tabs = {tab: [Span(f"{title} {counts[tab]:,}" if counts.get(tab) else title)] for tab, title in TITLES.items()}
        self._tabs.show(tabs, [here])
        self._slots.set(title=task_wording.queue_in_brief(queue)).set_text(task_wording.queue_in_brief(queue))
        self._field.set_visibility(here not in (INBOX, LANDINGS))
        self._pause.set_visibility(here == OPEN).set_text("Resume queue" if queue.paused else "Pause queue")
        self._archive.set_visibility(here == HISTORY).block(None if counts[HISTORY] else "No task is finished.")
        self._land.set_visibility(here in (OPEN, LANDINGS, HISTORY))
        for button, shown in ((self._quick, here == BOARD), (self._planned, here == BOARD), (self._new, here != BOARD)):
            button.set_visibility(shown).block(None if overview.projects else "Add a project first.")
        self._holds.set_visibility(here in (OPEN, BOARD)).refresh()
        self._page.set(aria_label=TITLES[here]).show(here, self._open)
        if (search := self.window.search) is not None:
            self.window.search = None
            self._field.fill(search)
            self._find(search)
        self._listed.refresh()

    def commands(self) -> list[Command]:
        return [on_key(commands.SEARCH, self._field.focus)]

    def _open(self, tab: str) -> None:
        self._listed: OpenTasks | Board | InboxList | LandingList | PastTasks
        self._listed = VIEWS[tab](self.window) if tab in VIEWS else PastTasks(self.window, SHELVES[tab])
        self._find(self._search)

    def _find(self, text: str) -> None:
        self._search = text.strip()
        if not isinstance(self._listed, InboxList | LandingList):
            self._listed.search(self._search)


class PastTasks(Box):
    def __init__(self, window: Window, shelf: Shelf) -> None:
        super().__init__("past-tasks")
        self._shelf = shelf
        self._search = ""
        with self:
            self._list = TaskList(
                window, TITLES[SHELF_ADDRESSES[shelf]], Selection(shelf, limit=PAGE), self._draw, headed=False
            )
            self._nothing = Region()

    def refresh(self) -> None:
        self._list.refresh()

    def search(self, text: str) -> None:
        self._search = text
        self._list.search(text)

    def _draw(self) -> None:
        no_match = ("No task here matches", "A search looks for every word in titles, instructions and summaries.")
        words = None if self._list.total else no_match if self._search else WHEN_EMPTY[self._shelf]
        self._nothing.show(words, lambda words: words and empty(*words))

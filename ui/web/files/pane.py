"""The Files tab: the explorer, the search or a file's timeline, and with them the open files."""

from functools import partial

from ui.web.commands import Command
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Handler, Region, failure
from ui.web.components.tabs import Tabs
from ui.web.files.explorer import Explorer
from ui.web.files.opened import OpenFiles
from ui.web.files.quick_open import QuickOpen
from ui.web.files.search import SearchView
from ui.web.files.sheet import Sheet
from ui.web.files.timeline import Timeline
from ui.web.spans import Span

EXPLORER, SEARCH, TIMELINE = "Explorer", "Search", "Timeline"


class FilesPane(Box):
    def __init__(self, opened: OpenFiles) -> None:
        super().__init__("fill files-pane", role="tabpanel", aria_label="Files")
        self._live = opened.live
        self._opened = opened
        self._folded = False
        with self, Box("fill files-parts"):
            with Box("fill files-side") as self._side_box:
                with Box("bar low"):
                    self._tabs = Tabs("Ways to a file", self._choose)
                    new_file = Button("New file", lambda: self._explorer.create("New file"), icon="new-file")
                    new_folder = Button("New folder", lambda: self._explorer.create("New folder"), icon="new-folder")
                    menu = Menu("More for the files")
                self._failure = Region("failures")
                self._explorer: Explorer = Explorer(opened)
                self._search = SearchView(opened)
                self._timeline = Timeline(opened, lambda revision: self._sheet.show_revision(revision))
            self._sheet: Sheet = Sheet(opened, self.refresh, self.search)
        self._of_explorer = self._explorer, new_file.classes("creating"), new_folder.classes("creating")
        runs: dict[str, Handler] = {
            "Open a file by name": partial(QuickOpen, opened),
            "Collapse the folders": self._explorer.collapse,
            "Undo the last change of files": self._explorer.undo,
            "Restore from the trash": self._explorer.offer_deleted,
            "Fold or unfold this list": self._toggle_fold,
        }
        menu.show([Action(label, label, run) for label, run in runs.items()])

    def refresh(self) -> None:
        self._tabs.show({side: [Span(side)] for side in (EXPLORER, SEARCH, TIMELINE)}, [self._opened.side])
        self._side_box.set(data_folded="" if self._folded else None)
        self._failure.show(self._live.error, failure)
        for part in self._of_explorer:
            part.set_visibility(self._opened.side == EXPLORER)
        self._search.set_visibility(self._opened.side == SEARCH)
        self._timeline.set_visibility(self._opened.side == TIMELINE)
        self._sheet.refresh()
        self._explorer.refresh()
        if self._opened.side == TIMELINE:
            self._timeline.refresh(self._sheet.revision)

    def focus(self) -> None:
        self._show(EXPLORER)
        self._explorer.focus()

    def search(self, text: str = "") -> None:
        self._show(SEARCH)
        self._search.focus(text)

    def commands(self) -> list[Command]:
        return [
            *self._sheet.commands(),
            *self._explorer.commands(),
            Command("Show the file's timeline", self._focus_timeline),
        ]

    def _focus_timeline(self) -> None:
        self._show(TIMELINE)
        self._timeline.focus()

    def _choose(self, side: str) -> None:
        if side == self._opened.side:
            self._toggle_fold()
        elif side == SEARCH:
            self.search()
        else:
            self._show(side)

    def _show(self, side: str) -> None:
        self._opened.side, self._folded = side, False
        self.refresh()

    def _toggle_fold(self) -> None:
        self._folded = not self._folded
        self.refresh()

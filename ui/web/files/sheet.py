"""The open files: their tabs, what has happened to the one in front, and its editor or preview."""

from collections.abc import Callable
from functools import partial
from typing import Any

from protocol.editor import Tab
from protocol.errors import IcodeError
from protocol.files import Folder, OnDisk, Revision, WatchFiles
from ui.web.commands import Command
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Handler, Region, Sentence, act, empty
from ui.web.components.editor import TextEditor
from ui.web.components.tabs import Tabs
from ui.web.feed import Feed
from ui.web.files.opened import OpenFiles, Wish
from ui.web.files.outline import tab_spans
from ui.web.files.previews import PICTURES, Preview, RevisionView, has_preview
from ui.web.files.transfer import address_of, key_of, path_of

PREFERENCES = {"font_size": 12, "tab_width": 4, "wrap": False, "blame": False}  # until the settings are read
IN_THE_EDITOR = {
    "Find": "actions.find",
    "Find and replace": "editor.action.startFindReplaceAction",
    "Go to a line": "editor.action.gotoLine",
    "Peek at the next change": "Peek at the next change",
}
UNWATCHED = "?"  # in place of a version


class Sheet(Box):
    def __init__(self, opened: OpenFiles, redraw: Callable[[], object], search: Callable[[str], object]) -> None:
        super().__init__("fill reader sheet")
        self.revision: Revision | None = None  # shown in place of the file
        self._opened, self._live, self._redraw = opened, opened.live, redraw
        self._watched: tuple[str, str] | None = None
        self._version: str | None = None  # of the file in front, on disk
        self._problems: dict[str, IcodeError] = {}  # by address
        self._previewed: set[str] = set()
        self._preview: Preview | None = None
        self._editor: TextEditor | None = None  # made for the first text, since that loads Monaco
        self._shown: str | None = None  # the address that the editor last reported
        self._wide = False
        with self:
            with Box("bar low"):
                self._tabs = Tabs("Open files", partial(self._choose, fleeting=True)).set(closable=True)
                self._preview_button = Button("Preview", self._toggle_preview, icon="preview")
                self._widen = Button("Widen the editor", self._toggle_wide, icon="widen")
                self._menu = Menu("More for this file")
            self._feed = Feed(self._live.core)
            self._banner = Region("banners", role="status")
            self._instead = Region("fill")
        self._tabs.on("keep", lambda event: act(partial(self._choose, event.args, fleeting=False)))
        self._tabs.on("close", lambda event: act(partial(opened.close, [path_of(event.args)])))
        self._search = search
        self.start(self._recall)

    def refresh(self) -> None:
        opened, tab = self._opened, self._opened.active
        tabs = opened.editor.tabs
        self.set_visibility(tab is not None).set(data_wide="" if self._wide else None)
        self._follow(tab)
        if self._editor:
            self._editor.set(open=[address_of(opened.session, each.path) for each in tabs])
        if not tab:
            return
        self._tabs.show(tab_spans(tabs), [key_of(tab.path)], {key_of(each.path): each.path for each in tabs})
        self._preview_button.set(aria_pressed=tab.path in self._previewed).set_visibility(has_preview(tab.path))
        self._widen.set(aria_pressed=self._wide)
        self._menu.show(self._actions(tab))
        conflict = self._version if tab.unsaved and self._version not in (None, UNWATCHED, tab.version) else None
        comparing = opened.comparing == tab.path and tab.unsaved
        self._banner.show((tab.path, conflict, comparing, tab.problem, tab.contested), lambda facts: self._warn(*facts))
        self._draw_body(tab, comparing)

    def show_revision(self, revision: Revision | None) -> None:
        self.revision = revision
        self._redraw()

    def commands(self) -> list[Command]:
        if not (tab := self._opened.active):
            return []
        return [
            *(Command(action.name, action.run) for action in self._actions(tab)[1:]),
            Command("Narrow the editor" if self._wide else "Widen the editor", self._toggle_wide),
            *([Command("Show or hide the preview", self._toggle_preview)] if has_preview(tab.path) else []),
            *(Command(f"{name} tab", partial(self._opened.turn, by)) for name, by in (("Next", 1), ("Previous", -1))),
        ]

    def _follow(self, tab: Tab | None) -> None:
        """Anew after a save too, so that the disk's version is never older than the tab's."""
        if (subject := (tab.path, tab.version) if tab else None) != self._watched:
            if not (subject and self._watched and subject[0] == self._watched[0]):
                self.revision = None
            self._watched, self._version = subject, None
        readable = self._live.status is not None
        self._feed.follow((subject, readable), partial(self._watch, tab.path) if tab else None)

    async def _watch(self, path: str) -> None:
        def take(news: Folder | OnDisk) -> None:
            if isinstance(news, OnDisk):
                self._version = news.version
                self.refresh()

        try:
            await self._live.core.subscribe(WatchFiles(self._opened.session, [], [path]), take)
        except IcodeError:
            take(OnDisk(path, UNWATCHED))
            raise

    def _draw_body(self, tab: Tab, comparing: bool) -> None:
        opened, path, address = self._opened, tab.path, address_of(self._opened.session, tab.path)
        on_disk = None if self._version is None else f"{tab.encoding}:{self._version}"
        state = f"{tab.writer}:{tab.revision}" if tab.unsaved else on_disk
        if wish := opened.wish if opened.wish and opened.wish.path == path else None:
            opened.wish, self.revision = None, None
            if wish.line:
                self._previewed.discard(path)
        is_picture = path.lower().endswith(PICTURES)
        previewed = (is_picture or path in self._previewed) and not comparing
        instead = self.revision or (path if previewed else self._problems.get(address))
        self._instead.set_visibility(instead is not None).show(instead, self._stand_in)
        if self._preview:
            self._preview.follow(state)
        if not is_picture:
            editor = self._editor or self._mount_editor()
            preferences = {name: self._live.preferences.get(f"files.{name}", it) for name, it in PREFERENCES.items()}
            head = self._live.status and self._live.status.head
            editor.set(file={"address": address, "path": path, "state": state, "head": head}, preferences=preferences)
            editor.set(compared=(self._version or "") if comparing else None)
            if wish:
                editor.tell("go", {**wish._asdict(), "address": address})
        if self._editor:
            self._editor.set_visibility(instead is None)
        if instead is not None or address == self._shown:
            opened.drawn.set()

    def _mount_editor(self) -> TextEditor:
        opened = self._opened
        with self:
            self._editor = editor = TextEditor(address_of(opened.session, ""))
        editor.set(open=[address_of(opened.session, tab.path) for tab in opened.editor.tabs])
        editor.on("shown", lambda event: self._take_shown(*event.args))
        editor.on("search", lambda event: self._search(event.args))
        editor.on("command", lambda event: act(partial(self._run, event.args)))
        return editor

    def _take_shown(self, address: str, problem: dict[str, Any] | None) -> None:
        self._shown = address
        self._opened.drawn.set()
        known = self._problems.get(address)
        if (known and known.to_json()) != problem:
            self._problems.pop(address, None)
            self._problems |= {address: IcodeError.from_json(problem)} if problem else {}
            self.refresh()

    def _stand_in(self, instead: Revision | str | IcodeError | None) -> None:
        self._reclaim_focus()
        self._preview = Preview(self._opened, instead) if isinstance(instead, str) else None
        if isinstance(instead, Revision):
            RevisionView(self._live, instead, partial(self.show_revision, None))
        elif isinstance(instead, IcodeError):
            with empty(instead.message, instead.remedy).set(role="alert"):
                if instead.code in ("WRONG_ENCODING", "BINARY_FILE"):
                    Button("Reopen with encoding", partial(self._run, "encoding"))

    def _warn(self, path: str, conflict: str | None, comparing: bool, problem: str | None, contested: bool) -> None:
        opened = self._opened
        self._reclaim_focus()
        if contested:
            with Box("banner warning conflict"):
                Box("grow", "Another window has typed a different text. Both are kept.")
                Button("Show the other", partial(opened.decide, path, "swap"))
                Button("Drop the other", partial(opened.decide, path, "dismiss"))
        if problem:
            with Box("banner bad"):
                Sentence("grow", problem)
        if conflict is not None:
            with Box("banner warning conflict"):
                text = "It has changed on disk since you began." if conflict else "It was deleted on disk."
                Box("grow", f"{text} Yours is not saved.")
                Button("Reload", partial(opened.revert, [path])).set(title="Drop your text, and take the disk's")
                Button("Keep", partial(opened.decide, path, "keep", conflict)).set(
                    title="Your next save replaces the disk's"
                )
                if not comparing:
                    Button("Compare", partial(opened.compare, path), "primary")
        if comparing:
            with Box("banner"):
                Box("grow", "Red is on disk. Green is yours, and editable.")
                Button("Stop comparing", partial(opened.compare, None))

    def _reclaim_focus(self) -> None:
        """For when the part that had it goes."""
        if self._editor:
            self._editor.tell("reclaim")

    def _actions(self, tab: Tab) -> list[Action]:
        opened, path, editor = self._opened, tab.path, self._editor
        paths = [each.path for each in opened.editor.tabs]
        runs: dict[str, Handler] = {"Save": partial(opened.save, [path]), "Save all": opened.save}
        if tab.unsaved:
            runs |= {"Compare with the disk": partial(opened.compare, path), "Revert": partial(opened.revert, [path])}
        if not path.lower().endswith(PICTURES):
            runs |= {label: partial(editor.tell, "run", name) for label, name in IN_THE_EDITOR.items() if editor}
            runs["Reopen with encoding"] = partial(opened.choose_encoding, tab)
        runs |= {
            "Close": partial(opened.close, [path]),
            "Close the others": partial(opened.close, [each for each in paths if each != path]),
            "Close all": partial(opened.close, paths),
        }
        return [Action(label, f"Editor: {label}", run) for label, run in runs.items()]

    async def _run(self, command: str) -> None:
        opened, tab = self._opened, self._opened.active
        if command in ("next", "previous"):
            await opened.turn(1 if command == "next" else -1)
        elif tab and command == "close":
            await opened.close([tab.path])
        elif tab:
            opened.choose_encoding(tab)

    async def _choose(self, key: str, *, fleeting: bool) -> None:
        await self._opened.open(Wish(path_of(key)), fleeting=fleeting)

    def _toggle_preview(self) -> None:
        self._previewed ^= {self._opened.editor.active or ""}
        self.refresh()

    def _toggle_wide(self) -> None:
        self._wide = not self._wide
        self._live.window.browser.remember("wide-editor", "yes" if self._wide else None)
        self.refresh()

    async def _recall(self) -> None:
        self._wide = bool(await self._live.window.browser.recall("wide-editor"))
        self.refresh()

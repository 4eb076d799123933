"""The tree of a checkout's files, of which only the open folders are read."""

import json
import posixpath
from collections.abc import Callable
from functools import partial

from protocol.files import (
    MAX_WATCHED,
    Change,
    Changed,
    ChangeFiles,
    Deleted,
    Folder,
    ListDeleted,
    OnDisk,
    UndoChange,
    WatchFiles,
)
from protocol.removal import KEPT_DAYS
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Handler, Toast, act
from ui.web.components.explorer_frame import ExplorerFrame
from ui.web.components.forms import Field, labelled
from ui.web.components.modal import FormDialog, showing
from ui.web.components.rows import Row, Rows
from ui.web.components.tree import Tree
from ui.web.feed import Feed
from ui.web.files import outline
from ui.web.files.opened import OpenFiles, Wish
from ui.web.files.outline import ROW, above
from ui.web.files.transfer import key_of, path_of
from ui.web.spans import Span

OF_ALL = "New file", "New folder"
OF_ROWS = "Rename", "Move", "Duplicate", "Copy path", "Copy full path", "Delete"


class Explorer(ExplorerFrame):
    def __init__(self, opened: OpenFiles) -> None:
        super().__init__(OF_ALL, OF_ROWS)
        self._opened, self._live = opened, opened.live
        self._memory = f"explorer.{opened.session}"
        self._expanded: list[str] = []  # the latest first, so that it is the first to be read
        self._folders: dict[str, Folder] = {}
        self._chosen: str | None = None  # the path that the buttons and commands are about
        self._to_reveal: str | None = None
        self._active: str | None = None
        self._drawn: object = None
        with self:
            self._feed = Feed(self._live.core)
            self._tree = Tree("Files", self._open, self._do).set(draggable=True)
        self._tree.on("enter", lambda event: act(partial(self._enter, event.args)))
        self.on("act", lambda event: act(partial(self._do, *event.args)))
        self.on("move", lambda event: act(partial(self._drop, *event.args)))
        self.on("hover", lambda event: self._expand([_path(event.args)]))
        self.start(self._recall)

    def refresh(self) -> None:
        if (active := self._opened.editor.active) != self._active:
            self._active = active
            if active:
                self.reveal(active)
        shown = [path for path in self._expanded if set(above(path)).issubset(self._expanded)][: MAX_WATCHED - 1]
        watch = WatchFiles(self._opened.session, [*shown, ""], [])
        readable = self._live.status is not None
        follow = partial(self._live.core.subscribe, watch, self._take)
        self._feed.follow((frozenset(shown), readable), follow if readable else None)
        if (facts := (dict(self._folders), shown, self._live.status)) != self._drawn:
            self._drawn = facts
            self._tree.show(list(outline.explorer_nodes(self._folders, set(shown), outline.marks_of(facts[2]))))
        arrived = self.visible and self._to_reveal and self._is_listed(self._to_reveal)
        self._tree.select(self._chosen and ROW + key_of(self._chosen), reveal=bool(arrived))
        if arrived:
            self._to_reveal = None

    def reveal(self, path: str) -> None:
        self._chosen = self._to_reveal = path
        self._expand(above(path))

    def focus(self) -> None:
        self._tree.focus()

    def collapse(self) -> None:
        self._keep([])

    def commands(self) -> list[Command]:
        key = self._chosen and ROW + key_of(self._chosen)
        return [
            *(Command(label, partial(self._do, key, label)) for label in OF_ALL),
            *(Command(f"{label}: {self._chosen}", partial(self._do, key, label)) for label in OF_ROWS if key),
            Command("Undo the last change of files", self.undo),
            Command("Restore a file from the trash", self.offer_deleted),
            Command("Collapse the folders", self.collapse),
        ]

    def create(self, label: str) -> object:
        return self._do(self._chosen and ROW + key_of(self._chosen), label)

    async def undo(self, undo: Change | None = None) -> None:
        await self._live.window.browser.flush()
        undone = self._show(await self._live.core.call(UndoChange(self._opened.session, undo)))
        Toast(undone.summary, undo=partial(self._change, undone.undo))

    async def offer_deleted(self) -> None:
        async def restore(change: Change) -> None:
            dialog.close()
            await self._change(change)

        def row(deleted: Deleted) -> Row:
            change = deleted.restore
            cells = [[Span(change.path)], [Span("Deleted ", "dim", since=deleted.at, ago=True)]]
            return Row(change.to, cells, None, [Action("Restore", f"Restore {change.path}", partial(restore, change))])

        found = await self._live.core.call(ListDeleted(self._opened.session))
        with showing("The trash") as dialog:
            Rows("Deleted files", "leftovers").show(list(map(row, found)))
            Box("dim", f"What you delete in the explorer stays here for {KEPT_DAYS} days.", tag="p")

    def _take(self, news: Folder | OnDisk) -> None:
        if isinstance(news, Folder):
            self._folders[news.path] = news
            self.refresh()

    def _entry_is_folder(self, path: str) -> bool | None:
        """None if it is not listed."""
        parent, _, name = path.rpartition("/")
        entries = self._folders[parent].entries if parent in self._folders else []
        return next((entry.folder for entry in entries if entry.name == name), None)

    def _is_listed(self, path: str) -> bool:
        return all(self._entry_is_folder(each) is not None for each in (*above(path), path))

    def _folder_at(self, path: str) -> str:
        return path if self._entry_is_folder(path) else posixpath.dirname(path)

    def _expand(self, paths: list[str]) -> None:
        self._keep([*(path for path in paths if path not in self._expanded), *self._expanded])

    def _keep(self, expanded: list[str]) -> None:
        if expanded != self._expanded:
            self._expanded = expanded[:MAX_WATCHED]
            self._live.window.browser.remember(self._memory, json.dumps(self._expanded))
        self.refresh()

    async def _recall(self) -> None:
        self._expand(json.loads(await self._live.window.browser.recall(self._memory) or "[]"))

    async def _open(self, key: str) -> None:
        if path := _path(key):
            self._chosen = path
            if not self._entry_is_folder(path):
                await self._opened.open(Wish(path, focus=False), fleeting=True)
            elif path in self._expanded:
                self._keep([each for each in self._expanded if each != path])
            else:
                self._expand([path])

    async def _enter(self, key: str) -> None:
        if (path := _path(key)) and not self._entry_is_folder(path):
            await self._opened.open(Wish(path))

    def _do(self, key: str | None, label: str) -> object:
        path, copy = _path(key), self._live.window.browser.copy
        folder, (parent, _, name) = self._folder_at(path), path.rpartition("/")
        runs: dict[str, Handler] = {
            "New file": lambda: self._ask(label, "Create", folder, "", partial(Change, "create")),
            "New folder": lambda: self._ask(label, "Create", folder, "", partial(Change, "create_folder")),
            "Undo": self.undo,
        }
        if path:
            runs |= {
                "Rename": lambda: self._ask(f"Rename {name}", label, parent, name, partial(Change, "move", path)),
                "Move": lambda: self._ask(f"Move {name}", label, "", path, partial(Change, "move", path)),
                "Duplicate": partial(self._change, Change("copy", path)),
                "Copy path": partial(copy, path),
                "Copy full path": partial(copy, f"{self._live.session.worktree}/{path}"),
                "Delete": partial(self._change, Change("delete", path)),
            }
        return runs[label]() if label in runs else None

    def _ask(self, title: str, verb: str, folder: str, name: str, change: Callable[[str], Change]) -> None:
        async def submit(values: dict[str, str]) -> None:
            if (typed := values["name"].strip().removeprefix("./").rstrip("/")) != name:
                made = change(f"{folder}/{typed}" if folder else typed)
                await self._change(made)
                if made.verb == "create":
                    dialog.afterwards = partial(self._opened.open, Wish(made.path))

        dialog = FormDialog(title, submit)
        with dialog.body(verb):
            with labelled("Path" if verb == "Move" else "Name"):
                Field("name", initial=name, required=True, autofocus=True, stem=True).classes("code")
            Box("dim small", f"In {folder}/" if folder else "From the checkout's top folder", tag="p")

    async def _drop(self, key: str, onto: str | None) -> None:
        path, folder = _path(key), self._folder_at(_path(onto))
        if path and folder not in (path, posixpath.dirname(path)):
            await self._change(Change("move", path, posixpath.join(folder, posixpath.basename(path))))

    async def _change(self, change: Change) -> None:
        await self._live.window.browser.flush()
        changed = await self._live.core.call(ChangeFiles(self._opened.session, change))
        if change.verb == "move" and change.path in self._expanded:
            self._expand([change.to])
        Toast(self._show(changed).summary, undo=partial(self.undo, changed.undo))

    def _show(self, changed: Changed) -> Changed:
        if changed.path:
            self.reveal(changed.path)
        else:
            self._chosen = None
        return changed


def _path(key: str | None) -> str:
    """Empty for what is no file's row."""
    return path_of(key.removeprefix(ROW)) if key and key.startswith(ROW) else ""

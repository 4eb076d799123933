"""A tree of changed files, and below it the one that is open."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from protocol.changes import MAX_FILES, Changes, ListChanges, Scope
from protocol.errors import IcodeError
from protocol.notes import Note
from protocol.steps import OnFiles, Verb
from ui.web import commands
from ui.web.commands import Command, on_key
from ui.web.components.basics import Box, Handler, Region, empty, failure_to_retry
from ui.web.components.tree import Tree
from ui.web.review import outline
from ui.web.review.live import Live
from ui.web.review.note_box import NoteBox, remove_notes
from ui.web.review.outline import CONFLICTS, Group, Place, Row
from ui.web.review.reader import Reader
from ui.web.review.runner import Runner


class FileBrowser(Box):
    def __init__(self, live: Live, runner: Runner, label: str, *, with_notes: bool = False) -> None:
        super().__init__("fill changes")
        self.opened: tuple[str, str] | None = None  # a group's key and a path
        self.toggled: set[str] = set()
        self.on_open: Callable[[], object] = lambda: None  # a file or a heading
        self.on_missing_note: Callable[[Note], object] = lambda _: None
        self._live, self._runner, self._with_notes = live, runner, with_notes
        self._groups: Sequence[Group] = ()
        self._rows: dict[str, Row] = {}
        self._drawn: object = None
        with self:
            self._tree = Tree(label, self._open_row, self._do)
            self._remark = Region("remark")
            self._note_box = NoteBox(live)
            self.reader = Reader(live, runner, self._note_box, self._move, self._mark_and_go_on)
            self._note_box.move(self)

    def show(self, groups: Sequence[Group], *, nothing: tuple[str, str], truncated: bool = False) -> None:
        """`nothing` is the title and the advice for when there is no group."""

        def describe(_: object) -> None:
            if truncated:
                Box("banner", f"Only the first {MAX_FILES:,} files are listed.")
            elif not groups:
                empty(*nothing)

        self._groups = groups
        self._remark.show((bool(groups), truncated, nothing), describe)
        self.refresh()

    def fail(self, error: IcodeError, retry: Handler) -> None:
        self._groups = ()
        if error.code == "TARGET_UNREACHABLE":  # the banner has the cause, and they return by themselves
            self._remark.show(error, lambda _: empty("Waiting for the link", error.message))
        else:
            self._remark.show(error, partial(failure_to_retry, retry=retry))
        self.refresh()

    def refresh(self) -> None:
        live = self._live
        notes = live.notes if self._with_notes else []
        if (facts := (self._groups, set(self.toggled), live.viewed, self._as_tree, notes)) != self._drawn:
            self._drawn = facts
            rows = list(outline.rows(self._groups, self.toggled, live.viewed, self._as_tree))
            self._rows = {row.node.key: row for row in rows}
            self._tree.show([*(row.node for row in rows), *outline.note_nodes(notes, self.toggled)])
        place = self._find_opened()
        self._tree.select(place.key if place else None, reveal=False)
        self.reader.show(place)

    def open(self, place: Place | None) -> None:
        self.opened = (place.group.key, place.file.path) if place else None
        self.on_open()
        self.refresh()
        self._tree.select(place.key if place else None, reveal=True)

    def open_note(self, note: Note) -> bool:
        """False if its file is in no group."""
        places = (place for place in self._places() if place.file.path == note.path and place.group.level == 1)
        if place := max(places, key=lambda place: place.group.scope.kind != "staged", default=None):
            self.open(place)
            self.reader.go_to(line=note.last)
        return place is not None

    def focus(self) -> None:
        self._tree.focus()

    def focus_notes(self) -> None:
        self._tree.select(outline.NOTES, reveal=True)
        self.focus()

    def commands(self) -> list[Command]:
        return [
            on_key(commands.NEXT_CHANGE, partial(self.reader.step, 1)),
            on_key(commands.PREVIOUS_CHANGE, partial(self.reader.step, -1)),
            *([on_key(commands.VIEWED, self._mark_and_go_on)] if self.reader.place else []),
            *self.reader.commands(),
        ]

    @property
    def _as_tree(self) -> bool:
        return self._live.preferences.get("source_control.files") == "tree"

    def _places(self) -> list[Place]:
        return outline.in_order(self._groups, self._as_tree)

    def _find_opened(self) -> Place | None:
        """A file that has gone to another area stays open there. After a conflict, the next one opens."""
        if not self.opened:
            return None
        key, path = self.opened
        found = [Place(group, file) for group in self._groups for file in group.files if file.path == path]
        conflicts = [Place(group, group.files[0]) for group in self._groups if group.key == key == CONFLICTS]
        others = [place for place in found if place.group.level == 1]
        if place := next(iter([place for place in found if place.group.key == key] or conflicts or others), None):
            self.opened = place.group.key, place.file.path
        return place

    def _move(self, by: int | None) -> None:
        places, now = self._places(), self.reader.place
        at = next((number for number, place in enumerate(places) if now and place.key == now.key), None)
        if by is None:
            self.open(None)
            self.focus()
        elif 0 <= (to := 0 if at is None else at + by) < len(places):
            self.open(places[to])
            self.reader.go_to(change=min(by, 0), focus=True)

    async def _mark_and_go_on(self) -> None:
        await self.reader.mark_viewed(True)
        self._move(1)

    def _open_row(self, key: str) -> None:
        if note := self._note(key):
            if not self.open_note(note):
                self.on_missing_note(note)
        elif (row := self._rows.get(key)) and row.node.expanded is None:
            self.open(Place(row.group, row.files[0]))
        else:
            self.toggled ^= {key}
            self.on_open()
            self.refresh()

    async def _do(self, key: str, verb: str) -> None:
        if row := self._rows.get(key):
            seen = [file.version for file in row.files]
            await self._runner.take(OnFiles(cast(Verb, verb.lower()), [file.path for file in row.files], seen))
        elif key == outline.NOTES:
            await remove_notes(self._live, [note.id for note in self._live.notes if note.status == "delivered"])
        elif (note := self._note(key)) and verb == "Edit":
            self._note_box.write(note, self.focus)
        elif note:
            await remove_notes(self._live, [note.id])

    def _note(self, key: str) -> Note | None:
        return next((note for note in self._live.notes if note.id == key), None)


class FixedFiles(FileBrowser):
    """Those of a turn or a commit, which never change."""

    def __init__(self, live: Live, runner: Runner, label: str, scope: Scope, nothing: tuple[str, str]) -> None:
        super().__init__(live, runner, label)

        async def read() -> None:
            try:
                changes = await live.core.call(ListChanges(live.session.id, scope))
            except IcodeError as error:
                self.fail(error, read)
            else:
                self.show(plain_group(scope, changes), nothing=nothing, truncated=changes.truncated)

        self.start(read)


def plain_group(scope: Scope, changes: Changes) -> list[Group]:
    group = Group(scope.kind + scope.id, "", scope, changes.files, marks_committed=scope.kind == "base")
    return [group] if changes.files else []

"""The file that is open: its diff, its images or its conflict, and what can be done with it."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from protocol.changes import FileDiff, ReadDiff, Side
from protocol.errors import IcodeError
from protocol.notes import AnchorLines
from protocol.source_control import Conflict, ReadConflict
from protocol.steps import OnFiles, OnLines, Resolve, Verb
from ui.web.commands import Command
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Region, act, failure
from ui.web.components.chore import Chore
from ui.web.components.columns import Columns
from ui.web.components.diff import Chosen, Diff
from ui.web.components.phrase import Phrase
from ui.web.review.conflict import ConflictView
from ui.web.review.images import Images
from ui.web.review.live import Live
from ui.web.review.note_box import NoteBox
from ui.web.review.outline import CONFLICTS, Place, note_state
from ui.web.review.runner import Runner
from ui.web.wording import general as wording

LAYOUTS = {"auto": "Split when there is room", "split": "Split", "unified": "Unified"}


class Reader(Box):
    def __init__(
        self,
        live: Live,
        runner: Runner,
        notes: NoteBox,
        move: Callable[[int | None], object],
        mark: Callable[[], object],
    ) -> None:
        """`move` opens the next or the previous file, or with None closes this one. `mark` is for the key V."""
        super().__init__("fill reader")
        self.place: Place | None = None
        self._live, self._runner, self._notes = live, runner, notes
        self._move, self._mark = move, mark
        self._unfolded: set[str] = set()  # paths
        self._read_for: object = None
        self._shown: tuple[Place, FileDiff | Conflict | IcodeError] | None = None
        self._wish: dict[str, Any] | None = None
        self._wide = False
        self._diff: Diff | None = None
        self._conflict: ConflictView | None = None
        with self:
            with Box("bar low"):
                self._name = Phrase("path grow")
                self._viewed = Button("Viewed", self._toggle_viewed, "quiet viewed-mark")
                self._widen = Button("Widen the diff", self._toggle_wide, icon="widen")
                self._menu = Menu("More for this file")
                Button("Close diff", partial(move, None), icon="close")
            self._remark = Region("banners")
            self._body = Region("fill")
        self.set_visibility(False)
        self._reading = Chore(self, self._read)

    def show(self, place: Place | None) -> None:
        """It reads again only what has changed."""
        self.place = place
        notes = [note.id for note in self._live.notes if place and note.path == place.file.path]
        wanted = place and (place.key, place.file.version, place.file.path in self._unfolded, notes)
        if wanted != self._read_for:
            self._read_for = wanted
            self._reading.ask()
        self._draw()

    def go_to(self, **wish: int | bool) -> None:
        """A `change` or a `line` of the file that is being opened, perhaps with the `focus`."""
        self._wish = {"subject": self.place.key, **wish} if self.place else None
        self._draw()

    def step(self, by: int) -> None:
        if self._diff:
            self._diff.tell("step", by)
        else:
            self._move(by)

    def commands(self) -> list[Command]:
        found = [Command(action.label, action.run, "This diff") for action in self._actions()] if self.place else []
        if self.place:
            found.append(Command("Narrow the diff" if self._wide else "Widen the diff", self._toggle_wide))
        if diff := self._diff:
            found.append(Command("Add a note", partial(diff.tell, "note")))
            found += (
                Command(f"{verb} the chosen lines", partial(diff.tell, "act", verb)) for verb in diff.props["verbs"]
            )
        return found

    async def _read(self) -> None:
        place, session = self.place, self._live.session.id
        result: FileDiff | Conflict | IcodeError | None = None
        try:
            if place and place.group.key == CONFLICTS:
                result = await self._live.core.call(ReadConflict(session, place.file.path))
            elif place:
                result = await self._live.core.call(ReadDiff(session, place.subject, place.file.path in self._unfolded))
        except IcodeError as error:
            result, self._read_for = error, None
        self._shown = (place, result) if place and result else None
        self._draw()

    def _draw(self) -> None:
        self.set_visibility(self._shown is not None)
        if not self._shown:
            self._body.show(None, self._fresh(lambda: None))
            return
        place, content = self._shown
        merging = isinstance(content, Conflict) and content.mergeable
        self.set(data_wide="" if self._wide != merging else None)
        for outer in self.ancestors():
            if isinstance(outer, Columns) and self._wide != merging:
                outer.set(data_widened="")
        self._widen.set(aria_pressed=self._wide != merging)
        self._name.show(wording.path_spans(place.file.path))
        self._menu.show(self._actions())
        self._viewed.set(aria_pressed=self._version in self._live.viewed).set_visibility(isinstance(content, FileDiff))
        self._remark.show(_remarks(content), lambda text: text and Box("banner", text))
        if isinstance(content, IcodeError):
            self._body.show(content, self._fresh(partial(_explain, content)))
        elif isinstance(content, Conflict):
            self._body.show("conflict", self._fresh(self._mount_conflict))
            cast(ConflictView, self._conflict).present(content)
        elif content.images:
            self._body.show(content, self._fresh(partial(Images, self._live, place.subject, content.images)))
        elif content.omitted and not content.patch:
            self._body.show(content, self._fresh(partial(self._fold, content)))
        else:
            self._body.show("diff", self._fresh(self._mount_diff))
            self._present(cast(Diff, self._diff), place, content)

    def _fresh(self, build: Callable[[], object]) -> Callable[[object], object]:
        def replace(_: object) -> None:
            self._diff = self._conflict = None
            build()

        return replace

    def _mount_conflict(self) -> None:
        self._conflict = ConflictView(self._live, self._runner)

    def _mount_diff(self) -> None:
        self._diff = diff = Diff("fill diff")
        diff.on("act", lambda event: act(partial(self._on_lines, *event.args)))
        diff.on("note", lambda event: act(partial(self._begin_note, *event.args)))
        diff.on("edit", lambda event: self._edit_note(event.args))
        diff.on("beyond", lambda event: self._move(event.args))
        diff.on("viewed", lambda: act(self._mark))

    def _present(self, diff: Diff, place: Place, content: FileDiff) -> None:
        preferences, notes = self._live.preferences, {note.id: note for note in self._live.notes}
        placed = [
            {
                "id": it.id,
                "side": it.side,
                "last": it.last,
                "text": notes[it.id].text,
                "caption": f"{wording.lines_in_words(it.side, it.first, it.last)} · {note_state(notes[it.id])}",
            }
            for it in content.notes
            if it.id in notes
        ]
        diff.show(place.key, content)
        diff.set(
            layout=preferences.get("source_control.diff", "auto"),
            whitespace=preferences.get("source_control.whitespace", True),
        )
        diff.set(notes=placed, verbs=list(place.group.verbs if content.by_line else ()))
        if self._wish and self._wish["subject"] == place.key:
            diff.tell("show", self._wish)
            self._wish = None

    def _fold(self, content: FileDiff) -> None:
        def unfold() -> None:
            self._unfolded.add(content.path)
            self.show(self.place)

        with Box("empty"):
            Box("dim", content.omitted)
            if content.unfolds:
                Button("Show its changes", unfold)

    @property
    def _version(self) -> str:
        """Of what is on the page."""
        return self._shown[1].version if self._shown and not isinstance(self._shown[1], IcodeError) else ""

    def _actions(self) -> list[Action]:
        if not self._shown:
            return []
        place, live, take, found = self._shown[0], self._live, self._runner.take, []
        path = place.file.path
        for verb in reversed(place.group.verbs):
            step = OnFiles(cast(Verb, verb.lower()), [path], [self._version])
            found.append(Action(f"{verb} the file", f"{verb} {path}", partial(take, step)))
        if place.group.key == CONFLICTS:
            for label, side in (
                ("Take all of ours", "ours"),
                ("Take all of theirs", "theirs"),
                ("Take it as it is on disk", "disk"),
            ):
                found.append(
                    Action(label, f"{label}: {path}", partial(take, Resolve(path, cast(Any, side), "", self._version)))
                )
        else:
            for layout, label in LAYOUTS.items():
                if layout != live.preferences.get("source_control.diff"):
                    found.append(Action(label, f"Diffs: {label}", partial(live.prefer, "source_control.diff", layout)))
            shown = live.preferences.get("source_control.whitespace", True)
            label = "Ignore whitespace" if shown else "Show whitespace changes"
            found.append(
                Action(label, f"Diffs: {label}", partial(live.prefer, "source_control.whitespace", str(not shown)))
            )
        if place.file.status != "deleted":
            found.append(Action("Open in Files", f"Open {path} in Files", partial(live.window.open_path, path)))
        return [*found, Action("Copy its path", f"Copy the path {path}", partial(live.window.browser.copy, path))]

    async def mark_viewed(self, viewed: bool) -> None:
        if self._version:
            await self._live.mark_viewed(self._version, viewed)

    async def _toggle_viewed(self) -> None:
        await self.mark_viewed(self._version not in self._live.viewed)

    def _toggle_wide(self) -> None:
        self._wide = not self._wide
        self._draw()

    async def _on_lines(self, verb: str, sent: dict[str, Any]) -> None:
        if self._shown:
            await self._runner.take(OnLines(cast(Verb, verb.lower()), self._shown[0].subject, *Chosen.of(sent)))

    def _edit_note(self, id: str) -> None:
        for note in self._live.notes:
            if note.id == id:
                self._notes.write(note)

    async def _begin_note(self, side: Side, first: int, last: int, version: str) -> None:
        if self._shown and (diff := self._diff):
            request = AnchorLines(self._live.session.id, self._shown[0].subject, side, first, last, version)
            self._notes.write(await self._live.core.call(request), partial(diff.tell, "resume"))


def _remarks(content: FileDiff | Conflict | IcodeError) -> str:
    if not isinstance(content, FileDiff):
        return ""
    cut = ["The rest is too long to show."] if content.patch and content.patch.truncated else []
    return " ".join([*([content.omitted or ""] if content.patch else []), *cut, *content.remarks])


def _explain(error: IcodeError) -> None:
    with Box("remark"):
        failure(error)

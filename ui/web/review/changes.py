"""A session's changes: by area, or within one scope; with its notes, and the commit box."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from protocol.changes import BASE, REVIEW, ChangedFile, Changes, ListChanges, Scope
from protocol.errors import IcodeError
from protocol.notes import MarkReviewed, Note
from protocol.steps import OnFiles
from protocol.undo import ListCheckpoints
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Toast
from ui.web.components.chore import Chore
from ui.web.components.forms import Select
from ui.web.components.phrase import Phrase
from ui.web.review import outline
from ui.web.review.browser import FileBrowser, plain_group
from ui.web.review.commit import CommitBox
from ui.web.review.live import Live
from ui.web.review.note_box import NoteSender
from ui.web.review.outline import CONFLICTS, Group
from ui.web.review.runner import Runner
from ui.web.wording import general as wording
from ui.web.wording import undo as undo_wording
from ui.web.workflow.flags import Flags

AREAS = "areas"
SCOPES = {AREAS: "Uncommitted", BASE.kind: "Since the base", REVIEW.kind: "Since my last review"}
NOTHING = {
    AREAS: ("No changes yet", "They appear here as the agent works."),
    BASE.kind: ("No changes yet", "What differs from the base appears here as the agent works."),
    REVIEW.kind: ("Nothing new", "No file has changed since your last review."),
}
MOST_TURNS = 20  # the Checkpoints tab has all


class ChangesPane(Box):
    def __init__(self, live: Live, runner: Runner, on_count: Callable[[int], object]) -> None:
        super().__init__("fill", role="tabpanel", aria_label="Changes")
        self._live, self._runner, self._on_count = live, runner, on_count
        self._memory = f"changes.{live.session.id}"
        # A task is judged as a whole. Otherwise this is a key of SCOPES, or a turn's checkpoint.
        self._choice = BASE.kind if live.session.task else AREAS
        self._chosen_here = False
        self._turns: dict[str, str] = {}
        self._listed: tuple[str, Changes | IcodeError] | None = None
        self._commit_files: dict[str, list[ChangedFile]] = {}
        self._wanted_note: Note | None = None
        self._touches, self._checkpoints = -1, -1
        with self:
            with Box("bar low scope"):
                self._select = Select("scope", self.choose).set(aria_label="Changes to show")
                self._brief = Box("dim cut grow small")
                self._totals = Phrase("counts")
                Button("Mark all as reviewed", self._mark_reviewed, icon="check")
                self._layout = Button("Show as a tree", self._toggle_layout, icon="tree")
            self._flags = Flags(live, self._show_flagged)
            self.files = FileBrowser(live, runner, "Changed files", with_notes=True)
            self._sender = NoteSender(live, self.files.focus_notes)
            self.commit = CommitBox(live, runner)
        self.files.on_open, self.files.on_missing_note = self._opened, self._look_further
        self._listing, self._turn_listing = Chore(self, self._list), Chore(self, self._list_turns)
        self.start(self._recall)

    def refresh(self) -> None:
        live = self._live
        if self._touches != live.touches and live.status:
            self._touches = live.touches
            self._listing.ask()
        if self._checkpoints != live.session.checkpoints_taken and live.status:
            self._checkpoints = live.session.checkpoints_taken
            self._turn_listing.ask()
        self._flags.refresh()
        self._draw()

    async def catch_up(self) -> None:
        """Returns once the list on the page is newer than this call."""
        await self._live.catch_up()
        await self._listing.afresh()

    def choose(self, choice: str) -> None:
        self._choice = choice
        self._opened()
        self._draw()

    def show_conflicts(self) -> None:
        self.files.opened = CONFLICTS, ""
        self.choose(AREAS)

    def commands(self) -> list[Command]:
        found = [Command(f"Changes: {title}", partial(self.choose, key)) for key, title in SCOPES.items()]
        found += [
            Command("Mark all as reviewed", self._mark_reviewed),
            Command(f"Show the files as a {self._other_layout}", self._toggle_layout),
            Command("Stage all changes", partial(self._runner.take, OnFiles("stage", ["."]))),
            Command("Unstage all changes", partial(self._runner.take, OnFiles("unstage", ["."]))),
        ]
        if (status := self._live.status) and (files := status.unstaged + status.untracked):
            discard = OnFiles("discard", [file.path for file in files], [file.version for file in files])
            found.append(Command("Discard all unstaged changes", partial(self._runner.take, discard)))
        if self._live.notes:
            found.append(Command("Go to the notes", self.files.focus_notes))
        if any(note.status == "draft" for note in self._live.notes):
            found.append(Command("Send the notes", self._sender.send))
        return found + self.commit.commands()

    @property
    def _scope(self) -> Scope:
        return next((scope for scope in (BASE, REVIEW) if scope.kind == self._choice), Scope("turn", self._choice))

    @property
    def _other_layout(self) -> str:
        return "list" if self._live.preferences.get("source_control.files") == "tree" else "tree"

    def _options(self) -> dict[str, str]:
        return SCOPES | self._turns | ({} if self._choice in SCOPES | self._turns else {self._choice: "One turn"})

    def _show_flagged(self, path: str) -> None:
        self.files.opened = BASE.kind, path
        self.choose(BASE.kind)

    def _draw(self) -> None:
        live, status = self._live, self._live.status
        listed = self._listed[1] if self._listed and self._listed[0] == self._choice else None
        nothing = NOTHING.get(self._choice, ("No files changed", "This turn left them as they were."))
        groups: list[Group] = []
        if live.error:
            self.files.fail(live.error, live.watch_again)
        elif status and self._choice == AREAS:
            groups = outline.areas(status)
            commits = outline.commit_groups(status, self._commit_files)
            self.files.show(groups + commits, nothing=nothing, truncated=status.unlisted > 0)
        elif isinstance(listed, IcodeError):
            self.files.fail(listed, self._listing.ask)
        elif listed:
            groups = plain_group(self._scope, listed)
            self.files.show(groups, nothing=nothing, truncated=listed.truncated)
            if note := self._wanted_note:
                self._wanted_note = None
                self.files.open_note(note)
        files = [file for group in groups for file in group.files]
        viewed = sum(file.version in live.viewed for file in files)
        self._on_count(len({file.path for file in files}))
        self._totals.show(wording.line_counts(files))
        brief = wording.changes_in_brief(status, live.session) if status else ""
        self._brief.set(title=brief).set_text(f"{viewed:,} of {len(files):,} viewed" if viewed else brief)
        self._select.offer(self._options(), self._choice)
        self._layout.set(aria_pressed=self._other_layout == "list")
        self._sender.refresh()
        self.commit.refresh()

    async def _list(self) -> None:
        call, session, choice = self._live.core.call, self._live.session.id, self._choice
        if choice != AREAS:
            try:
                self._listed = choice, await call(ListChanges(session, self._scope))
            except IcodeError as error:
                self._listed = choice, error
        elif status := self._live.status:
            opened = [commit.id for commit in status.commits if commit.id in self.files.toggled]
            if not (unread := [id for id in opened if id not in self._commit_files]):
                return
            for id in unread:
                changes = await self._runner.run(None, partial(call, ListChanges(session, Scope("commit", id))))
                self._commit_files[id] = changes.files if changes else []
        self._draw()

    async def _list_turns(self) -> None:
        with suppress(IcodeError):  # the Checkpoints tab says why
            found = await self._live.core.call(ListCheckpoints(self._live.session.id))
            turns = [each for each in reversed(found) if each.reason == "turn"][:MOST_TURNS]
            self._turns = {each.id: f"Turn: {undo_wording.checkpoint_name(each)}" for each in turns}
            self._draw()

    def _opened(self) -> None:
        self._chosen_here = True
        self._live.window.browser.remember(self._memory, json.dumps([self._choice, self.files.opened]))
        if self._choice == AREAS or not (self._listed and self._listed[0] == self._choice):
            self._listing.ask()

    def _look_further(self, note: Note) -> None:
        """Its file may have been committed since."""
        if self._choice == BASE.kind:
            Toast(f"{note.path} no longer differs from the base.")
        else:
            self._wanted_note, self._listed = note, None
            self.choose(BASE.kind)

    async def _recall(self) -> None:
        if (kept := await self._live.window.browser.recall(self._memory)) and not self._chosen_here:
            choice, opened = json.loads(kept)
            self.files.opened = opened and (opened[0], opened[1])
            self.choose(choice)

    async def _mark_reviewed(self) -> None:
        await self._live.core.call(MarkReviewed(self._live.session.id))
        Toast("“Since my last review” begins here.")

    async def _toggle_layout(self) -> None:
        await self._live.prefer("source_control.files", self._other_layout)

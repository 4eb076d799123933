"""A session's checkpoints, newest first, and what changed in the turn of the one that is open."""

from functools import partial

from protocol.checkpoints import Checkpoint
from protocol.errors import IcodeError
from protocol.sessions import Session
from protocol.undo import ListCheckpoints, ListTurnChanges, ReadTurnDiff, SaveCheckpoint
from ui import states
from ui.web import undo_wording
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Toast, empty, failure, listing
from ui.web.components.rows import Row, Rows
from ui.web.core_link import CoreLink
from ui.web.dialogs.rewind import rewind
from ui.web.spans import Span
from ui.web.views.file_diffs import FileDiffs


async def take_checkpoint(core: CoreLink, session: str) -> None:
    taken = await core.call(SaveCheckpoint(session))
    gaps = f" Too large to be in it: {', '.join(taken.too_large)}." if taken.too_large else ""
    Toast(f"Took a checkpoint.{gaps}", lasting=bool(gaps))


class CheckpointsPane(Box):
    def __init__(self, core: CoreLink, session: Session) -> None:
        super().__init__("fill", role="tabpanel", aria_label="Checkpoints")
        self._core = core
        self._session = session.id
        self._checkpoints: list[Checkpoint] = []
        self._open_one: Checkpoint | None = None
        self._read_at: object = None
        self._focus_wanted = False
        with self:
            with Box("bar low"):
                self._count = Box("dim cut grow")
                Button("Take a checkpoint", partial(take_checkpoint, core, session.id), "quiet")
            self._list = Rows("Checkpoints", "checkpoints")
            self._remark = Region("remark")
            self._turn = Region("fill turn")
            Box("foot note dim small", f"Rewinding restores files, index and branch. {undo_wording.CONVERSATION_STAYS}")

    def refresh(self, session: Session) -> None:
        if (moment := (session.checkpoints_taken, session.worktree_state, self._core.state)) != self._read_at:
            self._read_at = moment
            if self._core.state == "connected":
                self._read_again()

    def focus(self) -> None:
        self._focus_wanted = not self._checkpoints
        self._list.focus()

    def commands(self) -> list[Command]:
        rewinds = ((self._rewind(each), undo_wording.clock(each.created_at)) for each in self._checkpoints)
        return [Command(action.name, action.run, taken) for action, taken in rewinds]

    def _read_again(self) -> None:
        self.start_instead(self._read)

    async def _read(self) -> None:
        try:
            self._checkpoints = (await self._core.call(ListCheckpoints(self._session)))[::-1]
        except IcodeError as error:
            self._remark.show(error, self._explain)
            return
        self._count.set_text(states.count(len(self._checkpoints), "checkpoint"))
        self._remark.show(not self._checkpoints, _vacant)
        self._open(self._open_one if self._open_one in self._checkpoints else next(iter(self._checkpoints), None))
        if self._focus_wanted:
            self._focus_wanted = False
            self._list.focus()

    def _explain(self, error: IcodeError) -> None:
        failure(error)
        Button("Try again", self._read_again)

    def _open(self, checkpoint: Checkpoint | None) -> None:
        self._open_one = checkpoint
        self._list.show([self._row(each) for each in self._checkpoints])
        self._turn.show(checkpoint, lambda shown: shown and Turn(self._core, self._session, shown))

    def _row(self, checkpoint: Checkpoint) -> Row:
        title = Span(undo_wording.checkpoint_name(checkpoint), "" if checkpoint.prompt else "dim")
        return Row(
            checkpoint.id,
            [[title], undo_wording.checkpoint_age(checkpoint)],
            partial(self._open, checkpoint),
            [self._rewind(checkpoint)],
            current=checkpoint == self._open_one,
        )

    def _rewind(self, checkpoint: Checkpoint) -> Action:
        name = f"Rewind to: {undo_wording.checkpoint_name(checkpoint)}"
        return Action("Rewind", name, partial(rewind, self._core, self._session, checkpoint.id))


class Turn(Box):
    def __init__(self, core: CoreLink, session: str, checkpoint: Checkpoint) -> None:
        super().__init__("fill")
        self._core = core
        self._request = ListTurnChanges(session, checkpoint.id)
        with self:
            with Box("stack about"):
                if checkpoint.prompt:
                    Box("prompt", checkpoint.prompt, tag="blockquote", tabindex=0)
                listing("Too large to be in this checkpoint", checkpoint.too_large)
            self._files = FileDiffs(
                "Files of this turn",
                lambda file: core.call(ReadTurnDiff(session, checkpoint.id, file.path, file.old_path)),
                nothing=("No files changed", "A checkpoint shows what differs from the one before it."),
            )
        self.start(self._read)

    async def _read(self) -> None:
        try:
            self._files.show(await self._core.call(self._request))
        except IcodeError as error:
            self._files.fail(error, self._read)


def _vacant(vacant: bool) -> None:
    if vacant:
        empty("No checkpoints yet", "One is taken after each turn, unless the project's settings turn that off.")

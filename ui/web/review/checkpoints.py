"""A session's checkpoints, newest first, and what changed in the turn of the one that is open."""

from functools import partial

from protocol.changes import Scope
from protocol.checkpoints import Checkpoint
from protocol.errors import IcodeError
from protocol.undo import ListCheckpoints, SaveCheckpoint
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Toast, empty, failure_to_retry, listing
from ui.web.components.rows import Row, Rows
from ui.web.core_link import CoreLink
from ui.web.dialogs.rewind import rewind
from ui.web.review.browser import FixedFiles
from ui.web.review.live import Live
from ui.web.review.runner import Runner
from ui.web.spans import Span
from ui.web.wording import undo as undo_wording
from ui.words.basics import count


async def take_checkpoint(core: CoreLink, session: str) -> None:
    taken = await core.call(SaveCheckpoint(session))
    gaps = f" Too large to be in it: {', '.join(taken.too_large)}." if taken.too_large else ""
    Toast(f"Took a checkpoint.{gaps}", lasting=bool(gaps))


class CheckpointsPane(Box):
    def __init__(self, live: Live, runner: Runner) -> None:
        super().__init__("fill", role="tabpanel", aria_label="Checkpoints")
        self.files: FixedFiles | None = None
        self._live, self._runner = live, runner
        self._core, self._session = live.core, live.session.id
        self._checkpoints: list[Checkpoint] = []
        self._open_one: Checkpoint | None = None
        self._read_at: object = None
        self._focus_wanted = False
        with self:
            with Box("bar low"):
                self._count = Box("dim cut grow")
                Button("Take a checkpoint", partial(take_checkpoint, self._core, self._session), "quiet")
            self._list = Rows("Checkpoints", "checkpoints")
            self._remark = Region("remark")
            self._turn = Region("fill turn")
            Box("foot note dim small", f"Rewinding restores files, index and branch. {undo_wording.CONVERSATION_STAYS}")

    def refresh(self) -> None:
        session = self._live.session
        if self.files:
            self.files.refresh()
        reached = self._core.reaches(session.target)
        if (moment := (session.checkpoints_taken, session.worktree_state, reached)) != self._read_at:
            self._read_at = moment
            if reached:
                self._read_again()

    def focus(self) -> None:
        self._focus_wanted = not self._checkpoints
        self._list.focus()

    def commands(self) -> list[Command]:
        return []

    def _read_again(self) -> None:
        self.start_instead(self._read)

    async def _read(self) -> None:
        try:
            self._checkpoints = (await self._core.call(ListCheckpoints(self._session)))[::-1]
        except IcodeError as error:
            self._remark.show(error, partial(failure_to_retry, retry=self._read_again))
            return
        self._count.set_text(count(len(self._checkpoints), "checkpoint"))
        self._remark.show(not self._checkpoints, _vacant)
        self._open(self._open_one if self._open_one in self._checkpoints else next(iter(self._checkpoints), None))
        if self._focus_wanted:
            self._focus_wanted = False
            self._list.focus()

    def _open(self, checkpoint: Checkpoint | None) -> None:
        self._open_one = checkpoint
        self._list.show([self._row(each) for each in self._checkpoints])
        self._turn.show(checkpoint, self._describe)

    def _describe(self, checkpoint: Checkpoint | None) -> None:
        self.files = None
        if not checkpoint:
            return
        with Box("stack about"):
            if checkpoint.prompt:
                Box("prompt", checkpoint.prompt, tag="blockquote", tabindex=0)
            listing("Too large to be in this checkpoint", checkpoint.too_large)
        nothing = "No files changed", "A checkpoint shows what differs from the one before it."
        self.files = FixedFiles(self._live, self._runner, "Files of this turn", Scope("turn", checkpoint.id), nothing)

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


def _vacant(vacant: bool) -> None:
    if vacant:
        empty("No checkpoints yet", "One is taken after each turn, unless the project's settings turn that off.")

"""Takes the person's steps in git, and shows their progress, their output and their failures."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from protocol.errors import IcodeError
from protocol.steps import OnFiles, OnLines, Outcome, Pull, Push, PutBack, Resolve, Step, TakeStep
from ui.web.components.basics import Box, Button, Handler, Region, Toast, act, failure, listing
from ui.web.components.forms import Select, labelled
from ui.web.components.modal import FormDialog, ask, showing
from ui.web.dialogs.rewind import rewind
from ui.web.review.live import Live

T = TypeVar("T")

_DOING = {"fetch": "Fetching", "pull": "Pulling", "push": "Pushing", "update": "Updating from the base"}
_FORCE = "A forced push drops them there. It goes through only if nothing more has been pushed meanwhile."


class Runner(Box):
    """Work goes on when the person leaves the page. Its failure is then a toast."""

    def __init__(self, live: Live, show_conflicts: Handler) -> None:
        super().__init__("banners git-steps")
        self._live = live
        self._show_conflicts = show_conflicts
        self._doing: str | None = None
        with self:
            self._progress = Region(role="status")
            self._failure = Region()

    async def run(self, doing: str | None, work: Callable[[], Awaitable[T]]) -> T | None:
        """None if it failed, which is shown. With `doing` it shows as long work, of which there is one at a time."""
        if doing and self._doing:
            raise IcodeError("BUSY", f"{self._doing} has not ended yet.", "Wait for it, or cancel it.")
        self._failure.show(None, self._explain)
        if doing:
            self._doing = doing
            self._progress.show((doing, asyncio.current_task()), lambda it: _under_way(*it))
        try:
            return await work()
        except IcodeError as error:
            if self.is_deleted:
                raise
            self._failure.show(error, self._explain)
            return None
        finally:
            if doing:
                self._doing = None
                self._progress.show(None, lambda _: None)

    async def take(self, step: Step) -> Outcome | None:
        quick = isinstance(step, OnFiles | OnLines | Resolve | PutBack)
        outcome = await self.run(None if quick else _DOING.get(step.kind, "Waiting for git"), partial(self._take, step))
        plain_staging = isinstance(step, OnFiles | OnLines) and step.verb != "discard"
        if outcome and outcome.conflicts:
            self._show_conflicts()
        elif outcome and not plain_staging:
            announce(outcome.summary, outcome.output, self._undoing(outcome))
        return outcome

    async def _take(self, step: Step) -> Outcome | None:
        try:
            return await self._live.core.call(TakeStep(self._live.session.id, step))
        except IcodeError as error:
            if error.code == "PUSH_REJECTED":
                self._offer_force(error)
            elif error.code == "REMOTE_NEEDED":
                self._ask_remote(error.details["remotes"])
            elif error.code == "CONFLICT_MARKERS" and isinstance(step, Resolve):
                anyway = Resolve(step.path, step.take, step.text, step.version, with_markers=True)
                with ask("Mark it resolved with its markers?", "Mark resolved", partial(self.take, anyway), "danger"):
                    Box("", error.message, tag="p")
            else:
                raise
            return None

    def _undoing(self, outcome: Outcome) -> Handler | None:
        if outcome.saved:
            return partial(self.take, PutBack(outcome.saved))
        return (
            partial(rewind, self._live.core, self._live.session.id, outcome.checkpoint) if outcome.checkpoint else None
        )

    def _offer_force(self, error: IcodeError) -> None:
        force = partial(self.take, Push(error.details["remote"], error.details["theirs"]))
        dialog = FormDialog("The remote branch has other commits", lambda _: _begin(force))
        with dialog.body("Force push", "danger"):
            Box("", error.message, tag="p")
            listing("Only on the remote", error.details["commits"])
            Box("dim", _FORCE, tag="p")
        dialog.add_alternative("Pull them", partial(self.take, Pull()))

    def _ask_remote(self, remotes: list[str]) -> None:
        dialog = FormDialog("Publish the branch", lambda values: _begin(partial(self.take, Push(values["remote"]))))
        with dialog.body("Publish"), labelled("Remote"):
            Select("remote").offer({name: name for name in remotes}, remotes[0])

    def _explain(self, error: IcodeError | None) -> None:
        if error:
            with Box("dismissable"):
                failure(error)
                Button("Dismiss the error", lambda: self._failure.show(None, self._explain), icon="close")


def announce(summary: str, output: str, undo: Handler | None = None) -> None:
    toast = Toast(summary, undo=undo)
    if output:
        with toast:
            Button("Output", partial(_show_output, summary, output)).move(target_index=1)


def _show_output(summary: str, output: str) -> None:
    with showing("Output", "wide", heading=summary):
        Box("excerpt", output, tag="pre", tabindex=0)


def _under_way(doing: str, task: asyncio.Task[object] | None) -> None:
    with Box("banner under-way"):
        Box("grow", f"{doing}…")
        if task:
            Button("Cancel", task.cancel).set(aria_label=f"Cancel {doing.lower()}")


async def _begin(action: Handler) -> None:
    """The dialog closes as the work begins."""
    act(action)

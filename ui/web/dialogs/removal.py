"""Removing a session, with a way on from each refusal, and the ways back: restore, repair and forget."""

from collections.abc import Awaitable, Callable
from functools import partial

from attrs import evolve

from protocol.errors import IcodeError
from protocol.pages import session_address
from protocol.recipes import ShowRecipe
from protocol.removal import RemovalFacts
from protocol.sessions import Session
from protocol.undo import ForgetSession, InspectSession, RemoveSession, RepairSession, RestoreSession
from ui.web.components.basics import Box, Handler, Toast, failure, listing
from ui.web.components.modal import ask, confirm
from ui.web.dialogs.approval import review
from ui.web.window import Window
from ui.web.wording import general as wording
from ui.web.wording import undo as undo_wording

TOO_LARGE = "Too large for a checkpoint, so these go to the trash"


class Removal:
    def __init__(
        self, window: Window, session: Session, *, afterwards: Callable[[], Awaitable[object]] | None = None
    ) -> None:
        """`afterwards` follows a removal, in place of the word that it is done."""
        self._window = window
        self._afterwards = afterwards
        self._core = window.core
        self._session = session
        self._name = f"“{session.title}”"

    async def remove(self) -> None:
        inspection = await self._core.call(InspectSession(self._session.id))
        if undo_wording.unsaved_work(inspection.facts):
            self._offer_discard(f"{self._name} has work that has not landed", inspection.facts)
        elif inspection.refusal:
            raise inspection.refusal.as_error()
        elif wording.runs_anything(self._session):
            self._offer_stop(RemoveSession(self._session.id), inspection.facts)
        else:
            await self._attempt(RemoveSession(self._session.id))

    async def discard(self) -> None:
        self._offer_discard(f"Discard {self._name}?", await self._facts())

    async def restore(self) -> None:
        await self._core.call(RestoreSession(self._session.id))
        Toast(f"Restored {self._name}.")

    async def repair(self) -> None:
        await self._core.call(RepairSession(self._session.id))
        Toast(f"Repaired the worktree of {self._name}.")

    def forget(self, then: Handler | None = None) -> None:
        session, runs = self._session, wording.runs_anything(self._session)

        async def forget() -> None:
            await self._core.call(ForgetSession(session.id, stop=runs, confirmed=True))
            if self._window.session == session.id:
                overview = self._core.overview  # which may not have dropped it yet
                other = wording.foremost([each for each in overview.sessions if each.id != session.id], overview.needs)
                self._window.go(session_address(other.id) if other else "/", replace=True)
            if then:
                then()

        consequence = (
            "Its record, checkpoints and unsaved texts are dropped for good, with any work that only they hold. "
            f"The branch {session.branch} stays. {undo_wording.stopping(session) if runs else ''}"
        )
        confirm(f"Forget {self._name}?", consequence, "Forget", forget)

    async def _attempt(self, request: RemoveSession) -> None:
        try:
            await self._core.call(request)
        except IcodeError as error:
            await self._go_on_from(error, request)
            return
        if self._afterwards:
            await self._afterwards()
        else:
            Toast(f"Removed {self._name}. Its branch is kept.", undo=self.restore)

    async def _go_on_from(self, error: IcodeError, request: RemoveSession) -> None:
        title = f"{self._name} was not removed"
        skip_teardown = partial(self._attempt, evolve(request, teardown=False))
        match error.code:
            case "SESSION_LIVE" if not request.stop:
                self._offer_stop(request, await self._facts())
            case "WORKTREE_DIRTY" | "BRANCH_UNMERGED":
                self._offer_discard(title, await self._facts())
            case "FILE_TOO_LARGE":
                files = error.details["files"]
                with ask(title, "Trash them and remove", partial(self._attempt, evolve(request, seen=files)), "danger"):
                    listing(TOO_LARGE, files)
            case "TEARDOWN_FAILED":
                with ask(title, "Remove without teardown", skip_teardown, "danger"):
                    failure(IcodeError(error.code, error.message, "What it should have ended may still be running."))
            case "NOT_APPROVED":
                asked = ShowRecipe(self._session.project, self._session.worktree)
                if dialog := await review(self._core, asked, partial(self._attempt, request), "Approve and remove"):
                    dialog.add_alternative("Remove without teardown", skip_teardown)
            case _:
                raise error

    def _offer_stop(self, request: RemoveSession, facts: RemovalFacts) -> None:
        stop_and_remove = partial(self._attempt, evolve(request, stop=True))
        with ask(f"Stop and remove {self._name}?", "Stop and remove", stop_and_remove):
            Box("", f"{undo_wording.stopping(self._session)} Its worktree is deleted, and its branch stays.", tag="p")
            _ignored(facts)

    def _offer_discard(self, title: str, facts: RemovalFacts) -> None:
        session = self._core.session(self._session.id) or self._session
        runs = wording.runs_anything(session)
        request = RemoveSession(session.id, stop=runs, discard=True, seen=facts.too_large)
        with ask(title, "Stop and discard" if runs else "Discard", partial(self._attempt, request), "danger"):
            if work := undo_wording.unsaved_work(facts):
                with Box("reasons", tag="ul"):
                    for reason in work:
                        Box("", reason, tag="li")
            listing("Uncommitted", facts.dirty)
            listing("Unsaved", facts.unsaved)
            Box("", f"{undo_wording.ALL_IS_SAVED} {undo_wording.stopping(session) if runs else ''}", tag="p")
            listing(TOO_LARGE, facts.too_large)
            _ignored(facts)

    async def _facts(self) -> RemovalFacts:
        return (await self._core.call(InspectSession(self._session.id))).facts


def _ignored(facts: RemovalFacts) -> None:
    listing("Ignored, and moved to the trash", facts.to_trash)
    listing("Ignored and rebuildable, so deleted for good", facts.rebuildable)

"""Accept and Reject, which vouch only for the files that the person had on screen."""

from collections.abc import Awaitable, Callable
from functools import partial

from protocol.errors import IcodeError
from protocol.tasks import AcceptTask, ReadTaskTree, RejectTask, Task
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Handler, Region, Sentence, Toast
from ui.web.components.forms import Field, Values, checkbox, labelled
from ui.web.components.modal import FormDialog
from ui.web.views.task_actions import Offer
from ui.web.window import Window

CHANGED = "The files have changed since you opened them, so nothing was decided."
NOT_SHOWN = "Its latest changes are not on screen."


class Judging(Region):
    """It holds the tree as it was when the work came on screen. The changes stay live, but the tree does not follow
    them: a file may change after the person has read it. On the page it is the banner that asks for another look.
    """

    def __init__(self, window: Window, catch_up: Callable[[], Awaitable[None]], show_changes: Handler) -> None:
        """`catch_up` returns once the changes on screen are newer than the call."""
        super().__init__("banners", role="status")
        self._window = window
        self._core = window.core
        self._catch_up = catch_up
        self._show_changes = show_changes
        self._subject: object = None
        self._tree: str | None = None
        self._obstacles: dict[str, str] = {}

    def refresh(self, task: Task, *, latest_shown: bool) -> None:
        wanted = (
            ("reject" in task.actions or "accept" in task.actions) and latest_shown and self._core.state == "connected"
        )
        readable = self._tree is not None or self._reaches(task)  # so that it looks again once a lost link is back
        if (subject := (wanted, readable, task.session, len(task.attempts), task.outcome)) != self._subject:
            self._subject = subject
            self._forget(NOT_SHOWN)
            self.start_instead(partial(self._read, task) if wanted else lambda: None)

    def obstacle(self, label: str) -> str | None:
        return self._obstacles.get(label)

    def offers(self, task: Task) -> dict[str, Offer]:
        return {
            "Accept": ("accept", Action("Accept", f"Accept: {task.title}", partial(self._accept, task))),
            "Reject": ("reject", Action("Reject", f"Reject: {task.title}", partial(self._ask_why, task))),
        }

    def _reaches(self, task: Task) -> bool:
        project = self._core.project(task.project)
        return project is None or self._core.reaches(project.target)

    def _forget(self, why: str) -> None:
        self._tree, self._obstacles = None, {"Accept": why, "Reject": why}
        self.show(None, lambda _: None)

    async def _read(self, task: Task) -> None:
        try:
            tree = await self._core.call(ReadTaskTree(task.id))
        except IcodeError as error:  # work that cannot be read can still be rejected
            self._obstacles = {"Accept": error.message}
            if "accept" in task.actions and self._reaches(task):
                self._offer_another_look(error.message)
        else:
            await self._catch_up()  # second, so that the tree is never newer than the screen
            self._tree, self._obstacles = tree, {}
        self._window.redraw()

    async def _accept(self, task: Task) -> None:
        if self._tree and await self._judge(AcceptTask(task.id, self._tree)):
            Toast(f"Accepted “{task.title}”. Nothing was merged or deleted.")

    def _ask_why(self, task: Task) -> None:
        tree, draft = self._tree, f"reason.{task.id}"

        async def reject(values: Values) -> None:
            if await self._judge(RejectTask(task.id, values["reason"], "rework" in values, tree)):
                self._window.browser.spend_draft(draft, values["reason"])

        with FormDialog(f"Reject “{task.title}”", reject).body("Reject"):
            with labelled("Reason"):
                Field("reason", lines=3, draft=draft, autofocus=True, placeholder="What is wrong, or missing?")
            if "send" in task.actions and not task.entrants:
                checkbox("rework", "Send the reason to its agent for rework", checked=True)
            Box("dim", "Without rework the task moves to History. Either way its files are kept.", tag="p")

    async def _judge(self, request: AcceptTask | RejectTask) -> bool:
        try:
            await self._core.call(request)
        except IcodeError as error:
            if error.code != "TREE_CHANGED":
                raise
            self._forget(CHANGED)
            self._offer_another_look(CHANGED)
            self._window.redraw()
            return False
        return True

    def _offer_another_look(self, why: str) -> None:
        def look_again() -> None:
            self._show_changes()
            self._subject = None
            self._window.redraw()

        def build(text: str) -> None:
            with Box("banner warning"):
                Sentence("grow", text)
                Button("Look again", look_again, "primary")

        self.show(why, build)

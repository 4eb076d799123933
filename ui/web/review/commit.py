"""The commit message, its draft, and the ways to commit."""

from functools import partial

from protocol.source_control import CommitSession, DraftMessage, Taking
from protocol.steps import Push, Reset
from ui.web.commands import Command
from ui.web.components.actions import Action, Menu
from ui.web.components.basics import Box, Button, Handler, Toast
from ui.web.components.forms import Field, Form
from ui.web.review.live import Live
from ui.web.review.runner import Runner, announce
from ui.words.basics import count


class CommitBox(Box):
    def __init__(self, live: Live, runner: Runner) -> None:
        super().__init__("foot")
        self._live, self._runner = live, runner
        self._draft = f"commit.{live.session.id}"
        self._taking: Taking = "everything"  # what the button says
        with (
            self,
            Form(lambda values: self._commit(self._taking, message=values["message"]), "composer committer") as form,
        ):
            form.failures()
            self.field = Field("message", lines=1, draft=self._draft, required=True)
            self.field.set(aria_label="Commit message", placeholder="Commit message")
            self._drafter = Button("Draft a message", self._fill, icon="draft")
            self._button = form.button("Commit")
            Menu("More ways to commit", "down").show(self._actions())

    def refresh(self) -> None:
        status = self._live.status
        staged = len(status.staged) if status else 0
        files = len({file.path for file in status.unstaged + status.untracked}) + status.unlisted if status else 0
        self._taking = "staged" if staged else "everything"
        obstacle = None if staged or files else "There is nothing to commit."
        self._drafter.block(obstacle)
        self._button.block("Resolve the conflicts first." if status and status.conflicts else obstacle)
        self._button.set_text(
            f"Commit {staged:,} staged" if staged else f"Commit {count(files, 'file')}" if files else "Commit"
        )

    def commands(self) -> list[Command]:
        return [
            Command("Commit", lambda: self._commit(self._taking)),
            *(Command(action.name, action.run) for action in self._actions()),
            Command("Draft a commit message", self._fill),
        ]

    def _actions(self) -> list[Action]:
        ways: dict[str, Handler] = {
            "Commit and push": lambda: self._commit(self._taking, push=True),
            "Commit all tracked files": partial(self._commit, "tracked"),
            "Commit all files": partial(self._commit, "everything"),
            "Amend the last commit": partial(self._commit, "staged", amend=True),
        }
        return [Action(label, label, run) for label, run in ways.items()]

    async def _commit(
        self, taking: Taking, *, message: str | None = None, amend: bool = False, push: bool = False
    ) -> None:
        live, message = self._live, await self.field.value() if message is None else message
        request = CommitSession(live.session.id, message, taking, amend)
        if not (commit := await self._runner.run("Committing", partial(live.core.call, request))):
            return
        live.window.browser.spend_draft(self._draft, message)
        undo = partial(self._runner.take, Reset("soft", commit.replaced)) if commit.replaced else None
        announce(f"{'Amended' if amend else 'Committed'} {commit.commit[:7]}: “{commit.subject}”", commit.output, undo)
        if push:
            await self._runner.take(Push())

    async def _fill(self) -> None:
        request = DraftMessage(self._live.session.id)
        if draft := await self._runner.run("Drafting a message", partial(self._live.core.call, request)):
            if self.is_deleted:  # the box takes it up when the person comes back, unless they have one of their own
                if not await self._live.window.browser.recall(self._draft):
                    self._live.window.browser.remember(self._draft, draft.message)
                return
            if typed := await self.field.value():
                Toast("The draft took the place of your message.", undo=partial(self.field.fill, typed))
            self.field.fill(draft.message)

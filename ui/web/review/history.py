"""The commits of the branch, of the session or of another branch, page by page, and the changes of one of them."""

from contextlib import suppress
from functools import partial

from protocol.changes import Scope
from protocol.errors import IcodeError
from protocol.projects import ListBranches
from protocol.source_control import History, LoggedCommit, Page, ReadHistory, ReadMessage
from protocol.steps import Apply, Reset, Step
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Handler, Region, empty, failure_to_retry
from ui.web.components.forms import Select
from ui.web.components.rows import Row, Rows
from ui.web.review.browser import FixedFiles
from ui.web.review.live import Live
from ui.web.review.runner import Runner
from ui.web.spans import Span

BRANCH, SESSION = ":branch", ":session"  # no branch can have these names
OWN = {BRANCH: "This branch", SESSION: "This session"}
PAGE = 50
MOST_BRANCHES = 200  # the ones with the latest commits


class HistoryPane(Box):
    def __init__(self, live: Live, runner: Runner) -> None:
        super().__init__("fill", role="tabpanel", aria_label="History")
        self.files: FixedFiles | None = None
        self._live, self._runner = live, runner
        self._choice, self._skip = BRANCH, 0
        self._history = History(None, [], more=False)
        self._open_one: LoggedCommit | None = None
        self._read_at: object = None
        with self:
            with Box("bar low scope"):
                self._select = Select("of", self._choose).set(aria_label="Commits to show")
                self._range = Box("dim cut grow small end")
                self._newer = Button("Newer commits", partial(self._turn_page, -PAGE), icon="back")
                self._older = Button("Older commits", partial(self._turn_page, PAGE), icon="next")
            self._list = Rows("Commits", "checkpoints commits")
            self._remark = Region("remark")
            self._detail = Region("fill turn")
        self._select.offer(OWN, BRANCH)
        self.start(self._list_branches)

    def refresh(self) -> None:
        status = self._live.status
        if (moment := status and (status.head, status.ahead_of_base)) != self._read_at:
            self._read_at = moment
            self._read_again()
        if self.files:
            self.files.refresh()

    def focus(self) -> None:
        self._list.focus()

    def commands(self) -> list[Command]:
        """Without their explanations, in which "unstage" would find a reset."""
        if not (commit := self._open_one):
            return []
        return [Command(f"{it.label.partition(':')[0]} ({commit.id[:7]})", it.run) for it in self._actions(commit)]

    async def _list_branches(self) -> None:
        with suppress(IcodeError):  # the branch's own history still shows
            names = (await self._live.core.call(ListBranches(self._live.session.project))).names
            others = [name for name in names if name != self._live.session.branch][:MOST_BRANCHES]
            self._select.offer(OWN | {name: name for name in others}, self._choice)

    def _choose(self, choice: str) -> None:
        self._choice, self._skip = choice, 0
        self._read_again()

    def _turn_page(self, by: int) -> None:
        self._skip = max(0, self._skip + by)
        self._read_again()

    def _read_again(self) -> None:
        self.start_instead(self._read)

    async def _read(self) -> None:
        of = self._history.tip if self._skip else None if self._choice in OWN else self._choice
        page = Page(of, self._choice == SESSION, self._skip, PAGE)
        try:
            self._history = history = await self._live.core.call(ReadHistory(self._live.session.id, page))
        except IcodeError as error:
            self._remark.show(error, partial(failure_to_retry, retry=self._read_again))
            return
        self._range.set_text(f"{self._skip + 1:,}–{self._skip + len(history.commits):,}" if history.commits else "")
        self._newer.block(None if self._skip else "These are the newest.")
        self._older.block(None if history.more else "These are the oldest.")
        self._remark.show(not history.commits, lambda none: none and empty("No commits yet", "Commit in Changes."))
        self._open(self._open_one if self._open_one in history.commits else next(iter(history.commits), None))

    def _open(self, commit: LoggedCommit | None) -> None:
        self._open_one = commit
        self._list.show([self._row(each) for each in self._history.commits])
        self._detail.show(commit, self._describe)

    def _describe(self, commit: LoggedCommit | None) -> None:
        self.files = None
        if not commit:
            return
        with Box("stack about"):
            message = Box("prompt", commit.subject, tag="blockquote", tabindex=0)
            Box(
                "dim small cut",
                f"{commit.id[:10]} · {commit.author}" + " · against its first parent" * (len(commit.parents) > 1),
            )
        nothing = "No files changed", "This commit has the same files as its parent."
        self.files = FixedFiles(self._live, self._runner, "Files of this commit", Scope("commit", commit.id), nothing)

        async def read_message() -> None:
            message.set_text(await self._live.core.call(ReadMessage(self._live.session.id, commit.id)))

        message.start(read_message)

    def _row(self, commit: LoggedCommit) -> Row:
        cells = [[Span(commit.subject)], [Span(commit.id[:7], "dim"), Span("", "dim", since=commit.at, ago=True)]]
        opens, actions = partial(self._open, commit), self._actions(commit)
        return Row(commit.id, cells, opens, actions, commit.subject, commit.subject, current=commit == self._open_one)

    def _actions(self, commit: LoggedCommit) -> list[Action]:
        steps: dict[str, Step] = {"Cherry-pick": Apply("cherry-pick", commit.id)}
        if self._choice in OWN:
            steps = {
                "Revert": Apply("revert", commit.id),
                "Reset soft: keep later changes staged": Reset("soft", commit.id),
                "Reset mixed: keep them unstaged": Reset("mixed", commit.id),
                "Reset hard: drop them": Reset("hard", commit.id),
            }
        runs: dict[str, Handler] = {label: partial(self._runner.take, step) for label, step in steps.items()}
        runs["Copy its id"] = partial(self._live.window.browser.copy, commit.id)
        return [Action(label, f"{label} ({commit.id[:7]})", run, "menu") for label, run in runs.items()]

"""The pull requests that ask for the person's review, and their own that have no task."""

from functools import partial

from protocol.inbox import ClosePull, Inbox, Item, ReadInbox, ReviewPull, Source, WatchInbox
from protocol.messages import Request
from protocol.pages import task_address
from protocol.tasks import NewTask, Task
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.modal import confirm
from ui.web.components.phrase import Phrase
from ui.web.components.rows import Row, Rows
from ui.web.feed import Feed
from ui.web.spans import Span, with_code
from ui.web.window import Window
from ui.web.workflow.badges import badge_spans
from ui.words.tasks import pull_badges

TITLES = {"direct": "Ask you", "team": "Ask your team", "mine": "Yours, with no task"}
MOST = 200  # in a list


class InboxList(Box):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self._core = window.core
        self._lists: dict[str, tuple[Box, Box, Rows]] = {}
        with self:
            with Box("heading"):
                self._freshness = Phrase("dim grow")
                Button("Refresh", partial(self._core.call, ReadInbox()))
            self._feed, self._problems = Feed(self._core), Region("banners", role="status")
            for kind, title in TITLES.items():
                with Box("heading") as heading:
                    Box("", title, tag="h2")
                    number = Box("dim")
                self._lists[kind] = heading.set_visibility(False), number, Rows(title, "needs tasks")
            self._nothing = Region()

    def refresh(self) -> None:
        projects = [row.project.id for row in self._core.overview.projects]
        self._feed.follow(sorted(projects), partial(self._core.subscribe, WatchInbox(), self._take))

    def _take(self, inbox: Inbox) -> None:
        for kind, (heading, number, rows) in self._lists.items():
            items = [item for item in inbox.items if item.kind == kind]
            heading.set_visibility(bool(items))
            number.set_text(f"{MOST} of {len(items):,}" if items[MOST:] else str(len(items)))
            rows.show([self._row(item) for item in items[:MOST]])
        times = [source.read_at for source in inbox.sources if source.read_at]
        reading = any(not (source.read_at or source.problem) for source in inbox.sources)
        read = [Span("GitHub was read: ", since=min(times), ago=True)] if times else []
        self._freshness.show([Span("Asking GitHub…")] if reading else read)
        self._problems.show([source for source in inbox.sources if source.problem], _warn)
        settled = not (inbox.items or reading or any(source.problem for source in inbox.sources))
        advice = inbox.problem or "No pull request asks for your review, and each of yours has a task."
        self._nothing.show(settled and advice, lambda text: text and empty("The inbox is empty", text))

    def _row(self, item: Item) -> Row:
        pull, project = item.pull, self._core.project(item.project)
        name = f"#{pull.number} {pull.title}"

        def action(label: str, request: Request[Task]) -> Action:
            return Action(label, f"{label}: {name}", partial(self._open, request))

        if item.kind == "mine":
            close = partial(self._core.call, ClosePull(item.project, pull.number))
            ask = partial(confirm, f"Close {name}?", "It is closed on GitHub. Its branch stays.", "Close it", close)
            imported = NewTask(item.project, "", backlog=True, pull=pull.number)
            actions = [action("Import", imported), Action("Close", f"Close: {name}", ask)]
        else:
            actions = [action("Open task" if item.task else "Review", ReviewPull(item.project, pull.number))]
        about = [Span(f"{pull.author} · ", "dim", since=pull.updated_at, ago=True), *badge_spans(pull_badges(pull)[1:])]
        about += [Span("From a fork", "badge need")] if pull.fork else []
        on_github = Action(
            "Open on GitHub", f"Open on GitHub: {name}", partial(self._window.browser.open, pull.url), "menu"
        )
        return Row(
            f"{pull.repository}#{pull.number}",
            [
                badge_spans(pull_badges(pull)[:1]),
                [Span(pull.title, "strong cut"), *about],
                [Span(project.label if project else "", "dim")],
            ],
            task_address(item.task) if item.task else None,
            [*actions, on_github],
            name=name,
        )

    async def _open(self, request: Request[Task]) -> None:
        self._window.go(task_address((await self._core.call(request)).id))


def _warn(sources: list[Source]) -> None:
    for source in sources:
        last = [Span(" Last read: ", since=source.read_at, ago=True)] if source.read_at else []
        with Box("banner warning"):
            Phrase("grow").show(with_code(f"{source.repository} cannot be read. {source.problem}") + last)

"""The left of a task's workbench: what was asked, what came of it, its attempts and its log."""

from collections.abc import Callable
from functools import partial

from protocol.attention import Event, FollowEvents, ListEvents, ReadTaskLog
from protocol.tasks import Attempt, Task
from ui.web import prose
from ui.web.components.basics import Box, Region
from ui.web.components.prose import Prose
from ui.web.components.rows import Row, Rows
from ui.web.components.scroller import Scroller
from ui.web.core_link import CoreLink
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.wording import tasks as task_wording
from ui.web.workflow.evidence import Evidence
from ui.words.tasks import ORIGINS, STAGES, task_remark

MOST_EVENTS = 200
REMARK_TITLES = {"under_way": "Now", "failed": "Why it failed"}


class TaskBrief(Scroller):
    def __init__(self, window: Window, show_session: Callable[[str], object]) -> None:
        super().__init__("brief")
        self._core = core = window.core
        self._show_session = show_session
        with self:
            self._instruction = Passage()
            self._facts = Box("dim small byline")
            self._evidence = Evidence(window, show_session)
            self._plan = Passage(markdown=True)
            self._draft, self._remark, self._reason = Passage(), Passage(), Passage()
            self._policy = Passage()
            self._attempts_title = Box("", "Attempts", tag="h2")
            self._attempts = Rows("Attempts", "entries")
            Box("", "Log", tag="h2")
            self._log = TaskLog(core)

    def refresh(self, task: Task, session: str | None) -> None:
        """`session` is the one on show."""
        project = self._core.project(task.project)
        facts = [
            project.label if project else None,
            task_wording.runner_title(task),
            None if task.entrants else task.model,
            f"planned, in {STAGES[task.stage]}" if task.workflow == "planned" else None,
            task.base and f"from {task.base}",
            ORIGINS[task.origin] if task.origin != "person" else None,
            task.id,
        ]
        self._instruction.say("Instruction", task.instruction)
        self._facts.set_text(" · ".join(filter(None, facts)))
        self._plan.say("Plan", task.plan)
        self._evidence.refresh(task, session)
        draft = task.draft and "\n".join(["Approve." if task.draft.approve else "Request changes.", task.draft.body])
        self._draft.say("Its draft of your review", draft or None)
        in_a_banner = task.awaits or task.situation in ("gating", "held", "proposed")
        self._remark.say(
            REMARK_TITLES.get(task.situation, "Summary"), task.summary if in_a_banner else task_remark(task)
        )
        self._reason.say("Why you rejected it", task.judgment.reason if task.judgment else None)
        self._policy.say("Auto-dispatch", task.dispatch.reason if task.dispatch else None)
        shown = next((attempt for attempt in reversed(task.attempts) if attempt.session == session), None)
        rows = [self._row(number, each, each is shown) for number, each in enumerate(task.attempts, start=1)]
        self._attempts_title.set_visibility(bool(rows))
        self._attempts.show(rows[::-1])
        self._log.refresh(task.id)

    def _row(self, number: int, attempt: Attempt, shown: bool) -> Row:
        texts = [text for text in (attempt.prompt and f"“{attempt.prompt}”", attempt.summary) if text]
        return Row(
            attempt.id,
            [
                [Span(task_wording.attempt_title(number, attempt), "cut")],
                [task_wording.attempt_state(attempt)],
                *([Span(text, "dim")] for text in texts),
            ],
            partial(self._show_session, attempt.session) if attempt.session else None,
            hint="\n".join(texts),
            style="shown" if shown and attempt.session else "",
        )


class Passage(Region):
    """A text in full beneath its title, or nothing."""

    def __init__(self, *, markdown: bool = False) -> None:
        super().__init__("optional")
        self._markdown = markdown

    def say(self, title: str, text: str | None) -> None:
        def build(_: object) -> None:
            if text:
                Box("", title, tag="h2")
                with Box("passage", "" if self._markdown else text, role="group", aria_label=title, tabindex=0):
                    if self._markdown:
                        Prose().show(prose.parse(text))

        self.show((title, text), build)


class TaskLog(Box):
    def __init__(self, core: CoreLink) -> None:
        super().__init__()
        self._core = core
        with self:
            self._feed = Feed(core)
            self._list = Rows("Log", "entries")

    def refresh(self, task: str) -> None:
        self._feed.follow(task, partial(self._follow, task))

    async def _follow(self, task: str) -> None:
        newest = await self._core.call(ListEvents(1))  # first, so that no event falls between the log and the rest
        events = {event.id: event for event in await self._core.call(ReadTaskLog(task, MOST_EVENTS))}

        def draw() -> None:
            told = [each for each in events.values() if each.kind not in task_wording.TOLD_BY_THE_ATTEMPT]
            self._list.show([Row(str(each.id), task_wording.event_cells(each)) for each in told[::-1][:MOST_EVENTS]])

        def take(event: Event) -> None:
            if event.task == task and event.kind not in task_wording.TOLD_BY_THE_ATTEMPT:
                events[event.id] = event
                draw()

        draw()
        await self._core.subscribe(FollowEvents(newest[-1].id if newest else 0), take)

"""The dashboard: totals, charts, stuck tasks, and what was spent."""

from collections.abc import Sequence
from functools import partial

from protocol.metrics import Metrics, Range, Spend, StuckTask, WatchMetrics
from protocol.pages import task_address
from ui.web.commands import Command
from ui.web.components.basics import Box, Button, Region, empty
from ui.web.components.rows import Row, Rows
from ui.web.dashboard.chart import Chart
from ui.web.dashboard.plots import day, plots
from ui.web.feed import Feed
from ui.web.spans import Span
from ui.web.window import View, Window
from ui.web.wording.tasks import harness_title
from ui.words import metrics as words

ADDRESS = "/dashboard"
STEPS = {7: 1, 30: 1, 90: 7, 365: 7}  # the ranges, and the days in each of their bars
DEFAULT_DAYS = 30
ADVICE = "Charts appear as tasks are created and finished, and as agents report their tokens."


class DashboardView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._charts: list[Chart] = []
        self._shown_days: int | None = None
        self._tries = 0
        with self:
            with Box("bar project wraps"):
                Box("", "Dashboard", tag="h1")
                with Box("tabs", role="group", aria_label="Range"):
                    self._ranges = {days: Button(f"{days} days", partial(self._choose, days), "tab") for days in STEPS}
                self._dates = Box("days-shown dim grow cut end")
            with Box("page", tabindex=0, role="region", aria_label="Figures"), Box("dashboard"):
                self._feed = Feed(self.core)
                Button("Try again", self._retry, "retry")
                self._waiting = Box("empty dim", role="status")
                with empty("Nothing in these days", ADVICE).set_visibility(False) as self._none:
                    Box("button", "Go to Tasks", tag="a", href="/tasks")
                with Box().set_visibility(False) as self._figures:
                    self._build_figures()

    def _build_figures(self) -> None:
        self._totals = Region("totals", tag="dl")
        self._grid = Box("charts")
        with Box("heading"):
            Box("", "Stuck tasks", tag="h2")
            self._stuck_count = Box("dim")
        Box("small dim rule", f"A task is stuck when it is {words.STUCK_RULE}.", tag="p")
        self._stuck = Rows("Stuck tasks", "needs stuck")
        self._calm = Box("blank dim", "Nothing is stuck.")
        self._spent = Region("charts")

    def refresh(self) -> None:
        days = next((days for days in STEPS if self.window.address.rstrip("/") == f"{ADDRESS}/{days}"), DEFAULT_DAYS)
        for each, button in self._ranges.items():
            button.set(aria_pressed=each == days)
        connected = self.core.state == "connected"
        self._waiting.set_text("Reading the event log…" if connected else "The figures need iCode's core.")
        if days != self._shown_days:
            self._hide()
        self._feed.follow((days, self._tries), partial(self._watch, days))

    def commands(self) -> list[Command]:
        return [Command(f"Dashboard: the last {days} days", partial(self._choose, days)) for days in STEPS]

    def _choose(self, days: int) -> None:
        self.window.go(f"{ADDRESS}/{days}")

    def _retry(self) -> None:
        self._tries += 1
        self.refresh()

    def _hide(self) -> None:
        """Figures of another range would be taken for this one's."""
        self._shown_days = None
        self._dates.set_text("")
        self._waiting.set_visibility(True)
        self._none.set_visibility(False)
        self._figures.set_visibility(False)

    async def _watch(self, days: int) -> None:
        await self.core.subscribe(WatchMetrics(Range(days, STEPS[days], words.own_zone())), self._take)

    def _take(self, found: Metrics) -> None:
        drawn = plots(found)
        anything = bool(found.stuck.count) or not all(plot.blank for plot in drawn)
        self._shown_days = found.days
        self._dates.set_text(f"{day(found.start)} {found.start[:4]} – {day(found.end)} {found.end[:4]}")
        self._waiting.set_visibility(False)
        self._none.set_visibility(not anything)
        self._figures.set_visibility(anything)
        self._totals.show(_totals(found), _list_totals)
        with self._grid:
            self._charts = self._charts or [Chart(plot) for plot in drawn]
        for chart, plot in zip(self._charts, drawn, strict=True):
            chart.show(plot)
        listed, stuck = len(found.stuck.tasks), found.stuck.count
        self._stuck_count.set_text(f"The {listed} oldest of {stuck:,}" if stuck > listed else str(stuck or ""))
        self._stuck.show([self._stuck_row(task) for task in found.stuck.tasks])
        self._calm.set_visibility(not stuck)
        self._spent.show((found.by_project, found.by_harness), lambda _: _list_spending(found))

    def _stuck_row(self, task: StuckTask) -> Row:
        project = self.core.project(task.project)
        state = Span(f"{words.standing(task)} · ", "dim", "◷", since=task.since)
        cells = [[state], [Span(task.title)], [Span(project.name if project else "", "dim")]]
        return Row(task.id, cells, task_address(task.id), hint=task.title)


def _totals(found: Metrics) -> list[tuple[str, str, str]]:
    cycle, usage = found.cycle_time, found.usage
    return [
        ("Created", f"{found.created:,}", ""),
        ("Finished", f"{found.finished:,}", words.outcomes(found)),
        ("Done", f"{found.done:,}", f"{found.merged:,} merged"),
        ("Cycle time p50", words.duration(cycle.p50), f"p90 {words.duration(cycle.p90)}" if cycle.tasks else ""),
        ("Backlog", f"{found.backlog:,}", "now"),
        ("Stuck", f"{found.stuck.count:,}", "now"),
        ("Tokens", words.brief(usage.tokens), "") if usage.tokens else ("Tokens", words.NOTHING, "none reported"),
        ("Cost", words.cost(usage), f"unknown for {words.brief(n)} tokens" if (n := usage.unpriced_tokens) else ""),
    ]


def _list_totals(totals: list[tuple[str, str, str]]) -> None:
    for name, value, remark in totals:
        with Box():
            Box("small dim", name, tag="dt")
            Box("total", value, tag="dd")
            Box("small dim optional", remark, tag="dd")


def _list_spending(found: Metrics) -> None:
    if not found.by_harness:
        return
    by_project: list[tuple[str, str, Spend]] = []
    for project in found.by_project:
        name = project.name if project.managed else f"{project.name} (not managed)"
        if len(project.harnesses) == 1:
            by_project.append((f"{name} · {harness_title(project.harnesses[0].harness)}", "", project))
        else:
            by_project += [(name, "", project), *((harness_title(h.harness), "part", h) for h in project.harnesses)]
    _table("Project", by_project)
    with _table("Harness", [(harness_title(each.harness), "", each) for each in found.by_harness]):
        if found.usage.unpriced_tokens:
            Box("small dim", words.UNPRICED, tag="p")


def _table(noun: str, rows: Sequence[tuple[str, str, Spend]]) -> Box:
    title, most = f"Tokens and cost by {noun.lower()}", max((spend.tokens for *_, spend in rows), default=0) or 1
    with Box("spending") as box:
        Box("", title, tag="h2")
        with Box("figures", tag="table", aria_label=title):
            with Box(tag="thead"), Box(tag="tr"):
                for heading in (noun, "Input", "Output", "Cost"):
                    Box("", heading, tag="th", scope="col")
            with Box(tag="tbody"):
                for name, look, spend in rows:
                    with Box(look, tag="tr").style(f"--share: {spend.tokens / most:.1%}"):
                        Box("cut", name, tag="th", scope="row", title=name)
                        for number in (spend.input_tokens, spend.output_tokens):
                            Box("", words.brief(number), tag="td", title=f"{number:,}")
                        Box("", words.cost(spend), tag="td")
    return box

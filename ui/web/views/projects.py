"""Home: what needs the person, then a row for each project."""

from functools import cache, partial
from pathlib import Path

from protocol.attention import ProjectSummary
from protocol.harnesses import HarnessInfo
from protocol.needs import Need
from protocol.pages import need_address
from protocol.profile import Profile
from protocol.projects import Project
from protocol.sessions import Session
from protocol.targets import LOCAL
from protocol.tasks import RetryTask
from ui.web import commands, notices
from ui.web.commands import Command
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Sentence, empty
from ui.web.components.rows import Row, Rows
from ui.web.dialogs.add_project import AddProjectDialog
from ui.web.dialogs.keys import keycaps
from ui.web.dialogs.new_session import new_session
from ui.web.dialogs.task_forms import new_task
from ui.web.harness_list import HarnessList
from ui.web.spans import Span
from ui.web.views.project_actions import open_project, project_actions
from ui.web.views.session_actions import SessionActions
from ui.web.window import View, Window
from ui.web.wording import general as wording
from ui.web.wording.tasks import queue_in_brief
from ui.web.workflow.badges import badge_spans
from ui.words.basics import count
from ui.words.sessions import NEEDS
from ui.words.tasks import CHECKS, CONFLICT

FIRST_NEEDS = 8  # so that the projects stay in view
NEXT_STEPS = {"review": "Review", "proposal": "Decide"}
GONE = "There is no repository at {path}. Bring it back, or run: icode project set {id} path PATH"
NO_AGENT = "Install one with its command, sign in to it once, and check again. To look around first, run `icode demo`."
WELCOME = (
    "Add a git repository, then start an agent on it. Each session gets a worktree and a branch of its own, and "
    "keeps running when you close this window."
)


class ProjectsView(View):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._filter = "All"
        self._all_needs = False
        with self:
            with Box("bar"):
                Box("", "Projects", tag="h1")
                self._summary = Box("dim grow cut")
                search = Button("Search or run a command", window.open_palette, "search")
                with search.set(data_icon="search"), Box(tag="span"):
                    keycaps(commands.PALETTE)
                self._new = Button("New session", partial(new_session, window))
                self._new_task = Button("New task", partial(new_task, window), "primary")
            with Box("page"):
                self._welcome = Region()
                with Box("setup", tag="section") as self._setup:
                    Box("", "No agent is installed yet", tag="h2")
                    Sentence("dim", NO_AGENT, tag="p")
                    HarnessList(self.core, "Agents", on_load=self._take_harnesses)
                self._setup.set_visibility(False)
                with Box() as self._listed:
                    self._build_projects()

    def _build_projects(self) -> None:
        with Box("heading"):
            Box("", "Needs you", tag="h2")
            self._need_count = Box("dim grow")
            self._more_needs = Button("Show more", self._toggle_needs, "link")
        self._needs = Rows("Needs you", "needs")
        self._calm = Box("blank dim", "Nothing needs you.")
        with Box("heading"):
            with Box("tabs grow", role="group", aria_label="Filter projects"):
                self._filters = {name: Button(name, partial(self._set_filter, name), "tab") for name in wording.FILTERS}
            Button("Add project", partial(AddProjectDialog, self.window))
        self._projects = Rows("Projects", "tabled", ["Project", "In flight", "Needs", "Last active", "Actions"])
        self._no_match = Box("blank dim", "No project matches this filter.")

    def refresh(self) -> None:
        overview = self.core.overview
        live = sum(row.live for row in overview.projects)
        sessions = [count(live, "live session")] if live else []
        queue = [queue_in_brief(overview.queue)] if any(row.tasks for row in overview.projects) else []
        self._summary.set_text(" · ".join(sessions + queue))
        for button in (self._new, self._new_task):
            button.block(None if overview.projects else "Add a project first.")
        self._welcome.show(not overview.projects, self._greet)
        self._listed.set_visibility(bool(overview.projects))

        needs = overview.needs if self._all_needs else overview.needs[:FIRST_NEEDS]
        self._need_count.set_text(str(len(overview.needs) + overview.more_needs or ""))
        self._needs.show([self._need_row(need, first=not place) for place, need in enumerate(needs)])
        self._more_needs.set_visibility(len(overview.needs) > FIRST_NEEDS)
        self._more_needs.set_text("Show fewer" if self._all_needs else f"Show {len(overview.needs) - FIRST_NEEDS} more")
        self._calm.set_visibility(not overview.needs)

        for name, matches in wording.FILTERS.items():
            self._filters[name].set(aria_pressed=name == self._filter)
            self._filters[name].set_text(f"{name} {sum(map(matches, overview.projects))}")
        shown = [self._project_row(row) for row in overview.projects if wording.FILTERS[self._filter](row)]
        self._projects.show(shown)
        self._no_match.set_visibility(not shown)

    def commands(self) -> list[Command]:
        return [Command(f"Filter projects: {name}", partial(self._set_filter, name)) for name in wording.FILTERS]

    def _set_filter(self, name: str) -> None:
        self._filter = name
        self.refresh()

    def _toggle_needs(self) -> None:
        self._all_needs = not self._all_needs
        self.refresh()

    def _take_harnesses(self, harnesses: list[HarnessInfo]) -> None:
        self._setup.set_visibility(not any(harness.agent and harness.status == "available" for harness in harnesses))

    def _greet(self, first_run: bool) -> None:
        if first_run:
            with empty("Run coding agents side by side", WELCOME).classes("welcome"):
                Button("Add project", partial(AddProjectDialog, self.window), "primary")
                Box("button link", "Or find those in a folder", tag="a", href="/settings/projects")

    def _need_row(self, need: Need, *, first: bool) -> Row:
        project, session = self.core.project(need.project), self.core.session(need.session or "")
        where = " · ".join(filter(None, [project.label if project else "", session.harness_title if session else ""]))
        address = need_address(need)
        summary = wording.gist(need.summary) if need.kind == "setup_failed" else need.summary
        marks = [] if need.check == "none" else [CHECKS[need.check]]
        marks += [CONFLICT] if any(need.session in each.sessions for each in self.core.overview.conflicts) else []
        step = NEXT_STEPS.get(need.kind, "Open")
        opener = Action(
            step, f"{step} {need.title}", partial(self.window.go, address), "primary" if first else "button"
        )
        return Row(
            f"{address} {need.session} {need.kind}",
            [
                wording.need_state(need),
                [Span(need.title, "strong cut"), *badge_spans(marks), Span(summary, "dim cut after-badges")],
                [Span(where, "dim")],
            ],
            address,
            [*self._remedies(need, session), opener],
            hint=need.summary,
            style="urgent" if NEEDS[need.kind].tone == "need" else "",
        )

    def _remedies(self, need: Need, session: Session | None) -> list[Action]:
        """A failed task can go on where it stopped, as after a reboot. A session has what its own banner offers."""
        if need.task and need.session and need.kind == "failed":
            go_on = partial(self.core.call, RetryTask(need.task, same_checkout=True))
            return [Action("Continue", f"Continue: {need.title}", go_on)]
        if need.task or not session:
            return []
        notice, offered = notices.state_notice(session), SessionActions(self.window, session).on_offer()
        labels = notice.offers if notice else ()
        return [Action(label, f"{label}: {session.title}", offered[label].run) for label in labels]

    def _project_row(self, row: ProjectSummary) -> Row:
        project = row.project
        marks = [wording.BYPASS] if project.bypass_permissions else []
        return Row(
            project.id,
            [
                [Span(project.label, "strong cut"), *marks, Span(_short_path(project), "dim path path-start path-end")],
                wording.in_flight(row) if project.available else _unavailable(row),
                wording.needs_in_brief([n for n in self.core.overview.needs if n.project == project.id], row.unread),
                [Span("", "dim", since=project.last_active, ago=True) if project.last_active else wording.NOTHING],
            ],
            partial(open_project, self.window, row),
            project_actions(self.window, project),
            name=project.name,
            hint=project.location if project.available else GONE.format(path=project.location, id=project.id),
        )


def _short_path(project: Project) -> str:
    path = Path(project.path)
    if project.target == LOCAL and path.is_relative_to(home := _home()):
        return str("~" / path.relative_to(home))
    return project.path


@cache
def _home() -> Path:
    """As the core sees it."""
    profile = Profile.current()
    return profile.home.parent if profile.is_demo else Path.home()


def _unavailable(row: ProjectSummary) -> list[Span]:
    rest = wording.in_flight(row)
    rest = [Span("repository not found", "dim")] if rest == [wording.NOTHING] else rest
    return [wording.UNAVAILABLE, Span(" · ", "dim"), *rest]

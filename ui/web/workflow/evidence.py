"""What a task's brief says of its checkouts, checks, pull requests and findings."""

from collections.abc import Callable
from functools import partial

from protocol.tasks import Task
from ui.web.components.basics import Box
from ui.web.components.rows import Row, Rows
from ui.web.spans import Span
from ui.web.window import Window
from ui.web.wording.general import span_of
from ui.web.workflow.badges import badge_spans
from ui.words.tasks import CHECKS, comment_in_words, finding_in_words, parts_of, pull_badges


class Section(Box):
    """Rows beneath a title, or nothing."""

    def __init__(self, title: str) -> None:
        super().__init__()
        with self:
            Box("", title, tag="h2")
            self._rows = Rows(title, "entries")

    def show(self, rows: list[Row]) -> None:
        self.set_visibility(bool(rows))
        self._rows.show(rows)


class Evidence(Box):
    def __init__(self, window: Window, show_session: Callable[[str], object]) -> None:
        super().__init__()
        self._window = window
        self._show_session = show_session
        with self:
            self._parts, self._checks, self._github = Section("Checkouts"), Section("Check"), Section("GitHub")
            self._findings, self._comments = Section("The reviewer's findings"), Section("Comments to send")

    def refresh(self, task: Task, shown: str | None) -> None:
        parts = dict(zip(parts_of(task), (task.project, *task.also), strict=False))
        self._parts.show([self._part(id, project, id == shown) for id, project in parts.items() if task.also])
        self._checks.show(
            [
                Row(
                    each.session,
                    [
                        [
                            span_of(CHECKS[each.state]),
                            Span(self._name(parts[each.session]) if task.also else "", "dim"),
                        ],
                        *[[Span(each.detail, "dim whole")]] * bool(each.state == "stale" and each.detail),
                    ],
                )
                for each in task.checks
                if each.state != "none" and each.session in parts and not task.entrants
            ]
        )
        self._github.show(self._on_github(task))
        verdict = task.verdict
        said = [verdict.summary, *map(finding_in_words, verdict.findings)] if verdict else []
        self._findings.show(_paragraphs(said))
        self._comments.show(_paragraphs([comment_in_words(each) for pull in task.pulls for each in pull.comments]))

    def _part(self, session: str, project: str, shown: bool) -> Row:
        return Row(session, [[Span(self._name(project))]], partial(self._show_session, session), style="shown" * shown)

    def _on_github(self, task: Task) -> list[Row]:
        rows, visit = [], self._window.browser.open
        if issue := task.issue:
            labels = [Span(each, "badge dim") for each in (issue.state, *issue.labels)]
            rows.append(
                Row(
                    issue.url,
                    [[Span(f"#{issue.number} {issue.title}", "cut")], labels],
                    partial(visit, issue.url),
                    hint=issue.url,
                )
            )
        for pull in filter(None, [task.reviewing, *(each.request for each in task.pulls)]):
            cells = [
                [Span(pull.repository.partition("/")[2], "cut grow"), Span("", "dim", since=pull.asked_at, ago=True)],
                badge_spans(pull_badges(pull)),
            ]
            rows.append(Row(pull.url, cells, partial(visit, pull.url), hint=f"{pull.url}, as it was when last read"))
        return rows

    def _name(self, project: str) -> str:
        found = self._window.core.project(project)
        return found.name if found else project


def _paragraphs(texts: list[str]) -> list[Row]:
    return [Row(str(place), [[Span(text, "whole")]]) for place, text in enumerate(texts) if text]

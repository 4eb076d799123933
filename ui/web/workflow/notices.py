"""The banners of a task: its gate's progress, what is wrong with its work, and what it waits for."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from protocol.evidence import FROM_A_FORK
from protocol.gates import SendBack
from protocol.pages import LANDINGS
from protocol.tasks import Task
from ui.web.components.actions import Action
from ui.web.components.basics import Box, Button, Region, Sentence
from ui.web.components.phrase import Phrase
from ui.web.spans import Span
from ui.web.window import Window
from ui.words.tasks import STEPS, advice, awaited, flag

REVIEW_STEPS = {"commit": "Diff", "check": "Check", "publish": "Pull request", "ci": "CI", "review": "Review"}


class Notice(NamedTuple):
    tone: str
    text: str
    offers: tuple[str, ...] = ()  # labels of the task's actions
    trouble: SendBack | None = None


class TaskNotices(Box):
    def __init__(self, window: Window) -> None:
        super().__init__("banners", role="status")
        self._window = window
        self._actions: Mapping[str, Action] = {}
        with self:
            with Box("banner") as self._gate:  # not a Region: its progress changes under the pointer
                self._steps = Phrase("steps", role="group", aria_label="Gate")
                self._progress = Box("grow dim", aria_live="off")
                Button("Cancel gate", partial(self._do, "Cancel gate"))
            self._others = Region()

    def refresh(self, task: Task, actions: Mapping[str, Action]) -> None:
        self._actions, gate = actions, task.gate
        self._gate.set_visibility(bool(gate and gate.status == "running"))
        if gate:
            self._steps.show(_steps(task) if gate.kind == "review" else [Span(STEPS[gate.step], "work", "●")])
            self._progress.set_text(gate.detail)
        notices = [
            each._replace(offers=tuple(it for it in each.offers if it in actions))
            for each in _notices(task, self._window.mira.name)
        ]
        self._others.show((notices, task.landing), lambda _: self._build(notices, task))

    def _build(self, notices: list[Notice], task: Task) -> None:
        if task.landing:
            with Box("banner"):
                Box("grow", "It is in a landing train.")
                Box("button", "Follow the train", tag="a", href=LANDINGS)
        for notice in notices:
            first, _, rest = notice.text.partition("\n")
            with Box(f"banner {notice.tone}"):
                with Box("grow"):
                    Sentence("", first)
                    if rest.strip():
                        Box("output", rest.strip(), tag="pre", tabindex=0)
                if notice.trouble:
                    Button("Send to its agent", partial(self._window.core.call, notice.trouble))
                for label in notice.offers:
                    Button(label, partial(self._do, label))

    def _do(self, label: str) -> object:
        action = self._actions.get(label)
        return action and action.run()


def _steps(task: Task) -> list[Span]:
    assert task.gate
    place, spans = list(REVIEW_STEPS).index(task.gate.step), []
    with_ci = any(pull.request.ci != "none" for pull in task.pulls)
    lacking = {"check": task.check == "none", "publish": not task.pulls, "ci": not with_ci}
    for number, (step, title) in enumerate(REVIEW_STEPS.items()):
        if number >= place or not lacking.get(step):  # what it did not have, it has not passed
            spans.append(
                Span(title, *(("ok", "✓") if number < place else ("work", "●") if number == place else ("dim", "○")))
            )
    return spans


def _notices(task: Task, mira: str) -> list[Notice]:
    gate, may_send = task.gate, "send_back" in task.actions
    found = [
        Notice("" if each.kind == "comments" else "bad", each.summary, trouble=SendBack(task.id, [each.kind]))
        for each in task.troubles
        if may_send
    ]
    if gate and gate.status == "failed" and not task.outcome:
        found.append(Notice("bad", f"The {gate.kind} gate failed. {gate.detail}"))
    if gate and (gate.kind, gate.status) == ("rebase", "passed") and not task.outcome:
        again = "Run review gate" if task.workflow == "planned" else "Push" if task.pulls else ""
        found.append(Notice("", gate.detail, (again,)))
    if task.awaits and not task.outcome:
        found.append(
            Notice("warning" if any(each.stuck for each in task.awaits) else "", awaited(task), ("Start anyway",))
        )
    if task.outcome == "accepted" and task.judgment and task.judgment.stale:
        found.append(Notice("warning", "Its files have changed since you accepted it."))
    if task.proposed and task.reviewing and task.reviewing.fork:
        found.append(Notice("warning", FROM_A_FORK))
    if not task.outcome:
        closed = (pull.request.number for pull in task.pulls if pull.request.state == "closed")
        found += [Notice("warning", f"#{number} was closed without merging.") for number in closed]
        found += [Notice("warning", each.detail) for each in task.checks if each.state == "none" and each.detail]
    found += [Notice("warning", flagged)] if (flagged := flag(task)) else []
    return found + ([Notice("", f"{mira} {advised}")] if (advised := advice(task)) else [])

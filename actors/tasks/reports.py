"""What an agent may say about its own task. Pure rules."""

from typing import Literal

from attrs import evolve, frozen

from actors.sessions.delivery import checked_text
from actors.sessions.lifecycle import title_from
from actors.tasks.moves import working_stage
from actors.tasks.record import Block, TaskRecord
from actors.toolkit.text import one_line, printable, shorten
from protocol.errors import IcodeError
from protocol.evidence import ReviewDraft

MAX_DOING = 200
MAX_REASON = 2000


@frozen
class Declare:
    status: Literal["blocked", "working"]
    reason: str = ""


@frozen
class Retitle:
    title: str


@frozen
class SavePlan:
    plan: str
    to_approve: bool = False  # the person does that before it is implemented


@frozen
class Doing:
    text: str


@frozen
class AskToDelete:
    reason: str


Report = Declare | Retitle | SavePlan | Doing | AskToDelete | ReviewDraft


def after_report(task: TaskRecord, session: str, turn: int, report: Report) -> TaskRecord:
    attempt = task.holder
    if attempt is None or attempt.session != session or attempt.stopping:
        raise IcodeError("BAD_STATE", f"This session has no attempt of {task.id} under way.")
    match report:
        case Declare("blocked", reason):
            block = Block(_filled(shorten(printable(reason).strip(), MAX_REASON), "reason"), turn)
            blocked = evolve(attempt, status="waiting", waits_for="blocked", note=block.reason, block=block)
            return evolve(task.with_attempt(blocked), stage="planning" if task.stage == "planning" else "blocked")
        case Declare():
            if attempt.waits_for == "blocked":
                attempt = evolve(attempt, status="running", waits_for=None, note="")
            return evolve(task.with_attempt(evolve(attempt, block=None)), stage=working_stage(task))
        case Retitle(title):
            return evolve(task, title=_filled(title_from(title), "title"))
        case ReviewDraft(approve, body):
            body = checked_text(body).strip()
            return evolve(task, draft=ReviewDraft(approve, body if approve else _filled(body, "body")))
        case SavePlan(plan, to_approve):
            if task.gated and task.stage != "planning":  # the reviewer judges its work by that
                raise IcodeError("BAD_STATE", "The plan is settled.", "If it is wrong, report that you are blocked.")
            if task.stage == "planning":
                task = evolve(task, plan_state="to_approve" if to_approve else "saved")
            return evolve(task, plan=_filled(checked_text(plan).strip(), "plan"))
        case Doing(text):
            return evolve(task, doing=one_line(text, MAX_DOING))
        case AskToDelete(reason):
            return evolve(task, delete_request=_filled(shorten(printable(reason).strip(), MAX_REASON), "reason"))


def _filled(text: str, name: str) -> str:
    if not text:
        raise IcodeError("BAD_VALUE", f"The {name} is empty.")
    return text

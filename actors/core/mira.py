"""What becomes of a request that Mira's role allows, before its handler gets it."""

from typing import Any

from attrs import evolve

from actors.core.parts import Parts
from actors.tasks.service import filled
from protocol.errors import IcodeError
from protocol.supervisors import Supervise
from protocol.tasks import CancelTask, RetryTask, SendToTask, ShowTask, Task

# It also keeps a / or a ! from the start of the line, where an agent would run the rest as a command.
FROM_MIRA = "From the person's assistant in iCode: "


async def confine(parts: Parts, request: Any) -> Any:
    if isinstance(request, SendToTask | RetryTask | CancelTask):
        task = await parts.tasks.show(ShowTask(request.task))
        if why := _for_the_person(task, request):
            raise IcodeError("FORBIDDEN", f"{task.id} {why}, so that is for the person to do.")
        if isinstance(request, SendToTask):
            await parts.dispatching.require_harmless(task, text := filled(request.text, "message"))
            return evolve(request, text=FROM_MIRA + text, sender="mira")
    if isinstance(request, Supervise) and request.prompt and request.prompt.strip():
        return evolve(request, prompt=FROM_MIRA + request.prompt, sender="mira")
    return request


def _for_the_person(task: Task, request: SendToTask | RetryTask | CancelTask) -> str | None:
    """Where the request would amount to a decision of theirs, or undo one."""
    if task.delete_request is not None:
        return "has an agent who asks to drop it"
    if task.reviewing:
        return "reviews another's code"
    if isinstance(request, CancelTask) and (request.close_pulls or task.situation in ("gating", "merging", "held")):
        return "has work that is on its way to a merge"
    if task.group == "review" and not isinstance(request, SendToTask):
        return "awaits review"
    if task.outcome and task.workflow == "planned":
        return "would be published again"
    return "was turned down" if task.outcome == "rejected" or (task.outcome and not task.attempts) else None

"""What becomes of a request that Mira's role allows, before its handler gets it."""

from typing import Any

from attrs import evolve

from actors.core.parts import Parts
from actors.tasks.service import filled
from protocol.errors import IcodeError
from protocol.supervisors import Supervise
from protocol.tasks import RetryTask, SendToTask, ShowTask

# It also keeps a / or a ! from the start of the line, where an agent would run the rest as a command.
FROM_MIRA = "From the person's assistant in iCode: "


async def confine(parts: Parts, request: Any) -> Any:
    match request:
        case SendToTask():
            return evolve(request, text=FROM_MIRA + filled(request.text, "message"), sender="mira")
        case Supervise() if request.prompt and request.prompt.strip():
            return evolve(request, prompt=FROM_MIRA + request.prompt, sender="mira")
        case RetryTask():
            task = await parts.tasks.show(ShowTask(request.task))
            if task.outcome == "rejected" or (task.outcome and not task.attempts):
                raise IcodeError("FORBIDDEN", f"{task.id} was turned down, and only the person can take that back.")
    return request

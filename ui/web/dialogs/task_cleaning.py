"""Removing a finished task's checkouts."""

from protocol.errors import IcodeError
from protocol.sessions import Session, ShowSession
from protocol.tasks import CleanTask, Task
from protocol.undo import RestoreSession
from ui.web.components.basics import Toast
from ui.web.core_link import CoreLink
from ui.web.dialogs.removal import Removal
from ui.web.window import Window
from ui.words.basics import count
from ui.words.tasks import parts_of


async def clean_task(window: Window, task: Task, *, others: bool = False) -> None:
    """After a refusal it goes one by one, so that a Discard covers only the checkout whose work it has listed."""
    core = window.core
    present = await _with_checkouts(core, task, others)

    async def restore() -> None:
        for session in present:
            await core.call(RestoreSession(session.id))

    async def remove_the_rest() -> None:
        if left := await _with_checkouts(core, task, others):
            await Removal(window, left[0], afterwards=remove_the_rest).remove()
        else:
            Toast(f"Removed {count(len(present), 'checkout')} of “{task.title}”. Branches are kept.", undo=restore)

    try:
        await core.call(CleanTask(task.id, others=others))
    except IcodeError as error:
        if "session" not in error.details:
            raise
    await remove_the_rest()


async def _with_checkouts(core: CoreLink, task: Task, others: bool) -> list[Session]:
    found, spared = [], parts_of(task) if others else []
    for session_id in dict.fromkeys(
        id for it in task.attempts for id in (it.session, *it.companions) if id and id not in spared
    ):
        try:
            found.append(await core.call(ShowSession(session_id)))
        except IcodeError as error:
            if error.code != "SESSION_NOT_FOUND":  # it was cleaned long ago
                raise
    return [session for session in found if session.state != "removed"]

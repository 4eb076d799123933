"""Tidying a project: the sessions that have landed, and a branch that a removal has left."""

from functools import partial

from protocol.errors import IcodeError
from protocol.projects import Project
from protocol.sessions import Session
from protocol.undo import CleanProject, DeleteBranch, ListLanded, RestoreSession
from ui.web.components.basics import Box, Handler, Toast
from ui.web.components.forms import Field, labelled
from ui.web.components.modal import FormDialog, ask
from ui.web.core_link import CoreLink
from ui.web.wording import general as wording
from ui.web.wording import undo as undo_wording
from ui.words.basics import count

LANDED = "The work of each is all committed and merged. Its worktree is deleted, and its branch stays."


async def clean_up_landed(core: CoreLink, project: Project) -> None:
    if not (landed := await core.call(ListLanded(project.id))):
        Toast(f"Nothing to clean up: no session of {project.name} has all its work committed and merged.")
        return
    verb = f"Remove {count(len(landed), 'session')}"
    with ask(f"Clean up what has landed in {project.name}?", verb, partial(_clean, core, project, landed)):
        Box("", LANDED, tag="p")
        with Box("reasons", tag="ul"):
            for session in landed:
                with Box("", session.title, tag="li"):
                    runs = " · still runs, and is stopped first" if wording.runs_anything(session) else ""
                    Box("dim", f" · {session.branch}{runs}", tag="span")


async def _clean(core: CoreLink, project: Project, landed: list[Session]) -> None:
    titles = {session.id: session.title for session in landed}
    cleaned = await core.call(CleanProject(project.id, any(map(wording.runs_anything, landed)), list(titles)))

    async def restore() -> None:
        for session in cleaned.removed:
            await core.call(RestoreSession(session.id))

    lines = [f"Removed {count(len(cleaned.removed), 'session')}."]
    lines += (f"“{titles[each.session]}” was kept. {wording.gist(each.message)}" for each in cleaned.failed)
    Toast("\n".join(lines), tone="bad" if cleaned.failed else "", undo=restore if cleaned.removed else None)


async def delete_branch(core: CoreLink, project: str, name: str, then: Handler) -> None:
    async def delete(typed: str | None) -> None:
        Toast(undo_wording.deleted(await core.call(DeleteBranch(project, name, typed))), lasting=True)
        then()

    try:
        await delete(None)
    except IcodeError as error:
        if error.code != "BRANCH_UNMERGED":
            raise
        with FormDialog("Delete an unmerged branch?", lambda values: delete(values["name"])).body("Delete", "danger"):
            Box("", error.message, tag="p")
            with labelled("To delete it, type its name"):
                Field("name", required=True, autofocus=True).classes("code")

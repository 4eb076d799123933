"""Telling an agent of a conflict."""

from functools import partial

from protocol.radar import Entry, ReadRadar
from protocol.sessions import Session
from ui.web.components.actions import Action
from ui.web.components.basics import Toast
from ui.web.core_link import CoreLink
from ui.words import conflicts
from ui.words.sessions import is_agent


def title_of(core: CoreLink, session: str) -> str:
    return found.title if (found := core.session(session)) else session


def against(core: CoreLink, entry: Entry, session: str) -> str:
    other = conflicts.other_side(entry, session)
    return f"“{title_of(core, other)}”" if other else f"its base, {conflicts.base_of(entry)}"


def tell_action(core: CoreLink, entry: Entry, session: str, label: str) -> Action | None:
    """None for a plain shell, which would run the message."""
    found = core.session(session)
    if not found or not (found.task or is_agent(found)):
        return None
    name = f"{label}: “{found.title}” conflicts with {against(core, entry, session)}"
    return Action(label, name, partial(_tell, core, found, entry.sessions))


async def _tell(core: CoreLink, session: Session, sides: list[str]) -> None:
    """The conflict as it is now, which may be more than the page has room for."""
    report = await core.call(ReadRadar(session.project))
    if not (entries := [entry for entry in report.entries if entry.sessions == sides]):
        Toast("The radar no longer shows that conflict, so nothing was sent.")
        return
    await core.call(conflicts.telling(session, entries, {party.session: party.branch for party in report.parties}))
    Toast(f"“{session.title}” gets the message as soon as its agent is free.")

"""The radar's findings in words, for the command line and the pages, and the message that tells an agent of them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from protocol.messages import Request
from protocol.radar import Clash, Entry, Kind, Range
from protocol.sessions import SendMessage, Session
from protocol.tasks import SendToTask
from ui.words.basics import count

MOST_TOLD = 10  # entries in a message, and files of each

KINDS: dict[Kind, str] = {
    "content": "changed on both sides",
    "add/add": "added on both sides",
    "binary": "a binary file, changed on both sides",
    "delete/edit": "deleted on one side and changed on the other",
    "rename": "renamed or moved in ways that disagree",
    "file/folder": "a file on one side and a folder on the other",
    "submodule": "a submodule, moved on both sides",
    "other": "changed in ways that git cannot combine",
}


def other_side(entry: Entry, session: str) -> str | None:
    """None if that is the base."""
    return next((each for each in entry.sessions if each != session), None)


def base_of(entry: Entry) -> str:
    return (entry.base or "").split("/", 2)[-1]


def lines(ranges: Sequence[Range]) -> str:
    spelled = ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in ranges)
    return spelled and f"line{'' if spelled.isdigit() else 's'} {spelled}"


def place(entry: Entry, clash: Clash, session: str, here: str = "here", there: str = "there") -> str:
    """Where in the file, as `session` sees it; or what happened to the file, if it has no lines."""
    own, other = (clash.ours, clash.theirs) if session == entry.sessions[0] else (clash.theirs, clash.ours)
    found = [f"{lines(ranges)} {side}" for ranges, side in ((own, here), (other, there)) if ranges]
    return "; ".join(found if clash.kind == "content" and found else [KINDS[clash.kind], *found])


def more_files(number: int) -> str:
    return f"and {count(number, 'more file')}"


def telling(session: Session, entries: Sequence[Entry], branches: Mapping[str, str]) -> Request[Any]:
    """`branches` are by session. It names no title: another agent may have written that."""
    told = [f"iCode's trial merges show conflicts in your work at {session.worktree}, uncommitted edits included."]
    for entry in entries[:MOST_TOLD]:
        other = other_side(entry, session.id)
        who = f"another agent's work, on the branch {branches[other]}" if other else f"your base, {base_of(entry)}"
        told.append(f"With {who}:")
        for clash in entry.clashes[:MOST_TOLD]:
            path = json.dumps(clash.path[-300:], ensure_ascii=not clash.path.isprintable())
            told.append(f"- {path}: {place(entry, clash, session.id, 'in yours', 'in theirs')}")
        if more := entry.more_files + len(entry.clashes[MOST_TOLD:]):
            told.append(f"- {more_files(more)}")
    if more := len(entries[MOST_TOLD:]):
        told.append(f"And with {count(more, 'other')}.")
    if any(entry.base for entry in entries):
        told.append("Bring your branch up to date with its base, and resolve the conflicts.")
    if not all(entry.base for entry in entries):
        told.append(
            "Where your task allows, rework your change so that both merge cleanly; otherwise say why it cannot. "
            "Leave the other agent's branch and worktree alone."
        )
    text = "\n".join(told)
    return SendToTask(session.task, text, session=session.id) if session.task else SendMessage(session.id, text)

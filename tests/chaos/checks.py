"""What must hold after every fault. Each check takes a `World`, and gives a sentence for each thing that is wrong."""

import re
from collections import Counter

from attrs import Factory, frozen

from protocol.landing import UNDER_WAY

# Refusals that name a cause of their own, which may be what an earlier fault has left.
PLAIN = re.compile(
    r".*_UNREACHABLE|BAD_STATE|SESSION_(BUSY|LIVE|NOT_LIVE|PREPARING|NOT_FOUND)|MESSAGE_NOT_FOUND|TREE_CHANGED"
)
CAUSES = {"fill_disk": "is full|No space left", "fill_disk_and_kill_core": "is full|No space left"}
CAUSES |= {"hold_git_lock": r"\.lock"}


@frozen
class World:
    damage: list[str] = Factory(list)  # what SQLite and git find in their files
    promised: set[tuple] = Factory(set)
    found: set[tuple] = Factory(set)  # facts, as the database, the files and git have them
    heard: dict[str, list[str]] = Factory(dict)  # by session, the prompts that its agent really got
    allowed: Counter = Factory(Counter)  # by prompt, where the person or a schedule has asked more than once
    sessions: list = Factory(list)
    messages: list = Factory(list)
    tasks: list = Factory(list)
    landings: list = Factory(list)
    worktrees: set[str] = Factory(set)  # on disk
    processes: dict[int, tuple[int, str]] = Factory(dict)  # each one's parent and command
    daemons: set[int] = Factory(set)  # the core, the host and the interface, with their helpers
    locks: list[str] = Factory(list)  # git's
    uncommitted: list[str] = Factory(list)  # in the primary checkouts
    crashes: list[str] = Factory(list)


def is_whole(world):
    yield from world.damage
    yield from (f"An actor crashed: {crash}" for crash in world.crashes)


def nothing_is_lost(world):
    yield from (f"Acknowledged, and lost: {fact}" for fact in sorted(world.promised - world.found))


def nothing_ran_twice(world):
    for prompt, times in Counter(prompt for prompts in world.heard.values() for prompt in prompts).items():
        if times > max(world.allowed[prompt], 1):
            yield f"{prompt!r} ran {times} times."
    for session, prompts in world.heard.items():
        if len(set(prompts)) < len(prompts):
            yield f"{session} got a prompt twice: {prompts}"


def no_status_is_false(world):
    """The people rest during a check, so whatever claims to be under way must come to its end."""
    for session in world.sessions:
        if session.state in ("preparing", "starting", "unavailable") or session.removing:
            yield f"It stays under way: {session}"
        if session.state == "live" and session.activity == "working":
            yield f"It stays at work: {session}"
        if session.state == "live" and session.pid not in world.processes:
            yield f"{session.id} is live without a process."
        if session.state != "removed" and (session.worktree_state == "ok") != (session.worktree in world.worktrees):
            yield f"The worktree of {session.id} is not {session.worktree_state}."
    for message in world.messages:
        heard = message.text in world.heard.get(message.session, [])
        if message.status in ("held", "delivered") and heard != (message.status == "delivered"):
            yield f"{message.id} is not {message.status}."
    for task in world.tasks:
        if task.group in ("queued", "under_way"):
            yield f"It stays under way: {task}"
        for session, completed in Counter(it.session for it in task.attempts if it.status == "completed").items():
            if completed > len(world.heard.get(session, [])):
                yield f"{task.id} has completed an attempt of which its agent never heard."
    yield from (f"It stays under way: {landing}" for landing in world.landings if landing.state in UNDER_WAY)


def nothing_is_left_over(world):
    terminals = [each for session in world.sessions for each in (session, *session.terminals) if each.state == "live"]
    rightful = {each.pid for each in terminals}

    def belongs(pid):
        return pid in rightful or (pid in world.processes and belongs(world.processes[pid][0]))

    for pid, (_, command) in world.processes.items():
        if pid not in world.daemons and not belongs(pid):
            yield f"Process {pid} is left over: {command}"
    owned = {session.worktree for session in world.sessions if session.state != "removed" and not session.scratch}
    yield from (f"The worktree {path} is left over." for path in sorted(world.worktrees - owned))
    yield from (f"{path} is left over." for path in (*world.locks, *world.uncommitted))


CHECKS = is_whole, nothing_is_lost, nothing_ran_twice, no_status_is_false, nothing_is_left_over


def wrongs(world):
    return [sentence for check in CHECKS for sentence in check(world)]


def explains(error, faults):
    """Whether a refusal during these faults tells the person what to do about it."""
    if error.code == "INTERNAL":
        return False
    if PLAIN.fullmatch(error.code) or not all(fault in CAUSES for fault in faults):
        return True
    return any(re.search(CAUSES[fault], str(error)) for fault in faults)

"""A session's state as a shape and a word, the same in the control room and on the command line."""

import shlex
from typing import TYPE_CHECKING

from ui.words.basics import Look

if TYPE_CHECKING:  # a command loads only its own subject
    from protocol.checkpoints import Checkpoint
    from protocol.harnesses import HarnessInfo
    from protocol.mcp_servers import McpServer
    from protocol.sessions import Session, SideTerminal
    from protocol.source_control import Operation


ACTIVITIES = {
    "unknown": Look("○", "Activity unknown", "dim"),
    "idle": Look("○", "Idle", "dim"),
    "working": Look("●", "Working", "work"),
    "waiting": Look("◆", "Needs you", "need"),
    "done": Look("✓", "Done", "ok"),
    "failed": Look("✕", "Done · failed", "bad"),
    "limited": Look("◔", "Limited", "need"),
}
NEEDS = {
    "permission": Look("◆", "Permission", "need"),
    "question": Look("◆", "Question", "need"),
    "plan": Look("◆", "Plan", "need"),
    "auth": Look("◆", "Sign-in", "need"),
    "stalled": Look("◆", "Start-up", "need"),
    "failed": Look("✕", "Failed", "bad"),
    "setup_failed": Look("✕", "Setup failed", "bad"),
    "gate": Look("◆", "Held up", "need"),
    "landing": Look("◆", "Cannot land yet", "need"),
    "blocked": Look("◆", "Blocked", "need"),
    "interrupted": Look("‖", "Interrupted", "dim"),
    "limited": Look("◔", "Limited", "need"),
    "review": Look("◉", "To review", "ok"),
    "proposal": Look("◇", "Proposed", "work"),
    "half_rewound": Look("✕", "Half rewound", "bad"),
    "worktree_missing": Look("✕", "Worktree missing", "bad"),
}
NEWS = NEEDS | {"done": ACTIVITIES["done"], "schedule": Look("✕", "Did not run", "bad")}


def harness_look(harness: "HarnessInfo") -> Look:
    match harness.status:
        case "available":
            return Look("✓", harness.version or "Available", "ok")
        case "missing":
            return Look("○", "Not installed", "dim")
        case "failed":
            return Look("✕", "Probe failed", "bad")


HARNESS_COLUMNS = ("Harness", "Status", "Details")


def harness_cells(harness: "HarnessInfo") -> tuple[str, Look, str]:
    name = f"{harness.name} (default)" if harness.default else harness.name
    advice = harness.status == "missing" and harness.install and f"Install it with `{harness.install}`"
    return name, harness_look(harness), advice or harness.problem or harness.path or ""


def is_agent(session: "Session") -> bool:
    return session.harness != "shell"


def session_look(session: "Session") -> Look:
    if session.removing:
        return Look("◌", "Removing", "dim")
    if session.scratch:
        return Look("●", "Landing", "work")
    if session.worktree_state == "missing":
        return NEEDS["worktree_missing"]
    match session.state:
        case "live" if session.stalled:
            return Look("◆", "May need you", "need")
        case "live" if session.cut_off and not session.waiting_for:
            return NEEDS["interrupted"]
        case "live" if session.activity == "working" and session.tool:
            return ACTIVITIES["working"]._replace(word=f"Working · {session.tool}")
        case "live" if session.activity == "unknown" and not is_agent(session):
            return Look("○", "Live", "dim")
        case "live" if session.activity == "done" and session.background:
            return ACTIVITIES["done"]._replace(word=f"Done · {session.background} in the background")
        case "live":
            return ACTIVITIES[session.activity]
        case "asleep":
            return Look("☾", "Asleep", "dim")
        case "exited" if session.interrupted:
            return Look("■", "Interrupted", "dim")
        case "exited" if session.stopped:
            return Look("■", "Stopped", "dim")
        case "exited" if session.exit_code:
            return Look("✕", f"Exited · code {session.exit_code}", "bad")
        case "exited":
            return Look("■", "Exited", "dim")
        case "unavailable":
            return Look("?", "Unavailable", "dim")
        case "setup_failed":
            return NEEDS["setup_failed"]
        case "removed":
            return Look("–", "Removed", "dim")
        case "preparing" if session.terminals:
            return Look("◌", "Setting up", "work")
        case "preparing" | "starting":
            return Look("◌", session.state.capitalize(), "dim")


def terminal_look(terminal: "SideTerminal") -> Look:
    match terminal.state:
        case _ if not terminal.incarnation:
            return Look("◌", "Starting", "dim")
        case "exited" if terminal.stopped or terminal.exit_code is None:
            return Look("■", "Stopped", "dim")
        case "exited" if terminal.exit_code:
            return Look("✕", f"Exited · code {terminal.exit_code}", "bad")
        case "exited":
            return Look("■", "Exited", "dim") if terminal.kind == "shell" else Look("✓", "Done", "ok")
        case "unavailable":
            return Look("?", "Unavailable", "dim")
    return Look("○", "Live", "dim") if terminal.kind == "shell" else Look("●", "Running", "work")


def base_name(session: "Session") -> str:
    return (session.base_branch or "").split("/", 2)[-1] or session.start_commit[:7]


def checkpoint_title(checkpoint: "Checkpoint") -> str:
    occasions = {"start": "At the start", "turn": "After a turn", "manual": "Taken by hand"}
    occasions |= {"moved": "After your step in git", "abort": "Before an abort"}
    return checkpoint.prompt or occasions.get(checkpoint.reason, f"Before a {checkpoint.reason}")


def operation_title(operation: "Operation") -> str:
    titles = {
        "merge": f"Merging {operation.theirs} into {operation.ours}",
        "rebase": f"Rebasing onto {operation.ours}",
        "cherry-pick": f"Cherry-picking {operation.theirs}",
        "revert": f"Reverting {operation.theirs.removeprefix('without ')}",
        "am": "Applying patches",
    }
    return titles[operation.kind] + (f", commit {operation.progress}" if operation.progress else "")


def note_place(path: str, side: str, first: int, last: int) -> str:
    return f"{path}:{first}{f'-{last}' * (last != first)}{' (removed)' * (side == 'before')}"


def server_address(server: "McpServer") -> str:
    return server.url or shlex.join(server.command)

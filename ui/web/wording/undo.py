"""Checkpoints, removals and kept branches in words. Pure functions."""

from datetime import datetime

from protocol.checkpoints import Checkpoint, Rewound
from protocol.removal import KEPT_DAYS, DeletedBranch, KeptBranch, RemovalFacts
from protocol.sessions import Session
from ui.web.spans import Span
from ui.web.wording.general import is_busy
from ui.words.basics import count
from ui.words.sessions import checkpoint_title

CONVERSATION_STAYS = "The agent's conversation is not rewound."
ALL_IS_SAVED = f"Discarding saves all of its work first, and you can restore it for {KEPT_DAYS} days."


def day(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y}"


def clock(moment: datetime) -> str:
    return f"{day(moment)}, {moment.astimezone():%H:%M}"


def checkpoint_name(checkpoint: Checkpoint) -> str:
    title = " ".join(checkpoint_title(checkpoint).split())
    return title if len(title) <= 60 else f"{title[:59]}…"


def checkpoint_age(checkpoint: Checkpoint) -> list[Span]:
    gaps = [Span(f"{len(checkpoint.too_large)} not saved", "need", "△")] if checkpoint.too_large else []
    return [*gaps, Span("", "dim", since=checkpoint.created_at, ago=True)]


def rewound(result: Rewound) -> str:
    trashed = [f"{count(len(result.trashed), 'file')} went to the trash."] if result.trashed else []
    return " ".join([f"Rewound to “{checkpoint_name(result.to)}”.", CONVERSATION_STAYS, *trashed, *result.notes])


def unsaved_work(facts: RemovalFacts) -> list[str]:
    """All that a plain removal would refuse, where the refusal itself names only the first."""
    found = [f"{count(facts.dirty_count, 'file')} with uncommitted changes"] if facts.dirty_count else []
    if facts.unsaved:
        found.append(f"{count(len(facts.unsaved), 'file')} with unsaved text in the editor")
    if facts.operation:
        found.append(f"Git is in the middle of {facts.operation}")
    if facts.unmerged:
        found.append(f"{count(facts.unmerged, 'commit')} that the base lacks")
    found += (
        f"{count(commits, 'commit')} in the submodule {name} that none of its remotes has"
        for name, commits in facts.submodule_commits.items()
    )
    return found


def stopping(session: Session) -> str:
    if is_busy(session):
        return f"{session.harness_title} is in the middle of a turn. All that runs in this session is stopped first."
    return "All that runs in this session is stopped first."


def restorable(session: Session) -> str:
    return f"Can be restored until {day(session.kept_until)}" if session.kept_until else "Can be restored"


def branch_state(branch: KeptBranch) -> list[Span]:
    merged, unmerged = Span("Merged", "ok", "✓"), Span(count(branch.unmerged, "unmerged commit"), "need", "△")
    in_use = [Span(f" · checked out in {branch.checked_out}", "dim")] if branch.checked_out else []
    return [merged if branch.merged else unmerged, *in_use]


def deleted(branch: DeletedBranch) -> str:
    command = f"git branch {branch.name} {branch.tip[:12]}"
    return f"Deleted {branch.name}. Until {day(branch.kept_until)}, `{command}` brings it back."

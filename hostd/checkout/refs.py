"""Branches, and the base that a new checkout starts from."""

from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.git import Git
from protocol.checkout import Base
from protocol.errors import IcodeError
from protocol.projects import Branches

MAX_BRANCHES = 5000
MAX_BRANCH_BYTES = 250  # with ".lock" it is the name of a file

# What git leaves in its folder while it is in the middle of something. The first match counts.
UNDER_WAY = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a series of cherry-picks or reverts",
}
_OPERATIONS = {"rebase-apply/applying": "applying patches (git am)", **UNDER_WAY, "BISECT_LOG": "a bisection"}


async def resolve_commit(git: Git, revision: str) -> str | None:
    found = await git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return found if found and found.isalnum() else None  # git verifies "^main" too


async def require_commit(git: Git, revision: str) -> str:
    with suppress(IcodeError):  # git dies of some revisions, such as @{upstream} without one
        if commit := await resolve_commit(git, revision):
            return commit
    raise IcodeError("COMMIT_NOT_FOUND", f"{revision[:100]!r} names no commit.", "Give a commit's id, or a branch.")


async def ahead_and_behind(git: Git, other: str) -> tuple[int, int]:
    ahead, behind = (await git.line("rev-list", "--left-right", "--count", f"HEAD...{other}", "--")).split()
    return int(ahead), int(behind)


async def tree_of(git: Git, commit: str | None) -> str:
    """Something that git takes for a tree: the empty one, if there is no commit."""
    return commit or await git.line("hash-object", "-t", "tree", "--stdin")


async def has_marker(git: Git, own: Path, marker: str) -> bool:
    """With reftable, CHERRY_PICK_HEAD and REVERT_HEAD are refs and no files."""
    if await trio.Path(own, marker).exists():
        return True
    may_be_ref = marker.endswith("_HEAD") and await trio.Path(own, "reftable").exists()
    return may_be_ref and await resolve_commit(git, marker) is not None


async def has_commits(git: Git) -> bool:
    return bool(await git.line("rev-list", "-1", "--all"))


async def read_branches(git: Git) -> Branches:
    names: list[str] = []
    for namespace in ("refs/heads", "refs/remotes"):
        listed = await git.line(
            *("for-each-ref", "--sort=-committerdate", f"--count={MAX_BRANCHES}"),
            *("--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)", namespace),
        )
        names += filter(None, listed.split("\n"))
    current = await git.ask("symbolic-ref", "--quiet", "HEAD")
    return Branches(current and current.removeprefix("refs/heads/"), names)


async def resolve_base(git: Git, own: Path, revision: str | None) -> Base:
    """`own` is the git folder of the primary checkout."""
    if not revision or revision in ("HEAD", "@"):
        await _require_idle(git, own)
        revision = "HEAD"
    elif await is_branch(git, revision):
        revision = f"refs/heads/{revision}"  # git would prefer a tag of the same name
    with suppress(IcodeError):  # git dies of some revisions, such as @{upstream} without one
        if commit := await resolve_commit(git, revision):
            ref = await git.line("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
            return Base(commit, ref if ref.startswith(("refs/heads/", "refs/remotes/")) else None)
    if not await has_commits(git):
        raise IcodeError(
            "NO_COMMITS",
            f"{git.folder} has no commit yet, so there is nothing to start a worktree from.",
            "Make a first commit, or let `icode project add --init` make it.",
        )
    raise IcodeError(
        "BASE_NOT_FOUND",
        f"{revision!r} names no commit in {git.folder}.",
        "Give a branch, tag or commit as the base, or a remote branch as in origin/main.",
    )


async def require_free_branch(git: Git, name: str) -> None:
    if len(name.encode(errors="replace")) > MAX_BRANCH_BYTES:
        raise IcodeError("BAD_BRANCH_NAME", f"A branch's name has at most {MAX_BRANCH_BYTES} bytes.", "Shorten it.")
    misleading = name.startswith("-") or name in ("HEAD", "@") or not name.isprintable()
    if misleading or await git.ask("check-ref-format", f"refs/heads/{name}") is None:
        raise IcodeError(
            "BAD_BRANCH_NAME",
            f"{name!r} is not a valid branch name.",
            "Use letters, digits, -, _ and /, as in fix/login.",
        )
    related = await git.line("for-each-ref", "--format=%(refname:lstrip=2)", f"refs/heads/{name.split('/')[0]}")
    for other in related.split("\n"):
        if other == name:
            raise IcodeError(
                "BRANCH_EXISTS", f"The branch {name} exists already.", "Choose another name, with that one as the base."
            )
        if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
            raise IcodeError(
                "BRANCH_EXISTS",
                f"Git cannot have a branch {name} beside the existing {other}.",
                "Choose another branch name, or rename that branch.",
            )


async def is_branch(git: Git, name: str) -> bool:
    return await git.ask("show-ref", "--verify", "--quiet", f"refs/heads/{name}") is not None


async def _require_idle(git: Git, own: Path) -> None:
    for marker, operation in _OPERATIONS.items():
        if await has_marker(git, own, marker):
            raise IcodeError(
                "REPOSITORY_BUSY",
                f"{git.folder} is in the middle of {operation}, so its HEAD is no base to start from.",
                "Finish or abort that, or name a branch as the base.",
            )


async def is_ancestor(git: Git, older: str, newer: str) -> bool:
    """A commit counts as its own."""
    return await git.ask("merge-base", "--is-ancestor", older, newer) is not None

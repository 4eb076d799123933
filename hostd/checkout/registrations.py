"""Which worktree uses which branch."""

import os
from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.git import Git
from hostd.checkout.layout import registered_path

# While git rebases or bisects a branch, HEAD is detached and only these name it.
_NAME_A_BRANCH = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")


def registrations(common: Path) -> list[Path]:
    """The own git folders of the linked worktrees."""
    return sorted(filter(Path.is_dir, (common / "worktrees").glob("*")))


async def branches_in_use(git: Git, common: Path, *, besides: Path | None = None) -> dict[str, str]:
    """The worktree's path for each full ref. `besides` is a worktree to leave out."""
    listed = await git.listing("worktree", "list", "--porcelain", "-z")

    def read() -> dict[str, str]:
        uses, paths = [], []
        for name, _, value in (record.partition(" ") for record in listed):
            if name == "worktree":
                paths.append(os.path.normpath(value))
            elif name == "branch":
                uses.append((value, paths[-1]))
        for own, path in ((common, paths[0]), *((own, str(registered_path(own))) for own in registrations(common))):
            for marker in _NAME_A_BRANCH:
                with suppress(OSError):
                    branch = os.fsdecode((own / marker).read_bytes()).strip().removeprefix("refs/heads/")
                    uses.append((f"refs/heads/{branch}", path))
        return {ref: path for ref, path in uses if not besides or Path(path).resolve() != besides.resolve()}

    return await trio.to_thread.run_sync(read)

"""Worktrees that someone made inside a checkout, as Claude Code does under .claude/worktrees.

The trash cannot keep one: its index and HEAD stay in the repository, and git prunes them once its folder is gone.
"""

from collections.abc import Iterable

from hostd.checkout.layout import registered_path
from hostd.checkout.parts import Part
from hostd.checkout.registrations import registrations
from protocol.errors import IcodeError
from protocol.phrases import first_few


def inner_worktrees(parts: Iterable[Part]) -> set[str]:
    """Those of these parts' repositories, by path from the top folder. It blocks."""
    found = set()
    for part in parts:
        top = part.worktree.path.resolve()
        for path in map(registered_path, registrations(part.folders.common)):
            if path and top in path.parents and path.exists():
                found.add(path.relative_to(top).as_posix())
    return found


def worktree_nested(paths: list[str]) -> IcodeError:
    return IcodeError(
        "WORKTREE_NESTED",
        f"Another git worktree lies in the checkout, at {first_few(paths)}, and iCode cannot save its work.",
        "Move it out with `git worktree move`, or keep what you need of it and run `git worktree remove`.",
        worktrees=paths,
    )

"""Moves a checkout that has no work of its own along with its base."""

from hostd.checkout.git import Git
from hostd.checkout.status import read_status
from protocol.checkout import Advanced, Checkout


async def advance(git: Git, checkout: Checkout) -> Advanced:
    problem = await _fast_forward(git, checkout)
    return Advanced(await git.line("rev-parse", "--verify", "HEAD"), problem)


async def _fast_forward(git: Git, checkout: Checkout) -> str | None:
    if checkout.base.branch is None:
        return "It has no base branch to follow."
    status = await read_status(git)
    if status.branch != checkout.branch or status.changed:
        return "It has changes or is on another branch, so it was left as it is."
    careful = ("--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", "--quiet")
    finished = await git.run_with_hooks("merge", *careful, checkout.base.branch)
    return f"Git said: {finished.errors[:500]}" if finished.code else None

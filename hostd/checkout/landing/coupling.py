"""Adds one piece of work to a train's scratch checkout, with the person's identity, signing and merge drivers.

No hook runs here: each commit has met the hooks where it was made, and this checkout is not set up yet.
"""

import os

from hostd.checkout.git import Git, printed
from hostd.checkout.limits import named
from hostd.checkout.status import read_status
from protocol.checkout_landing import Couple, Coupled

MAX_LISTED = 100  # commits in a squash's message
_MERGE = "merge", "--no-autostash", "--no-verify-signatures"
_REBASE = "rebase", "--no-autostash", "--no-autosquash", "--no-update-refs", "--empty=drop"


async def couple(git: Git, request: Couple) -> Coupled:
    git = git.without_hooks().with_config("rerere.enabled=false", "gc.auto=0", "maintenance.auto=false")
    tip, branch, method = await git.line("rev-parse", "HEAD"), request.checkout.branch, request.method
    await git.run("reset", "--quiet", "--hard")  # a post-checkout hook may have written here
    taken = await _taken(git, request, tip)
    new = request.commit, f"^{tip}", *([f"^{taken}"] if taken else []), "--"
    if method == "rebase" and await git.line("rev-list", "--merges", "--max-count=1", *new):
        method = "squash"  # a rebase would drop whatever was resolved or mended in a merge
    ground = tip
    if taken:  # a stand-in for the tip, which git knows to hold that
        stand_in = "commit-tree", "--no-gpg-sign", "-m", "Stand-in", "-p", tip, "-p", taken, f"{tip}^{{tree}}"
        await git.run("update-ref", "HEAD", ground := await git.line(*stand_in))
    steps = {
        "squash": (*_MERGE, "--ff", "--squash"),
        "merge": (*_MERGE, "--no-ff", "--no-squash", "--no-commit"),
        "rebase": (*_REBASE, f"--onto={tip}", ground),
    }
    finished = await git.run_with_hooks(*steps[method], request.commit)
    status = await read_status(git)
    if finished.code:
        await git.run_with_hooks("rebase", "--quit")
        await git.run("checkout", "--quiet", "--force", "-B", branch, tip)
        return Coupled(None, named(status.conflicted), "" if status.conflicted else printed(finished))
    if method != "rebase":
        await git.run("update-ref", "HEAD", tip)
        if status.staged:
            message = f"Merge: {request.title}" if method == "merge" else await _message(git, request.title, new)
            await git.run("commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=os.fsencode(message))
    head = await git.line("rev-parse", "HEAD")
    await git.run("checkout", "--quiet", "--force", "-B", branch, head)  # which also ends a merge that adds nothing
    return Coupled(head)


async def _taken(git: Git, request: Couple, tip: str) -> str | None:
    """The commit up to which the branch has this work already, if neither has been rewritten since."""
    if not (earlier := request.earlier):
        return None
    for older, newer in ((earlier.commit, request.commit), (earlier.result, tip)):
        if (await git.run_with_hooks("merge-base", "--is-ancestor", older, newer)).code:  # or it is gone
            return None
    return earlier.commit


async def _message(git: Git, title: str, commits: tuple[str, ...]) -> str:
    """A single commit keeps its own."""
    listing = "rev-list", "--reverse", "--no-merges", "--no-commit-header", "--encoding=UTF-8", "--format=%B%x00"
    messages = (await git.line(*listing, f"--max-count={MAX_LISTED}", *commits)).split("\0")
    messages = [text.strip() for text in messages if text.strip()]
    if len(messages) == 1:
        return messages[0]
    return "\n\n".join([title, *(f"* {text}" for text in messages if text != title)])

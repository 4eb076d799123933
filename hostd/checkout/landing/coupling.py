"""Adds one piece of work to a train's scratch checkout, with the person's identity, signing and merge drivers.

No hook runs here: each commit has met the hooks where it was made, and this checkout is not set up yet.
"""

import os

from hostd.checkout.git import Git, refusal
from hostd.checkout.limits import named
from hostd.checkout.status import read_status
from protocol.checkout_landing import Couple, Coupled

MAX_LISTED = 100  # commits in a squash's message


async def couple(git: Git, request: Couple) -> Coupled:
    git = git.without_hooks().with_config("rerere.enabled=false", "gc.auto=0", "maintenance.auto=false")
    tip, branch = await git.line("rev-parse", "HEAD"), request.checkout.branch
    merge = "merge", "--no-autostash", "--no-verify-signatures"
    steps = {
        "squash": (*merge, "--ff", "--squash", request.commit),
        "merge": (*merge, "--no-ff", "--no-squash", "--no-commit", request.commit),
        "rebase": (
            "rebase",
            "--no-autostash",
            "--no-autosquash",
            "--no-update-refs",
            "--empty=drop",
            tip,
            request.commit,
        ),
    }
    finished = await git.run_with_hooks(*steps[request.method])
    status = await read_status(git)
    if finished.code:
        await git.run_with_hooks("rebase", "--quit")
        await git.run("checkout", "--quiet", "--force", "-B", branch, tip)
        if not status.conflicted:
            raise refusal(
                "GIT_REFUSED", f"`git {request.method}` of {request.commit[:10]} did not go through", finished
            )
        return Coupled(None, named(status.conflicted))
    if request.method != "rebase" and status.staged:
        message = await _message(git, request, tip)
        await git.run("commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=os.fsencode(message))
    head = await git.line("rev-parse", "HEAD")
    await git.run("checkout", "--quiet", "--force", "-B", branch, head)  # which also ends a merge that adds nothing
    return Coupled(head)


async def _message(git: Git, request: Couple, tip: str) -> str:
    """A single commit keeps its own."""
    if request.method == "merge":
        return f"Merge: {request.title}"
    listing = (
        "rev-list",
        "--reverse",
        "--no-merges",
        "--no-commit-header",
        "--encoding=UTF-8",
        f"--max-count={MAX_LISTED}",
    )
    messages = (await git.line(*listing, "--format=%B%x00", request.commit, f"^{tip}", "--")).split("\0")
    messages = [text.strip() for text in messages if text.strip()]
    if len(messages) == 1:
        return messages[0]
    return "\n\n".join([request.title, *(f"* {text}" for text in messages if text != request.title)])

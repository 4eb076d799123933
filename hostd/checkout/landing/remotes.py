"""The remote's side of a pull request."""

from hostd.checkout.fetching import RemoteBranch, remote_branch
from hostd.checkout.git import Git, refusal
from hostd.checkout.refs import resolve_commit
from hostd.checkout.steps.remotes import NO_PROMPT, fetch
from protocol.checkout import Base, Checkout
from protocol.checkout_landing import FetchPull, PushCommit, Remote
from protocol.errors import IcodeError


async def list_remotes(git: Git) -> list[Remote]:
    names = (await git.line("remote")).splitlines()
    pushes = await git.ask("config", "remote.pushDefault") or ("origin" if "origin" in names else "".join(names[:1]))
    return [Remote(name, await git.ask("config", f"remote.{name}.url") or "", name == pushes) for name in names]


async def push_commit(git: Git, request: PushCommit) -> None:
    git, ref = git.without_dialogs(), f"refs/heads/{request.branch}"
    push, what = ("push", "--porcelain", "--no-follow-tags"), ("--", request.remote, f"{request.commit}:{ref}")
    finished = await git.run_with_hooks(*push, *what)
    if (
        b"[rejected]" in finished.output and request.replacing and await _keeps_its_start(git, request)
    ):  # as after a rebase
        finished = await git.run_with_hooks(*push, f"--force-with-lease={ref}:{request.replacing}", *what)
    if b"[rejected]" in finished.output:
        message = f"{request.remote}/{request.branch} has commits that this checkout lacks, so nothing was pushed."
        raise IcodeError("PUSH_REJECTED", message, "Pull them first.")
    if finished.code:
        raise refusal(
            "PUSH_FAILED", f"The push to {request.remote} failed", finished, f"Fix what is reported. {NO_PROMPT}"
        )


async def _keeps_its_start(git: Git, request: PushCommit) -> bool:
    """Imported commits are not the task's to drop. A rebase keeps their authors, dates and subjects."""

    async def only_in(one: str, other: str) -> set[str]:
        listed = "rev-list", "--no-merges", "--no-commit-header", "--format=%ae %at %s", one, f"^{other}", "--"
        return set((await git.line(*listed)).splitlines())

    start = request.checkout.base.start_commit
    return await only_in(start, request.commit) <= await only_in(request.commit, start)


async def follow_pushed(git: Git, request: PushCommit) -> None:
    """So that Source control pulls from there, and counts against that."""
    if (branch := await git.ask("symbolic-ref", "--quiet", "--short", "HEAD")) == request.checkout.branch:
        await git.run("config", f"branch.{branch}.remote", request.remote)
        await git.run("config", f"branch.{branch}.merge", f"refs/heads/{request.branch}")


async def fetch_pull(git: Git, request: FetchPull) -> Base:
    base = RemoteBranch(request.remote, f"refs/heads/{request.base}", f"refs/remotes/{request.remote}/{request.base}")
    pull = RemoteBranch(request.remote, f"refs/pull/{request.number}/head", "refs/icode/pull")
    for branch in (base, pull):
        await fetch(git, branch)
    head = await resolve_commit(git, request.head)
    await git.run("update-ref", "-d", pull.ours)
    if head is None:
        message = f"The pull request #{request.number} no longer has the commit {request.head[:10]}."
        raise IcodeError("COMMIT_NOT_FOUND", message, "Look at the inbox, and retry.")
    return Base(head, base.ours)


async def fetch_newest_base(git: Git, checkout: Checkout) -> str:
    if not (base := checkout.base.branch):
        remedy = "Rebase in its shell."
        raise IcodeError("NO_BASE_BRANCH", "This checkout began at a commit or a tag, not at a branch.", remedy)
    is_remote = base.startswith("refs/remotes/")
    theirs = base if is_remote else await git.line("for-each-ref", "--format=%(upstream)", base)
    if not theirs.startswith("refs/remotes/"):
        return base
    await fetch(git, await remote_branch(git, theirs))
    only_ours, only_theirs = (await git.line("rev-list", "--left-right", "--count", f"{base}...{theirs}", "--")).split()
    return theirs if int(only_theirs) and not int(only_ours) else base

"""Fetches and pushes, with the user's credentials and hooks, and never with a prompt."""

import trio
from attrs import frozen

from hostd.checkout.diffs.history import log
from hostd.checkout.fetching import RemoteBranch, fetch_branch, remote_branch
from hostd.checkout.git import Git, printed, refusal
from hostd.checkout.refs import require_commit, resolve_commit
from hostd.checkout.upstreams import as_configured, read_branch_config
from hostd.checkout.worktree import Worktree
from protocol.errors import IcodeError
from protocol.steps import Outcome, Push

FETCH_SECONDS = 600
_NO_SUCH_REF = 2  # the exit code of ls-remote
NO_PROMPT = (
    "iCode shows no prompt for a password, passphrase or host key. If git needs one, run it in this session's shell, "
    "or set up a credential helper or ssh-agent."
)


@frozen
class Tracking:
    branch: str
    upstream: RemoteBranch | None  # its remote is "." for a local branch


async def read_tracking(git: Git) -> Tracking:
    if not (ref := await git.ask("symbolic-ref", "--quiet", "HEAD")):
        raise IcodeError("DETACHED_HEAD", "HEAD is on no branch.", "Finish the rebase, or switch to a branch.")
    fields = "--format=%(upstream:remotename)%00%(upstream:remoteref)%00%(upstream)"
    found = (await git.line("for-each-ref", fields, ref)).split("\0")
    branch, known = ref.removeprefix("refs/heads/"), len(found) == 3 and all(found)
    return Tracking(branch, RemoteBranch(*found) if known else as_configured(await read_branch_config(git), branch))


async def base_branch(worktree: Worktree) -> RemoteBranch | None:
    base = worktree.checkout.base.branch
    return await remote_branch(worktree.git, base) if base and base.startswith("refs/remotes/") else None


async def fetch(git: Git, branch: RemoteBranch | None) -> None:
    if branch is None or branch.remote == ".":
        return
    with trio.move_on_after(FETCH_SECONDS):
        if (finished := await fetch_branch(git, branch)).code:
            look = "ls-remote", "--exit-code", "--", branch.remote, branch.theirs
            if (await git.without_dialogs().run_with_hooks(*look)).code == _NO_SUCH_REF:
                message = f"{short(branch.ours)} was deleted on the remote."
                raise IcodeError("REMOTE_BRANCH_GONE", message, "If its work has not landed, push it again.")
            raise refusal("FETCH_FAILED", f"{short(branch.ours)} could not be fetched", finished, NO_PROMPT)
        return
    raise IcodeError("GIT_TIMEOUT", f"{branch.remote} did not finish in {FETCH_SECONDS} s.", "Check your connection.")


async def push(git: Git, step: Push) -> Outcome:
    """No other branch, and to its own name: an upstream of another name is where it comes from."""
    tracking = await read_tracking(git)
    remote, ref = step.remote or await _push_remote(git, tracking), f"refs/heads/{tracking.branch}"
    if remote not in (await git.line("remote")).splitlines():
        raise IcodeError("NO_REMOTE", f"There is no remote {remote[:100]!r}.", "See `git remote`.")
    pushed = await require_commit(git, ref)
    published = tracking.upstream is not None and tracking.upstream.theirs == ref
    options = [] if published else ["--set-upstream"]
    options += [f"--force-with-lease={ref}:{await require_commit(git, step.lease)}"] if step.lease else []
    finished = await git.without_dialogs().run_with_hooks("push", "--porcelain", *options, "--", remote, f"{ref}:{ref}")
    flag, summary = _verdict(finished.output, ref)
    name = f"{remote}/{tracking.branch}"
    if flag == "!" and summary.startswith("[rejected]"):
        raise await _rejection(git, RemoteBranch(remote, ref, f"refs/remotes/{name}"))
    if finished.code:
        raise refusal("PUSH_FAILED", f"The push to {remote} failed", finished, f"Fix what is reported. {NO_PROMPT}")
    if not await git.line("for-each-ref", "--format=%(upstream)", ref):  # no refspec has git keep track of it
        await git.run("update-ref", f"refs/remotes/{name}", pushed)
    done = {"*": f"Published {name}.", "=": f"{name} is up to date.", "+": f"Forced the push to {name}."}
    return Outcome(done.get(flag, f"Pushed to {name}."), printed(finished))


def short(ref: str) -> str:
    return ref.split("/", 2)[-1]


async def _push_remote(git: Git, tracking: Tracking) -> str:
    for key in (f"branch.{tracking.branch}.pushRemote", "remote.pushDefault"):
        if remote := await git.ask("config", key):
            return remote
    if tracking.upstream and tracking.upstream.remote != ".":
        return tracking.upstream.remote
    remotes = (await git.line("remote")).splitlines()
    if len(remotes) == 1 or "origin" in remotes:
        return "origin" if "origin" in remotes else remotes[0]
    if not remotes:
        raise IcodeError("NO_REMOTE", "This repository has no remote.", "Add one with `git remote add origin URL`.")
    raise IcodeError("REMOTE_NEEDED", f"The remotes are {', '.join(remotes)}.", "Name one.", remotes=remotes)


def _verdict(output: bytes, ref: str) -> tuple[str, str]:
    """A pre-push hook prints here too."""
    lines = (line.split("\t") for line in output.decode(errors="replace").splitlines())
    return next(((line[0], line[2]) for line in lines if len(line) == 3 and line[1] == f"{ref}:{ref}"), ("", ""))


async def _rejection(git: Git, branch: RemoteBranch) -> IcodeError:
    await fetch(git, branch)
    theirs = await resolve_commit(git, branch.ours)
    lacking = await log(git, "--max-count=100", f"HEAD..{theirs}")
    return IcodeError(
        "PUSH_REJECTED",
        f"{short(branch.ours)} has commits that this branch lacks, so nothing was pushed.",
        f"Pull first. To drop them there instead, push with --force-with-lease {str(theirs)[:12]}.",
        remote=branch.remote,
        theirs=theirs,
        commits=[f"{commit.id[:7]} {commit.subject} ({commit.author})" for commit in lacking],
    )

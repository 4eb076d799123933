"""The steps that move HEAD and the files with it. Each is planned, guarded, saved in a checkpoint, and then made.

None uses the stash, which all worktrees of a repository share.
"""

import re
from pathlib import Path

import trio
from attrs import frozen

from hostd.checkout.checkpoints.capture import capture
from hostd.checkout.checkpoints.store import keep
from hostd.checkout.commits import require_resolved
from hostd.checkout.diffs.history import read_message
from hostd.checkout.disk import Prober
from hostd.checkout.git import Git, printed, refusal
from hostd.checkout.limits import named
from hostd.checkout.operations import read_operation, read_state
from hostd.checkout.parts import Part
from hostd.checkout.refs import is_ancestor, require_commit, resolve_commit, tree_of
from hostd.checkout.status import read_status
from hostd.checkout.steps.remotes import read_tracking, short
from hostd.checkout.worktree import Worktree
from protocol.checkpoints import Reason
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.steps import Apply, Move, Outcome, Proceed, Pull, Reset, Strategy, Update

_NO = ("false", "no", "off", "0")


@frozen
class Plan:
    arguments: tuple[str, ...]
    done: str
    reason: Reason | None  # of the checkpoint before it
    arriving: tuple[str, ...] = ()  # what to compare, to see the files that it adds
    overwrites: bool = False  # uncommitted changes
    replayed: tuple[str, ...] = ()  # commits whose files it writes on the way, even if a later one deletes them
    first: tuple[str, ...] = ()  # the arguments of a command before it


async def plan(worktree: Worktree, step: Move, strategy: Strategy) -> Plan | Outcome:
    """An Outcome where there is nothing to do. What comes from a remote has been fetched."""
    git, base = worktree.git, worktree.checkout.base.branch
    operation = await read_operation(git, worktree.folders.own)
    if isinstance(step, Proceed):
        if not operation:
            raise IcodeError("NO_OPERATION", "No merge, rebase, cherry-pick or revert is under way.", "See the status.")
        return await _proceeding(git, worktree.folders.own, operation.kind, step)
    if operation:
        message = f"Git is in the middle of a {operation.kind}."
        raise IcodeError("OPERATION_UNDER_WAY", message, "Continue or abort that first.")
    match step:
        case Pull():
            return await _pulling(git, strategy)
        case Update() if base:
            return await _bringing_in(git, base, step.strategy or strategy)
        case Update():
            remedy = "Merge or rebase in its shell."
            raise IcodeError("NO_BASE_BRANCH", "This checkout began at a commit or a tag, not at a branch.", remedy)
        case Apply():
            return await _applying(git, step)
        case Reset(mode):
            commit = await require_commit(git, step.commit)
            arriving = ("--cached", "-R", commit) if mode == "hard" else ()
            done = f"Made a {mode} reset to {commit[:7]}."
            return Plan(("reset", f"--{mode}", commit, "--"), done, "reset", arriving, overwrites=mode == "hard")


async def save(worktree: Worktree, plan: Plan) -> str | None:
    """Gives the checkpoint. Git overwrites ignored files without a word, and no checkpoint holds those."""
    git = worktree.git
    now = await capture(Part.top(worktree)) if plan.reason else None
    taken = await trio.to_thread.run_sync(Prober(worktree.path).in_the_way_of, await _arriving(git, plan))
    ignored = "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"
    lost = set(await git.listing(*ignored, *sorted(taken))) if taken else set()
    if now and (too_large := set(now.snapshot.too_large)):
        lost |= too_large & (taken | ((await read_status(git)).unstaged if plan.overwrites else set()))
    if files := named(lost):
        message = f"This would overwrite {first_few(files, len(lost))}, which no checkpoint can hold."
        raise IcodeError("IN_THE_WAY", message, "Move that out of the way first.", files=files)
    return (await keep(now, plan.reason)).checkpoint.id if now and plan.reason else None


async def _arriving(git: Git, plan: Plan) -> list[str]:
    added = "--name-only", "--no-renames", "--no-relative", "--diff-filter=A", "-z"
    paths = await git.listing("diff", *added, *plan.arriving, "--") if plan.arriving else []
    if plan.replayed:
        commits = (await git.run("rev-list", "--ignore-missing", *plan.replayed, "--")).output
        paths += await git.listing("diff-tree", "--stdin", "-r", "--root", "--no-commit-id", *added, stdin=commits)
    return paths


async def make(worktree: Worktree, plan: Plan, checkpoint: str | None) -> Outcome:
    git = worktree.git
    before = (await read_status(git)).conflicted
    output = []
    for arguments in filter(None, [plan.first, plan.arguments]):
        finished = await git.run_with_hooks(*arguments)
        output.append(printed(finished))
        if finished.code:
            break
    else:
        return Outcome(plan.done, "\n".join(output).strip(), checkpoint=checkpoint)
    conflicted = (await read_status(git)).conflicted
    operation = await read_operation(git, worktree.folders.own)
    if operation and conflicted and (not before or "--skip" in arguments):
        summary = f"The {operation.kind} stopped at conflicts in {first_few(sorted(conflicted))}."
        return Outcome(summary, printed(finished), named(conflicted), checkpoint=checkpoint)
    remedy = "Fix what git reports, and try again. Uncommitted changes in its way need a commit first."
    if operation:
        remedy = f"The {operation.kind} is under way. Fix that and continue, or skip this commit, or abort."
    raise refusal("GIT_REFUSED", f"`git {arguments[0]}` did not go through", finished, remedy)


async def _pulling(git: Git, strategy: Strategy) -> Plan | Outcome:
    """As the user's `git pull` would, where their config says how."""
    tracking = await read_tracking(git)
    if not tracking.upstream:
        raise IcodeError("NO_UPSTREAM", f"{tracking.branch} follows no remote branch.", "Publish it first.")
    rebase = await git.ask("config", f"branch.{tracking.branch}.rebase") or await git.ask("config", "pull.rebase")
    forward = ((await git.ask("config", "pull.ff")) or "").lower()
    if forward == "only":
        return await _bringing_in(git, tracking.upstream.ours, "merge", "--ff-only")
    if strategy == "merge" if rebase is None else rebase.lower() in _NO:
        return await _bringing_in(git, tracking.upstream.ours, "merge", *(["--no-ff"] if forward in _NO else []))
    merges = ["--rebase-merges"] if rebase in ("merges", "m") else []
    return await _bringing_in(git, tracking.upstream.ours, "rebase", "--fork-point", *merges)


async def _bringing_in(git: Git, ref: str, strategy: Strategy, *options: str) -> Plan | Outcome:
    tip, name = await require_commit(git, ref), short(ref)
    if await is_ancestor(git, tip, "HEAD"):
        return Outcome(f"This branch has all of {name} already.")
    # Git words a merge commit by the name that it is given, but would prefer a tag of that name.
    theirs = name if await resolve_commit(git, name) == tip and not name.startswith("-") else ref
    # With nothing to replay, a merge does the same, and leaves uncommitted work in place.
    if strategy == "rebase" and await is_ancestor(git, "HEAD", tip):
        strategy, options = "merge", ("--ff-only",)
    if strategy == "rebase":
        arguments = "rebase", "--no-autostash", "--no-update-refs", *options, ref
        return Plan(arguments, f"Rebased onto {name}.", "rebase", ("HEAD", tip), replayed=(f"{tip}..HEAD",))
    arguments = "merge", "--no-autostash", "--no-edit", *options, theirs
    return Plan(arguments, f"Merged {name}.", "merge", (f"HEAD...{tip}",))


async def _applying(git: Git, step: Apply) -> Plan:
    commit = await require_commit(git, step.commit)
    parent = await tree_of(git, await resolve_commit(git, f"{commit}^"))
    mainline = ["--mainline=1"] if await resolve_commit(git, f"{commit}^2") else []
    picks = step.how == "cherry-pick"
    done = f"{'Cherry-picked' if picks else 'Reverted'} {commit[:7]}."
    arriving = (parent, commit) if picks else (commit, parent)
    return Plan((step.how, "--no-edit", *mainline, commit), done, step.how, arriving)


async def _proceeding(git: Git, own: Path, kind: str, step: Proceed) -> Plan:
    arguments = kind, f"--{step.how}"
    began = await read_state(own, "rebase-merge/orig-head", "rebase-apply/orig-head", "sequencer/head") or "HEAD"
    if step.how == "abort":
        return Plan(arguments, f"Aborted the {kind}.", "abort", ("--cached", "-R", began), overwrites=True)
    todo = await read_state(own, "rebase-merge/git-rebase-todo", "sequencer/todo")
    to_come = re.findall(r"^[a-z]+ (?:-[Cc] )?([0-9a-f]{4,})\b", todo, re.MULTILINE)
    replayed = ("--no-walk", *to_come) if to_come else (f"HEAD..{began}",)
    if step.how == "skip":
        if kind == "merge":
            raise IcodeError("BAD_VALUE", "A merge has no commit to skip.", "Continue or abort it.")
        return Plan(arguments, "Skipped that commit.", "skip", ("--cached", "-R", "HEAD"), True, replayed)
    require_resolved(status := await read_status(git))
    first = await _keeping_message(git, own, kind) if status.staged else ()
    ends_it = first and kind == "cherry-pick" and not todo
    return Plan(() if ends_it else arguments, f"Continued the {kind}.", None, replayed=replayed, first=first)


async def _keeping_message(git: Git, own: Path, kind: str) -> tuple[str, ...]:
    """Git would take a line such as "#12 Fix it" for a comment and drop it, and no editor is there to show that."""
    stopped_at = {"rebase": "REBASE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD"}.get(kind)
    amends = await read_state(own, "rebase-merge/amend")  # a squash or an edit, whose message git composes
    if amends or not (commit := stopped_at and await resolve_commit(git, stopped_at)):
        return ()
    comment = await git.ask("config", "core.commentChar") or "#"
    if f"\n{comment}" not in f"\n{await read_message(git, commit)}":
        return ()
    hooks = ("--no-verify",) if kind == "rebase" else ()  # as git itself does
    return "commit", f"--reuse-message={commit}", "--cleanup=whitespace", *hooks

"""The branch that work lands on: which it is, and how it moves."""

from pathlib import Path

import trio

from hostd.checkout.checkpoints.listing import GITLINK
from hostd.checkout.disk import Prober, parents
from hostd.checkout.git import Git, printed
from hostd.checkout.landing.work import changed_paths
from hostd.checkout.layout import Folders
from hostd.checkout.operations import read_operation
from hostd.checkout.refs import is_ancestor, is_branch, resolve_commit
from hostd.checkout.registrations import branches_in_use
from hostd.checkout.status import read_whole_status
from hostd.machine.room import is_full
from protocol.checkout_landing import ChooseBranch, FindBuiltUpon, MoveBranch, Moved
from protocol.errors import IcodeError
from protocol.phrases import first_few

NAME_ONE = "Name a local branch with --onto."
MAX_MADE = 1000  # commits


async def choose_branch(git: Git, request: ChooseBranch) -> str:
    base = request.checkout.base.branch
    if request.onto is None and base is None:
        raise IcodeError("NO_BASE_BRANCH", f"{request.checkout.branch} began at a commit or a tag.", NAME_ONE)
    if request.onto is None and base and base.startswith("refs/remotes/"):
        listed = await git.line("for-each-ref", "--format=%(upstream) %(refname:lstrip=2)", "refs/heads")
        tracking = [name for upstream, _, name in (it.partition(" ") for it in listed.split("\n")) if upstream == base]
        tracking = [name for name in tracking if name == base.split("/", 3)[-1]] or tracking
        if len(tracking) != 1:
            how_many = "Several local branches track" if tracking else "No local branch tracks"
            raise IcodeError("NO_BASE_BRANCH", f"{how_many} {base.split('/', 2)[-1]}.", NAME_ONE)
        return tracking[0]
    name = (request.onto or base or "").removeprefix("refs/heads/")
    if not await is_branch(git, name):
        raise IcodeError("BRANCH_NOT_FOUND", f"There is no local branch {name[:200]!r}.", NAME_ONE)
    if name == request.checkout.branch:
        raise IcodeError("BAD_VALUE", f"{name} cannot land on itself.", NAME_ONE)
    return name


async def move_branch(git: Git, folders: Folders, request: MoveBranch) -> Moved:
    ref = f"refs/heads/{request.branch}"
    old, new = (request.after, request.before) if request.back else (request.before, request.after)
    tip = await resolve_commit(git, ref)
    if tip != old:
        onward = tip and not request.back and await is_ancestor(git, new, tip)
        return Moved("moved" if tip == new or (onward and new != old) else "overtaken")
    if await trio.Path(f"{folders.common / ref}.lock").exists():
        return Moved("waits", f"{request.branch} is locked. If no git is at work, delete {folders.common / ref}.lock.")
    if (path := (await branches_in_use(git, folders.common)).get(ref)) is None:
        return Moved("ready") if request.dry else await _swap(git, ref, old, new)
    if not await trio.Path(path).is_dir():
        return Moved("waits", f"{request.branch} is checked out in {path}, which is missing.")
    there = git.at(Path(path))
    if why := await _obstacle(there, request.branch, old, new):
        return Moved("waits", f"{request.branch} is checked out in {path}, where {why}.")
    if await _lacks_room(there, old, new):
        return Moved("waits", f"{request.branch} is checked out in {path}, whose disk is too full for these files.")
    return Moved("ready") if request.dry else await _move_with_files(there, ref, old, new, back=request.back)


async def _move_with_files(git: Git, ref: str, old: str, new: str, *, back: bool) -> Moved:
    """Git writes the files before it moves the branch. If it gets no further, they are put back."""
    pending = await _pending(git, new)
    await git.run_with_hooks("update-index", "-q", "--ignore-submodules", "--refresh")  # or a touch is a change
    finished = await git.run_with_hooks(*((*_BACK, old) if back else _FORWARD), new)
    if back and not finished.code:
        moved = await _swap(git, ref, old, new)
    elif await resolve_commit(git, ref) != old or old == new:
        arrived = not back and await is_ancestor(git, new, ref)
        moved = Moved("moved" if arrived else "overtaken")
    else:
        moved = Moved("waits", f"Git would not update {git.folder}:\n{printed(finished)}")
    if moved.result == "waits" and await _pending(git, new) < pending and await resolve_commit(git, "HEAD") == old:
        await git.run_with_hooks(*_BACK, new, old)
    return moved


async def _lacks_room(git: Git, old: str, new: str) -> bool:
    """Git would leave the files half written, and they would then pass for the person's uncommitted work."""
    touched = await changed_paths(git, old, new)
    entries = (entry.partition("\t") for entry in await git.listing("ls-tree", "-r", "-l", "-z", new))
    sizes = (facts.split()[-1] for facts, _, path in entries if path in touched)
    needed = sum(int(size) for size in sizes if size.isdigit())  # a submodule has none
    return await trio.to_thread.run_sync(is_full, git.folder, needed)


async def _pending(git: Git, commit: str) -> set[str]:
    return set(await git.listing("diff-index", "--cached", "-z", "--name-only", "--no-renames", commit))


# One process moves both the files and the branch, and it outlives a core that is killed.
_FORWARD = "merge", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", "--no-verify-signatures"
_BACK = "read-tree", "-m", "-u"  # `reset --keep` would unstage what the person has staged


async def find_built_upon(git: Git, request: FindBuiltUpon) -> list[str]:
    listed = "rev-list", "--first-parent", f"--max-count={MAX_MADE}", request.after, f"^{request.before}"
    made = (await git.line(*listed, *(f"^{each}" for each in request.own), "--")).split()
    holding = "for-each-ref", "--format=%(refname)", f"--contains={made[-1] if made else request.after}"
    found = (await git.line(*holding, "refs/heads", "refs/remotes", "refs/tags")).split()
    return [ref.split("/", 2)[-1] for ref in found if ref.removeprefix("refs/heads/") not in request.besides]


async def _swap(git: Git, ref: str, old: str, new: str) -> Moved:
    finished = await git.run_with_hooks("update-ref", "-m", "iCode: landing", ref, new, old)
    if not finished.code:
        return Moved("moved")
    return Moved("waits", printed(finished)) if await resolve_commit(git, ref) == old else Moved("overtaken")


async def _obstacle(git: Git, branch: str, old: str, new: str) -> str | None:
    own = Path(await git.line("rev-parse", "--absolute-git-dir"))
    status, operation = await read_whole_status(git), await read_operation(git, own)
    if operation or status.branch != branch:
        return f"a {operation.kind if operation else 'bisection'} is under way"
    touched, added = await changed_paths(git, old, new), await changed_paths(git, old, new, "--diff-filter=A")
    # What is as it should be already is no obstacle: a crash may have come between the files and the branch.
    pending = await _pending(git, new)
    edited = {path for path in status.unstaged if status.indexed[path][0] != GITLINK}  # git leaves submodules alone
    mine = edited | status.conflicted | (status.staged & pending) | {it.rstrip("/") for it in status.untracked}
    taken = await trio.to_thread.run_sync(Prober(git.folder).in_the_way_of, [it for it in added if it in pending])
    ignored = {path.rstrip("/") for path in status.ignored}
    in_the_way = {path for path in mine if touched & {path, *parents(path)}} | (taken & mine)
    in_the_way |= {path for path in taken if ignored & {path, *parents(path)}}
    replaced = pending.intersection(added)  # a folder that gives way to a file
    in_the_way |= {path for path in ignored if replaced.intersection(parents(path))}
    return f"this would touch your uncommitted work in {first_few(sorted(in_the_way))}" if in_the_way else None

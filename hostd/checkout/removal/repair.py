"""Mends a checkout whose folder or registration is gone."""

import os
import re
from pathlib import Path

import trio

from hostd.checkout.checkpoints.capture import capture
from hostd.checkout.checkpoints.index import restore_index
from hostd.checkout.checkpoints.listing import list_index
from hostd.checkout.checkpoints.lock import index_locked
from hostd.checkout.checkpoints.store import Stored, keep, read_checkpoints, read_snapshot
from hostd.checkout.disk import Prober, is_folder, is_vacant
from hostd.checkout.git import Git
from hostd.checkout.layout import pointed_at
from hostd.checkout.parts import Part
from hostd.checkout.refs import resolve_commit
from hostd.checkout.registrations import branches_in_use
from hostd.checkout.removal.record import Record, write_record
from hostd.checkout.removal.registration import find_registration, free_registration, link, working_folder
from hostd.checkout.removal.restore import path_taken, restore
from hostd.checkout.submodule_links import link_submodule
from hostd.checkout.worktree import Worktree
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.removal import Restored

_HEAD = re.compile(rb"(ref: refs/\S+|[0-9a-f]{40,64})\s*")


async def repair(git: Git, common: Path, checkout: Checkout, trash: Path) -> Restored:
    """`git` is in the repository."""
    path = Path(checkout.path)
    own, has_head, has_files = await trio.to_thread.run_sync(_examine, common, checkout)
    checkpoints = [stored for stored in await read_checkpoints(git, checkout) if stored.checkpoint.reason != "repair"]
    last = checkpoints[-1] if checkpoints else None
    if last and last.followed_by:  # the checkout was rewound since
        last = next((stored for stored in checkpoints if stored.checkpoint.id == last.followed_by), last)

    notes = [] if has_head else await _give_head(git, common, own, checkout, last)
    await trio.to_thread.run_sync(link, own, path)
    top = Part.top(await Worktree.open(git, checkout))
    current = last if last and last.checkpoint.head == await resolve_commit(top.git, "HEAD") else None
    has_index = await trio.Path(own, "index").exists()
    if has_files:
        if not has_index:
            await _give_index(top, current)
        return Restored(checkout.branch, notes + await _mend_submodules(top))

    if has_index:  # it may hold staged work that no checkpoint has
        await keep(await capture(top), "repair", followed_by=current or last)
    if current:
        await trio.Path(path, ".git").unlink()  # so that after a crash it is missing still, and not merely empty
        record = await write_record(trash, Record("restoring", checkout, current.checkpoint, str(own)))
        restored = await restore(git, common, record, trash)
        since = (
            f"The files are those of checkpoint {current.checkpoint.id}; what changed after it went with the folder."
        )
        return Restored(restored.branch, [*notes, since, *restored.notes])
    await top.git.run("read-tree", "--reset", "-u", "HEAD")
    notes.append("The files are those of the last commit, and submodules are not checked out.")
    if last:
        notes.append(f"The last checkpoint, {last.checkpoint.id}, is of another commit. You can rewind to it.")
    return Restored(checkout.branch, notes)


def _examine(common: Path, checkout: Checkout) -> tuple[Path, bool, bool]:
    """Its git folder, whether that has a HEAD, and whether the checkout has files. Raises if it is not ours to mend."""
    path, own = Path(checkout.path), find_registration(common, checkout)
    if own and (elsewhere := working_folder(own)) and elsewhere != path.resolve():
        raise IcodeError(
            "WORKTREE_MOVED",
            f"The worktree was moved to {elsewhere}.",
            f"Move it back to {path} with `git worktree move`, or forget its session.",
            path=str(elsewhere),
        )
    if os.path.lexists(path):
        other = pointed_at(path)
        foreign = other and other.parent != common / "worktrees" and (other / "HEAD").exists()
        if foreign or not is_folder(path) or (path / ".git").is_dir() or (path / ".git").is_symlink():
            raise path_taken(checkout)
    own = own or free_registration(common, path.name)
    has_head = (own / "HEAD").is_file() and bool(_HEAD.fullmatch((own / "HEAD").read_bytes()))
    return own, has_head, not is_vacant(path) and os.listdir(path) != [".git"]


async def _give_head(git: Git, common: Path, own: Path, checkout: Checkout, last: Stored | None) -> list[str]:
    ref, notes = f"refs/heads/{checkout.branch}", []
    then = (await read_snapshot(git, last)).head if last else None
    tip = await resolve_commit(git, ref)
    if tip is None:
        tip = (then and then.tips.get(ref)) or checkout.base.start_commit
        await git.run("update-ref", ref, tip, "")
        notes.append(f"The branch {checkout.branch} was gone, and is made anew at {tip[:12]}.")
    head = f"ref: {ref}"
    if then and then.commit and then.branch != ref and then.tips.get(ref) == tip:
        head = then.commit
        notes.append(f"HEAD is detached at {head[:12]}, where it was at the last checkpoint.")
    elif user := (await branches_in_use(git, common, besides=Path(checkout.path))).get(ref):
        head = tip
        notes.append(f"HEAD is detached, because {user} has the branch {checkout.branch} checked out.")
    await trio.Path(own).mkdir(parents=True, exist_ok=True)
    await trio.Path(own, "HEAD").write_bytes(os.fsencode(f"{head}\n"))
    return notes


async def _give_index(top: Part, current: Stored | None) -> None:
    if current:
        async with index_locked(top):
            await restore_index(top, (await read_snapshot(top.git, current)).index)
    else:
        await top.git.run("read-tree", "HEAD")


async def _mend_submodules(part: Part) -> list[str]:
    """Their repositories moved or went with the registration. `git status` dies of a `.git` that points nowhere."""
    gitlinks, own = (await list_index(part.git)).gitlinks, part.worktree.folders.own
    lost = []
    for path, former in (await trio.to_thread.run_sync(_unlink_dangling, part.path, gitlinks)).items():
        inside = former.as_posix().partition(f"/worktrees/{own.name}/modules/")[2]
        if inside and await trio.Path(own, "modules", inside).is_dir():
            await link_submodule(part.git, part.path / path, own / "modules" / inside)
        else:
            lost.append(part.prefix + path)
    notes = [f"The repository of the submodule {first_few(lost)} is gone. Its files are untouched."] if lost else []
    for submodule in (await part.submodules(sorted(gitlinks))).values():
        notes += await _mend_submodules(submodule)
    return notes


def _unlink_dangling(top: Path, folders: set[str]) -> dict[str, Path]:
    """Gives where each pointed."""
    targets = {path: pointed_at(top / path) for path in sorted(filter(Prober(top).is_folder, folders))}
    dangling = {path: target for path, target in targets.items() if target and not target.exists()}
    for path in dangling:
        (top / path / ".git").unlink()
    return dangling

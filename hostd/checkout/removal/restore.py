"""Brings back a removed checkout from its checkpoint and its trash."""

from contextlib import AsyncExitStack, suppress
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.checkpoints.restorer import Restorer
from hostd.checkout.checkpoints.snapshot import Head
from hostd.checkout.checkpoints.store import read_checkpoints, read_snapshot
from hostd.checkout.disk import HALF_COPIED, delete, is_vacant, move, write_whole
from hostd.checkout.git import Git
from hostd.checkout.parts import Part
from hostd.checkout.refs import require_free_branch, resolve_commit
from hostd.checkout.registrations import branches_in_use
from hostd.checkout.removal.record import Record, drop_record, write_record
from hostd.checkout.removal.registration import find_registration, free_registration, link
from hostd.checkout.removal.remove import fill_trash
from hostd.checkout.trash import Bin
from hostd.checkout.worktree import Worktree, is_there
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.removal import KEPT_DAYS, Restored


def nothing_to_restore() -> IcodeError:
    return IcodeError(
        "NOTHING_TO_RESTORE",
        f"Nothing is kept of this checkout: it was not removed in the last {KEPT_DAYS} days, or it was forgotten.",
        "Start a new session from its branch.",
    )


def path_taken(checkout: Checkout) -> IcodeError:
    return IcodeError("PATH_TAKEN", f"Something else is at {checkout.path}, and was left alone.", "Move it away.")


async def restore(git: Git, common: Path, record: Record, trash: Path) -> Restored:
    """`git` is in the repository."""
    checkout = evolve(record.checkout, branch=record.branch or record.checkout.branch)
    path = Path(checkout.path)
    checkpoints = [stored for stored in await read_checkpoints(git, checkout) if stored.checkpoint == record.checkpoint]
    if not checkpoints:
        raise nothing_to_restore()
    then = await read_snapshot(git, checkpoints[0])
    resumed = record.stage == "restoring" and await is_there(checkout)
    if not resumed and not await trio.to_thread.run_sync(is_vacant, path):
        raise path_taken(checkout)

    record = await write_record(trash, evolve(await fill_trash(record, trash), stage="restoring"))
    with suppress(OSError):  # only saved files are left in it
        await trio.to_thread.run_sync(delete, record.condemned)
    kept = record.bin(trash)
    await trio.to_thread.run_sync(_register, common, record, kept, then.head.commit or checkout.base.start_commit)

    branch, head = await _choose_branch(git, common, checkout, then.head)
    then = evolve(then, head=head)
    top = Part.top(await Worktree.open(git, evolve(checkout, branch=branch)))
    restorer = Restorer(top, kept)
    # Only a second attempt finds anything in the way: what the first one wrote, perhaps edited since.
    aside = Bin.new(trash)
    async with AsyncExitStack() as locks:
        await restorer.prepare(top, None, then, locks)
        await restorer.restore(None, then, aside)
    await drop_record(trash)

    notes = restorer.notes
    if restorer.trashed:
        notes.append(f"What an earlier attempt left of {first_few(sorted(restorer.trashed))} is in {aside.files}.")
    if branch != checkout.branch:
        notes.append(f"The branch {checkout.branch} has moved or is in use, so the checkout is on {branch} now.")
    return Restored(branch, notes)


def _register(common: Path, record: Record, kept: Bin, commit: str) -> None:
    delete(common / "worktrees" / HALF_COPIED)  # by an attempt that crashed. It would pass for the registration
    own = find_registration(common, record.checkout)
    if own is None:
        own = free_registration(common, Path(record.own).name)
        if kept.git_folder.exists():
            for name in ("logs", "index", "ORIG_HEAD"):  # gc may have pruned what these name
                delete(kept.git_folder / name)
            move(kept.git_folder, own)
    own.mkdir(parents=True, exist_ok=True)
    # No git can be at work here. These went into the trash with the folder, or are of an attempt that crashed.
    for lock in [path for path in own.rglob("*.lock") if path.is_file()]:
        lock.unlink()
    if not (own / "reftable").exists():
        write_whole(own / "HEAD", f"{commit}\n".encode())  # on no branch, until it is known which one is free
    link(own, Path(record.checkout.path))
    # A submodule that keeps its repository among its files needs that first.
    kept.put_back(Path(record.checkout.path), (path for path in kept.paths() if path.endswith("/.git")))


async def _choose_branch(git: Git, common: Path, checkout: Checkout, head: Head) -> tuple[str, Head]:
    """The checkout's own branch, or a new one if that cannot be as it was without being moved."""
    own = f"refs/heads/{checkout.branch}"
    if own not in head.tips:
        return checkout.branch, head
    in_use = await branches_in_use(git, common, besides=Path(checkout.path))
    flat = checkout.branch.replace("/", "-")  # for when a branch has the name of one of its folders
    for name in (checkout.branch, f"{checkout.branch}-restored", f"{flat}-{head.tips[own][:12]}"):
        ref = f"refs/heads/{name}"
        if ref not in in_use and (await resolve_commit(git, ref) == head.tips[own] or await _is_free(git, name)):
            tips = {ref if other == own else other: tip for other, tip in head.tips.items()}
            return name, Head(head.commit, ref if head.branch == own else head.branch, tips)
    return checkout.branch, head  # HEAD ends up detached, with a note


async def _is_free(git: Git, name: str) -> bool:
    try:
        await require_free_branch(git, name)
    except IcodeError:
        return False
    return True

"""Removes a checkout: look, save, set the folder aside in one step, fill the trash, delete the rest."""

import os
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.checkpoints.capture import capture
from hostd.checkout.checkpoints.mirror import mirror_folder
from hostd.checkout.checkpoints.snapshot import Head
from hostd.checkout.checkpoints.store import keep
from hostd.checkout.disk import delete, move, parents
from hostd.checkout.filesystem import any_length, changed_at
from hostd.checkout.layout import registered_path, worktree_folders
from hostd.checkout.limits import named
from hostd.checkout.parts import Part
from hostd.checkout.removal.facts import Contents, read_facts
from hostd.checkout.removal.guards import refusal
from hostd.checkout.removal.record import Record, drop_record, write_record
from hostd.checkout.worktree import locate
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.removal import KEPT_DAYS, RemoveCheckout, Removed
from protocol.sharing import patiently


async def condemn(top: Part, request: RemoveCheckout, trash: Path) -> Record:
    """If it raises, the checkout is as it was."""
    started = time.time_ns()
    contents = await Contents.of(top)
    facts = await read_facts(top, contents)
    if refused := refusal(facts, discard=request.discard, seen=request.seen):
        raise refused
    saved = await capture(top)
    # The checkpoint has the last word on what it lacks.
    too_large = set(saved.snapshot.too_large)
    if refused := refusal(evolve(facts, too_large=named(too_large)), discard=request.discard, seen=request.seen):
        raise refused
    unsaved = contents.to_trash | too_large
    unsaved |= {prefix + path for prefix, part in saved.snapshot.parts() for path in part.files.nested}
    to_trash = sorted(path for path in unsaved if unsaved.isdisjoint(parents(path)))

    stored = await keep(saved, "discard" if request.discard else "removal")
    branch = _branch_with_the_work(request.checkout.branch, saved.snapshot.head)
    record = Record("removing", request.checkout, stored.checkpoint, str(top.folders.own), to_trash, branch)
    with trio.CancelScope(shield=True):
        await write_record(trash, record)
        try:
            await locate(request.checkout)
            await trio.to_thread.run_sync(_set_aside, record, started, {*to_trash, *contents.rebuildable})
        except (IcodeError, OSError):
            if not await trio.Path(record.condemned).exists():
                await drop_record(trash)
            raise
    return record


def _branch_with_the_work(own: str, head: Head) -> str | None:
    """The checkout's own may have been renamed or deleted."""
    return next(
        (ref.removeprefix("refs/heads/") for ref in (f"refs/heads/{own}", head.branch) if ref and ref in head.tips),
        None,
    )


def _set_aside(record: Record, started: int, unwatched: set[str]) -> None:
    """Once it is renamed, nobody writes to it by its path, so what was written since the look can be known."""
    path = Path(record.checkout.path)
    if path.is_symlink() or not worktree_folders(record.checkout):
        raise IcodeError("WORKTREE_MISSING", f"{path} is a link now, not the worktree.", "Move the worktree back.")
    patiently(path.rename, record.condemned)
    try:
        if written := named(_written_since(record.condemned, "", range(started, time.time_ns()), unwatched)):
            raise IcodeError(
                "WORKTREE_CHANGED",
                f"Something wrote to {first_few(written)} during the removal, so nothing was removed.",
                "Stop what is writing there, and try again.",
                files=written,
            )
    except (IcodeError, OSError):  # also a folder that cannot be read, and so was not saved
        patiently(record.condemned.rename, path)
        raise


def _written_since(top: Path, folder: str, period: range, unwatched: set[str]) -> Iterator[str]:
    with os.scandir(any_length(top / folder)) as entries:
        for entry in entries:
            if (path := folder + entry.name) not in unwatched:
                if changed_at(entry.stat(follow_symlinks=False)) in period:
                    yield path
                elif entry.is_dir(follow_symlinks=False):
                    yield from _written_since(top, f"{path}/", period, unwatched)


async def fill_trash(record: Record, trash: Path) -> Record:
    """Each step can be repeated."""

    def fill() -> None:
        own, kept = Path(record.own), record.bin(trash)
        # Moving the git folder unregisters the worktree, and saves the submodules' repositories.
        # One that is half deleted may have lost its `gitdir`, and would still pass for the registration at a restore.
        if registered_path(own) == Path(record.checkout.path).resolve() or mirror_folder(own, record.checkout).exists():
            if kept.git_folder.exists():
                delete(own)  # a move across disks had copied it
            else:
                move(own, kept.git_folder)
        kept.put(record.condemned, (path for path in record.to_trash if not os.path.lexists(kept.files / path)))

    if record.stage != "removing":
        return record
    try:
        await trio.to_thread.run_sync(fill)
        return await write_record(trash, evolve(record, stage="removed"))
    except OSError as error:
        raise _incomplete(record, error) from None


async def finish(record: Record, trash: Path) -> Removed:
    record = await fill_trash(record, trash)
    try:
        await trio.to_thread.run_sync(delete, record.condemned)
    except OSError as error:
        raise _incomplete(record, error) from None
    kept_until = record.checkpoint.created_at + timedelta(days=KEPT_DAYS)
    return Removed(record.checkpoint, named(record.to_trash), str(record.bin(trash).files), kept_until, record.branch)


def _incomplete(record: Record, error: OSError) -> IcodeError:
    return IcodeError(
        "REMOVAL_INCOMPLETE",
        f"The removal stopped half way, and nothing is lost: {error}. What is left is in {record.condemned}.",
        "Fix that and remove it again, which goes on from here.",
    )

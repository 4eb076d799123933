"""Lets go of what is kept: of one checkout on request, and of everything once it is old."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import trio
from cattrs import BaseValidationError

from hostd.checkout.access import Access
from hostd.checkout.checkpoints.intent import drop_intent
from hostd.checkout.checkpoints.retention import now
from hostd.checkout.checkpoints.store import drop_refs
from hostd.checkout.disk import delete, move
from hostd.checkout.removal.record import drop_record, read_record, record_of
from hostd.checkout.removal.registration import find_registration, working_folder
from hostd.checkout.removal.remove import finish
from hostd.checkout.trash import Bin
from protocol.checkout import Checkout
from protocol.errors import IcodeError
from protocol.removal import KEPT_DAYS

KEPT = timedelta(days=KEPT_DAYS)
_FAILURES = IcodeError, OSError, ValueError, BaseValidationError  # the last two of a damaged record


async def forget(access: Access, checkout: Checkout, trash: Path) -> None:
    """A step that fails does not keep the others from being tried."""
    with suppress(*_FAILURES):
        record = await record_of(checkout, trash)
        if record and await trio.Path(record.condemned).exists():
            await finish(record, trash)  # it was asked for, and passed its guards
    with suppress(*_FAILURES):
        await drop_record(trash)
        await drop_intent(trash)
    with suppress(*_FAILURES):
        async with access.writing(checkout.repository) as (git, folders):
            with suppress(*_FAILURES):
                await drop_refs(git.without_hooks(), checkout)
            await trio.to_thread.run_sync(_drop_registration, folders.common, checkout, Bin.new(trash))


def _drop_registration(common: Path, checkout: Checkout, aside: Bin) -> None:
    """One that works is the person's from now on. The trash takes a stale one, for its submodules' commits."""
    own = find_registration(common, checkout)
    if own and not working_folder(own):
        aside.put(Path(checkout.path), [])
        move(own, aside.git_folder)


async def expire_trash(access: Access, trash: Path, repositories: list[str]) -> list[str]:
    expired = []
    for folder in sorted(map(Path, await trio.Path(trash).glob("*"))):
        async with access.keepers[folder.name]:
            with suppress(*_FAILURES):
                if await _expire_removal(access, folder, repositories):
                    expired.append(folder.name)
                if not await read_record(folder):
                    await trio.to_thread.run_sync(_delete_old_bins, folder)
    return expired


async def _expire_removal(access: Access, trash: Path, repositories: list[str]) -> bool:
    """One that is half done or half undone waits for the person."""
    record = await read_record(trash)
    if not record or record.stage != "removed" or now() - record.checkpoint.created_at <= KEPT:
        return False
    await trio.to_thread.run_sync(delete, record.condemned)
    for repository in {record.checkout.repository, *repositories}:  # it may have moved
        try:
            git, _ = await access.repository(repository)
        except IcodeError as error:
            if error.code != "REPOSITORY_MISSING":
                raise
        else:
            await drop_refs(git.without_hooks(), record.checkout)
    await trio.to_thread.run_sync(_delete_bin, record.bin(trash))
    await drop_record(trash)
    return True


def _delete_old_bins(trash: Path) -> None:
    for kept in map(Bin, list(trash.iterdir())):
        if kept.inventory.exists() and kept.inventory.stat().st_mtime < (now() - KEPT).timestamp():
            _delete_bin(kept)
    if not os.listdir(trash):
        trash.rmdir()


def _delete_bin(kept: Bin) -> None:
    """Its list goes last, so that after a failure it is still known for a bin."""
    for path in (kept.files, kept.git_folder, kept.folder):
        delete(path)

"""Git's index lock, signed so that one which a dead iCode left can be told from any other."""

import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
import trio

from hostd.checkout.checkpoints.listing import list_index
from hostd.checkout.parts import Part
from hostd.machine.birth import birth_of
from hostd.machine.processes import runs
from protocol.errors import IcodeError

_SIGNATURE = re.compile(rb"iCode (\d+) (\d+\.\d+)\n")  # git's own lock is empty, or holds an index


@asynccontextmanager
async def index_locked(part: Part) -> AsyncIterator[None]:
    """So that no git command stages or commits a half-restored checkout."""
    lock = part.folders.own / "index.lock"
    try:
        await trio.to_thread.run_sync(_take, lock)
    except FileExistsError:
        raise IcodeError(
            "CHECKOUT_BUSY",
            f"Git is at work in {part.path}: it holds {lock}.",
            "Wait for it. If no git is running there, delete that file.",
        ) from None
    try:
        yield
    finally:
        with trio.CancelScope(shield=True):
            await trio.Path(lock).unlink(missing_ok=True)


async def clear_abandoned_locks(part: Part) -> None:
    """In its submodules too."""
    await trio.to_thread.run_sync(_clear_if_abandoned, part.folders.own / "index.lock")
    for submodule in (await part.submodules((await list_index(part.git)).gitlinks)).values():
        await clear_abandoned_locks(submodule)


def _take(lock: Path) -> None:
    _clear_if_abandoned(lock)
    signature = f"iCode {os.getpid()} {birth_of(psutil.Process()):f}\n".encode()
    with lock.open("xb", buffering=0) as file, suppress(OSError):  # on a full disk it still locks
        file.write(signature)


def _clear_if_abandoned(lock: Path) -> None:
    with suppress(FileNotFoundError):
        signed = _SIGNATURE.fullmatch(lock.read_bytes())
        if signed and not runs(int(signed[1]), float(signed[2])):
            lock.unlink()

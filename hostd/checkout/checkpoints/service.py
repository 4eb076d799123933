"""Answers the requests of protocol.checkpoints."""

import hashlib
from pathlib import Path

import trio

from hostd.checkout.access import Access
from hostd.checkout.checkpoints.capture import capture
from hostd.checkout.checkpoints.rewind import rewind, settle_rewind
from hostd.checkout.checkpoints.store import find, keep, read_checkpoints
from hostd.checkout.disk import Prober
from hostd.checkout.parts import Part
from hostd.checkout.trash import trash_of
from protocol import checkpoints as requests
from protocol.checkpoints import Checkpoint, Rewound
from protocol.server import Handlers


class Checkpoints:
    def __init__(self, access: Access) -> None:
        self._access = access
        self.handlers: Handlers = {
            requests.TakeCheckpoint: self._take,
            requests.ReadTree: self._tree,
            requests.ReadCheckpoints: self._read,
            requests.RewindCheckout: self._rewind,
            requests.SettleRewind: self._settle,
        }

    async def _take(self, request: requests.TakeCheckpoint) -> Checkpoint:
        async with self._access.keeping(request.checkout) as worktree:
            return (await keep(await capture(Part.top(worktree)), request.reason, request.prompt)).checkpoint

    async def _tree(self, request: requests.ReadTree) -> str:
        async with self._access.keeping(request.checkout) as worktree:
            snapshot = (await capture(Part.top(worktree))).snapshot
            left_out = await trio.to_thread.run_sync(_stamps, worktree.path, snapshot.too_large)
        if not (snapshot.submodules or left_out):
            return snapshot.files.tree
        trees = sorted((prefix, part.files.tree) for prefix, part in snapshot.parts())
        return hashlib.sha256(ascii(trees + left_out).encode()).hexdigest()

    async def _read(self, request: requests.ReadCheckpoints) -> list[Checkpoint]:
        git, _ = await self._access.repository(request.checkout.repository)
        return [stored.checkpoint for stored in await read_checkpoints(git, request.checkout)]

    async def _rewind(self, request: requests.RewindCheckout) -> Rewound:
        access, checkout = self._access, request.checkout
        trash = trash_of(request.trash, checkout)
        async with access.keeping(checkout) as worktree:
            to = find(await read_checkpoints(worktree.git, checkout), request.checkpoint)
            async with access.writers[worktree.folders.own]:
                return await rewind(Part.top(worktree), to, trash, request.seen)

    async def _settle(self, request: requests.SettleRewind) -> str | None:
        async with self._access.keeping(request.checkout) as worktree:
            return await settle_rewind(Part.top(worktree), trash_of(request.trash, request.checkout))


def _stamps(folder: Path, paths: list[str]) -> list[tuple[str, str]]:
    """They stand for the contents of files that are too large to read."""
    disk = Prober(folder)
    return [(path, f"{found.st_size} {found.st_mtime_ns}") for path in paths if (found := disk.stat(path))]

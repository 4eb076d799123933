"""Answers the requests of protocol.checkout_review that only read."""

import stat
from contextlib import closing
from functools import cache
from pathlib import Path

import trio

from hostd.checkout.access import Access
from hostd.checkout.diffs import anchors
from hostd.checkout.diffs.areas import describe
from hostd.checkout.diffs.file_diff import read_diff, read_image
from hostd.checkout.diffs.history import read_history, read_message
from hostd.checkout.diffs.lines import shown
from hostd.checkout.diffs.listing import list_changes, read_patch
from hostd.checkout.diffs.reviewed import keep_reviewed
from hostd.checkout.diffs.sides import require_inside
from hostd.checkout.disk import Prober
from hostd.checkout.watching import Watch
from hostd.checkout.worktree import locate
from protocol import checkout_review as requests
from protocol.changes import MAX_READ_BYTES
from protocol.notes import Anchor
from protocol.server import Emit, Handlers
from protocol.source_control import Status


class Diffs:
    def __init__(self, access: Access) -> None:
        self._access = access
        within = access.within
        self.handlers: Handlers = {
            requests.CheckoutStatus: within(lambda worktree, _: describe(worktree)),
            requests.WatchCheckout: self._watch,
            requests.CheckoutChanges: within(lambda worktree, it: list_changes(worktree, it.scope)),
            requests.CheckoutPatch: within(lambda worktree, it: read_patch(worktree, it.scope)),
            requests.CheckoutDiff: within(lambda worktree, it: read_diff(worktree, it.subject, it.unfold)),
            requests.CheckoutImage: within(lambda worktree, it, emit: read_image(worktree, it.subject, it.side, emit)),
            requests.CheckoutHistory: within(lambda worktree, it: read_history(worktree, it.page)),
            requests.CheckoutMessage: within(lambda worktree, it: read_message(worktree.git, it.commit)),
            requests.FindLines: within(lambda worktree, it: trio.to_thread.run_sync(_find, worktree.path, it.anchors)),
            requests.KeepReviewed: within(lambda worktree, _: keep_reviewed(worktree)),
        }

    async def _watch(self, request: requests.WatchCheckout, emit: Emit[Status]) -> None:
        async with self._access.worktree(request.checkout) as worktree:
            with closing(Watch(worktree)) as watch:
                while True:
                    await watch.arm()
                    await emit(await describe(worktree))
                    await watch.touched()
                    await locate(request.checkout)


def _find(top: Path, wanted: list[Anchor]) -> list[int | None]:
    @cache
    def lines_of(path: str) -> list[str]:
        require_inside(path)
        found = Prober(top).stat(path)
        readable = found and stat.S_ISREG(found.st_mode) and found.st_size <= MAX_READ_BYTES
        return anchors.hashed(shown((top / path).read_bytes())) if readable else []

    return [anchors.find(anchor, lines_of(anchor.path)) for anchor in wanted]

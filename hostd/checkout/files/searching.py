"""Searches the tracked files and the untracked ones side by side.

One `git grep --untracked` would leave out submodules, and tracked files that an ignore rule matches.
"""

from functools import partial

import trio

from hostd.checkout.disk import Prober
from hostd.checkout.files import grep
from hostd.checkout.git import both, records
from hostd.checkout.worktree import Worktree
from protocol.files import MAX_HITS, Hits, Query
from protocol.server import Emit

AT_ONCE = 200  # untracked files on one command line


class Search:
    def __init__(self, worktree: Worktree, query: Query, emit: Emit[Hits]) -> None:
        self._git = grep.configured(worktree.git)
        self._arguments, self._pathspecs = grep.arguments(query), grep.pathspecs(query)
        self._disk = Prober(worktree.path)
        self._emit = emit
        self._room = MAX_HITS
        self._full = trio.CancelScope()

    async def run(self) -> None:
        with self._full:
            await both(partial(self._grep, "--recurse-submodules", "--", *self._pathspecs), self._in_untracked)
        if self._full.cancel_called:
            await self._emit(Hits([], truncated=True))

    async def _in_untracked(self) -> None:
        listed = bytearray()

        async def take(data: bytes) -> None:
            listed.extend(data)

        await self._git.stream(take, "ls-files", "-z", "--others", "--exclude-standard", "--", *self._pathspecs)
        paths = [f":(literal){path}" for path in records(bytes(listed)) if not path.endswith("/")]
        for start in range(0, len(paths), AT_ONCE):
            await self._grep("--no-recurse-submodules", "--untracked", "--", *paths[start : start + AT_ONCE])

    async def _grep(self, *where: str) -> None:
        output = grep.Output()

        async def take(data: bytes) -> None:
            hits = output.feed(data, self._room + 1)
            # git reads a tracked file through a link that has taken the place of its folder.
            paths = {hit.path for hit in hits}
            inside = await trio.to_thread.run_sync(lambda: set(filter(self._disk.stat, paths)))
            shown = [hit for hit in hits[: max(self._room, 0)] if hit.path in inside]
            self._room -= len(hits)
            if shown:
                await self._emit(Hits(shown))
            if self._room < 0:
                self._full.cancel()

        grep.require_success(await self._git.stream(take, *self._arguments, *where))

"""Quick open: the list of a checkout's files, kept between keystrokes."""

import os
from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.files.places import place
from hostd.checkout.files.ranking import Index, Wish
from hostd.checkout.git import both
from hostd.checkout.worktree import Worktree
from protocol.checkout_files import FindInCheckout
from protocol.errors import IcodeError
from protocol.files import MAX_QUERY, Found


class Finder:
    """It keeps the list of one checkout, the one that was last asked about."""

    def __init__(self) -> None:
        self._kept: tuple[str, Index] | None = None
        self._listing = trio.Lock()

    async def find(self, worktree: Worktree, request: FindInCheckout) -> Found:
        if len(request.query) > MAX_QUERY:
            raise IcodeError("BAD_VALUE", f"A query can have at most {MAX_QUERY:,} characters.", "Shorten it.")
        index = None if request.afresh else self._index_of(worktree)
        if index is None:
            async with self._listing:
                if request.afresh or (index := self._index_of(worktree)) is None:
                    index = await _list(worktree)
                    self._kept = worktree.checkout.id, index
        return await trio.to_thread.run_sync(_find, worktree.path, index, request.query, request.recent)

    def _index_of(self, worktree: Worktree) -> Index | None:
        return self._kept[1] if self._kept and self._kept[0] == worktree.checkout.id else None


async def _list(worktree: Worktree) -> Index:
    tracked, untracked = await both(
        lambda: worktree.git.listing("ls-files", "-z", "--cached", "--recurse-submodules"),
        lambda: worktree.git.listing("ls-files", "-z", "--others", "--exclude-standard"),
    )
    return await trio.to_thread.run_sync(lambda: Index({*tracked, *untracked}))


def _find(top: Path, index: Index, query: str, recent: list[str]) -> Found:
    text, line, column = Wish(query, None, None) if _is_file(top, query) else Wish.of(query)
    for prefix in (f"{top}/", f"{os.path.realpath(top)}/", "./"):
        text = text.replace(os.sep, "/").removeprefix(prefix.replace(os.sep, "/"))
    # An ignored file is found by its whole path. A diff puts a/ or b/ before one.
    named = [path for path in (text, text[2:] if text[:2] in ("a/", "b/") else "") if _is_file(top, path)][:1]
    found = [path for path in index.find(text, recent) if os.path.isfile(top / path)]
    ending = [path for path in found if path.endswith(f"/{text}")]
    sure = named or (ending if len(ending) == 1 else [])
    return Found(list(dict.fromkeys([*sure, *found])), line, column, certain=bool(sure))


def _is_file(top: Path, path: str) -> bool:
    with suppress(IcodeError):
        return os.path.isfile(place(top, path))
    return False

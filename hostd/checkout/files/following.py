"""Follows the folders and files that someone is looking at. Unlike the status, they may be ignored ones."""

import os
from contextlib import closing, suppress
from pathlib import Path

import trio

from hostd.checkout.disk import folders_of
from hostd.checkout.files.folders import scan, with_ignored
from hostd.checkout.files.places import folder_place, relative
from hostd.checkout.files.reading import version_on_disk
from hostd.checkout.notifier import QUIET_MS, Notifier
from hostd.checkout.worktree import Worktree, locate
from protocol.errors import IcodeError
from protocol.files import MAX_WATCHED, Folder, OnDisk
from protocol.server import Emit


class Following:
    def __init__(self, worktree: Worktree, folders: list[str], files: list[str], emit: Emit[Folder | OnDisk]) -> None:
        if len(folders) + len(files) > MAX_WATCHED:
            raise IcodeError("BAD_VALUE", f"At most {MAX_WATCHED:,} folders can be open.", "Collapse some.")
        self._worktree, self._emit = worktree, emit
        self._folders: dict[str, Folder | None] = dict.fromkeys(folders)  # as last scanned
        self._files: dict[str, str | None] = dict.fromkeys(files)

    async def run(self) -> None:
        while True:
            places, watched = await trio.to_thread.run_sync(self._survey)
            with suppress(FileNotFoundError):  # a folder went while we looked
                notifier = await trio.to_thread.run_sync(Notifier, self._worktree.path, watched)
                with closing(notifier):
                    await self._follow(notifier, places, watched)
            await trio.sleep(QUIET_MS / 1000)
            await locate(self._worktree.checkout)

    async def _follow(self, notifier: Notifier, places: dict[str, str], watched: set[str]) -> None:
        """Until the folders to watch are others."""
        touched: set[str] | None = None  # all
        while await trio.to_thread.run_sync(self._survey) == (places, watched):
            new_rules = touched is None or any(os.path.basename(path) == ".gitignore" for path in touched)
            parents = set(map(os.path.dirname, touched or ()))
            for path in self._files:
                if touched is None or places.get(path) in touched:
                    await self._report_file(path)
            for path in self._folders:
                if new_rules or places.get(path) in parents:
                    await self._report_folder(path, new_rules)
            if (touched := await notifier.events()) is None or touched & watched:
                return

    async def _report_file(self, path: str) -> None:
        if (version := await trio.to_thread.run_sync(version_on_disk, self._worktree.path, path)) != self._files[path]:
            self._files[path] = version
            await self._emit(OnDisk(path, version))

    async def _report_folder(self, path: str, new_rules: bool) -> None:
        try:
            folder = await trio.to_thread.run_sync(scan, self._worktree.path, path)
            if folder == self._folders[path] and not new_rules:
                return
            self._folders[path], folder = folder, await with_ignored(self._worktree, folder)
        except (IcodeError, OSError) as error:
            cause = error.message if isinstance(error, IcodeError) else f"{error.strerror}."
            self._folders[path] = folder = Folder(path, [], problem=cause)
        await self._emit(folder)

    def _survey(self) -> tuple[dict[str, str], set[str]]:
        """Where each path leads, and the folders in which a change to one of them would show."""
        top, places = self._worktree.path, {}
        for path in (*self._folders, *self._files):
            with suppress(IcodeError):
                places[path] = folder_place(top, path)
        above = folders_of([*places, *(relative(top, found) for found in places.values())])
        watched: set[Path] = {places[path] for path in self._folders if path in places}
        for path in ("", *above):
            with suppress(IcodeError):
                watched.add(folder_place(top, path))
        return {path: str(found) for path, found in places.items()}, {str(it) for it in watched if os.path.isdir(it)}

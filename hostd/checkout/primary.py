"""The person's own copy of a repository's files: the primary checkout, or else HEAD of a bare repository."""

import os
from pathlib import Path
from typing import Self

import trio
from attrs import frozen

from hostd.checkout.access import Access
from hostd.checkout.git import Git, records
from hostd.checkout.refs import resolve_commit
from hostd.machine.config_files import MAX_BYTES, config_text, read_config
from protocol.errors import IcodeError


@frozen
class Primary:
    git: Git
    bare: bool

    @classmethod
    async def open(cls, access: Access, repository: str) -> Self:
        git, folders = await access.repository(repository)
        return cls(git, bare=await trio.Path(folders.own).samefile(repository))

    @property
    def path(self) -> Path:
        return self.git.folder

    async def config(self, name: str) -> str:
        """The text of a small file in the top folder; empty if there is none."""
        if not self.bare:
            return await trio.to_thread.run_sync(self._read_inside, name)
        if name not in await self.committed(name):
            return ""
        return config_text(name, (await self.git.run("cat-file", "blob", f"HEAD:{name}", limit=MAX_BYTES + 1)).output)

    async def names(self) -> list[str]:
        """Of the files in the top folder."""
        if self.bare:
            return list(await self.committed())
        return sorted(await trio.to_thread.run_sync(os.listdir, self.path))

    async def committed(self, *paths: str) -> dict[str, int]:
        """The mode of each file at HEAD at or below these paths. Without paths, of those in the top folder."""
        if not await resolve_commit(self.git, "HEAD"):
            return {}
        listed = records((await self.git.run("ls-tree", *(["-r"] if paths else []), "-z", "HEAD", "--", *paths)).output)
        entries = (entry.split("\t", 1) for entry in listed)
        return {path: int(about.split()[0], 8) for about, path in entries if " blob " in about}

    def _read_inside(self, name: str) -> str:
        if not Path(os.path.realpath(self.path / name)).is_relative_to(self.path.resolve()):
            raise IcodeError("BAD_CONFIG", f"{name} is a link that leads out of the repository.", "Make it a file.")
        return read_config(self.path / name)

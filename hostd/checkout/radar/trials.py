"""Where one repository's trial merges happen: an object store and working directories of our own."""

import re
from contextlib import suppress
from pathlib import Path

import trio

from hostd.checkout.disk import delete
from hostd.checkout.filesystem import space_taken
from hostd.checkout.git import MAX_LISTING, Git, as_lines
from hostd.checkout.radar.merges import Merge, parse_merge
from hostd.checkout.scratch import borrow_objects

MAX_TEXT_BYTES = 2**20  # a larger file's conflict is given without lines

# With a fixed date the same content gives the same commit. A late one keeps git's walks of the history short.
_NOBODY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in {"NAME": "iCode", "EMAIL": "iCode", "DATE": "2090-01-01T00:00:00Z"}.items()
}
_MERGE_SETTINGS = "merge.conflictStyle=merge", "merge.renormalize=false"
_BATCH_HEADER = re.compile(rb"(\w+) (\d+)\n")


def unobtrusive(git: Git, folder: Path) -> Git:
    """It runs no hook, fetches nothing, and has the LFS filter keep in `folder` what it stores as it reads a file."""
    return git.without_hooks().with_config(f"lfs.storage={folder / 'lfs'}").with_variables(GIT_NO_LAZY_FETCH="1")


class Trials:
    def __init__(self, git: Git, common: Path, folder: Path) -> None:
        self.common = common
        self.folder = folder
        self.git = self.diverted(git).in_git_folder(common)
        self._grounds: dict[str, Path] = {}
        self._preparing = trio.Lock()
        self._drivers: list[str] = []

    async def begin(self) -> None:
        """With nothing, whatever was there."""

        def make() -> None:
            delete(self.folder)
            borrow_objects(self.folder / "objects", self.common)

        await trio.to_thread.run_sync(make)

    def diverted(self, git: Git) -> Git:
        """It reads the repository's objects, and writes new ones here."""
        git = unobtrusive(git, self.folder).with_config("core.fsync=none")
        return git.with_variables(GIT_OBJECT_DIRECTORY=str(self.folder / "objects"), **_NOBODY)

    async def commit(self, tree: str, *parents: str) -> str:
        options = (word for parent in parents for word in ("-p", parent))
        return await self.git.line("commit-tree", "--no-gpg-sign", "-m", "trial", *options, tree)

    async def merge(self, ours: str, theirs: str, ground: str) -> Merge:
        """With the attributes of the commit `ground`. The person's merge drivers give way to a plain merge of text."""
        folder = await self._folder_of(ground)
        plain = (f"{driver}=git merge-file -q -L {ours} -L base -L {theirs} %A %O %B" for driver in self._drivers)
        git = self.git.at(folder).with_variables(GIT_WORK_TREE=str(folder), GIT_INDEX_FILE=str(folder / ".git-index"))
        git = git.with_config(*_MERGE_SETTINGS, *plain)
        finished = await git.run("merge-tree", "--write-tree", "-z", ours, theirs, fine=(0, 1), limit=MAX_LISTING)
        return await trio.to_thread.run_sync(parse_merge, finished, ours, theirs)

    async def changes(self, before: str, after: str) -> dict[str, str]:
        """Git's raw record, which ends with A, D, M or T, for each file that differs and each folder that has gone.

        Git carries a sibling's new file along with a folder that has moved.
        """
        if before == after:
            return {}
        listed = await self.git.listing(
            "diff-tree", "-r", "-t", "-z", "--no-renames", "--ignore-submodules=none", before, after
        )
        changes = zip(listed[::2], listed[1::2], strict=True)
        return {path: change for change, path in changes if " 040000 " not in change}

    async def renames(self, before: str, after: str) -> dict[str, str]:
        listed = await self.git.listing(
            "diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", before, after
        )
        return dict(zip(listed[1::3], listed[2::3], strict=True))

    async def texts(self, names: list[str]) -> dict[str, bytes]:
        """Of each TREE:PATH that is a file and not too large."""
        names = [name for name in dict.fromkeys(names) if "\n" not in name and not name.endswith("\r")]
        if not names:
            return {}
        described = await self.git.line("cat-file", "--batch-check=%(objecttype) %(objectsize)", stdin=as_lines(names))
        sizes = (re.fullmatch(r"blob (\d+)", line) for line in described.split("\n"))
        names = [name for name, size in zip(names, sizes, strict=True) if size and int(size[1]) <= MAX_TEXT_BYTES]
        batch = "cat-file", "--batch=%(objecttype) %(objectsize)"
        output = (await self.git.run(*batch, stdin=as_lines(names), limit=MAX_LISTING)).output
        texts, place = {}, 0
        for name in names:
            if header := _BATCH_HEADER.match(output, place):
                place = header.end() + int(header[2]) + 1
                texts[name] = output[header.end() : place - 1]
        return texts

    async def size(self) -> int:
        def add_up() -> int:
            return sum(space_taken(path.lstat()) for path in self.folder.rglob("*"))

        return await trio.to_thread.run_sync(add_up)

    async def _folder_of(self, ground: str) -> Path:
        """Git reads .gitattributes from its working directory, and writes a merge driver's files there."""
        async with self._preparing:
            if ground not in self._grounds:
                paths = await self.git.listing("ls-tree", "-r", "-z", "--name-only", ground)
                wanted = [path for path in paths if f"/{path}".endswith("/.gitattributes")]
                texts = await self.texts([f"{ground}:{path}" for path in wanted if "/../" not in f"/{path}"])
                await trio.to_thread.run_sync(_write, self.folder / ground, texts)
                drivers = await self.git.ask("config", "-z", "--get-regexp", r"^merge\..*\.driver$") or ""
                settings = (driver.partition("\n") for driver in drivers.split("\0") if driver)
                self._drivers = [name for name, _, command in settings if command != "true"]  # which keeps our side
                self._grounds[ground] = self.folder / ground
        return self._grounds[ground]


def _write(folder: Path, texts: dict[str, bytes]) -> None:
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        path = folder / name.partition(":")[2].lstrip("/")
        with suppress(OSError):  # a name that this file system cannot hold
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)

"""Saves the index's entries with their conflict stages and flags, and puts them back."""

import os
import shutil
import tempfile
from pathlib import Path

import trio

from hostd.checkout.checkpoints.listing import Listing, list_index
from hostd.checkout.checkpoints.snapshot import Index
from hostd.checkout.git import Git
from hostd.checkout.parts import Part
from hostd.checkout.scratch import private_index, set_entries, update_paths
from protocol.errors import IcodeError
from protocol.sharing import patiently


async def save_index(git: Git, copy: Path, listing: Listing) -> Index:
    """`git` works on `copy`, a private index, and changes it."""
    await update_paths(git, listing.conflicted, "--force-remove")
    tree = await git.line("write-tree", "--missing-ok")  # a partial clone may lack blobs
    intents = []
    if await trio.to_thread.run_sync(_may_hold_intents, copy):
        compare = "diff-index", "--cached", "--ita-visible-in-index", "--no-renames", "--diff-filter=A"
        intents = await git.listing(*compare, "--name-only", "-z", tree, "--")
    modes = {path: listing.entries[path].split()[0] for path in intents}
    return Index(tree, listing.conflicts, modes, listing.assume_unchanged, listing.skip_worktree)


def _may_hold_intents(index: Path) -> bool:
    """Version 2 of the format, the usual one, has no room for that flag."""
    with index.open("rb") as file:
        return file.read(8) != b"DIRC\0\0\0\2"


async def read_tree(git: Git, tree: str) -> dict[str, str]:
    """Its entries by path, in the form that a Listing has."""
    records = await git.listing("ls-tree", "-r", "-z", "--full-tree", tree)

    def parse() -> dict[str, str]:
        split = (record.partition("\t") for record in records)
        return {path: f"{entry[:6]} {entry.rpartition(' ')[2]} 0" for entry, _, path in split}

    return await trio.to_thread.run_sync(parse)


async def restore_index(part: Part, saved: Index) -> None:
    """The caller holds the lock. Entries that are right already keep their stat data, so status stays fast."""
    wanted = await read_tree(part.git, saved.tree)
    async with private_index(part.git, part.folders.own) as (git, copy):
        git = git.with_config("core.sparseCheckout=false")
        present = await list_index(git)
        # An intent to add looks like an empty file here, so those are always made anew.
        empty = await git.line("hash-object", "--stdin")

        def differences() -> tuple[set[str], list[str]]:
            right = {
                path for path, entry in present.entries.items() if wanted.get(path) == entry and empty not in entry
            }
            right -= present.flagged
            return present.entries.keys() - right, [f"{wanted[path]}\t{path}" for path in wanted.keys() - right]

        wrong, lacking = await trio.to_thread.run_sync(differences)
        await update_paths(git, wrong, "--force-remove")
        await set_entries(git, [*lacking, *saved.conflicts])
        await _intend_to_add(git, saved.intents_to_add)
        await update_paths(git, saved.assume_unchanged, "--assume-unchanged")
        await update_paths(git, saved.skip_worktree, "--skip-worktree")
        try:
            await git.run("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh", "--force-write-index")
        except IcodeError:  # a filter failed, and the refresh is only for speed
            await git.run("update-index", "--force-write-index")
        await trio.to_thread.run_sync(_install, copy, part.folders.own / "index")


async def _intend_to_add(git: Git, modes: dict[str, str]) -> None:
    """Only `git add` sets that flag, and only for a file that is there, so it gets stand-ins to look at."""

    def make_stand_ins() -> None:
        for path, mode in modes.items():
            stand_in = Path(folder, path)
            stand_in.parent.mkdir(parents=True, exist_ok=True)
            if mode == "120000":
                stand_in.symlink_to("nowhere")
            else:
                stand_in.touch(0o700 if mode == "100755" else 0o600)

    if modes:
        own = await git.line("rev-parse", "--absolute-git-dir")
        with tempfile.TemporaryDirectory(prefix="icode-") as folder:
            await trio.to_thread.run_sync(make_stand_ins)
            elsewhere = git.at(Path(folder)).with_variables(GIT_DIR=own, GIT_WORK_TREE=folder)
            add = "add", "--intent-to-add", "--force", "--ignore-removal", "."
            await elsewhere.with_config("core.fileMode=true", "core.symlinks=true").run(*add)


def _install(copy: Path, index: Path) -> None:
    beside = index.with_name("index.icode")
    shutil.copy2(copy, beside)
    patiently(os.replace, beside, index)

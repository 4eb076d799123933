"""Reads the scripts that commands name, so that an approval can cover them."""

import hashlib
import io
import os
import stat
from collections.abc import Iterable, Mapping
from glob import glob
from itertools import accumulate
from pathlib import Path

import trio
from attrs import evolve

from hostd.checkout.git import Git, as_records, records
from hostd.checkout.limits import MAX_REPLY, wire_size
from hostd.checkout.primary import Primary
from hostd.checkout.script_names import Names
from protocol.recipes import Script

MAX_SHOWN = 16 * 1024


async def read_scripts(primary: Primary, commands: list[str], worktree: Git | None) -> list[Script]:
    names = await trio.to_thread.run_sync(Names.of, "\n".join(commands))
    if not names.patterns:
        return []
    # Ignored files are what setup installs or builds. What one side lists counts on both, so that an agent cannot
    # hide a script by ignoring it.
    modes = await primary.committed(*names.roots) if primary.bare else {}
    known = set(modes) if primary.bare else await _unignored(primary.git, names.roots)
    if worktree:
        known |= await _unignored(worktree, names.roots)
        if not primary.bare:
            known |= await _ignored_only_there(worktree, primary, names.globs, known)
    named = await trio.to_thread.run_sync(names.among, known)
    if primary.bare:
        own = await _at_head(primary, named, modes)
    else:
        own = await trio.to_thread.run_sync(_in, primary.path, named)
    theirs = await trio.to_thread.run_sync(_in, worktree.folder, named) if worktree else []
    same = {(script.path, script.digest) for script in own}
    return _fitting(own + [script for script in theirs if (script.path, script.digest) not in same])


async def _ignored_only_there(worktree: Git, primary: Primary, globs: list[str], listed: set[str]) -> set[str]:
    """A glob also finds a new file that the worktree's own rules hide. `**` would walk all that is installed."""

    def find() -> set[str]:
        return {path for pattern in globs if "**" not in pattern for path in glob(pattern, root_dir=worktree.folder)}

    if not (unlisted := await trio.to_thread.run_sync(find) - listed):
        return set()
    ignored = await primary.git.run_with_hooks("check-ignore", "-z", "--stdin", stdin=as_records(unlisted))
    return unlisted - set(records(ignored.output))


def _fitting(scripts: list[Script]) -> list[Script]:
    """A glob can name more than a reply holds. The digests cover what is not shown."""
    sizes = accumulate(wire_size(script.text) for script in scripts)
    return [
        script if size <= MAX_REPLY // 4 else evolve(script, text="", truncated=True)
        for script, size in zip(scripts, sizes, strict=True)
    ]


async def _unignored(git: Git, paths: Iterable[str]) -> set[str]:
    return set(await git.listing("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths))


def _in(folder: Path, named: Mapping[str, bool]) -> list[Script]:
    scripts = []
    for path, interpreted in named.items():
        if (folder / path).is_file() and (interpreted or os.access(folder / path, os.X_OK)):
            with (folder / path).open("rb") as file:
                scripts.append(_describe(path, folder, file))
    return scripts


async def _at_head(primary: Primary, named: Mapping[str, bool], modes: Mapping[str, int]) -> list[Script]:
    scripts = []
    for path, mode in modes.items():
        if path in named and (named[path] or mode & stat.S_IXUSR):
            content = (await primary.git.run("cat-file", "blob", f"HEAD:{path}")).output
            scripts.append(await trio.to_thread.run_sync(_describe, path, primary.path, io.BytesIO(content)))
    return scripts


def _describe(path: str, folder: Path, file: io.BufferedReader | io.BytesIO) -> Script:
    start = file.read(MAX_SHOWN + 1)
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Script(path, str(folder), digest, start[:MAX_SHOWN].decode(errors="replace"), len(start) > MAX_SHOWN)

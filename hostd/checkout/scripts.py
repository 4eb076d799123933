"""Reads the scripts that commands name, so that an approval can cover them."""

import hashlib
import io
import os
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path

import trio

from hostd.checkout.git import Git, records
from hostd.checkout.primary import Primary
from hostd.checkout.script_names import named_paths
from protocol.recipes import Script

MAX_SHOWN = 16 * 1024


async def read_scripts(primary: Primary, commands: list[str], worktree: Git | None) -> list[Script]:
    named = named_paths("\n".join(commands))
    if not named:
        return []
    # Ignored files are what setup installs or builds. What one side lists counts on both, so that an agent cannot
    # hide a script by ignoring it.
    known = set(await primary.committed(*named)) if primary.bare else await _unignored(primary.git, named)
    if worktree:
        known |= await _unignored(worktree, named)
    named = {path: interpreted for path, interpreted in sorted(named.items()) if path in known}
    own = await _at_head(primary, named) if primary.bare else await trio.to_thread.run_sync(_in, primary.path, named)
    theirs = await trio.to_thread.run_sync(_in, worktree.folder, named) if worktree else []
    same = {(script.path, script.digest) for script in own}
    return own + [script for script in theirs if (script.path, script.digest) not in same]


async def _unignored(git: Git, paths: Iterable[str]) -> set[str]:
    listed = await git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths)
    return set(records(listed.output))


def _in(folder: Path, named: Mapping[str, bool]) -> list[Script]:
    scripts = []
    for path, interpreted in named.items():
        if (folder / path).is_file() and (interpreted or os.access(folder / path, os.X_OK)):
            with (folder / path).open("rb") as file:
                scripts.append(_describe(path, folder, file))
    return scripts


async def _at_head(primary: Primary, named: Mapping[str, bool]) -> list[Script]:
    scripts = []
    for path, mode in (await primary.committed(*named)).items():
        if path in named and (named[path] or mode & stat.S_IXUSR):
            content = (await primary.git.run("cat-file", "blob", f"HEAD:{path}")).output
            scripts.append(await trio.to_thread.run_sync(_describe, path, primary.path, io.BytesIO(content)))
    return scripts


def _describe(path: str, folder: Path, file: io.BufferedReader | io.BytesIO) -> Script:
    start = file.read(MAX_SHOWN + 1)
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Script(path, str(folder), digest, start[:MAX_SHOWN].decode(errors="replace"), len(start) > MAX_SHOWN)

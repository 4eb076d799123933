"""Saves and restores the files in which git keeps a merge, rebase, cherry-pick or revert that is under way."""

import re
from pathlib import Path

import trio

from hostd.checkout.checkpoints.snapshot import Operation
from hostd.checkout.disk import delete
from hostd.checkout.git import MAX_LISTING
from hostd.checkout.parts import Part
from hostd.checkout.refs import UNDER_WAY

_STATE = (*UNDER_WAY, "REBASE_HEAD", "MERGE_MSG", "MERGE_MODE", "MERGE_AUTOSTASH", "SQUASH_MSG")
_NAMES_COMMITS = re.compile(r".*_HEAD|MERGE_AUTOSTASH|orig-head|onto|autostash|head")


def operation_under_way(own: Path) -> str | None:
    return next((words for marker, words in UNDER_WAY.items() if (own / marker).exists()), None)


async def save_operation(part: Part) -> Operation:
    own = part.folders.own

    def find() -> tuple[list[Path], list[str]]:
        files = [file for name in _STATE for file in (own / name, *(own / name).rglob("*")) if file.is_file()]
        texts = (file.read_text(errors="replace") for file in files if _NAMES_COMMITS.fullmatch(file.name))
        return files, re.findall(r"\b[0-9a-f]{40,64}\b", " ".join(texts))

    files, named = await trio.to_thread.run_sync(find)
    if not files:
        return Operation({}, [])
    blobs = await part.git.line("hash-object", "-w", "--no-filters", "--", *map(str, files))
    # Git leaves REBASE_HEAD behind at times, and its commit may be gone by now.
    commits = await part.git.line("rev-list", "--no-walk", "--ignore-missing", *named, "--") if named else ""
    names = (file.relative_to(own).as_posix() for file in files)
    return Operation(dict(zip(names, blobs.split(), strict=True)), commits.split())


async def restore_operation(part: Part, saved: Operation) -> None:
    for name in _STATE:
        await trio.to_thread.run_sync(delete, part.folders.own / name)
    for name, blob in saved.files.items():
        file = trio.Path(part.folders.own, name)
        await file.parent.mkdir(parents=True, exist_ok=True)
        await file.write_bytes((await part.git.run("cat-file", "blob", blob, limit=MAX_LISTING)).output)

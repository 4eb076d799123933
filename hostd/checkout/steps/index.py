"""Writes to the index, which the agent shares."""

import trio

from hostd.checkout.git import Git, as_records
from hostd.checkout.scratch import AS_ON_DISK
from protocol.errors import IcodeError

PATIENCE_SECONDS = 3.0
FROM_STDIN = "--pathspec-from-file=-", "--pathspec-file-nul"


async def write_index(git: Git, *arguments: str, records: list[str]) -> None:
    """Git does not wait for another's lock, so this tries again for a moment."""
    deadline = trio.current_time() + PATIENCE_SECONDS
    while records:
        try:
            await git.run(*arguments, stdin=as_records(records))
            return
        except IcodeError as error:
            if error.code != "GIT_FAILED" or "index.lock" not in error.message:
                raise
            if trio.current_time() > deadline:
                remedy = "Try again. If no git is running there, delete its index.lock."
                raise IcodeError("CHECKOUT_BUSY", f"Another git is at work in {git.folder}.", remedy) from None
        await trio.sleep(0.1)


async def set_entries(git: Git, entries: list[str]) -> None:
    """Each is "MODE ID STAGE\\tPATH". Mode 0 removes all stages of the path."""
    await write_index(git, "update-index", "-z", "--index-info", records=entries)


async def add_files(git: Git, paths: list[str]) -> None:
    """Unlike `git add`, it takes time in proportion to the paths, and never one path for a folder of others."""
    await write_index(git, "update-index", *AS_ON_DISK, "-z", "--stdin", records=paths)


async def remove_entries(git: Git, paths: list[str]) -> None:
    await write_index(git, "update-index", "--force-remove", "-z", "--stdin", records=paths)


async def check_out(git: Git, paths: list[str]) -> None:
    """It overwrites nothing."""
    await write_index(git, "checkout-index", "--index", "-z", "--stdin", records=paths)

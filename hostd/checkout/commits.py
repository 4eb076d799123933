"""Commits as the user would: with their identity, hooks and signing."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import trio

from hostd.checkout.git import Git, printed, refusal
from hostd.checkout.index_swap import index_version
from hostd.checkout.limits import named
from hostd.checkout.refs import resolve_commit
from hostd.checkout.scratch import swap_index
from hostd.checkout.status import Status, read_status
from protocol.errors import IcodeError
from protocol.phrases import first_few
from protocol.source_control import MAX_MESSAGE_BYTES, Commit, Taking

REBASING = ("rebase-merge", "rebase-apply")


async def commit(
    git: Git, own: Path, message: str, taking: Taking, *, amend: bool = False, allow_empty: bool = False
) -> Commit:
    """`own` is the checkout's own git folder."""
    if not (message.strip() or amend):
        raise IcodeError("EMPTY_MESSAGE", "The commit message is empty.", "Say what the change does.")
    if len(message.encode(errors="replace")) > MAX_MESSAGE_BYTES:
        raise IcodeError("TEXT_TOO_LONG", f"The commit message is over {MAX_MESSAGE_BYTES:,} bytes.", "Shorten it.")
    status = await read_status(git)
    require_resolved(status)
    replaced, adds = status.head if amend else None, taking != "staged"
    if status.branch is None and not any([await trio.Path(own, name).exists() for name in REBASING]):
        remedy = "Switch to a branch in its terminal, or make one with `git switch -c NAME`."
        raise IcodeError("DETACHED_HEAD", "HEAD is detached, so the commit would be on no branch.", remedy)
    await _require_identity(git)

    async with _index_restored_on_failure(git, own, status.head, needed=adds) as staged:
        if adds:
            # A nested repository would go in as a commit id that no clone could fetch.
            nested = [f":(exclude,literal){path}" for path in status.untracked if path.endswith("/")]
            which = "--all" if taking == "everything" else "--update"
            if (added := await git.run_with_hooks("add", which, "--sparse", "--", *nested)).code:
                raise refusal("COMMIT_FAILED", "The changes could not be staged", added)
            staged.append(await _entries(git))
            status = await read_status(git)
        # A merge is worth recording even if it changes nothing.
        if not (status.staged or amend or allow_empty or await trio.Path(own, "MERGE_HEAD").exists()):
            raise _nothing_to_commit(status, taking)
        # Whitespace only: whatever the user's config says, a line that begins with # is part of the message.
        arguments = ["commit", "--allow-empty", "--cleanup=whitespace", "--file=-" if message.strip() else "--no-edit"]
        arguments += ["--amend"] if amend else []
        finished = await git.run_with_hooks(*arguments, stdin=os.fsencode(message))
        if finished.code:
            raise refusal("COMMIT_FAILED", "Git or one of its hooks refused the commit", finished)

    made = await git.line("rev-list", "-1", "--no-commit-header", "--encoding=UTF-8", "--format=%H %s", "HEAD", "--")
    commit_id, _, subject = made.partition(" ")
    return Commit(commit_id, status.branch, subject[:1000], printed(finished), replaced)


def require_resolved(status: Status) -> None:
    if files := named(status.conflicted):
        message = f"There are unresolved conflicts in {first_few(files, len(status.conflicted))}."
        raise IcodeError("UNRESOLVED_CONFLICTS", message, "Resolve each of them first.", files=files)


async def _require_identity(git: Git) -> None:
    try:
        await git.run("var", "GIT_AUTHOR_IDENT")
        await git.run("var", "GIT_COMMITTER_IDENT")
    except IcodeError:
        raise IcodeError(
            "NO_IDENTITY",
            "Git does not know your name and email address, which a commit needs.",
            'Run `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.',
        ) from None


def _nothing_to_commit(status: Status, taking: Taking) -> IcodeError:
    if not status.changed:
        return IcodeError("NOTHING_TO_COMMIT", "There are no uncommitted changes.", "Make a change first.")
    if taking == "tracked" and status.untracked:
        return IcodeError("NOTHING_TO_COMMIT", "No tracked file has changed.", "Stage the new ones, or commit all.")
    if taking != "staged":
        return IcodeError(
            "NOTHING_TO_COMMIT",
            "The only changes are inside submodules or nested repositories.",
            "Commit them there first.",
        )
    return IcodeError("NOTHING_TO_COMMIT", "No changes are staged.", "Stage some, or commit all of them with --all.")


@asynccontextmanager
async def _index_restored_on_failure(
    git: Git, own: Path, head: str | None, *, needed: bool
) -> AsyncIterator[list[bytes]]:
    """What the person had staged is a choice of theirs, which a refused `add --all` and commit must not erase.

    The caller lists the entries that it has staged. If an agent or a hook has changed those since, they stay.
    """
    index = own / "index"
    saved = await trio.to_thread.run_sync(_read_index, index) if needed else None
    staged: list[bytes] = []
    try:
        yield staged
    except BaseException:
        with trio.CancelScope(shield=True):
            version = await trio.to_thread.run_sync(index_version, index)
            # HEAD has moved if it was cancelled in a post-commit hook.
            if needed and await resolve_commit(git, "HEAD") == head and staged in ([], [await _entries(git)]):
                await _put_back(index, version, saved)
        raise


async def _entries(git: Git) -> bytes:
    return (await git.run("diff", "--cached", "--raw", "--no-renames", "--no-abbrev", "-z")).output


def _read_index(index: Path) -> tuple[bytes, int] | None:
    with suppress(FileNotFoundError), index.open("rb") as file:
        return file.read(), os.fstat(file.fileno()).st_mtime_ns
    return None


async def _put_back(index: Path, version: str, saved: tuple[bytes, int] | None) -> None:
    with tempfile.TemporaryDirectory(prefix="icode-", dir=index.parent) as folder:
        copy = Path(folder, "index")
        if saved:
            content, modified = saved
            await trio.Path(copy).write_bytes(content)
            os.utime(copy, ns=(modified, modified))  # git judges by it which entries it can trust
        await swap_index(index, version, copy if saved else None)

"""Writes a checkout's state as git objects. It takes no lock of git's, and changes nothing that the person sees."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import trio
from attrs import frozen

from hostd.checkout.checkpoints.head import read_head
from hostd.checkout.checkpoints.index import save_index
from hostd.checkout.checkpoints.listing import list_all, require_few_untracked
from hostd.checkout.checkpoints.mirror import Mirror, mirror_folder
from hostd.checkout.checkpoints.operation import save_operation
from hostd.checkout.checkpoints.snapshot import Head, Snapshot
from hostd.checkout.disk import delete
from hostd.checkout.git import both
from hostd.checkout.parts import Part
from hostd.checkout.scratch import private_index
from protocol.errors import IcodeError, for_want_of_room


@frozen
class Capture:
    """No ref keeps its objects yet."""

    snapshot: Snapshot
    parts: dict[str, Part]  # by prefix


async def capture(top: Part) -> Capture:
    parts: dict[str, Part] = {}
    with explaining_failure():
        return Capture(await _capture_with_retry(top, parts), parts)


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except (IcodeError, OSError, ValueError) as error:
        if isinstance(error, IcodeError) and not error.code.startswith("GIT_"):
            raise
        cause = error.message if isinstance(error, IcodeError) else error
        raise for_want_of_room(error) or IcodeError(
            "CHECKPOINT_FAILED",
            f"The checkout could not be saved, and was left as it is. {cause}",
            "Fix that, check the free space on the repository's disk, and try again.",
        ) from None


async def _capture_with_retry(part: Part, parts: dict[str, Part]) -> Snapshot:
    """A working agent can change a file while git reads it, and the mirror can be damaged."""
    try:
        return await _capture(part, parts)
    except (IcodeError, OSError, ValueError) as error:
        if isinstance(error, IcodeError) and error.code != "GIT_FAILED":
            raise
    await trio.to_thread.run_sync(delete, mirror_folder(part.folders.own, part.worktree.checkout))
    return await _capture(part, parts)


async def _capture(part: Part, parts: dict[str, Part]) -> Snapshot:
    parts[part.prefix] = part
    mirror = await Mirror.open(part)

    async def quick_questions() -> tuple[list[str], Head]:
        return await both(mirror.touched, partial(read_head, part))

    async with private_index(part.git, part.folders.own) as (git, copy):
        listing, answers = await both(partial(list_all, git), quick_questions)
        touched, head = answers
        require_few_untracked(listing, part.path)
        submodules = await part.submodules(sorted(listing.gitlinks))
        files, index = await both(
            partial(mirror.save, listing, touched, set(submodules)), partial(save_index, git, copy, listing)
        )
    own, top = part.folders.own, part.worktree.folders.own
    return Snapshot(
        head,
        index,
        files,
        await save_operation(part),
        git_folder=own.relative_to(top).as_posix() if own.is_relative_to(top) else None,
        submodules={path: await _capture_with_retry(submodule, parts) for path, submodule in submodules.items()},
    )

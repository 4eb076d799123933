"""Keeps checkpoints under refs/icode/CHECKOUT/, in each part's repository.

    checkpoints/NUMBER   a tree of the saved objects. In the top part a tag, which describes it, lies in between.
    commits/ID           a commit that some checkpoint needs
    reviewed             the tree of the person's last review

Checkpoints are not commits, so they add nothing to `git log --all` but the person's own commits that were left behind.
"""

import json
from collections.abc import Iterable
from contextlib import suppress

import trio
from attrs import evolve, frozen

from hostd.checkout.checkpoints import retention
from hostd.checkout.checkpoints.capture import Capture, explaining_failure
from hostd.checkout.checkpoints.lfs import LfsStore, release_lfs
from hostd.checkout.checkpoints.listing import GITLINK
from hostd.checkout.checkpoints.snapshot import Snapshot
from hostd.checkout.git import MAX_LISTING, Git, as_lines
from hostd.checkout.trash import safe_id
from protocol.checkout import Checkout
from protocol.checkpoints import Checkpoint, Reason
from protocol.errors import IcodeError
from protocol.messages import converter, to_json

_ID_LENGTH = 12
_REVIEWED = "reviewed"
_MAX_NAMED = 20  # too large files, so that a list of all checkpoints fits a reply


@frozen
class Stored:
    checkpoint: Checkpoint
    number: int
    snapshot: str  # the blob of its JSON
    commits: list[str]  # of all parts
    size: int
    followed_by: str | None  # the checkpoint whose state the checkout was given right after this one


def _namespace(checkout: Checkout) -> str:
    return f"refs/icode/{safe_id(checkout)}"


def reviewed_ref(checkout: Checkout) -> str:
    return f"{_namespace(checkout)}/{_REVIEWED}"


async def read_checkpoints(git: Git, checkout: Checkout) -> list[Stored]:
    """Oldest first."""
    listed = await git.line(
        "for-each-ref", "--format=%(objectname) %(contents:subject)", f"{_namespace(checkout)}/checkpoints"
    )
    lines = (line.partition(" ") for line in listed.splitlines())
    return [_with_id(converter.structure(json.loads(about), Stored), tag) for tag, _, about in lines if about]


def _with_id(stored: Stored, tag: str) -> Stored:
    return evolve(stored, checkpoint=evolve(stored.checkpoint, id=tag[:_ID_LENGTH]))


def find(checkpoints: list[Stored], start: str) -> Stored:
    match [stored for stored in checkpoints if start and stored.checkpoint.id.startswith(start)]:
        case [stored]:
            return stored
        case []:
            raise IcodeError(
                "CHECKPOINT_NOT_FOUND",
                f"This checkout has no checkpoint {start[:80]!r}.",
                "List its checkpoints; old ones are dropped.",
            )
    raise IcodeError("CHECKPOINT_AMBIGUOUS", f"Several checkpoints start with {start!r}.", "Give more of the id.")


async def read_snapshot(git: Git, stored: Stored) -> Snapshot:
    content = (await git.run("cat-file", "blob", stored.snapshot, limit=MAX_LISTING)).output
    return await trio.to_thread.run_sync(lambda: converter.structure(json.loads(content), Snapshot))


async def keep(
    capture: Capture, reason: Reason, prompt: str | None = None, *, followed_by: Stored | None = None
) -> Stored:
    """Makes it a checkpoint, and drops those past retention, but not `followed_by`."""
    snapshot, top = capture.snapshot, capture.parts[""]
    checkout, parts = top.worktree.checkout, dict(snapshot.parts())
    with explaining_failure():
        earlier = await read_checkpoints(top.git, checkout)
        content = await trio.to_thread.run_sync(lambda: json.dumps(to_json(snapshot)).encode())
        branch = snapshot.head.branch and snapshot.head.branch.removeprefix("refs/heads/")
        prompt = prompt and prompt[: retention.MAX_PROMPT]
        stored = Stored(
            Checkpoint(
                "", retention.now(), reason, prompt, snapshot.head.commit, branch, snapshot.too_large[:_MAX_NAMED]
            ),
            number=earlier[-1].number + 1 if earlier else 1,
            snapshot=await top.git.line("hash-object", "-w", "--stdin", stdin=content),
            commits=sorted({commit for part in parts.values() for commit in part.commits}),
            size=sum(part.files.new_bytes for part in parts.values()),
            followed_by=followed_by.checkpoint.id if followed_by else None,
        )
        # The top part comes last: once its ref is there, all of the checkpoint is.
        for prefix, part in reversed(parts.items()):
            git = capture.parts[prefix].git
            if lfs := await LfsStore.of(capture.parts[prefix]):
                await lfs.hold(part, stored.number)
            kept = await _tree_of(git, part, [] if prefix else [stored.snapshot])
            if not prefix:
                kept = await _describe(git, kept, stored)
            refs = {f"checkpoints/{stored.number:08}": kept} | {f"commits/{commit}": commit for commit in part.commits}
            await _update_refs(git, (f"update {_namespace(checkout)}/{name} {value}" for name, value in refs.items()))
    stored = _with_id(stored, kept)
    await _drop_old(capture, [*earlier, stored], spare=followed_by or stored)
    return stored


async def _tree_of(git: Git, part: Snapshot, blobs: list[str]) -> str:
    stages = (conflict.split()[1] for conflict in part.index.conflicts if not conflict.startswith(GITLINK))
    entries = [f"040000 tree {part.files.tree}\tfiles", f"040000 tree {part.index.tree}\tindex"]
    entries += (f"100644 blob {blob}\t{blob}" for blob in {*blobs, *stages, *part.operation.files.values()})
    return await git.line("mktree", stdin="\n".join(entries).encode())


async def _describe(git: Git, tree: str, stored: Stored) -> str:
    tagger = f"iCode <> {int(stored.checkpoint.created_at.timestamp())} +0000"
    tag = f"object {tree}\ntype tree\ntag checkpoint\ntagger {tagger}\n\n{json.dumps(to_json(stored))}\n"
    return await git.line("hash-object", "-w", "-t", "tag", "--stdin", stdin=tag.encode())


async def _drop_old(capture: Capture, checkpoints: list[Stored], spare: Stored) -> None:
    old = retention.past_retention([(stored.checkpoint.created_at, stored.size) for stored in checkpoints])
    if old:
        kept = [*checkpoints[old:], spare]
        names = {_REVIEWED} | {f"checkpoints/{stored.number:08}" for stored in kept}
        names |= {f"commits/{commit}" for stored in kept for commit in stored.commits}
        for part in capture.parts.values():
            with suppress(IcodeError, OSError):  # another git holds the packed refs; the next checkpoint tries again
                await drop_refs(part.git, part.worktree.checkout, besides=names)
                await trio.to_thread.run_sync(release_lfs, part, min(stored.number for stored in kept))


async def drop_refs(git: Git, checkout: Checkout, besides: Iterable[str] = ()) -> None:
    namespace = _namespace(checkout)
    refs = set((await git.line("for-each-ref", "--format=%(refname)", namespace)).splitlines())
    await _update_refs(git, (f"delete {ref}" for ref in refs - {f"{namespace}/{name}" for name in besides}))


async def _update_refs(git: Git, commands: Iterable[str]) -> None:
    if stdin := as_lines(commands):
        await git.run("update-ref", "--no-deref", "--stdin", stdin=stdin)
